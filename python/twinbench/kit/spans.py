"""Lay the cells of many tables out on grids whose size does not depend on their indices.

Each table is cut only where a cell starts or ends. The rows between two cuts form one *band*,
as do the columns, and a *slot* is a row band by a column band. All positions in a slot hold the
same cells, so a span of a billion rows costs no more than a span of one.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Ints, expand, opens_run
from twinbench.kit.budgets import over_budget

LARGEST_INDEX = limit("index")
"""Readers refuse an index beyond this, so that sums of a few are exact in MATLAB's doubles."""

MOST_EXTRA_SLOTS = limit("extra_slots")
"""How many slots the cells may cover, beyond one each."""


@dataclass(frozen=True)
class Bands:
    """Band k holds the true indices ``start[k] <= index < stop[k]`` of table ``table[k]``.

    Bands are numbered by table and then by index, so no two tables share a number. There are
    ``start[b] - stop[a]`` positions between bands a and b of one table.
    """

    table: Ints
    start: Ints
    stop: Ints


@dataclass(frozen=True)
class Slots:
    """One entry for each slot that a cell covers, by cell, then row band, then column band."""

    cell: Ints
    row: Ints
    col: Ints
    rows: Bands
    cols: Bands


def expand_spans(table_of: Ints, spans: Ints) -> Slots:
    """Return the slots that cells cover. Cells may overlap, and indices may be negative.

    First leave out the tables that `covers_too_much` marks.

    Args:
        table_of: The table of each cell.
        spans: (n, 4) inclusive ``start-row, start-col, end-row, end-col``. A cell that ends
            before it starts covers nothing.
    """
    cells = _covering(spans)
    table_of, spans = table_of[cells], spans[cells]
    rows, top, height = _cut(table_of, spans[:, 0], spans[:, 2] + 1)
    cols, left, width = _cut(table_of, spans[:, 1], spans[:, 3] + 1)
    owner, place = expand(np.zeros_like(cells), height * width)
    down, across = np.divmod(place, width[owner])
    return Slots(cells[owner], top[owner] + down, left[owner] + across, rows, cols)


def covers_too_much(table_of: Ints, spans: Ints, table_count: int) -> Bools:
    """Mark the fewest tables without which the rest are within `MOST_EXTRA_SLOTS`."""
    # A cell covers no more slots than positions, which are far quicker to count.
    positions = (spans[:, 2] - spans[:, 0] + 1.0) * (spans[:, 3] - spans[:, 1] + 1.0)
    if np.abs(positions).sum() <= MOST_EXTRA_SLOTS:
        return np.zeros(table_count, bool)
    cells = _covering(spans)
    height, width = (
        _cut(table_of[cells], spans[cells, k], spans[cells, k + 2] + 1)[2] for k in (0, 1)
    )
    extra = np.bincount(table_of[cells], height * width - 1.0, table_count)
    return over_budget(extra, MOST_EXTRA_SLOTS)


def too_much_message(place: str) -> str:
    """Word the fault of a table that `covers_too_much` marks."""
    return (
        f"{place}: spanning cells take the grids past the limit of {MOST_EXTRA_SLOTS} slots. Check"
        " their end-row and end-col."
    )


def _covering(spans: Ints) -> Ints:
    return np.flatnonzero((spans[:, 2] >= spans[:, 0]) & (spans[:, 3] >= spans[:, 1]))


def _cut(table: Ints, start: Ints, stop: Ints) -> tuple[Bands, Ints, Ints]:
    """Return the bands of one axis, and each range's first band and number of bands."""
    tables, cuts = np.tile(table, 2), np.concatenate([start, stop])
    order = np.lexsort((cuts, tables))
    opens = opens_run(tables[order], cuts[order])
    band = np.empty_like(order)
    band[order] = np.cumsum(opens) - 1
    tables, cuts = tables[order[opens]], cuts[order[opens]]
    # A table's last cut opens an empty band, which no cell covers.
    stops = np.where(np.roll(opens_run(tables), -1), cuts, np.roll(cuts, -1))
    first = band[: start.size]
    return Bands(tables, cuts, stops), first, band[start.size :] - first
