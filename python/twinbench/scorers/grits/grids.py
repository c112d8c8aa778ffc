"""Fill each table's grid of slots, align the two of a pair, and sum the slots' similarities.

`grits` in tests/naive/html_tables.py does the same for one pair.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Floats, Ints, expand, starts_of
from twinbench.kernels.backends import Choice
from twinbench.kernels.edits import POPULAR_FROM, align_grids, compare_sequences
from twinbench.kit.html_cells import Cells
from twinbench.kit.html_tables import blocks_of, pair_batches


@dataclass(frozen=True)
class Similarities:
    """Each pair's sum over its aligned slots, by two measures of topology and three of content."""

    union: Floats
    enclosing: Floats
    subsequence: Floats
    blocks: Floats
    unpopular_blocks: Floats


@dataclass(frozen=True)
class _Grids:
    """The slots of some pairs' tables, by rows and table after table."""

    grids: Ints  # as `align_grids` takes them
    table: Ints
    place: Ints
    cell: Ints  # -1 in a slot that no cell fills


def similarities(cells: Cells, choice: Choice) -> Similarities:
    """Align each pair's grids by every measure."""
    sums = []
    for batch in pair_batches((cells.slots.astype(np.int64) + 1).reshape(-1, 2).prod(axis=1)):
        tables = slice(2 * batch.start, 2 * batch.stop)
        grids = _fill(cells, tables)
        sums.append([*_topology(cells, grids, choice), *_content(cells, tables, grids, choice)])
    return Similarities(*np.hstack(sums))


def _fill(cells: Cells, tables: slice) -> _Grids:
    """Give each slot the last cell that covers it."""
    shape = cells.shape[tables]
    first, width = starts_of(shape.prod(axis=1)), shape[:, 1]
    table, index = expand(np.zeros_like(first), shape.prod(axis=1))
    own = np.arange(*np.searchsorted(cells.table, [tables.start, tables.stop]))
    cell, offset = expand(np.zeros_like(own), cells.spans[own].prod(axis=1))
    cell, owner = own[cell], cells.table[own[cell]] - tables.start
    row, column = cells.place[cell].T + np.divmod(offset, cells.spans[cell, 1])
    filling = np.full(table.size, -1)
    np.maximum.at(filling, first[owner] + row * width[owner] + column, cell)
    place = np.column_stack(np.divmod(index, width[table]))
    return _Grids(np.column_stack([first, shape]).reshape(-1, 6), table, place, filling)


def _topology(cells: Cells, grids: _Grids, choice: Choice) -> list[Floats]:
    """Sum by union and by enclosing box. A slot's box is its cell's extent, seen from the slot.

    Item 0 of each table is the box of a plain cell; the slots of spanning cells follow.
    """
    slot = np.flatnonzero(grids.cell >= 0)
    slot = slot[np.maximum(*cells.spans[grids.cell[slot]].T) > 1]
    cell, table = grids.cell[slot], grids.table[slot]
    count = 1 + np.bincount(table, minlength=2 * len(grids.grids))
    item, index = np.zeros_like(grids.cell), np.arange(slot.size) + table + 1
    item[slot] = index - starts_of(count)[table]
    low, high = np.zeros((2, count.sum())), np.ones((2, count.sum()))
    low[:, index] = (cells.place[cell] - grids.place[slot]).T
    high[:, index] = low[:, index] + cells.spans[cell].T
    area, blocks = (high - low).prod(axis=0), blocks_of(count)

    by_union, by_enclosing, plain = [], [], np.ones(1)
    for first_a, m, first_b, n in blocks.tolist():
        if m == n == 1:  # Neither table has a span.
            by_union.append(plain)
            by_enclosing.append(plain)
            continue
        a, b = np.s_[..., first_a : first_a + m, None], np.s_[..., None, first_b : first_b + n]
        common = (np.minimum(high[a], high[b]) - np.maximum(low[a], low[b])).prod(axis=0)
        around = (np.maximum(high[a], high[b]) - np.minimum(low[a], low[b])).prod(axis=0)
        by_union.append((common / (area[a] + area[b] - common)).ravel())
        by_enclosing.append((common / around).ravel())
    rewards = map(np.concatenate, (by_union, by_enclosing))
    return [align_grids(item, grids.grids, blocks, reward, choice) for reward in rewards]


def _content(cells: Cells, tables: slice, grids: _Grids, choice: Choice) -> list[Floats]:
    """Sum by subsequence, by blocks, and by blocks that start at no popular character.

    Item 0 of each table is the empty text; its cells follow.
    """
    first, count = starts_of(cells.count)[tables], cells.count[tables]
    item = np.where(grids.cell >= 0, grids.cell - first[grids.table] + 1, 0)
    table, cell = expand(first, count)
    start, length = np.zeros((2, cell.size + count.size), np.int64)
    index = np.arange(cell.size) + table + 1
    start[index], length[index] = cells.text_start[cell], cells.text_count[cell]
    blocks = blocks_of(count + 1)

    def aligned(measure: str, chosen: slice | Ints) -> Floats:
        rewards = compare_sequences(cells.text, start, length, blocks[chosen], measure, choice)
        return align_grids(item, grids.grids[chosen], blocks[chosen], rewards, choice)

    by_subsequence, by_blocks = aligned("subsequence", np.s_[:]), aligned("blocks", np.s_[:])
    # Only a long predicted text has popular characters.
    long = np.unique(table[(length[index] >= POPULAR_FROM) & (table % 2 == 1)] // 2)
    by_unpopular = by_blocks.copy()
    by_unpopular[long] = aligned("unpopular_blocks", long)
    return [by_subsequence, by_blocks, by_unpopular]
