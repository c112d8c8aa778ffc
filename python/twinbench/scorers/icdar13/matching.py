"""Pair true tables with predicted ones, page by page.

The naive twin is `match` in tests/naive/icdar13.py.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Ints, expand, opens_run, starts_of
from twinbench.kit.matching import greedy_match, pairs_within
from twinbench.scorers.icdar13.layout import Measure
from twinbench.scorers.icdar13.reading import Data


@dataclass(frozen=True)
class Side:
    """The tables to score: each one's row in its layout, its variant and its size."""

    row: Ints
    variant: Ints
    size: Ints


@dataclass(frozen=True)
class Pairs:
    """Every true table with every predicted one of its `group`: one page of one variant."""

    group: Ints
    truth: Ints
    pred: Ints
    overlap: Ints
    pred_size: Ints


def candidates(data: Data, measure: Measure, across_pages: bool) -> tuple[Side, Side, Pairs]:
    """Return the true and the predicted tables to score, and the pairs that could be matched."""
    truth, pred = _sides(data, measure)
    pages = np.r_[data.truth.layout.page[truth.row], data.pred.page[pred.row]]
    page = np.unique(pages * (not across_pages), return_inverse=True)[1]
    group = np.unique(np.r_[truth.variant, pred.variant] * page.size + page, return_inverse=True)[1]
    true_group, pred_group = np.split(group, [truth.row.size])
    is_set_aside = data.is_set_aside[data.pred.file[pred.row]]
    left, right = pairs_within(true_group, np.where(is_set_aside, -1, pred_group))
    overlap = measure.overlaps(truth.row[left], pred.row[right])
    return truth, pred, Pairs(true_group[left], left, right, overlap, pred.size[right])


def match(pairs: Pairs, task: str, *, first_come: bool, wrong_removal: bool) -> tuple[Ints, Ints]:
    """Return the pairs that are matches, and the predicted table that each of them uses up.

    Pairs that overlap are taken one to one: the largest overlap first, then the smaller
    prediction, then in the order of the files.

    Args:
        first_come: True tables choose in turn. For str they then go by overlap alone, even of 0.
        wrong_removal: For reg, a match uses up the first of the regions that overlap as much.
    """
    accepts_no_overlap = first_come and task == "str"
    turn = pairs.truth * first_come
    size = pairs.pred_size * (not accepts_no_overlap)
    order = np.lexsort((pairs.pred, pairs.truth, size, -pairs.overlap, turn, pairs.group))
    if not accepts_no_overlap:
        order = order[pairs.overlap[order] > 0]
    if accepts_no_overlap or (wrong_removal and task == "reg"):
        return _match_in_rounds(pairs, order, task)
    matches = order[greedy_match(pairs.truth[order], pairs.pred[order])]
    return matches, pairs.pred[matches]


def _sides(data: Data, measure: Measure) -> tuple[Side, Side]:
    layout, document = data.truth.layout, data.truth.document
    true_size, pred_size = np.split(measure.size, [layout.file.size])
    true_rows, pred_rows = map(np.flatnonzero, np.split(measure.is_scored, [layout.file.size]))
    truth = Side(true_rows, layout.file[true_rows], true_size[true_rows])
    # Each variant gets a copy of its document's predicted tables.
    counts = np.bincount(data.pred.file[pred_rows], minlength=len(data.truth.documents))
    variant, place = expand(starts_of(counts)[document], counts[document])
    return truth, Side(pred_rows[place], variant, pred_size[pred_rows[place]])


def _match_in_rounds(pairs: Pairs, left: Ints, task: str) -> tuple[Ints, Ints]:
    """Match as the competition's tool does, which may use up another table than the match.

    For reg it uses up the first region that overlaps the true one as much as the match does. For
    str, a match with no relations uses up the last candidate that has none. In each round, every
    group takes the first of its pairs that are `left`.
    """
    matches, used_up = [left[:0]], [left[:0]]
    while left.size:
        opens = opens_run(pairs.group[left])
        group = np.cumsum(opens) - 1
        taken = left[opens][group]
        same_truth = pairs.truth[left] == pairs.truth[taken]
        if task == "reg":
            tied = same_truth & (pairs.overlap[left] == pairs.overlap[taken])
        else:
            both_empty = (pairs.pred_size[left] == 0) & (pairs.pred_size[taken] == 0)
            tied = opens | (same_truth & both_empty)
        pick = np.minimum if task == "reg" else np.maximum
        used = pick.reduceat(pairs.pred[left[tied]], np.flatnonzero(opens_run(group[tied])))
        matches.append(left[opens])
        used_up.append(used)
        left = left[~same_truth & (pairs.pred[left] != used[group])]
    return np.concatenate(matches), np.concatenate(used_up)
