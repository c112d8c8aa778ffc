"""Tell a table that was split, or merged with another, from one that was invented or missed."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Ints, find_sorted, first_largest
from twinbench.kit.grid_faults import LARGEST_SUM, gathered, text_sums
from twinbench.scorers.doctables.candidates import Candidates


def find_hosts(found: Candidates, tables: Ints, side: int) -> Ints:
    """For each row of `tables` that has only this side's table: the row it is a piece of, or -1.

    A row has a true and a predicted table, or -1. Over a third of a piece's texts are in the other
    side's table of a matched pair on its page, and not in that pair's table of its own side. Over a
    third of the latter's texts must be in the other side's table too.
    """
    page, host = found.page[tables.max(axis=1)], np.full(len(tables), -1)
    is_matched, is_alone = (
        tables.min(axis=1) >= 0,
        (tables[:, side] >= 0) & (tables[:, 1 - side] < 0),
    )
    is_near = np.isin(page, np.intersect1d(page[is_matched], page[is_alone]))
    chosen = np.where(is_near[:, None], tables, -1).ravel()
    cells = gathered(found.cells, chosen, np.arange(chosen.size), chosen.size)
    text = text_sums(cells)[1][:, 0]
    row, is_own = cells.table[text > 0] // 2, cells.table[text > 0] % 2 == side
    text = text[text > 0]
    in_row, on_page = row * LARGEST_SUM + text, page[row] * LARGEST_SUM + text
    is_shared = np.isin(in_row, np.intersect1d(in_row[is_own], in_row[~is_own]))
    filled = np.bincount(row, is_own, host.size)
    is_host = 3 * np.bincount(row, is_own & is_shared, host.size) > filled

    lacked = np.flatnonzero(is_host[row] & ~is_own & ~is_shared)
    keys, first = np.unique(on_page[lacked], return_index=True)
    hit = find_sorted(on_page, keys)
    spare = np.flatnonzero(is_alone[row] & (hit >= 0))
    if spare.size:
        votes = row[spare] * host.size + row[lacked[first[hit[spare]]]]
        votes, count = np.unique(votes, return_counts=True)
        piece, whole = np.divmod(votes, host.size)
        best = first_largest(piece, count.astype(float))
        best = best[3 * count[best] > filled[piece[best]]]
        host[piece[best]] = whole[best]
    return host
