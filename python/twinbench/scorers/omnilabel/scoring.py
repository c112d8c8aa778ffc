"""Match the detections within their pairs, and measure each group of pairs as one curve."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from twinbench.core.contract import Metrics, Scored
from twinbench.core.groups import Bools, Floats, Ints, find_sorted, opens_run, place_in_run
from twinbench.core.run import Run
from twinbench.kit import average_precision as kit
from twinbench.kit.average_precision import EVERY_THRESHOLD, Curves, Measures, mean_figure
from twinbench.scorers.omnilabel.reading import Data
from twinbench.scorers.omnilabel.truth import Truth, parts_of

AT_50, AT_75 = 0, 5  # among the thresholds
CAP = 100

_LARGEST_SIZE = 1e10
_MOST_MENTIONS = 100_000
_EPSILON = 0.00001


@dataclass(frozen=True)
class Detail:
    """What became of the boxes. The units of the curves are images.

    Attributes:
        judged: All detections, in the curve 0 for categories and 1 for descriptions.
        rows: The row in `data` of each, and `is_positive` marks those whose pair has a truth.
        groups: By name, each group as one curve, and `measures` likewise.
        is_scored: Marks the labels that take part, and `true_rows` are the true boxes that do.
    """

    data: Data
    truth: Truth
    judged: Curves
    rows: Ints
    is_positive: Bools
    groups: dict[str, Curves]
    measures: dict[str, Measures]
    is_scored: Bools
    true_rows: Ints


def score(data: Data, run: Run) -> Scored[Detail]:
    """Score all images. An image's own score is the AP of all its boxes as one curve."""
    truth = data.truth
    assert truth is not None
    true, kinds = truth.boxes, truth.labels.kind
    run.note("frequent-label-dropped", is_frequent := truth.mentions > _MOST_MENTIONS)
    is_scored = ~(is_frequent & run.has("frequent-label-dropped"))
    true_rows = _scored_truths(truth, is_scored, run)
    rows = _within_cap(data, is_scored[data.pair % kinds.size], run)
    true_at, dropped_at, is_counted = _match(data, rows, truth, true_rows, run)

    image, label = parts_of(data.pair[rows], kinds.size)
    is_positive = find_sorted(data.pair[rows], true.pair[opens_run(true.pair)]) >= 0
    curve = np.sign(kinds[label])
    order = kit.ranked(curve, data.score[rows])
    rows, kind, is_positive = rows[order], kinds[label[order]], is_positive[order]
    true_image, true_label = parts_of(true.pair[true_rows[is_counted]], kinds.size)
    ranking = curve[order], image[order], data.score[rows], true_at[order], dropped_at[order]
    judged = Curves(2, *ranking, np.sign(kinds[true_label]), true_image)

    members = _members(kind, is_positive), _members(kinds[true_label], True)
    groups = {
        name: _group(judged, np.flatnonzero(marks), true_marks)
        for name, marks, true_marks in zip(run.entry.data["groups"], *members, strict=True)
    }
    measures = {name: measured(curves, run, None) for name, curves in groups.items()}
    counts = np.array([curves.true_unit.size for curves in groups.values()])
    recall = np.array([one.recall.max() for one in measures.values()])
    run.note("recall-grid", kit.meet_raised_levels(counts, recall))
    run.note("score-ties", kit.are_tied(judged.curve, judged.score) & (counts > 0)[judged.curve])

    count, switches = truth.image_id.size, (run.has("score-ties"), run.has("recall-grid"))
    by_image = partial(np.bincount, minlength=count)
    return Scored(
        item=[*map(str, truth.image_id.tolist())],
        score=partial(kit.unit_scores, judged, count, *switches),
        parts={"truths": by_image(true_image), "detections": by_image(image)},
        detail=Detail(
            data, truth, judged, rows, is_positive, groups, measures, is_scored, true_rows
        ),
    )


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return the published tool's 13 figures in its order, then the numbers of truths."""
    measures, groups = scored.detail.measures, scored.detail.groups
    means = {f"ap_{name}": mean_figure(one.ap) for name, one in measures.items()}
    figures = {"ap": harmonic_mean(means["ap_categ"], means["ap_descr"], run), **means}
    for name in ("descr", "categ"):
        ap = measures[name].ap[:, :, 0]
        figures |= {f"ap50_{name}": ap[:, AT_50], f"ap75_{name}": ap[:, AT_75]}
    figures |= {f"ar_{name}": mean_figure(measures[name].recall) for name in ("descr", "categ")}

    values = np.concatenate([*figures.values()])
    run.note("mean-epsilon", bool(values[0] > 0))
    run.note("minus-one", np.isnan(values))
    values[np.isnan(values) & run.has("minus-one")] = -1
    counts = {f"n_{name}": groups[name].true_unit.size for name in ("categ", "descr")}
    return {**dict(zip(figures, values, strict=True)), **counts}


