"""Fill each table's grid of slots, align the two of any pairs, and sum the slots' similarities.

`grits` in tests/naive/html_tables.py does the same for one pair.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from twinbench.core.catalog import limit
from twinbench.core.groups import Floats, Ints, expand, starts_of
from twinbench.kernels.backends import Choice
from twinbench.kernels.edits import POPULAR_FROM, align_grids, align_texts
from twinbench.kit.html_cells import Cells
from twinbench.kit.table_pairs import Limit, blocks_of, pair_batches, pair_limits

_Value = TypeVar("_Value", np.int64, np.float64)

_TOPOLOGY = ("union", "enclosing")
_CONTENT = ("subsequence", "blocks", "unpopular_blocks")
_LOCATION = ("box_union", "box_enclosing")


@dataclass(frozen=True)
class _Grids:
    """The slots of a batch's tables, by rows and table after table.

    To a kernel a slot holds an item of its table: 0 where no cell fills it, and then its cells.
    """

    pairs: Ints  # as places among the batch's tables
    grids: Ints  # as `align_grids` takes them
    table: Ints  # for each slot, as are the next three
    place: Ints
    cell: Ints  # -1 where no cell fills it
    item: Ints
    item_cell: Ints  # for each item of each table: its cell, or -1
    item_count: Ints  # for each table


def limits(cells: Cells, pairs: Ints) -> list[Limit]:
    """Return what it would take to compare the pairs."""
    characters = np.bincount(cells.table, cells.text_count, cells.count.size).astype(float)
    sizes = np.maximum(cells.shape.prod(axis=1), cells.count)
    slots = "grid_slots", limit("grid_slots"), np.maximum.accumulate(cells.slots[pairs], axis=1)
    return [slots, *pair_limits(sizes[pairs], characters[pairs])]


def sums(cells: Cells, pairs: Ints, measures: Sequence[str], choice: Choice) -> dict[str, Floats]:
    """Return each pair's sum over its aligned slots, by each of the `measures`.

    Topology is the overlap of two cells' extents over their ``union``, or over their ``enclosing``
    box. ``box_union`` and ``box_enclosing`` are the same for the cells' own boxes. Content is by
    ``subsequence``, ``blocks`` or ``unpopular_blocks``, as in `compare_sequences`.
    """
    found = {name: np.zeros(len(pairs)) for name in measures}
    kinds = (_TOPOLOGY, _topology), (_CONTENT, _content), (_LOCATION, _location)
    for batch in pair_batches((cells.slots[pairs].astype(np.int64) + 1).prod(axis=1)):
        grids = _fill(cells, pairs[batch])
        for names, summed in kinds:
            if wanted := [name for name in names if name in found]:
                for name, values in zip(wanted, summed(cells, grids, wanted, choice), strict=True):
                    found[name][batch] = values
    return found


def _fill(cells: Cells, pairs: Ints) -> _Grids:
    """Give each slot the last cell that covers it. Row -1 is written into the last row."""
    tables, local = np.unique(pairs.ravel(), return_inverse=True)
    shape, first_cell = cells.shape[tables], starts_of(cells.count)[tables]
    first, (height, width) = starts_of(shape.prod(axis=1)), shape.T
    table, index = expand(np.zeros_like(first), height * width)
    owner, own = expand(first_cell, cells.count[tables])
    member, offset = expand(np.zeros_like(own), cells.spans[own].prod(axis=1))
    cell, owner = own[member], owner[member]
    row, column = cells.place[cell].T + np.divmod(offset, cells.spans[cell, 1])
    row[row < 0] += height[owner[row < 0]]
    filling = np.full(table.size, -1)
    np.maximum.at(filling, first[owner] + row * width[owner] + column, cell)

    item_count = cells.count[tables] + 1
    item_cell = expand(first_cell - 1, item_count)[1]
    item_cell[starts_of(item_count)] = -1
    return _Grids(
        pairs=local.reshape(-1, 2),
        grids=np.column_stack([first, shape])[local].reshape(-1, 6),
        table=table,
        place=np.column_stack(np.divmod(index, width[table])),
        cell=filling,
        item=np.where(filling >= 0, filling - first_cell[table] + 1, 0),
        item_cell=item_cell,
        item_count=item_count,
    )


def _topology(cells: Cells, grids: _Grids, wanted: list[str], choice: Choice) -> list[Floats]:
    """A slot's box is its cell's extent, seen from the slot.

    Here item 0 of each table is the box of a plain cell, and the slots of spanning cells follow.
    """
    slot = np.flatnonzero(grids.cell >= 0)
    slot = slot[np.maximum(*cells.spans[grids.cell[slot]].T) > 1]
    cell, table, seen_from = grids.cell[slot], grids.table[slot], grids.place[slot]
    # A slot below its cell's last row was written as row -1.
    seen_from[seen_from[:, 0] >= cells.place[cell, 0] + cells.spans[cell, 0], 0] = -1
    count = 1 + np.bincount(table, minlength=grids.item_count.size)
    item, index = np.zeros_like(grids.cell), np.arange(slot.size) + table + 1
    item[slot] = index - starts_of(count)[table]
    low, high = np.zeros((2, count.sum())), np.ones((2, count.sum()))
    low[:, index] = (cells.place[cell] - seen_from).T
    high[:, index] = low[:, index] + cells.spans[cell].T
    blocks = blocks_of(count, grids.pairs)
    rewards = dict(zip(_TOPOLOGY, _overlaps(low, high, blocks), strict=True))
    return [align_grids(item, grids.grids, blocks, rewards[name], choice) for name in wanted]


def _location(cells: Cells, grids: _Grids, wanted: list[str], choice: Choice) -> list[Floats]:
    boxes = _of_items(cells.boxes, grids).T
    blocks = blocks_of(grids.item_count, grids.pairs)
    rewards = dict(zip(_LOCATION, _overlaps(boxes[:2], boxes[2:], blocks), strict=True))
    return [align_grids(grids.item, grids.grids, blocks, rewards[name], choice) for name in wanted]


def _content(cells: Cells, grids: _Grids, wanted: list[str], choice: Choice) -> list[Floats]:
    start, length = _of_items(cells.text_start, grids), _of_items(cells.text_count, grids)
    blocks = blocks_of(grids.item_count, grids.pairs)
    longest = np.maximum.reduceat(length, starts_of(grids.item_count))
    found: dict[str, Floats] = {}
    for measure in wanted:
        chosen, found[measure] = np.arange(len(blocks)), np.zeros(len(blocks))
        if measure == "unpopular_blocks" and "blocks" in found:
            # Only a long predicted text has popular characters.
            chosen = np.flatnonzero(longest[grids.pairs[:, 1]] >= POPULAR_FROM)
            found[measure] += found["blocks"]
        if chosen.size:
            own, shapes = blocks[chosen], grids.grids[chosen]
            items = cells.text, start, length
            found[measure][chosen] = align_texts(grids.item, shapes, own, items, measure, choice)
    return [*found.values()]


def _of_items(column: NDArray[_Value], grids: _Grids) -> NDArray[_Value]:
    """Return a column of the cells for the items, with 0 for those that are no cell."""
    values = np.zeros((grids.item_cell.size, *column.shape[1:]), column.dtype)
    values[grids.item_cell >= 0] = column[grids.item_cell[grids.item_cell >= 0]]
    return values


def _overlaps(low: Floats, high: Floats, blocks: Ints) -> tuple[Floats, Floats]:
    """Return the blocks' matrices for boxes with these (2, items) corners.

    They hold the common area over the union, and over the enclosing box.
    """
    area, parts = (high - low).prod(axis=0), []
    for first_a, m, first_b, n in blocks.tolist():
        if m == n == 1:  # Item 0 is the same in every table.
            parts.append((area[first_a : first_a + 1],) * 3)
            continue
        a, b = np.s_[..., first_a : first_a + m, None], np.s_[..., None, first_b : first_b + n]
        sides = np.minimum(high[a], high[b]) - np.maximum(low[a], low[b])
        around = np.maximum(high[a], high[b]) - np.minimum(low[a], low[b])
        common = np.maximum(sides[0], 0) * np.maximum(sides[1], 0)
        parts.append((common, area[a] + area[b] - common, around[0] * around[1]))
    common, *wholes = (np.concatenate(each, axis=None) for each in zip(*parts, strict=True))
    by_union, by_enclosing = (common / np.where(common > 0, whole, 1) for whole in wholes)
    return by_union, by_enclosing
