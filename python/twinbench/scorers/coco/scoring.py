"""Match the detections in every size range, and measure each category's curve."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.contract import Metrics, Scored
from twinbench.core.groups import Bools, Floats, Ints, opens_run, place_in_run, stable_order
from twinbench.core.run import Run
from twinbench.kit import average_precision as kit
from twinbench.kit.average_precision import EVERY_THRESHOLD, Curves, Measures, mean_figure
from twinbench.scorers.coco.reading import Data, Detections
from twinbench.scorers.coco.truth import last_with_id

AT_50, AT_75 = slice(0, 1), slice(5, 6)  # among the thresholds
USUAL_CAP = 100

_SIZES = ("small", "medium", "large")
_SMALL, _MEDIUM, _LARGEST = 32**2, 96**2, 1e10


@dataclass(frozen=True)
class Detail:
    """What became of the boxes, at all sizes. The units of `curves` are images.

    Attributes:
        true_rows: The annotations that are scored, and `is_counted` marks those not ignored.
        rows: The row in ``data.pred`` of each detection of `curves`.
        rank: Its place in its image and category, from 1.
        figures: The metrics of all categories together, with NaN for no value.
        crowded: Each ``image * categories + category`` whose detections were set aside.
    """

    data: Data
    true_rows: Ints
    is_counted: Bools
    rows: Ints
    rank: Ints
    curves: Curves
    measures: Measures
    figures: dict[str, float]
    crowded: Ints


def score(data: Data, run: Run) -> Scored[Detail]:
    """Score all images. An image's own score is the AP of all its boxes as one curve."""
    true, pred, count = data.truth.annotations, data.pred, data.is_chosen.size
    true_rows = _scored_truths(data, run)
    true_image, true_category = true.image[true_rows], true.category[true_rows]
    true_group, is_crowd = true_image * count + true_category, true.is_crowd[true_rows]
    run.note("ignore-flag", true.is_flagged[true_rows] & ~is_crowd)
    is_counted = ~is_crowd & (run.has("ignore-flag") | ~true.is_flagged[true_rows])
    counted_in = size_ranges(true.area[true_rows], data, run) & is_counted[:, None]

    group = pred.image * count + pred.category
    rows, rank = _within_cap(pred, group, run)
    group, box = group[rows], pred.box.take(rows, axis=0)
    crowded = _set_aside_crowded(group, box, true_group, data, run)
    is_inside = size_ranges(box[:, 2] * box[:, 3], data, run)
    pairs = kit.close_pairs(group, box, true_group, true.box[true_rows], is_crowd)
    is_zero = true.id[true_rows] == 0
    run.note(
        "id-zero", is_zero & is_counted & (np.bincount(pairs.true, minlength=is_zero.size) > 0)
    )
    true_at, ignored_at, _ = kit.match(
        pairs, group, counted_in, is_crowd, is_zero & run.has("id-zero")
    )
    del group, box, pairs  # They can take a gigabyte.

    order = kit.ranked(pred.category[rows], pred.score[rows])
    rows, rank = rows[order], rank[order]
    ranking = pred.category[rows], pred.image[rows], pred.score[rows]

    def curves_of(size: int) -> Curves:
        outside = (EVERY_THRESHOLD - true_at[:, size]) * ~is_inside[:, size]
        outcomes = true_at[:, size][order], (ignored_at[:, size] | outside)[order]
        kept = counted_in[:, size]
        return Curves(count, *ranking, *outcomes, true_category[kept], true_image[kept])

    curves = curves_of(0)
    measures = measured(curves, run, None)
    figures = _figures(curves, rank, measures, run)
    for size, name in enumerate(_SIZES[: is_inside.shape[1] - 1], 1):
        ap, recall, _ = measured(curves_of(size), run, None)
        figures |= {f"ap_{name}": mean_figure(ap)[0], f"ar_{name}": mean_figure(recall)[0]}
    _note_curves(curves, measures, run)

    images, by_image = data.truth.images, partial(np.bincount, minlength=len(data.answered))
    quirks = run.has("score-ties"), run.has("recall-grid")
    return Scored(
        item=images.id,
        score=partial(kit.unit_scores, curves, len(images.id), *quirks),
        parts={"truths": by_image(curves.true_unit), "detections": by_image(curves.unit)},
        unit=partial(_unit_names, data),
        detail=Detail(
            data, true_rows, counted_in[:, 0], rows, rank, curves, measures, figures, crowded
        ),
    )


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return the published tool's 12 figures in its order, then each category's own."""
    detail, figures = scored.detail, scored.detail.figures
    keys = sorted(figures, key=lambda key: key.startswith("ar"))
    run.note("minus-one", np.isnan([figures[key] for key in keys]))
    no_value = -1 if run.has("minus-one") else np.nan
    metrics = {key: no_value if np.isnan(figures[key]) else figures[key] for key in keys}
    own = category_figures(detail.measures)
    for row in np.flatnonzero(~np.isnan(own["ap"])):
        name = detail.data.truth.categories.name[row]
        metrics |= {f"{name}/{key}": values[row] for key, values in own.items()}
    return metrics


def measured(curves: Curves, run: Run, weights: Floats | None) -> Measures:
    """Measure curves under the quirks in force."""
    return kit.measure(curves, run.has("score-ties"), run.has("recall-grid"), weights)


def headline(
    curves: Curves, ranks: Ints, measures: Measures, run: Run, weights: Floats | None
) -> dict[str, Floats]:
    """Return the headline figures of each resample, given the `measures` of all detections."""
    caps, ap = run.options["max_dets"], measures.ap
    if run.has("ap-at-100") and USUAL_CAP not in caps:
        ap = ap * np.nan
    elif run.has("ap-at-100") and caps[-1] != USUAL_CAP:
        ap = measured(kit.rows_of(curves, np.flatnonzero(ranks <= USUAL_CAP)), run, weights).ap
    figures = {"ap": ap, "ap50": measures.ap[:, AT_50], "ap75": measures.ap[:, AT_75]}
    figures[f"ar@{caps[-1]}"] = measures.recall
    return {key: mean_figure(values) for key, values in figures.items()}


def category_figures(measures: Measures) -> dict[str, Floats]:
    """Return each category's figures, with NaN for one without truths."""
    ap, recall = measures.ap[0], measures.recall[0]
    parts = {"ap": ap, "ap50": ap[AT_50], "ap75": ap[AT_75], "ar": recall}
    return {key: values.mean(axis=0) for key, values in parts.items()}


