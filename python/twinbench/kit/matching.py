"""Pair true items with predicted ones, over all pages at once."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Bools, Ints, expand, is_first


def pairs_within(left_group: Ints, right_group: Ints) -> tuple[Ints, Ints]:
    """Return every pair of rows (left, right) in the same group, by left row and then right row.

    A group is a page, say. Neither side needs to be sorted.
    """
    order = np.argsort(right_group, kind="stable")
    first = np.searchsorted(right_group[order], left_group, "left")
    left, place = expand(first, np.searchsorted(right_group[order], left_group, "right") - first)
    return left, order[place]


def greedy_match(left: Ints, right: Ints) -> Bools:
    """Go through pairs in order of preference, and mark those whose two sides are still free.

    `left` and `right` are row numbers from 0. Pairs sorted by falling overlap give the best
    match; pairs sorted by left row and then right row give the first match.
    """
    accepted = np.zeros(left.size, bool)
    left_used = np.zeros(left.max(initial=0) + 1, bool)
    right_used = np.zeros(right.max(initial=0) + 1, bool)
    waiting = np.arange(left.size)
    while waiting.size:
        # Nothing can take a side from a pair that is the first choice of both.
        winners = waiting[is_first(left[waiting]) & is_first(right[waiting])]
        accepted[winners] = left_used[left[winners]] = right_used[right[winners]] = True
        before = waiting.size
        waiting = waiting[~left_used[left[waiting]] & ~right_used[right[waiting]]]
        if waiting.size > 0.75 * before:
            break

    # A round settles only one link of a chain, so a single pass is quicker for what remains.
    for pair, a, b in np.column_stack([waiting, left[waiting], right[waiting]]).tolist():
        if not (left_used[a] or right_used[b]):
            accepted[pair] = left_used[a] = right_used[b] = True
    return accepted