def measured(curves: Curves, run: Run, weights: Floats | None) -> Measures:
    """Measure curves under the quirks in force."""
    return kit.measure(curves, run.has("score-ties"), run.has("recall-grid"), weights)


def harmonic_mean(categories: Floats, descriptions: Floats, run: Run) -> Floats:
    """Return ``ap`` from the AP of categories and that of descriptions; NaN if either is."""
    below = categories + descriptions + _EPSILON * run.has("mean-epsilon")
    return 2 * categories * descriptions / np.where(below == 0, 1, below)


def are_outside(box: Floats, run: Run) -> Bools:
    """Mark the boxes that the quirk size-ranges ignores."""
    is_huge = box[:, 2] * box[:, 3] > _LARGEST_SIZE
    run.note("size-ranges", is_huge)
    return is_huge & run.has("size-ranges")


def _scored_truths(truth: Truth, is_scored: Bools, run: Run) -> Ints:
    """Return the true boxes that take part, in the order that decides ties."""
    true = truth.boxes
    run.note("repeated-description", true.is_repeat)
    is_kept = run.has("repeated-description") | ~true.is_repeat
    rows = np.flatnonzero(is_kept & is_scored[true.pair % is_scored.size])
    if run.has("score-ties"):
        return rows
    return rows[np.lexsort([true.is_crowd[rows], *true.box[rows].T[::-1]])]


def _within_cap(data: Data, is_scored: Bools, run: Run) -> Ints:
    """Return the detections that take part, `ranked` by pair."""
    rows = kit.ranked(data.pair, data.score, None if run.has("score-ties") else data.box)
    is_cut = place_in_run(data.pair[rows]) >= CAP
    run.note("over-the-cap", is_cut, cap=CAP)
    return rows[~is_cut & is_scored[rows]]


def _match(
    data: Data, rows: Ints, truth: Truth, true_rows: Ints, run: Run
) -> tuple[kit.Bits, kit.Bits, Bools]:
    """Return where each detection is true and where it is dropped, and mark the counted truths."""
    true, pair, box = truth.boxes, data.pair[rows], data.box.take(rows, axis=0)
    true_box, is_crowd = true.box[true_rows], true.is_crowd[true_rows]
    is_zero = true.is_zero[true_rows]
    is_counted = ~are_outside(true_box, run) & ~is_crowd
    close = kit.close_pairs(pair, box, true.pair[true_rows], true_box, is_crowd)
    is_near = np.bincount(close.true, minlength=true_rows.size) > 0
    run.note("id-zero", is_zero & is_counted & is_near)
    is_void = is_zero & run.has("id-zero")
    true_at, ignored_at, _ = kit.match(close, pair, is_counted[:, None], is_crowd, is_void)
    outside_at = (EVERY_THRESHOLD - true_at[:, 0]) * are_outside(box, run)
    return true_at[:, 0], ignored_at[:, 0] | outside_at, is_counted


def _members(kind: Ints, is_positive: Bools | bool) -> list[Bools]:
    """Mark the boxes of each group, in the catalog's order."""
    return [kind == 0, kind > 0, (kind > 0) & is_positive, kind == 1, kind == 2, kind == 3]


def _group(judged: Curves, rows: Ints, is_true_member: Bools) -> Curves:
    own, true_unit = kit.rows_of(judged, rows), judged.true_unit[is_true_member]
    return replace(own, count=1, curve=0 * rows, true_curve=0 * true_unit, true_unit=true_unit)
