"""Match tables and map cells, and count the pairings that the quirks change."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Bools, Ints, is_first
from twinbench.core.run import Run
from twinbench.kit.matching import greedy_match
from twinbench.kit.overlaps import Overlaps
from twinbench.scorers.ctdar.layout import Layout


def match_tables(pairs: Overlaps, count: int, thresholds: list[float], run: Run) -> Ints:
    """Return the prediction that each of `count` true tables takes at each threshold, or -1."""
    first = _partners(pairs, np.arange(pairs.iou.size), count, thresholds, shared=False)
    best = _partners(pairs, np.argsort(-pairs.iou, kind="stable"), count, thresholds, shared=False)
    run.note("first-match", _changed(first, best))
    return first if run.has("first-match") else best


def skip_tables(pairs: Overlaps, partner: Ints, table_page: Ints, run: Run) -> Ints:
    """Return `partner`, or under table-skip the match that passes over every other table."""
    # A table that is passed over leaves its prediction to a later one, so all pairs count again.
    open_to = (partner[pairs.left] == pairs.right) | run.has("first-match")
    has_next = np.append(table_page[1:] == table_page[:-1], False).tolist()
    skipping, used, next_free = np.full(partner.size, -1), set(), 0
    for true, found in np.column_stack([pairs.left, pairs.right])[open_to].tolist():
        if true >= next_free and found not in used:
            skipping[true], next_free = found, true + 1 + has_next[true]
            used.add(found)
    run.note("table-skip", (partner >= 0) & (skipping < 0))
    return skipping if run.has("table-skip") else partner


def map_cells(
    pairs: Overlaps,
    truth: Layout,
    pred: Layout,
    thresholds: list[float],
    run: Run,
) -> Ints:
    """Return the predicted cell that each true cell maps to at each threshold, or -1."""
    ties = np.hstack([truth.spans[pairs.left], pred.spans[pairs.right]])
    orders = {True: np.arange(pairs.iou.size), False: np.lexsort((*ties.T[::-1], -pairs.iou))}

    def mapping(first: bool, shared: bool) -> Ints:
        return _partners(pairs, orders[first], len(truth.spans), thresholds, shared)

    first, shared = run.has("first-match"), run.has("many-to-one-cells")
    partners = mapping(first, shared)
    run.note("first-match", _changed(partners, mapping(not first, shared)))
    run.note("many-to-one-cells", _changed(partners, mapping(first, not shared)))
    return partners


def _partners(
    pairs: Overlaps, order: Ints, count: int, thresholds: list[float], shared: bool
) -> Ints:
    partners = np.full((count, len(thresholds)), -1)
    for column, threshold in enumerate(thresholds):
        adequate = order[pairs.iou[order] >= threshold]
        left, right = pairs.left[adequate], pairs.right[adequate]
        accepted = is_first(left) if shared else greedy_match(left, right)
        partners[left[accepted], column] = right[accepted]
    return partners


def _changed(a: Ints, b: Ints) -> Bools:
    return np.asarray((a != b).any(axis=1))
