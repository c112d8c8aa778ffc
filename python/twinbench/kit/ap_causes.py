"""Why detections lose AP, after TIDE (Bolya et al., ECCV 2020), with the AP of each mending.

A *label* is a category or a description, and a *group* is an image with one label. Boxes are
(x, y, width, height).
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import TypeVar

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, is_first, opens_run, place_in_run
from twinbench.kit import average_precision as kit
from twinbench.kit.average_precision import EVERY_THRESHOLD, THRESHOLDS, Bits, Curves, Pairs
from twinbench.kit.causes import Cause, Losses
from twinbench.kit.items import NOISE

# A box's cause is its place here, counted from 1, or 0 for none. The last two are of truths.
_NAMES = (
    "loose box",
    "unusable box",
    "negative description",
    "duplicate",
    "other {noun}",
    "misplaced box",
    "background",
    "missed",
    "ground truth ids",
)
_LOOSE, _UNUSABLE, _NEGATIVE, _DUPLICATE, _OTHER, _MISPLACED, _BACKGROUND, _MISSED, _IDS = range(
    1, 10
)
_TOUCHING = 0.1  # the IoU below which a detection is not meant for a truth
_MOST_OFFERED = 1000  # to be drawn


@dataclass(frozen=True)
class Detections:
    """All detections in file order, also those over the cap. An unusable one has a box of NaN."""

    image: Ints
    label: Ints
    box: Floats
    score: Floats
    is_outside: Bools  # of every size range, so that it is dropped where it is not true


@dataclass(frozen=True)
class Truths:
    """The true boxes, in the order that decides ties. `average_precision.match` explains three."""

    image: Ints
    label: Ints
    box: Floats
    is_counted: Bools
    is_crowd: Bools
    is_void: Bools
    is_spoilt: Bools  # by a quirk about ids, so that no fault of the system's loses it
    is_absent: Bools  # from the matching, through such a quirk


@dataclass(frozen=True)
class Task:
    """A benchmark's boxes and rules.

    Attributes:
        noun: What the benchmark calls a label.
        label_name: Each label's text, `label_curve` its curve, and `is_description` its kind.
        cap: The most detections of a group that take part.
        figure: Gives the `metric` from AP as (1, thresholds, curves).
        unspoilt: Gives it without the quirks about ids.
    """

    pred: Detections
    true: Truths
    noun: str
    label_name: list[str]
    label_curve: Ints
    is_description: Bools
    cap: int
    score_ties: bool
    recall_grid: bool
    metric: str
    figure: Callable[[Floats], float]
    unspoilt: Callable[[], float]


@dataclass(frozen=True)
class Verdicts:
    """What is wrong with each box.

    Attributes:
        pred: The detections that take part or could after a mending, `ranked` by group.
        rows: Their rows in the task.
        true_at: The thresholds at which each is true.
        partner: The truth that its `cause` is about, or -1, and `iou` their overlap.
        is_saved: Marks those that a mending turns into their partner's detection.
        taker: For each truth, the detection that takes it at an IoU of 0.5, or -1.
    """

    task: Task
    pred: Detections
    rows: Ints
    takes_part: Bools
    true_at: Bits
    cause: Ints
    partner: Ints
    iou: Floats
    is_saved: Bools
    taker: Ints
    true_cause: Ints


_Boxes = TypeVar("_Boxes", Detections, Truths)


def judge(task: Task) -> Verdicts:
    """Give each box that costs points the first cause that fits it."""
    true, group = task.true, _groups(task, task.pred)
    rows = kit.ranked(group, task.pred.score, None if task.score_ties else task.pred.box)
    rank = place_in_run(group[rows])
    # A mending frees at most the places under the cap.
    rows, takes_part = rows[rank < 2 * task.cap], rank[rank < 2 * task.cap] < task.cap
    pred, group, true_group = _take(task.pred, rows), group[rows], _groups(task, true)
    near = kit.close_pairs(group, pred.box, true_group, true.box, true.is_crowd, _TOUCHING)
    near = _only(near, takes_part[near.pred])
    close = _only(near, near.iou >= THRESHOLDS[0])
    true_at, dropped_at, taken = _match(true, pred, group, close)
    taker = np.full(true_group.size, -1)
    taker[taken.true] = taken.pred
    is_sought = true.is_counted & ~true.is_spoilt
    is_free = is_sought & (taker < 0)

    is_false = takes_part & (true_at == 0) & (dropped_at != EVERY_THRESHOLD)
    is_false[close.pred[true.is_spoilt[close.true]]] = False
    is_costly = _outrank_a_true_one(task, pred, true_at)
    cause, partner, iou = np.zeros(rows.size, int), np.full(rows.size, -1), np.zeros(rows.size)

    def blame(code: int, pairs: Pairs, is_open: Bools) -> None:
        pairs = _only(pairs, is_open[pairs.pred] & (cause[pairs.pred] == 0))
        order = kit.ranked(pairs.pred, pairs.iou)
        found, truth, overlap = _only(pairs, order[opens_run(pairs.pred[order])])
        cause[found], partner[found], iou[found] = code, truth, overlap

    blame(_LOOSE, _only(taken, is_sought[taken.true]), true_at != EVERY_THRESHOLD)
    is_negative = task.is_description[pred.label] & ~np.isin(group, true_group)
    cause[is_false & is_negative] = _NEGATIVE
    cause[is_false & np.isnan(pred.box[:, 0])] = _UNUSABLE
    blame(_DUPLICATE, _only(close, is_sought[close.true]), is_false)
    across = _in_image(pred, is_false & (cause == 0), true, is_free)
    kinds = task.is_description[pred.label[across.pred]], task.is_description[true.label]
    is_alike = kinds[0] == kinds[1][across.true]
    blame(_OTHER, _only(across, is_alike), is_false)
    is_saved = (cause == _LOOSE) | (cause == _OTHER)
    blame(_OTHER, _only(across, ~is_alike), is_false)
    is_open = is_false & (cause == 0)
    # Of the many detections that cost nothing, only those near a free truth matter.
    is_asked = is_costly.copy()
    is_asked[near.pred[is_free[near.true]]] = True
    blame(_OTHER, _in_image(pred, is_open & is_asked, true, is_sought & ~is_free), is_false)
    blame(_MISPLACED, _only(near, is_sought[near.true]), is_false)
    cause[is_false & (cause == 0)] = _BACKGROUND

    is_saved |= (cause == _MISPLACED) & np.append(is_free, False)[partner]
    saved = np.flatnonzero(is_saved)
    saved = saved[kit.ranked(partner[saved] * _IDS + cause[saved], pred.score[saved])]
    is_saved[saved] = opens_run(partner[saved], cause[saved])
    cause[~(is_costly | is_saved)] = 0
    true_cause = _MISSED * is_free + _IDS * true.is_spoilt
    true_cause[partner[is_saved]] = 0
    blamed = cause, partner, iou, is_saved
    return Verdicts(task, pred, rows, takes_part, true_at, *blamed, taker, true_cause)


def losses(verdicts: Verdicts, score: float) -> Losses:
    """Return the causes of the metric's being `score`. Their rows are those of the verdicts."""
    task, pred, true = verdicts.task, verdicts.pred, verdicts.task.true
    # The order of equal scores can spare a false detection its cost.
    if score > 1 - NOISE:
        return Losses(task.metric, score, [])
    mended, causes = _mender(verdicts), []
    for code, name in enumerate(_NAMES, 1):
        if code < _MISSED:
            rows, image = np.flatnonzero(verdicts.cause == code), pred.image
            order = kit.ranked(verdicts.true_at[rows].astype(np.int64), pred.score[rows])
            out_of = np.count_nonzero(verdicts.takes_part)
        else:
            rows, image = np.flatnonzero(verdicts.true_cause == code), true.image
            order = kit.ranked(0 * rows, true.box[rows, 2] * true.box[rows, 3])
            out_of = np.count_nonzero(true.is_counted | true.is_spoilt & (code == _IDS))
        if rows.size:
            worst = rows[order[:_MOST_OFFERED]]
            value = task.unspoilt() if code == _IDS else mended(code)
            named = name.format(noun=task.noun)
            causes.append(
                Cause(named, rows.size, int(out_of), value, worst[is_first(image[worst])])
            )
    return Losses(task.metric, score, causes)


