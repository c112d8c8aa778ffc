"""Turn raw cells into grids that every form of one table shares."""

from __future__ import annotations

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Ints, expand, starts_of
from twinbench.formats.characters import fold, tidy
from twinbench.formats.raw_cells import RawCells
from twinbench.kit.budgets import over_budget

_SLOTS_PER_CELL = 10


def too_large(cells: RawCells, total: int, splits_spans: bool) -> Bools:
    """Mark those of `total` tables whose grids are past a limit. No cell may cover nothing."""
    area = cells.spans.prod(axis=1, dtype=float)
    reach = shapes(cells.table, cells.place + cells.spans, total).prod(axis=1, dtype=float)
    slots = np.maximum(reach, np.bincount(cells.table, area, total))
    is_past = slots > limit("grid_slots")
    if splits_spans:
        copied = (area - 1) * np.fromiter(map(len, cells.texts), float, area.size)
        is_past |= np.bincount(cells.table, copied, total) > limit("html_characters")
    spare = np.maximum(slots - _SLOTS_PER_CELL * np.bincount(cells.table, minlength=total), 0)
    return np.asarray(is_past | over_budget(spare * ~is_past, limit("sparse_slots", "doctables")))


def shapes(table: Ints, reach: Ints, total: int) -> Ints:
    """Return each table's rows and columns, given how far each of its cells reaches."""
    shape = np.zeros((2, total), np.int64)
    for axis in range(2):
        np.maximum.at(shape[axis], table, reach[:, axis])
    return shape.T


def fill(cells: RawCells, total: int, splits_spans: bool) -> tuple[RawCells, Bools]:
    """Return cells that tile their grids, in reading order, and mark the given ones that go."""
    table, spans = cells.table, cells.spans.copy()
    shape = shapes(table, cells.place + spans, total)
    first, width = starts_of(shape.prod(axis=1)), shape[:, 1]
    slot = first[table] + cells.place[:, 0] * width[table] + cells.place[:, 1]
    placed = np.unique(slot, return_index=True)[1]
    owner = np.full(shape.prod(axis=1).sum(), -1)
    owner[slot[placed]] = placed

    # Only a spanning cell can take the slot of a cell that starts later.
    spanning = placed[spans[placed].max(axis=1, initial=1) > 1]
    covered = _covered(slot, spans, width[table], spanning)
    has_clash = np.isin(table[spanning], table[covered[0][np.bincount(covered[1])[covered[1]] > 1]])
    if has_clash.any():
        is_taken = np.zeros(owner.size, bool)
        for k in spanning[has_clash].tolist():
            spans[k, 1] = np.argmax(np.append(is_taken[slot[k] : slot[k] + spans[k, 1]], True))
            is_taken[_covered(slot, spans, width[table], np.array([k]))[1]] = True
        covered = _covered(slot, spans, width[table], spanning)
    owner[covered[1]] = covered[0]
    is_kept = owner[slot] == np.arange(slot.size)

    shape = shapes(table[is_kept], (cells.place + spans)[is_kept], total)
    own, index = expand(np.zeros_like(first), shape.prod(axis=1))
    place = np.column_stack(np.divmod(index, shape[own, 1]))
    index = first[own] + place[:, 0] * width[own] + place[:, 1]
    starts_cell = (owner[index] < 0) | (slot[owner[index]] == index) | splits_spans
    cell = owner[index[starts_cell]]
    spans = np.where((cell[:, None] < 0) | splits_spans, 1, spans[cell])
    texts = np.array([*tidy(fold(cells.texts)), ""], object)[cell].tolist()
    filled = RawCells(own[starts_cell], place[starts_cell], spans, np.zeros(cell.size, bool), texts)
    return filled, ~is_kept


def _covered(slot: Ints, spans: Ints, width: Ints, cells: Ints) -> tuple[Ints, Ints]:
    """Return the cell and the slot, for each slot that these cells cover."""
    own, offset = expand(np.zeros_like(cells), spans[cells].prod(axis=1))
    holder = cells[own]
    down, across = offset // spans[holder, 1], offset % spans[holder, 1]
    return holder, slot[holder] + down * width[holder] + across
