"""Read the competition's XML, which is the same for truth and results."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinbench._errors import InputError
from twinbench._groups import Floats, Ints
from twinbench._notes import Notes
from twinbench.tables._icdar13._columns import LARGEST_INDEX, NO_PAGE, Tables, ordered_corners
from twinbench.tables._xml import Element, read_xml, text_of, to_numbers


def tables_in_files(paths: Sequence[Path | None], task: str, notes: Notes) -> Tables:
    """Return the tables of the files. None stands for a file with no tables."""
    files = [_read_file(path, task, notes) if path else _no_tables() for path in paths]
    table_counts = [file.page.size for file in files]
    before = np.cumsum(table_counts) - table_counts
    return Tables(
        [str(path) for path in paths],
        np.repeat(np.arange(len(files)), table_counts),
        np.concatenate([file.page for file in files]),
        np.vstack([file.box for file in files]),
        np.concatenate([file.cell_table + n for file, n in zip(files, before, strict=True)]),
        np.vstack([file.cell_span for file in files]),
        [text for file in files for text in file.cell_text],
    )


@dataclass(frozen=True)
class _Elements:
    """Elements of one file, and the place of the element that each was found in."""

    path: Path
    items: list[Element]
    owner: Ints

    def below(self, tag: str, root: Element) -> _Elements:
        """Return the elements of this name inside these, which must be all that the file has."""
        groups = [list(item.iterdescendants(tag)) for item in self.items]
        items = [item for group in groups for item in group]
        if len(items) != len(list(root.iter(tag))):
            message = (
                f"{self.path}: a {tag} element is out of place. The nesting must be document,"
                " table, region, and then bounding-box or cell."
            )
            raise InputError("icdar13:layout", message)
        counts = np.array(list(map(len, groups)), np.int64)
        return _Elements(self.path, items, np.repeat(np.arange(counts.size), counts))

    def numbers(self, name: str, default: Floats | Ints | float | None, *, whole: bool) -> Floats:
        """Return an attribute of each element; with no default it must be there."""
        texts = [item.get(name) for item in self.items]
        values = to_numbers(texts)
        absent = np.array([text is None for text in texts], bool)
        sound = (
            (values % 1 == 0) & (np.abs(values) <= LARGEST_INDEX) if whole else ~np.isnan(values)
        )
        for k in np.flatnonzero(~sound & ~(absent & (default is not None)))[:1]:
            wanted = f"a whole number within {LARGEST_INDEX} of 0" if whole else "a number"
            found = "it is missing" if absent[k] else f"not {str(texts[k])[:40]!r}"
            message = (
                f"{self.place(k)}: {name} must be {wanted}, {'but ' * absent[k].item()}{found}."
            )
            raise InputError("icdar13:number", message)
        return values if default is None else np.where(absent, default, values)

    def integers(self, name: str, default: Ints | int | None = None) -> Ints:
        return self.numbers(name, default, whole=True).astype(np.int64)

    def place(self, k: int) -> str:
        return f"{self.path}, line {self.items[k].sourceline}"


def _no_tables() -> Tables:
    return Tables([], np.zeros(0, np.int64), np.zeros(0, np.int64))


def _read_file(path: Path, task: str, notes: Notes) -> Tables:
    root = read_xml(path)
    tables = _Elements(path, [root], np.zeros(1, np.int64)).below("table", root)
    if not tables.items and root.tag != "document":
        message = f"{path} has no document or table element, so it is not an ICDAR 2013 file."
        raise InputError("icdar13:layout", message)
    regions = tables.below("region", root)
    notes.add("no-region", len(tables.items) - np.unique(regions.owner).size, name=path.name)
    return _regions(regions) if task == "reg" else _structures(tables, regions, root)


def _regions(regions: _Elements) -> Tables:
    page, boxes = regions.integers("page"), []
    for k, region in enumerate(regions.items):
        box = next(region.iterdescendants("bounding-box"), None)
        if box is None:
            raise InputError("icdar13:layout", f"{regions.place(k)}: a region has no bounding-box.")
        boxes.append(box)
    found = _Elements(regions.path, boxes, np.arange(page.size))
    corners = [found.numbers(name, np.nan, whole=False) for name in ("x1", "y1", "x2", "y2")]
    return Tables([], np.zeros_like(page), page, ordered_corners(np.column_stack(corners)))


def _structures(tables: _Elements, regions: _Elements, root: Element) -> Tables:
    # A table is on the page of its last region.
    last = np.searchsorted(regions.owner, np.arange(len(tables.items)), "right") - 1
    has_region = np.bincount(regions.owner, minlength=last.size) > 0
    page = np.where(has_region, np.r_[regions.integers("page"), 0][last], NO_PAGE)

    down, across = (regions.integers(name, 0) for name in ("row-increment", "col-increment"))
    cells = regions.below("cell", root)
    top, left = cells.integers("start-row"), cells.integers("start-col")
    bottom, right = cells.integers("end-row", top), cells.integers("end-col", left)
    shift = np.column_stack([down, across, down, across])[cells.owner]
    return Tables(
        [],
        np.zeros_like(page),
        page,
        cell_table=regions.owner[cells.owner],
        cell_span=np.column_stack([top, left, bottom, right]) + shift,
        cell_text=list(map(text_of, cells.items)),
    )
