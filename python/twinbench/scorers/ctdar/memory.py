"""Read pages that are given as dicts and arrays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.core.run import Run, Source
from twinbench.kit.polygons import LARGEST_COORDINATE
from twinbench.kit.spans import LARGEST_INDEX
from twinbench.scorers.ctdar.layout import Layout, Shapes, make_layout

_CORNERS = [0, 1, 0, 3, 2, 3, 2, 1]


def page_names(pages: Source) -> list[str]:
    """Return the keys of ``{page: tables}``."""
    if not isinstance(pages, Mapping) or not all(isinstance(name, str) for name in pages):
        raise InputError("ctdar:pages", "Give pages as a dict from each page's name to its tables.")
    return list(pages)


def read_memory(pages: Any, names: list[str], with_cells: bool, run: Run) -> Layout:
    """Return the layout of the named pages, in that order."""
    sources, read = [f"Page {name}" for name in names], []
    for name, source in zip(names, sources, strict=True):
        try:
            read.append(_page(pages[name], with_cells, source))
        except InputError as error:
            run.refuse_error(error)
            read.append(_page([], with_cells, source))
    cell_counts = np.array([count for page in read for count in page.cell_counts], np.int64)
    return make_layout(
        sources,
        np.repeat(np.arange(len(names)), np.array([len(p.cell_counts) for p in read], np.int64)),
        _joined([shapes for page in read for shapes in page.tables]),
        np.repeat(np.arange(cell_counts.size), cell_counts),
        _joined([shapes for page in read for shapes in page.cells]),
        np.vstack([np.zeros((0, 4)), *(s for page in read for s in page.spans)]).astype(np.int64),
        run,
    )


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
            message = f"{source}: a table has an outline, and may have cells and spans."
            raise InputError("ctdar:pages", message)
        cells, spans = (table.get(key) if with_cells else None for key in ("cells", "spans"))
        page.tables.append(_outline(table["outline"], source))
        page.cells.append(_shapes(cells, source))
        page.cell_counts.append(page.cells[-1][1].size)
        page.spans.append(_spans(spans, page.cell_counts[-1], source))
    return page


def _shapes(given: Any, source: str) -> Shapes:
    """Read (n, 4) boxes, or a sequence of outlines."""
    values = _numbers(given)
    if values is None or values.ndim == 3:
        if values is None and not isinstance(given, list | tuple):
            raise _bad_outline(source)
        return _joined([_outline(outline, source) for outline in given])
    if values.size and values.shape[-1:] != (4,):
        raise _bad_outline(source)
    boxes = values.reshape(-1, 4)
    if not (np.abs(boxes) <= LARGEST_COORDINATE).all() or (boxes[:, 2:] < boxes[:, :2]).any():
        raise _bad_outline(source)
    return boxes[:, _CORNERS].reshape(-1, 2), np.full(len(boxes), 4)


def _outline(given: Any, source: str) -> Shapes:
    values = _numbers(given)
    if values is not None and values.shape in ((4,), (1, 4)):
        return _shapes(values, source)
    if (
        values is None
        or values.shape[1:] != (2,)
        or len(values) < 3
        or not (np.abs(values) <= LARGEST_COORDINATE).all()
    ):
        raise _bad_outline(source)
    return values, np.array([len(values)])


def _spans(given: Any, cell_count: int, source: str) -> Floats:
    values = _numbers(given)
    if values is not None:
        values = np.atleast_2d(values) if values.size else np.zeros((0, 4))
        values = np.tile(values, 2) if values.shape[1:] == (2,) else values
        whole = (values == np.floor(values)) & (np.abs(values) <= LARGEST_INDEX)
        if values.shape == (cell_count, 4) and whole.all():
            return values
    message = (
        f"{source}: spans needs a row of whole numbers for each of the {cell_count} cells:"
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


def _bad_outline(source: str) -> InputError:
    message = (
        f"{source}: an outline is a box [x1, y1, x2, y2] with x1 <= x2 and y1 <= y2, or three or"
        " more rows [x, y], in finite numbers no larger than 1e9."
    )
    return InputError("ctdar:coords", message)
