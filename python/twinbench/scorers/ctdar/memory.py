"""Read pages that are given as dicts and arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.core.groups import Bools, Floats, place_in_run
from twinbench.core.run import Run, Source
from twinbench.kit.polygons import LARGEST_COORDINATE
from twinbench.kit.spans import LARGEST_INDEX
from twinbench.scorers.ctdar.layout import Layout, Shapes, make_layout

_CORNERS = [0, 1, 0, 3, 2, 3, 2, 1]
_OUTLINE = (
    "an outline is a box [x1, y1, x2, y2] with x1 <= x2 and y1 <= y2, or three or more rows"
    " [x, y], in finite numbers no larger than 1e9."
)


def page_names(pages: Source) -> list[str]:
    """Return the keys of ``{page: tables}``."""
    if not isinstance(pages, Mapping) or not all(isinstance(name, str) for name in pages):
        raise InputError("ctdar:pages", "Give pages as a dict from each page's name to its tables.")
    return list(pages)


def read_memory(pages: Any, names: list[str], with_cells: bool, run: Run) -> tuple[Layout, Bools]:
    """Return the layout of the named pages, in that order, and mark the unreadable ones.

    A page of the wrong shape is set aside whole. A faulty number costs only its table or cell.
    """
    sources, read = [f"Page {name}" for name in names], []
    unreadable = np.zeros(len(names), bool)
    for k, (name, source) in enumerate(zip(names, sources, strict=True)):
        try:
            read.append(_page(pages[name], with_cells, source))
        except InputError as error:
            run.set_aside_error(error)
            read.append(_page([], with_cells, source))
            unreadable[k] = True
    table_counts = np.array([len(page.cell_counts) for page in read], np.int64)
    cell_counts = np.array([count for page in read for count in page.cell_counts], np.int64)
    table_page = np.repeat(np.arange(len(names)), table_counts)
    cell_table = np.repeat(np.arange(cell_counts.size), cell_counts)

    def table_place(k: int) -> str:
        return f"{sources[table_page[k]]}, table {place_in_run(table_page)[k] + 1}"

    def cell_place(k: int) -> str:
        return f"{table_place(cell_table[k])}, cell {place_in_run(cell_table)[k] + 1}"

    tables = _sound_shapes([one for page in read for one in page.tables], table_place, run)
    cells = _sound_shapes([one for page in read for one in page.cells], cell_place, run)
    spans = _sound_spans([one for page in read for one in page.spans], cell_place, run)
    return make_layout(sources, table_page, tables, cell_table, cells, spans, run), unreadable


def _sound_shapes(parts: list[Shapes], place_of: Callable[[int], str], run: Run) -> Shapes:
    points, count = _joined(parts)
    owner = np.repeat(np.arange(count.size), count)
    faulty = np.zeros(count.size, bool)
    faulty[owner[np.flatnonzero(~(np.abs(points) <= LARGEST_COORDINATE)) // 2]] = True
    run.set_aside("ctdar:coords", faulty, lambda k: f"{place_of(k)}: {_OUTLINE}")
    return points[~faulty[owner]], count * ~faulty


def _sound_spans(parts: list[Floats], place_of: Callable[[int], str], run: Run) -> Floats:
    spans = np.vstack([np.zeros((0, 4)), *parts])
    unusable = (spans != np.floor(spans)) | (np.abs(spans) > LARGEST_INDEX)
    faulty = np.asarray(unusable.any(axis=1))
    reason = "rows and columns must be whole numbers no larger than 1e15."
    run.set_aside("ctdar:index", faulty, lambda k: f"{place_of(k)}: {reason}")
    spans[faulty] = np.nan
    return spans


class _Page(NamedTuple):
    tables: list[Shapes]
    cells: list[Shapes]
    spans: list[Floats]
    cell_counts: list[int]


def _page(given: Any, with_cells: bool, source: str) -> _Page:
    given = [given] if isinstance(given, Mapping) else given
    if not (isinstance(given, list | tuple) and all(isinstance(t, Mapping) for t in given)):
        tables = _shapes(given, source)
        return _Page([tables], [], [], [0] * tables[1].size)
    page = _Page([], [], [], [])
    for table in given:
        if "outline" not in table or not table.keys() <= {"outline", "cells", "spans"}:
            message = (
                f"{source}: a table needs an outline, and may have only cells and spans besides."
            )
            raise InputError("ctdar:pages", message)
        cells, spans = (table.get(key) if with_cells else None for key in ("cells", "spans"))
        page.tables.append(_outline(table["outline"]))
        page.cells.append(_shapes(cells, source))
        page.cell_counts.append(page.cells[-1][1].size)
        page.spans.append(_spans(spans, page.cell_counts[-1], source))
    return page


def _shapes(given: Any, source: str) -> Shapes:
    """Read (n, 4) boxes, or a sequence of outlines."""
    values = _numbers(given)
    if isinstance(given, list | tuple) if values is None else values.ndim == 3:
        return _joined(list(map(_outline, given)))
    if values is None or (values.size and values.shape[-1:] != (4,)):
        message = (
            f"{source}: give tables and cells as rows [x1, y1, x2, y2], with no score or label, or"
            " as a list of outlines."
        )
        raise InputError("ctdar:coords", message)
    return _boxes(values.reshape(-1, 4))


def _boxes(boxes: Floats) -> Shapes:
    """Return the corners, which are NaN where they are out of order."""
    corners = boxes[:, _CORNERS]
    corners[(boxes[:, 2:] < boxes[:, :2]).any(axis=1)] = np.nan
    return corners.reshape(-1, 2), np.full(len(boxes), 4)


def _outline(given: Any) -> Shapes:
    """Read a box or rows of points. Anything else becomes a point of NaN."""
    values = _numbers(given)
    if values is not None and values.shape in ((4,), (1, 4)):
        return _boxes(values.reshape(1, 4))
    if values is None or values.shape[1:] != (2,) or len(values) < 3:
        values = np.full((1, 2), np.nan)
    return values, np.array([len(values)])


def _spans(given: Any, cell_count: int, source: str) -> Floats:
    values = _numbers(given)
    if values is not None:
        values = np.atleast_2d(values) if values.size else np.zeros((0, 4))
        values = np.tile(values, 2) if values.shape[1:] == (2,) else values
        if values.shape == (cell_count, 4):
            return values
    message = (
        f"{source}: a table has {counted(cell_count, 'cell')}, and spans needs a row for each:"
        " start-row, start-col and, if any cell spans, end-row and end-col."
    )
    raise InputError("ctdar:index", message)


def _numbers(given: Any) -> Floats | None:
    try:
        values = np.asarray(() if given is None else given)
    except (TypeError, ValueError):
        return None
    return values.astype(np.float64) if values.dtype.kind in "iuf" else None


def _joined(shapes: list[Shapes]) -> Shapes:
    points, counts = zip((np.zeros((0, 2)), np.zeros(0, np.int64)), *shapes, strict=True)
    return np.vstack(points), np.concatenate(counts)
