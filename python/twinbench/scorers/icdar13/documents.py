"""Find each document's file, and read the competition's XML, which is the same for both sides."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, starts_of
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.files import PathLike
from twinbench.formats.folders import without_ending
from twinbench.formats.listings import Listing, list_folder, list_results, read_listed
from twinbench.formats.xml import Element, parse_xml, text_of, to_numbers
from twinbench.kit.xml_cells import misnamed_ends
from twinbench.scorers.icdar13.faults import Faults
from twinbench.scorers.icdar13.layout import LARGEST_INDEX, NO_PAGE, Layout


class NamedFiles:
    """The files NAME + `ending` in a folder and its direct subfolders. One hides any deeper ones.

    They are results if `run` is given, and then an archive may stand for the folder.
    """

    def __init__(self, folder: PathLike, ending: str, run: Run | None = None) -> None:
        self.files = list_results(folder, ending, 1, run) if run else list_folder(folder, ending, 1)
        self._rows: dict[str, list[int]] = {}
        for row, name in enumerate(self.files.names):
            self._rows.setdefault(without_ending(name, ending), []).append(row)
        self.names = sorted(self._rows.keys() - {""})

    def rows_of(self, name: str) -> list[int]:
        """Return a document's file, if any, and then those it hides. Two as deep are an error."""
        rows, sources = self._rows.get(name, []), self.files.sources
        if len(rows) > 1:
            depth = {row: len(Path(sources[row]).parts) for row in rows}
            rows = sorted(rows, key=depth.__getitem__)
            if depth[rows[0]] == depth[rows[1]]:
                message = (
                    f"{sources[rows[0]]} and {sources[rows[1]]} are both for {name}. Remove one, or"
                    " name the folder that holds the one you mean."
                )
                raise InputError("icdar13:duplicate", message)
        return rows

    def path_of(self, name: str) -> Path | None:
        """Return the path of a document's file in a folder, or None."""
        rows = self.rows_of(name)
        return Path(self.files.sources[rows[0]]) if rows else None


def read_documents(
    listing: Listing, chosen: Sequence[int | None], task: str, faults: Faults, run: Run
) -> Layout:
    """Return the tables of the chosen files. None stands for a file with no tables."""
    files = [Layout()] * len(chosen)
    sources = ["" if row is None else listing.sources[row] for row in chosen]
    with progress("Reading tables", len(chosen)) as advance:
        for k, row in enumerate(chosen):
            advance()
            if row is None:
                continue
            try:
                root = parse_xml(read_listed(listing, row, run), sources[k])
                files[k] = _read_file(
                    root, _File(k, sources[k], listing.names[row], faults, run), task
                )
            except InputError as error:
                faults.add_error(error, k, sources[k])
    table_counts = np.array([file.page.size for file in files])
    before = starts_of(table_counts)
    return Layout(
        sources,
        np.repeat(np.arange(len(files)), table_counts),
        np.concatenate([file.page for file in files]),
        np.vstack([file.corners for file in files]),
        np.concatenate([file.cell_table + n for file, n in zip(files, before, strict=True)]),
        np.vstack([file.cell_span for file in files]),
        [text for file in files for text in file.cell_text],
    )


@dataclass(frozen=True)
class _File:
    """The file that is being read, and who hears of what is found in it."""

    number: int
    source: str
    name: str
    faults: Faults
    run: Run

    def note(self, code: str, count: int) -> None:
        if count:
            self.run.note(code, count, first=self.name)


