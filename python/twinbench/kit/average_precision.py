"""COCO's way to judge scored detections: matching at ten thresholds, and AP at 101 recall levels.

A *group* is where a detection may find its truth, such as an image and a category. A *curve* is
what is ranked together, such as a category, and a *unit* is what is resampled. All three are whole
numbers from 0. Boxes are (x, y, width, height).

A set of thresholds is one whole number, whose bit t stands for threshold t. So one pass over the
detections serves them all. The steps are `ranked` by group, `close_pairs`, `match`, `ranked` by
curve, and `measure`; a benchmark with a matching of its own needs only the last two.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import (
    Bools,
    Floats,
    Ints,
    batches,
    expand,
    opens_run,
    place_in_run,
    stable_order,
)

# The ninth is what COCO's tool computes for 0.9.
THRESHOLDS = np.array([0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.8999999999999999, 0.95])
EVERY_THRESHOLD = 2**THRESHOLDS.size - 1

Bits = NDArray[np.int16]

_PAIRS_AT_ONCE = 1 << 15
_VALUES_AT_ONCE = 1 << 22


class Pairs(NamedTuple):
    """The rows of a detection and of a truth that it may take, and their IoU."""

    pred: Ints
    true: Ints
    iou: Floats


@dataclass(frozen=True)
class Curves:
    """What `measure` needs. Detections are in the order of ``ranked(curve, score)``.

    Attributes:
        count: The number of curves.
        curve: Each detection's curve, `unit` its unit and `score` its score.
        true_at: The thresholds at which it is true.
        dropped_at: Those at which it is neither true nor false.
        true_curve: Each counted truth's curve, in any order, and `true_unit` its unit.
    """

    count: int
    curve: Ints
    unit: Ints
    score: Floats
    true_at: Bits
    dropped_at: Bits
    true_curve: Ints
    true_unit: Ints


class Measures(NamedTuple):
    """AP and the last recall, as (resamples, thresholds, curves); NaN for a curve without truths.

    `precision` is (resamples, thresholds, levels): the mean over the other curves.
    """

    ap: Floats
    recall: Floats
    precision: Floats


def ranked(group: Ints, score: Floats, tie_break: Floats | None = None) -> Ints:
    """Return the rows by group and then by falling score.

    Ties keep their order, or go by the rising rows of the matrix `tie_break`.
    """
    # NumPy's stable sort of floats is slow, so the scores are first turned into their ranks.
    by_score = np.argsort(-score)
    rank = np.empty_like(by_score)
    rank[by_score] = np.cumsum(opens_run(score[by_score]))
    order = stable_order(rank)
    is_narrow = group.max(initial=0) < 2**32
    order = order[stable_order(group[order]) if is_narrow else group[order].argsort(kind="stable")]
    if tie_break is not None:
        tied = np.flatnonzero(are_tied(group[order], score[order]))
        rows = order[tied]
        order[tied] = rows[np.lexsort([*tie_break[rows].T[::-1], rank[rows], group[rows]])]
    return order


def are_tied(group: Ints, score: Floats) -> Bools:
    """Mark the `ranked` rows that have the score of another in their group."""
    follows = ~opens_run(group, score)
    return follows | np.roll(follows, -1)


def close_pairs(
    group: Ints,
    box: Floats,
    true_group: Ints,
    true_box: Floats,
    is_crowd: Bools,
    least: float = 0.5,
) -> Pairs:
    """Return the pairs of one group whose IoU is at least `least`, by rising truth.

    The detections' `group` never falls. Against a crowd, the IoU is the share of the detection
    that lies inside. A box with a NaN is in no pair.
    """
    first = np.searchsorted(group, true_group)
    counts = np.searchsorted(group, true_group, "right") - first
    found = [Pairs(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))]
    for part in batches(counts, _PAIRS_AT_ONCE):
        true, pred = expand(first[part], counts[part])
        true += part.start
        iou = _iou(box.take(pred, axis=0), true_box.take(true, axis=0), is_crowd[true])
        close = np.flatnonzero(iou >= least)
        found.append(Pairs(pred[close], true[close], iou[close]))
    return Pairs(*map(np.concatenate, zip(*found, strict=True)))


def match(
    pairs: Pairs, group: Ints, is_counted: Bools, is_crowd: Bools, is_void: Bools
) -> tuple[Bits, Bits, Bools]:
    """Let each detection in turn take the free truth with the highest IoU, the last on a tie.

    It looks at the ignored truths only if no counted one is left for it. A crowd stays free.

    Args:
        pairs: As from `close_pairs`, for detections that are `ranked` by `group`.
        group: (n,) each detection's group.
        is_counted: (m, k) for each truth, in up to five separate matchings, such as size ranges.
        is_crowd: (m,) marks the crowds.
        is_void: (m,) marks the truths that are used up without making a detection true.

    Returns:
        As (n, k), the thresholds at which each detection is true, and those at which it took an
        ignored truth. Then marks on the pairs that the first matching makes at 0.5.
    """
    # The matchings' sets of thresholds lie side by side in one number.
    shifts = THRESHOLDS.size * np.arange(is_counted.shape[1])
    counted = is_counted @ (EVERY_THRESHOLD << shifts)
    pred, true, iou = pairs.pred[::-1], pairs.true[::-1], pairs.iou[::-1]
    order = ranked(pred, iou)
    opens = opens_run(pred[order])
    candidates, candidate = pred[order][opens], np.cumsum(opens) - 1
    turn = place_in_run(group[candidates])[candidate]
    by_turn = stable_order(turn)
    order, candidate = order[by_turn], candidate[by_turn]
    reach = ((1 << np.searchsorted(THRESHOLDS, iou[order], "right")) - 1) * np.sum(1 << shifts)

    taken, is_made = np.zeros(counted.size, np.int64), np.zeros(order.size, bool)
    on_counted, on_ignored, on_void = np.zeros((3, candidates.size), np.int64)
    # In each turn, one detection of every group chooses.
    for start, end in pairwise([0, *np.cumsum(np.bincount(turn)).tolist()]):
        own, offered = candidate[start:end], true[order[start:end]]
        for found, wanted in ((on_counted, counted[offered]), (on_ignored, ~counted[offered])):
            got = _first_bits(reach[start:end] & wanted & ~taken[offered] & ~on_counted[own], own)
            taken[offered] |= got * ~is_crowd[offered]
            is_made[order[start:end][got & 1 > 0]] = True
            np.add.at(found, own, got)
            np.add.at(on_void, own, got * is_void[offered])

    outcomes = np.zeros((2, shifts.size, group.size), np.int16)
    for outcome, bits in zip(outcomes, (on_counted & ~on_void, on_ignored), strict=True):
        outcome[:, candidates] = bits >> shifts[:, None] & EVERY_THRESHOLD
    return outcomes[0].T, outcomes[1].T, is_made[::-1]


def measure(
    curves: Curves, score_ties: bool, recall_grid: bool, weights: Floats | None = None
) -> Measures:
    """Return each curve's AP and recall at each threshold.

    Args:
        curves: The judged detections, and the truths.
        score_ties: Whether each detection is a point, so that the order of equal scores matters.
            Otherwise only the last of each score is.
        recall_grid: Whether the levels are COCO's ``i * 0.01``, and not ``i / 100``.
        weights: (resamples, units): how many times each unit counts. By default, once.
    """
    levels = recall_levels(recall_grid)
    if weights is None:
        return _measure(curves, score_ties, levels, None)
    size = np.full(len(weights), max(curves.unit.size, curves.count * levels.size, 1))
    # Running sums of whole numbers are several times quicker than those of floats.
    counts = weights.astype(np.int32)
    parts = [
        _measure(curves, score_ties, levels, counts[part])
        for part in batches(size, _VALUES_AT_ONCE)
    ]
    return Measures(*map(np.concatenate, zip(*parts, strict=True)))


def rows_of(curves: Curves, selection: Ints) -> Curves:
    """Return the curves with only these detections, and with all their truths."""
    names = ("curve", "unit", "score", "true_at", "dropped_at")
    return replace(curves, **{name: getattr(curves, name)[selection] for name in names})


def unit_scores(curves: Curves, count: int, score_ties: bool, recall_grid: bool) -> Floats:
    """Return for each of `count` units the AP of all its boxes as one curve, over the thresholds.

    A unit without truths scores 1 unless it has a false detection.
    """
    by_unit = replace(curves, count=count, curve=curves.unit, true_curve=curves.true_unit)
    by_unit = rows_of(by_unit, ranked(curves.unit, curves.score))
    ap = measure(by_unit, score_ties, recall_grid).ap[0].mean(axis=0)
    is_clean = np.bincount(curves.unit, curves.dropped_at != EVERY_THRESHOLD, count) == 0
    return np.asarray(np.where(np.isnan(ap), is_clean, ap))


def recall_levels(recall_grid: bool) -> Floats:
    """Return the 101 levels. Of COCO's own, ten are one float step too high."""
    percent = np.arange(101, dtype=np.float64)
    return percent * 0.01 if recall_grid else percent / 100


