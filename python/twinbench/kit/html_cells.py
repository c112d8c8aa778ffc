"""Where each cell lies in its table's grid, and what text it has."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Floats, Ints, expand, find_sorted, opens_run, starts_of
from twinbench.formats.html import FIRST_TAG, Markup

_NO_BREAK_SPACE = 0xA0


@dataclass(frozen=True)
class Cells:
    """The cells of all tables, table after table."""

    table: Ints
    place: Ints  # (cells, 2): row and column, from 0; row -1 stands for the last
    spans: Ints  # (cells, 2)
    text: NDArray[np.int32]
    text_start: Ints
    text_count: Ints
    boxes: Floats  # (cells, 4): x0, y0, x1, y1, or NaN; no rows if no table has boxes
    count: Ints  # for each table, as are the next three
    shape: Ints  # (tables, 2)
    slots: Floats  # those of its grid, or those that its cells cover if they are more
    has_loose: Bools  # it has a cell that is in no row


@dataclass(frozen=True)
class Listed:
    """The cells that came in lists, whose places are given."""

    element: Ints  # the td that holds its text
    place: Ints
    spans: Ints
    boxes: Floats
    has_boxes: Bools  # for each document: it is a list, and each of its cells has a box


@dataclass(frozen=True)
class TextCounts:
    """How much of each document is text. White space alone is none."""

    tables: Ints  # those that lie in no other
    cells: Ints
    filled: Ints  # the cells that have text
    padded: Ints  # those of them that start or end with white space
    has_stray: Bools  # it has text in a table but in no cell, or in a cell but in no table


def make_cells(
    table: Ints, place: Ints, spans: Ints, codes: NDArray[np.int32], counts: Ints, total: int
) -> Cells:
    """Gather placed cells of `total` tables, in the order of those, with their texts end to end."""
    shape = np.zeros((total, 2), np.int64)
    for axis in range(2):
        np.maximum.at(shape[:, axis], table, place[:, axis] + spans[:, axis])
    covered = np.bincount(table, spans[:, 0] * spans[:, 1], total)
    count, slots = np.bincount(table, minlength=total), np.fmax(covered, shape.prod(axis=1))
    texts = codes, starts_of(counts), counts
    return Cells(
        table, place, spans, *texts, np.zeros((0, 4)), count, shape, slots, np.zeros(total, bool)
    )


def listed_cells(markup: Markup, lists: list[Floats | None]) -> Listed:
    """Gather the `CellList.cells` of the first documents; one that is no list has None."""
    is_list = np.zeros(markup.is_page.size, bool)
    if all(cells is None for cells in lists):
        none = np.zeros((0, 2), np.int64)
        return Listed(none[:, 0], none, none, np.zeros((0, 4)), is_list)
    is_list[: len(lists)] = [cells is not None for cells in lists]
    cells = np.vstack([cells for cells in lists if cells is not None])
    element = np.flatnonzero(is_list[markup.document] & markup.named("td"))
    is_list[markup.document[element[np.isnan(cells[:, 4])]]] = False
    whole = cells[:, :4].astype(np.int64)
    return Listed(element, whole[:, :2], whole[:, 2:], cells[:, 4:], is_list)


def lay_out(markup: Markup, listed: Listed, roots: Ints, is_whole: bool, joins_rows: bool) -> Cells:
    """Place the cells below the (pairs, 2) `roots`, or if `is_whole` all those of their documents.

    Pair k has the true table 2k and the predicted 2k + 1. A table past grid_slots loses its spans.
    A cell that is in no row opens one, or if it `joins_rows` it joins the latest.
    """
    roots = roots.ravel()
    table, element = expand(
        *_documents(markup, roots) if is_whole else (roots, markup.sizes(roots))
    )
    table, element, row, is_loose = _rows(markup, table, element, joins_rows)
    own = find_sorted(element, listed.element)
    given = np.flatnonzero(own >= 0)
    own, spans = own[given], np.fmax(markup.spans.take(element, axis=0), 1).astype(np.int64)
    spans[given] = listed.spans[own]
    covered = np.bincount(table, spans[:, 0] * spans[:, 1], roots.size)
    spans[covered[table] > limit("grid_slots")] = 1

    # Where row -1 has no last row to stand for, it is row 0.
    has_height = np.bincount(table, row + spans[:, 0] > 0, roots.size) > 0
    row[~has_height[table]] = 0
    searched = spans.copy()
    searched[given] = 1
    place = np.column_stack([row, free_columns(table, row + 1, searched)])
    place[given] = listed.place[own]
    text, start, count = _texts(markup, element)
    cells = make_cells(table, place, spans, text, count, roots.size)
    boxes = cells.boxes
    if own.size:
        boxes = np.full((table.size, 4), np.nan)
        boxes[given] = listed.boxes[own]
    slots, has_loose = np.fmax(covered, cells.slots), np.bincount(table, is_loose, roots.size) > 0
    return replace(cells, text_start=start, boxes=boxes, slots=slots, has_loose=has_loose)


def free_columns(table: Ints, row: Ints, spans: Ints, stops_short: bool = False) -> Ints:
    """Start each cell, in reading order, at the first free column of its row.

    A column is busy while a cell from above spans it. A wide cell runs over such a column, or
    with `stops_short` ends before it.
    The naive twin is `_grid` in tests/naive/html_tables.py.
    """
    before = starts_of(spans[:, 1])
    column: Ints = before - np.maximum.accumulate(before * opens_run(table, row))
    # Only the rows that a rowspan touches need a search for free columns.
    order = table * 2**32 + row
    reach = np.maximum.accumulate(np.where(spans[:, 0] > 1, order + spans[:, 0], 0))
    searched = np.flatnonzero(order < reach)
    found, last_table, last_row, free = [], -1, -1, 0
    busy_until: dict[int, int] = {}
    columns = (values[searched].tolist() for values in (table, row, *spans.T, column))
    for t, r, height, width, c in zip(*columns, strict=True):
        if t != last_table:
            busy_until, last_table, last_row = {}, t, -1
        if r != last_row:
            free, last_row = c, r
        while busy_until.get(free, 0) > r:
            free += 1
        found.append(free)
        stop = free + width
        if stops_short and width > 1:
            stop = next((k for k in range(free, stop) if busy_until.get(k, 0) > r), stop)
        if height > 1:
            for k in range(free, stop):
                busy_until[k] = max(busy_until.get(k, 0), r + height)
        free = stop
    column[searched] = found
    return column


def count_texts(markup: Markup) -> TextCounts:
    """Count the cells of each document by their text."""
    is_blank, through = _visible(markup)
    cells = markup.outermost(markup.named("td", "th"))
    tables = markup.outermost(markup.named("table"))
    start, end = markup.open[cells], markup.close[cells]
    in_cell = through[end] - through[start]
    in_table = through[markup.close[tables]] - through[markup.open[tables]]
    is_filled = in_cell > 0
    is_padded = is_filled & (is_blank[start + 1] | is_blank[end - 1])
    owner, table_owner, total = markup.document[cells], markup.document[tables], markup.is_page.size
    return TextCounts(
        tables=np.bincount(table_owner, minlength=total),
        cells=np.bincount(owner, minlength=total),
        filled=np.bincount(owner[is_filled], minlength=total),
        padded=np.bincount(owner[is_padded], minlength=total),
        has_stray=np.bincount(owner, in_cell, total) != np.bincount(table_owner, in_table, total),
    )


def trimmed(markup: Markup) -> Markup:
    """Return the markup without the white space before and after each cell's text."""
    is_blank, through = _visible(markup)
    cells = markup.outermost(markup.named("td", "th"))
    start, end = markup.open[cells], markup.close[cells]
    cell, index = expand(start, end - start)
    is_outer = (through[index] == through[start][cell]) | (through[index] == through[end][cell])
    kept = np.ones(is_blank.size, bool)
    kept[index[is_outer & is_blank[index]]] = False
    return markup.keeping(kept)


