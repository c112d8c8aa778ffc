"""Pair the rows, or the columns, of true and predicted grids by their content.

Pair k has the true table 2k and the predicted 2k + 1. A *line* is a row or a column.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Floats, Ints, expand, opens_run, starts_of
from twinbench.kernels.backends import Choice
from twinbench.kernels.edits import compare_sequences
from twinbench.kit.html_cells import Cells

_CHARACTERS_USED = 40


@dataclass(frozen=True)
class Lines:
    """The lines of both tables of each pair in one order, in which two that are paired are one."""

    pair: Ints
    own: Ints  # (lines, 2): its place among the lines of all tables on each side, or -1
    start: Ints  # for each cell, as is the next: it covers the lines start <= line < stop
    stop: Ints


def pair_lines(cells: Cells, axis: int, least_reward: int, choice: Choice) -> Lines:
    """Pair as many and as similar lines as keep their order. The texts must have no white space.

    Two lines earn up to 1000 for their likeness, and `least_reward` for being paired at all.
    """
    count = cells.shape[:, axis]
    first, table = starts_of(count), np.arange(count.size).repeat(count)
    line = first[cells.table] + cells.place[:, axis]
    blocks = np.column_stack([first, count]).reshape(-1, 4)
    # Over 4,000 lines a side, as a huge span makes, are paired in their order.
    is_huge = blocks[:, 1] * blocks[:, 3] > limit("cell_pairs")
    compared = blocks[~is_huge & (blocks[:, 1] * blocks[:, 3] > 0)]
    likeness = _likeness(cells, axis, line, compared, choice)
    partner = _best_order(np.floor(1000 * likeness * likeness) + least_reward, compared, table.size)
    huge = blocks[is_huge]
    owner, true = expand(huge[:, 0], np.minimum(huge[:, 1], huge[:, 3]))
    partner[true] = true + huge[owner, 1]

    true = np.flatnonzero(table % 2 == 0)
    alone = np.setdiff1d(np.flatnonzero(table % 2), partner)
    own = np.column_stack(
        [np.append(true, np.full(alone.size, -1)), np.append(partner[true], alone)]
    )
    is_paired = partner[true] >= 0
    before = np.append(
        starts_of(is_paired.astype(np.int64)), np.searchsorted(partner[true[is_paired]], alone)
    )
    pair = table[own.max(axis=1)] // 2
    order = np.lexsort((own.min(axis=1) >= 0, before, pair))
    own, place = own[order], np.zeros(table.size + 1, np.int64)
    place[own] = np.arange(order.size)[:, None]
    return Lines(pair[order], own, place[line], place[line + cells.spans[:, axis] - 1] + 1)


def _likeness(cells: Cells, axis: int, line: Ints, blocks: Ints, choice: Choice) -> Floats:
    """Compare lines as texts, in which a control character for its spans opens each cell."""
    order = np.lexsort((cells.place[:, 1 - axis], line))
    length = np.minimum(cells.text_count[order], _CHARACTERS_USED) + 1
    index = expand(cells.text_start[order] - 1, length)[1]
    tokens = np.append(cells.text, np.int32(0))[index]
    tokens[starts_of(length)] = np.minimum(cells.spans[order], 5) @ [5, 1]
    count = np.bincount(line[order], length, cells.shape[:, axis].sum()).astype(np.int64)
    return compare_sequences(tokens, starts_of(count), count, blocks, "subsequence", choice)


def _best_order(rewards: Floats, blocks: Ints, total: int) -> Ints:
    """Return each true line's partner, or -1. On a tie the lines left over are the last.

    Each step takes one true line of every pair, against all the predicted ones.
    """
    true_first, height, pred_first, width = blocks.T
    first, offset = starts_of(width + 1), starts_of(height * width)
    best, steps = np.zeros((width + 1).sum()), []
    for i in range(height.max(initial=0)):
        active = np.flatnonzero(height > i)
        owner, j = expand(np.zeros_like(active), width[active] + 1)
        pair = active[owner]
        at, apart = first[pair] + j, owner * 2.0**32
        paired = (best[at - 1] + rewards[offset[pair] + i * width[pair] + j - 1]) * (j > 0)
        row = np.maximum.accumulate(np.maximum(best[at], paired) + apart) - apart
        earliest = np.maximum.accumulate(np.arange(j.size) * opens_run(owner, row))
        steps.append((active, j[earliest], (row > best[at])[earliest]))
        best[at] = row

    partner, left = np.full(total, -1), width.copy()
    for i, (active, column, is_paired) in reversed([*enumerate(steps)]):
        at = starts_of(width[active] + 1) + left[active]
        left[active] = column[at] - is_paired[at]
        found = active[is_paired[at]]
        partner[true_first[found] + i] = pred_first[found] + left[found]
    return partner