def _take(boxes: _Boxes, rows: Ints) -> _Boxes:
    return type(boxes)(*(getattr(boxes, one.name).take(rows, axis=0) for one in fields(boxes)))


def _only(pairs: Pairs, selection: Bools | Ints) -> Pairs:
    return Pairs(pairs.pred[selection], pairs.true[selection], pairs.iou[selection])


def _groups(task: Task, boxes: Detections | Truths) -> Ints:
    return boxes.image * task.label_curve.size + boxes.label


def _match(true: Truths, pred: Detections, group: Ints, pairs: Pairs) -> tuple[Bits, Bits, Pairs]:
    """Return where each detection is true and where dropped, and the pairs that are made at 0.5."""
    pairs = _only(pairs, ~true.is_absent[pairs.true])
    marks = true.is_counted[:, None], true.is_crowd, true.is_void
    true_at, ignored_at, is_made = kit.match(pairs, group, *marks)
    outside_at = (EVERY_THRESHOLD - true_at[:, 0]) * pred.is_outside
    return true_at[:, 0], ignored_at[:, 0] | outside_at, _only(pairs, is_made)


def _outrank_a_true_one(task: Task, pred: Detections, true_at: Bits) -> Bools:
    """A false detection below the last true one of its curve costs nothing."""
    curve, lowest = task.label_curve[pred.label], np.full(task.label_curve.max() + 1, np.inf)
    np.minimum.at(lowest, curve[true_at > 0], pred.score[true_at > 0])
    return np.asarray((pred.score >= lowest[curve]) & (lowest < np.inf)[curve])


