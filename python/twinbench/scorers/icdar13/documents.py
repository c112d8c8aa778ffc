"""Find each document's file, and read the competition's XML, which is the same for both sides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints, starts_of
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.files import PathLike
from twinbench.formats.folders import list_files, without_ending
from twinbench.formats.xml import Element, read_xml, text_of, to_numbers
from twinbench.scorers.icdar13.layout import LARGEST_INDEX, NO_PAGE, Layout


class NamedFiles:
    """The files NAME + `ending`. One in the folder itself hides those in subfolders."""

    def __init__(self, folder: PathLike, ending: str) -> None:
        self._folder = Path(folder)
        self._paths: dict[str, list[Path]] = {}
        for path in list_files(folder, ending, depth=1):
            self._paths.setdefault(without_ending(path.name, ending), []).append(path)
        self.names = sorted(self._paths.keys() - {""})

    def path_of(self, name: str) -> Path | None:
        """Return a document's file, or None. Two that could be meant are an error."""
        found = self._paths.get(name, [])
        found = [path for path in found if path.parent == self._folder] or found
        if len(found) > 1:
            message = (
                f"{found[0]} and {found[1]} are both for {name}. Remove one, or name the folder"
                " that holds the one you mean."
            )
            raise InputError("icdar13:duplicate", message)
        return found[0] if found else None


def read_documents(paths: Sequence[Path | None], task: str, run: Run) -> Layout:
    """Return the tables of the files. None stands for a file with no tables."""
    files = [Layout()] * len(paths)
    with progress("Reading tables", len(paths)) as advance:
        for k, path in enumerate(paths):
            try:
                files[k] = _read_file(path, task, run) if path else files[k]
            except InputError as error:
                run.refuse_error(error)
            advance()
    table_counts = np.array([file.page.size for file in files])
    before = starts_of(table_counts)
    return Layout(
        [str(path) for path in paths],
        np.repeat(np.arange(len(files)), table_counts),
        np.concatenate([file.page for file in files]),
        np.vstack([file.corners for file in files]),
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
    run: Run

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
        return _Elements(self.path, items, np.repeat(np.arange(counts.size), counts), self.run)

    def numbers(
        self, name: str, default: Floats | float | None = None, *, whole: bool = True
    ) -> Floats:
        """Return an attribute of each element, or Inf if refused. With no default it is needed."""
        texts = [item.get(name) for item in self.items]
        values = to_numbers(texts)
        absent = np.array([text is None for text in texts], bool)
        sound = (
            (values % 1 == 0) & (np.abs(values) <= LARGEST_INDEX) if whole else ~np.isnan(values)
        )
        faulty = ~sound & ~(absent & (default is not None))

        def message_of(k: int) -> str:
            wanted = f"a whole number within {LARGEST_INDEX} of 0" if whole else "a number"
            found = "but it is missing" if absent[k] else f"not {str(texts[k])[:40]!r}"
            return f"{self.place(k)}: {name} must be {wanted}, {found}."

        if faulty.any():
            self.run.refuse("icdar13:number", faulty, message_of)
            values[faulty] = np.inf
        return values if default is None else np.where(absent, default, values)

    def place(self, k: int) -> str:
        return f"{self.path}, line {self.items[k].sourceline}"


def _read_file(path: Path, task: str, run: Run) -> Layout:
    root = read_xml(path, run)
    tables = _Elements(path, [root], np.zeros(1, np.int64), run).below("table", root)
    if not tables.items and root.tag != "document":
        message = f"{path} has no document or table element, so it is not an ICDAR 2013 file."
        raise InputError("icdar13:layout", message)
    regions = tables.below("region", root)
    found = _regions(regions) if task == "reg" else _structures(tables, regions, root)
    run.note("no-region", len(tables.items) - np.unique(regions.owner).size, first=path.name)
    return found


def _regions(regions: _Elements) -> Layout:
    page, run, name = regions.numbers("page"), regions.run, regions.path.name
    firsts = [next(region.iterdescendants("bounding-box"), None) for region in regions.items]
    boxed = np.array([box is not None for box in firsts], bool)
    run.refuse(
        "icdar13:layout", ~boxed, lambda k: f"{regions.place(k)}: a region has no bounding-box."
    )
    items = [box for box in firsts if box is not None]
    boxes, page = _Elements(regions.path, items, np.flatnonzero(boxed), run), page[boxed]
    corners = np.column_stack(
        [boxes.numbers(key, np.nan, whole=False) for key in ("x1", "y1", "x2", "y2")]
    )
    run.note("incomplete-boxes", np.isnan(corners).any(axis=1), first=name)
    of_cells = [box for box in items if getattr(box.getparent(), "tag", "") == "cell"]
    run.note("cell-boxes", len(of_cells), first=name)
    kept = np.isfinite(page) & ~np.isinf(corners).any(axis=1)
    return Layout([], np.zeros(kept.sum(), np.int64), page[kept].astype(np.int64), corners[kept])


def _structures(tables: _Elements, regions: _Elements, root: Element) -> Layout:
    cells = regions.below("cell", root)
    # A table is on the page of its last region.
    last = np.searchsorted(regions.owner, np.arange(len(tables.items)), "right") - 1
    has_region = np.bincount(regions.owner, minlength=last.size) > 0
    page = np.r_[regions.numbers("page"), 0][last]
    page = np.where(has_region & np.isfinite(page), page, NO_PAGE).astype(np.int64)

    down, across = (regions.numbers(name, 0) for name in ("row-increment", "col-increment"))
    top, left = cells.numbers("start-row"), cells.numbers("start-col")
    bottom, right = cells.numbers("end-row", top), cells.numbers("end-col", left)
    shift = np.column_stack([down, across, down, across])[cells.owner]
    spans = np.column_stack([top, left, bottom, right]) + shift
    kept = np.isfinite(spans).all(axis=1)
    return Layout(
        [],
        np.zeros_like(page),
        page,
        cell_table=regions.owner[cells.owner][kept],
        cell_span=spans[kept].astype(np.int64),
        cell_text=list(map(text_of, compress(cells.items, np.ravel(kept).tolist()))),
    )
