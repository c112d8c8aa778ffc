"""Lay the cells of many tables out on grids whose size does not depend on their indices.

Each table is cut only where a cell starts or ends. The rows between two cuts form one *band*,
as do the columns, and a *slot* is a row band by a column band. All positions in a slot hold the
same cells, so a span of a billion rows costs no more than a span of one.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Ints, expand, opens_run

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


def expand_spans(table_of: Ints, spans: Ints, source_of: Callable[[int], str]) -> Slots:
    """Return the slots that cells cover. Cells may overlap, and indices may be negative.

    Args:
        table_of: The table of each cell.
        spans: (n, 4) inclusive ``start-row, start-col, end-row, end-col``. A cell that ends
            before it starts covers nothing.
        source_of: Names the file of a table, for the error past `MOST_EXTRA_SLOTS`.
    """
    cells = np.flatnonzero((spans[:, 2] >= spans[:, 0]) & (spans[:, 3] >= spans[:, 1]))
    table_of, spans = table_of[cells], spans[cells]
    rows, top, height = _cut(table_of, spans[:, 0], spans[:, 2] + 1)
    cols, left, width = _cut(table_of, spans[:, 1], spans[:, 3] + 1)

    extra = height * width - 1.0
    if extra.sum() > MOST_EXTRA_SLOTS:
        worst = int(np.bincount(table_of, extra).argmax())
        message = (
            f"{source_of(worst)}: spanning cells cover over {MOST_EXTRA_SLOTS} slots of the grid,"
            " which is the limit. Check their end-row and end-col."
        )
        raise InputError("tables:spans", message)
    owner, place = expand(np.zeros_like(cells), height * width)
    down, across = np.divmod(place, width[owner])
    return Slots(cells[owner], top[owner] + down, left[owner] + across, rows, cols)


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