def meet_raised_levels(true_count: Ints, recall: Floats) -> Bools:
    """Mark the curves whose recall, on its way to `recall`, can land just below such a level."""
    percent = np.flatnonzero(recall_levels(True) != recall_levels(False))
    is_exact = true_count[:, None] * percent % 100 == 0
    return np.asarray((is_exact & (recall[:, None] >= percent / 100)).any(axis=1))


def mean_figure(values: Floats) -> Floats:
    """Return for each resample the mean of (resamples, thresholds, curves) values, or NaN."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(values, axis=(1, 2)) / np.isfinite(values).sum(axis=(1, 2)))


def _iou(a: Floats, b: Floats, is_crowd: Bools) -> Floats:
    """Real IoUs lie right on thresholds, so the order of these operations is COCO's."""
    with np.errstate(all="ignore"):
        width, height = (
            np.minimum(a[:, k] + a[:, k + 2], b[:, k] + b[:, k + 2]) - np.maximum(a[:, k], b[:, k])
            for k in (0, 1)
        )
        shared, own = np.maximum(width, 0) * np.maximum(height, 0), a[:, 2] * a[:, 3]
        return np.asarray(shared / np.where(is_crowd, own, own + b[:, 2] * b[:, 3] - shared))


def _first_bits(bits: Ints, owner: Ints) -> Ints:
    """Keep each bit only in the first row that has it, within each run of `owner`."""
    earlier = np.zeros_like(bits)
    step = 1
    while (same := owner[step:] == owner[:-step]).any():
        earlier[step:] |= (bits | earlier)[:-step] * same
        step *= 2
    return bits & ~earlier