def units_of(data: Data) -> Ints:
    """Return each image's unit, as a row among the listed images.

    One that only this prediction has goes with the listed one before it, so that any two
    predictions have the same units.
    """
    return np.asarray(np.maximum(np.cumsum(data.truth.images.is_listed) - 1, 0))


def size_ranges(sizes: Floats, data: Data, run: Run) -> Bools:
    """Mark for each size the ranges that hold it: all, small, medium and large. NaN is in each."""
    run.note(
        "size-ranges", (sizes == _SMALL) | (sizes == _MEDIUM) | (sizes < 0) | (sizes > _LARGEST)
    )
    if run.has("size-ranges"):
        bounds = [(0, _LARGEST), (0, _SMALL), (_SMALL, _MEDIUM), (_MEDIUM, _LARGEST)]
        outside = [(sizes < low) | (sizes > high) for low, high in bounds]
    else:
        outside = [
            sizes > np.inf,
            sizes >= _SMALL,
            (sizes < _SMALL) | (sizes >= _MEDIUM),
            sizes < _MEDIUM,
        ]
    return ~np.array(outside[:1] if data.truth.form == "yolo" else outside).T


def _unit_names(data: Data) -> list[str]:
    images = data.truth.images
    return [images.id[row] for row in np.flatnonzero(images.is_listed)[units_of(data)]]


def _scored_truths(data: Data, run: Run) -> Ints:
    """Return the annotations to score, in the order that decides ties."""
    true = data.truth.annotations
    is_scored = (true.image >= 0) & np.append(data.is_chosen, False)[true.category]
    rows = np.flatnonzero(is_scored)
    rows = rows[stable_order(true.image[rows])]
    last = last_with_id(true)[rows]
    run.note("duplicate-ids", last != rows)
    if run.has("duplicate-ids"):
        rows = last[is_scored[last]]
    if not run.has("score-ties"):
        rows = rows[np.lexsort([true.is_crowd[rows], *true.box[rows].T[::-1]])]
    return rows


def _within_cap(pred: Detections, group: Ints, run: Run) -> tuple[Ints, Ints]:
    """Return the rows of the detections that take part, `ranked` by group, and their ranks."""
    cap = run.options["max_dets"][-1]
    rows = kit.ranked(group, pred.score, None if run.has("score-ties") else pred.box)
    rank = place_in_run(group[rows]) + 1
    run.note("over-the-cap", rank > cap, cap=cap)
    run.note("ap-at-100", cap != USUAL_CAP, cap=cap)
    return rows[rank <= cap], rank[rank <= cap]


def _set_aside_crowded(group: Ints, box: Floats, true_group: Ints, data: Data, run: Run) -> Ints:
    """Void the boxes of each image and category that has too many to pair, and return those."""
    most, rising = limit("pairs_in_category", "coco"), np.sort(true_group)
    starts = np.flatnonzero(opens_run(rising))
    first, end = (np.searchsorted(group, rising[starts], side) for side in ("left", "right"))
    is_crowded = (end - first) * np.diff(starts, append=rising.size) > most
    image = rising[starts] // data.is_chosen.size
    run.set_aside(
        "limit:pairs",
        is_crowded,
        lambda k: (
            f"In image {data.truth.images.id[image[k]]}, the detections of a category times its"
            f" truths are over {most}, which is the limit. Lower max_dets."
        ),
    )
    for k in np.flatnonzero(is_crowded):
        box[first[k] : end[k]] = np.nan
    return np.asarray(rising[starts[is_crowded]])


def _figures(curves: Curves, rank: Ints, measures: Measures, run: Run) -> dict[str, float]:
    figures = headline(curves, rank, measures, run, None)
    *smaller, largest = (f"ar@{cap}" for cap in run.options["max_dets"])
    for key, cap in zip(smaller, run.options["max_dets"], strict=False):
        found = kit.rows_of(curves, np.flatnonzero((rank <= cap) & (curves.true_at > 0)))
        figures[key] = mean_figure(measured(found, run, None).recall)
    figures[largest] = figures.pop(largest)
    return {key: values[0] for key, values in figures.items()}


def _note_curves(curves: Curves, measures: Measures, run: Run) -> None:
    true_count = np.bincount(curves.true_curve, minlength=curves.count)
    has_value = (true_count > 0)[curves.curve]
    run.note("no-truths", ~has_value)
    run.note("score-ties", kit.are_tied(curves.curve, curves.score) & has_value)
    run.note("recall-grid", kit.meet_raised_levels(true_count, measures.recall[0].max(axis=0)))