def _in_image(pred: Detections, is_tried: Bools, true: Truths, is_offered: Bools) -> Pairs:
    """Return the close pairs of the marked boxes, whatever their labels."""
    rows, true_rows = np.flatnonzero(is_tried), np.flatnonzero(is_offered)
    true_side = true.image[true_rows], true.box[true_rows], true.is_crowd[true_rows]
    pairs = kit.close_pairs(pred.image[rows], pred.box.take(rows, axis=0), *true_side)
    return Pairs(rows[pairs.pred], true_rows[pairs.true], pairs.iou)


def _replacements(verdicts: Verdicts) -> tuple[Detections, Detections]:
    """Return what the saved detections become, and an exact and sure one for each missed truth."""
    task, true, saved = verdicts.task, verdicts.task.true, np.flatnonzero(verdicts.is_saved)
    own, partner = _take(verdicts.pred, saved), _take(true, verdicts.partner[saved])
    box = np.where(verdicts.cause[saved, None] == _OTHER, own.box, partner.box)
    rows = np.flatnonzero((verdicts.true_cause == _MISSED) & (true.box[:, 2:] > 0).all(axis=1))
    group = _groups(task, true)[rows]
    order = np.argsort(group, kind="stable")
    missed = _take(true, rows[order[place_in_run(group[order]) < task.cap]])
    sure = np.full(missed.image.size, np.finfo(float).max)
    added = Detections(missed.image, missed.label, missed.box, sure, sure < 0)
    return replace(own, label=partner.label, box=box), added


def _mender(verdicts: Verdicts) -> Callable[[int], float]:
    """Return what gives the metric once a cause is mended.

    The detections and all their replacements are ranked and paired once, in one pool. A mending
    then only chooses which of them are present.
    """
    task, true, is_saved = verdicts.task, verdicts.task.true, verdicts.is_saved
    parts = verdicts.pred, *_replacements(verdicts)
    pool = Detections(
        *(np.concatenate([getattr(part, one.name) for part in parts]) for one in fields(Detections))
    )
    # A row goes with the mending of its cause, or comes with it if that is negative.
    added = np.full(parts[2].image.size, _MISSED)
    change = np.concatenate([verdicts.cause, -verdicts.cause[is_saved], -added])
    file_row = np.concatenate([verdicts.rows, verdicts.rows[is_saved], 0 * added], dtype=float)
    group = _groups(task, pool)
    order = kit.ranked(group, pool.score, file_row[:, None] if task.score_ties else pool.box)
    pool, group, change = _take(pool, order), group[order], change[order].astype(np.int8)
    pairs = kit.close_pairs(group, pool.box, _groups(task, true), true.box, true.is_crowd)
    full = np.flatnonzero(np.isin(group, group[place_in_run(group) == task.cap]))

    curve = task.label_curve[pool.label]
    order = kit.ranked(curve, pool.score)
    ranking = int(task.label_curve.max()) + 1, curve[order], pool.image[order], pool.score[order]
    truths = task.label_curve[true.label[true.is_counted]], true.image[true.is_counted]

    def mended(code: int) -> float:
        is_present = (change == -code) | (change >= 0) & (change != code)
        rows = full[is_present[full]]
        is_present[rows] = place_in_run(group[rows]) < task.cap
        true_at, dropped_at, _ = _match(true, pool, group, _only(pairs, is_present[pairs.pred]))
        dropped_at[~is_present] = EVERY_THRESHOLD
        curves = Curves(*ranking, true_at[order], dropped_at[order], *truths)
        return task.figure(kit.measure(curves, task.score_ties, task.recall_grid).ap)

    return mended