def _measure(
    curves: Curves, score_ties: bool, levels: Floats, weights: NDArray[np.int32] | None
) -> Measures:
    """Only a true detection can raise a curve, so the others are just counted."""

    def running(unit: Ints, rows: Ints) -> NDArray[Any]:
        """Return the weight of the first 0, 1, 2, ... of these rows, for each resample."""
        if weights is None:
            return np.arange(rows.size + 1)[None]
        sums = np.zeros((len(weights), rows.size + 1), np.int32)
        np.cumsum(weights.take(unit[rows], axis=1), axis=1, dtype=np.int32, out=sums[:, 1:])
        return sums

    edges = np.arange(curves.count + 1)
    truths = stable_order(curves.true_curve)
    true_edges = np.searchsorted(curves.true_curve[truths], edges)
    wanted = np.diff(running(curves.true_unit, truths)[:, true_edges]).astype(float)
    has_value = wanted > 0
    wanted[~has_value] = np.nan

    kept = np.flatnonzero(curves.dropped_at != EVERY_THRESHOLD)
    # A point's `end`, and a curve's `start`, count the kept detections before them.
    marked = np.flatnonzero((curves.true_at | curves.dropped_at)[kept])
    row, end = kept[marked], marked + 1
    start = np.searchsorted(kept, np.searchsorted(curves.curve, edges))
    if not score_ties:
        firsts = np.flatnonzero(opens_run(curves.curve[kept], curves.score[kept]))
        end = np.append(firsts, kept.size)[np.searchsorted(firsts, end)]
    curve, true_at, dropped_at = curves.curve[row], curves.true_at[row], curves.dropped_at[row]
    marked_end = np.arange(1, row.size + 1) if score_ties else np.searchsorted(marked, end)
    marked_start = np.searchsorted(marked, start)
    everything = running(curves.unit, kept)
    so_far = everything.take(end, axis=1) - everything.take(start[curve], axis=1)

    def weight_of(is_so: Bools, point: Ints) -> tuple[NDArray[Any], NDArray[Any]]:
        """Sum the marked detections that are so, up to each point and over each curve."""
        sums, before = running(curves.unit, row[is_so]), np.append(0, np.cumsum(is_so))
        at_edges = sums[:, before[marked_start]]
        at_points = sums.take(before[marked_end[point]], axis=1)
        return at_points - at_edges.take(curve[point], axis=1), np.diff(at_edges)

    results = []
    for bit in (1 << k for k in range(THRESHOLDS.size)):
        is_true = true_at & bit != 0
        point = np.flatnonzero(is_true)
        # Where one true detection directly follows another, only the later can be the best.
        has_gap = np.diff(end[point], append=-1) > 1
        point = point[has_gap | (np.diff(curve[point], append=-1) != 0)]
        hits, all_hits = weight_of(is_true, point)
        judged = so_far.take(point, axis=1)
        if (is_dropped := dropped_at & bit != 0).any():
            judged -= weight_of(is_dropped, point)[0]
        recall = hits / np.fmax(wanted, 1).take(curve[point], axis=1)
        best = _best_from_each_level(
            hits / np.maximum(judged, 1), recall, curve[point], curves.count, levels
        )
        with np.errstate(invalid="ignore"):
            mean = best.sum(axis=1) / has_value.sum(axis=1, keepdims=True)
        results.append((np.where(has_value, best.mean(axis=2), np.nan), all_hits / wanted, mean))
    return Measures(*(np.stack(parts, axis=1) for parts in zip(*results, strict=True)))


def _best_from_each_level(
    precision: Floats, recall: Floats, curve: Ints, curve_count: int, levels: Floats
) -> Floats:
    """Return as (resamples, curves, levels) the highest precision at a level's recall or more."""
    best = np.zeros((len(precision), curve_count, levels.size))
    line = np.arange(len(precision))[:, None] * curve_count + curve
    # The nearest level is reached, or else the one below.
    reached = (100 * recall + 0.5).clip(max=100).astype(np.int64)
    reached -= recall < levels.take(reached)
    np.maximum.at(best.ravel(), (line * levels.size + reached).ravel(), precision.ravel())
    return np.maximum.accumulate(best[:, :, ::-1], axis=2)[:, :, ::-1]