@dataclass(frozen=True)
class _Elements:
    """Elements of one file, and the place of the element that each was found in."""

    file: _File
    items: list[Element]
    owner: Ints

    def below(self, tag: str, root: Element) -> _Elements:
        """Return the elements of this name inside these, which must be all that the file has."""
        groups = [list(item.iterdescendants(tag)) for item in self.items]
        items = [item for group in groups for item in group]
        if len(items) != len(list(root.iter(tag))):
            message = (
                f"{self.file.source}: a {tag} element is out of place. The nesting must be"
                " document, table, region, and then bounding-box or cell."
            )
            raise InputError("icdar13:layout", message)
        counts = np.array(list(map(len, groups)), np.int64)
        return _Elements(self.file, items, np.repeat(np.arange(counts.size), counts))

    def numbers(
        self, name: str, default: Floats | float | None = None, *, whole: bool = True
    ) -> Floats:
        """Return an attribute of each element, or Inf if faulty. With no default it is needed."""
        texts = [item.get(name) for item in self.items]
        missing = texts.count(None)
        if missing == len(texts) and default is not None:  # As in a file with no spanning cell.
            return np.zeros(missing) + default
        values = to_numbers(texts)
        absent = (
            np.array([text is None for text in texts]) if missing else np.zeros(len(texts), bool)
        )
        sound = (
            (values % 1 == 0) & (np.abs(values) <= LARGEST_INDEX) if whole else ~np.isnan(values)
        )
        faulty = ~sound & ~(absent & (default is not None))

        def message_of(k: int) -> str:
            wanted = f"a whole number within {LARGEST_INDEX} of 0" if whole else "a number"
            found = "but it is missing" if absent[k] else f"not '{str(texts[k])[:40]}'"
            return f"{name} must be {wanted}, {found}."

        if faulty.any():
            self.fault("icdar13:number", faulty, message_of)
            values[faulty] = np.inf
        return values if default is None else np.where(absent, default, values)

    def fault(self, cause: str, marked: Bools, reason_of: Callable[[int], str]) -> None:
        def message_of(k: int) -> str:
            return f"{self.file.source}, line {self.items[k].sourceline}: {reason_of(k)}"

        self.file.faults.add(cause, marked, self.file.number, message_of)


def _read_file(root: Element, file: _File, task: str) -> Layout:
    tables = _Elements(file, [root], np.zeros(1, np.int64)).below("table", root)
    if not tables.items and root.tag != "document":
        message = (
            f"{file.source} has no document or table element, so it is not an ICDAR 2013 file."
            " Write it with write_icdar13."
        )
        raise InputError("icdar13:layout", message)
    regions = tables.below("region", root)
    found = _regions(regions) if task == "reg" else _structures(tables, regions, root)
    file.note("no-region", len(tables.items) - len(set(regions.owner.tolist())))
    return found


def _regions(regions: _Elements) -> Layout:
    page, file = regions.numbers("page"), regions.file
    firsts = [next(region.iterdescendants("bounding-box"), None) for region in regions.items]
    boxed = np.array([box is not None for box in firsts], bool)
    reason = "a region has no bounding-box. Give it one, with x1, y1, x2 and y2."
    regions.fault("icdar13:layout", ~boxed, lambda _: reason)
    items = [box for box in firsts if box is not None]
    boxes, corners = _Elements(file, items, np.flatnonzero(boxed)), np.full((page.size, 4), np.inf)
    for k, key in enumerate(("x1", "y1", "x2", "y2")):
        corners[boxed, k] = boxes.numbers(key, np.nan, whole=False)
    file.note("incomplete-boxes", int(np.isnan(corners).any(axis=1).sum()))
    file.note("cell-boxes", sum(getattr(box.getparent(), "tag", "") == "cell" for box in items))
    file.note("more-boxes", sum(len([*r.iterchildren("bounding-box")]) > 1 for r in regions.items))
    faulty = np.isinf(page) | np.isinf(corners).any(axis=1)
    corners[faulty], page[np.isinf(page)] = np.nan, 1
    return Layout([], np.zeros(page.size, np.int64), page.astype(np.int64), corners)


def _structures(tables: _Elements, regions: _Elements, root: Element) -> Layout:
    cells = regions.below("cell", root)
    # A table is on the page of its last region.
    last = np.searchsorted(regions.owner, np.arange(len(tables.items)), "right") - 1
    has_region = np.bincount(regions.owner, minlength=last.size) > 0
    pages = regions.numbers("page")
    page = np.append(pages, 0)[last]
    elsewhere = regions.owner[pages != page[regions.owner]]
    cells.file.note("several-pages", len(set(elsewhere.tolist())))
    page = np.where(has_region & np.isfinite(page), page, NO_PAGE).astype(np.int64)

    down, across = (regions.numbers(name, 0) for name in ("row-increment", "col-increment"))
    top, left = cells.numbers("start-row"), cells.numbers("start-col")
    bottom, right = cells.numbers("end-row", top), cells.numbers("end-col", left)
    cells.file.note("misnamed-ends", sum(misnamed_ends(cells.items)))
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
