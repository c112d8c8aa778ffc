"""Where each cell lies in its table's grid, and what text it has."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinbench.core.catalog import limit
from twinbench.core.groups import Floats, Ints, expand, opens_run, starts_of
from twinbench.formats.html import FIRST_TAG, Markup


@dataclass(frozen=True)
class Cells:
    """The cells of all tables in order. Pair k has the true table 2k and the predicted 2k + 1."""

    table: Ints
    place: Ints  # (cells, 2): row and column, from 0
    spans: Ints  # (cells, 2)
    text: NDArray[np.int32]
    text_start: Ints
    text_count: Ints
    count: Ints  # for each table, as are the next two
    shape: Ints  # (tables, 2)
    slots: Floats  # those of its grid, or those that its cells cover if they are more


def lay_out(markup: Markup, roots: Ints) -> Cells:
    """Place the cells below the (pairs, 2) `roots`. A table past grid_slots loses its spans."""
    roots = roots.ravel()
    table, element = expand(roots, markup.sizes(roots))
    is_cell = markup.named("td", "th")[element]
    kept = is_cell | markup.named("tr")[element]
    table, element, is_cell = table[kept], element[kept], is_cell[kept]
    # A cell before any tr starts a row, as a tr does.
    opens_table = opens_run(table)
    line = np.cumsum(opens_table | ~is_cell, dtype=np.int64)
    row = (line - np.maximum.accumulate(line * opens_table))[is_cell]
    table, element, line = table[is_cell], element[is_cell], line[is_cell]

    spans = np.fmax(markup.spans[element], 1).astype(np.int64)
    covered = np.bincount(table, spans.prod(axis=1), roots.size)
    spans[covered[table] > limit("grid_slots")] = 1
    place = np.column_stack([row, _columns(table, line, row, spans)])
    shape = np.zeros((roots.size, 2), np.int64)
    for axis in range(2):
        np.maximum.at(shape[:, axis], table, place[:, axis] + spans[:, axis])
    count, slots = np.bincount(table, minlength=roots.size), np.fmax(covered, shape.prod(axis=1))
    return Cells(table, place, spans, *_texts(markup, element), count, shape, slots)


def _columns(table: Ints, line: Ints, row: Ints, spans: Ints) -> Ints:
    """Start each cell at the first free column of its row.

    `line` numbers the rows of all tables. A column is busy while a cell from above spans it.
    The naive twin is `_grid` in tests/naive/html_tables.py.
    """
    before = starts_of(spans[:, 1])
    column: Ints = before - np.maximum.accumulate(before * opens_run(line))
    # Only the rows that a rowspan touches need a search for free columns.
    order = table * 2**32 + row
    reach = np.maximum.accumulate(np.where(spans[:, 0] > 1, order + spans[:, 0], 0))
    searched = np.flatnonzero(order < reach)
    found, last_table, last_row, free = [], -1, -1, 0
    busy_until: dict[int, int] = {}
    for t, r, height, width, c in np.column_stack([table, row, spans, column])[searched].tolist():
        if t != last_table:
            busy_until, last_table, last_row = {}, t, -1
        if r != last_row:
            free, last_row = c, r
        while busy_until.get(free, 0) > r:
            free += 1
        found.append(free)
        if height > 1:
            for k in range(free, free + width):
                busy_until[k] = max(busy_until.get(k, 0), r + height)
        free += width
    column[searched] = found
    return column


def _texts(markup: Markup, element: Ints) -> tuple[NDArray[np.int32], Ints, Ints]:
    """Turn each run of tags into one blank; a cell's text lies between those of its own tags."""
    is_tag = markup.tokens >= FIRST_TAG
    kept = ~is_tag | opens_run(is_tag)
    after = np.cumsum(kept, dtype=np.int64)
    start, end = after[markup.open[element]], after[markup.close[element]] - 1
    text = markup.tokens[kept]
    text[is_tag[kept]] = ord(" ")
    return text, start, np.maximum(end - start, 0)