def _visible(markup: Markup) -> tuple[Bools, NDArray[np.uint32]]:
    """Mark the white space among the tokens, and count the other characters up to each."""
    is_blank = (markup.tokens <= ord(" ")) | (markup.tokens == _NO_BREAK_SPACE)
    return is_blank, (~is_blank & (markup.tokens < FIRST_TAG)).cumsum(dtype=np.uint32)


def _documents(markup: Markup, roots: Ints) -> tuple[Ints, Ints]:
    """Return the first element of each root's document, and how many it has; -1 has none."""
    document = np.append(markup.document, -1)[roots]
    first = np.searchsorted(markup.document, document)
    return first, np.searchsorted(markup.document, document, "right") - first


def _rows(
    markup: Markup, table: Ints, element: Ints, joins_rows: bool
) -> tuple[Ints, Ints, Ints, Bools]:
    """Return the cells among the elements: each one's table, element, row and whether it is loose.

    A row that a loose cell opens lasts until the next tag of a row or of a group of rows.
    """
    kept = markup.named("td", "th", "tr")[element]
    table, element = table[kept], element[kept]
    is_row, offset = markup.named("tr")[element], table * markup.tokens.size
    reach = np.maximum.accumulate(np.where(is_row, markup.close[element] + offset, -1))
    is_loose = markup.open[element] + offset > reach
    opens = is_row
    if not joins_rows:
        opens = is_row | (is_loose & opens_run(table, is_loose, markup.row_tags[element]))
    line = np.cumsum(opens, dtype=np.int64)
    row = line - 1 - np.maximum.accumulate((line - opens) * opens_run(table))
    return table[~is_row], element[~is_row], row[~is_row], is_loose[~is_row]


def _texts(markup: Markup, element: Ints) -> tuple[NDArray[np.int32], Ints, Ints]:
    """Turn each run of tags into one blank; a cell's text lies between those of its own tags."""
    is_tag = markup.tokens >= FIRST_TAG
    kept = ~is_tag | opens_run(is_tag)
    after = kept.cumsum(dtype=np.uint32)
    start, end = (after[tag[element]].astype(np.int64) for tag in (markup.open, markup.close))
    text = markup.tokens[kept]
    text[text >= FIRST_TAG] = ord(" ")
    return text, start, np.maximum(end - 1 - start, 0)
