"""From per-item results to NLVD's metrics and tables."""

from __future__ import annotations

from functools import partial

import numpy as np

from twinbench._evaluate import Quirks
from twinbench._groups import Bools, Floats, Ints, opens_run
from twinbench._options import Options, value_text
from twinbench._report import Table, Tables
from twinbench.nlvd._detection import Detections
from twinbench.nlvd._localization import Localizations

Items = tuple[Detections, Localizations | None]


def reduce(items: Items, options: Options, quirks: Quirks) -> dict[str, float]:
    """Return gAP and mAP and, at level 0, the accuracies and the top box's IoU."""
    detections, localizations = items
    names = [*map(value_text, options["ap_thresholds"])]
    global_ap, mean_ap = average_precisions(detections, quirks)
    metrics = {f"gAP@{name}": value for name, value in zip(names, global_ap, strict=True)}
    metrics |= {f"mAP@{name}": value for name, value in zip(names, mean_ap, strict=True)}
    if localizations is not None:
        grid = accuracy(localizations, options["ranks"])
        for name, row in zip(map(value_text, options["acc_thresholds"]), grid, strict=True):
            for rank, value in zip(options["ranks"], row, strict=True):
                metrics[f"acc@{name}" if rank == 1 else f"acc@{name}/top{rank}"] = value
        metrics["iou_mean"] = localizations.top_iou.mean()
        metrics["iou_median"] = np.median(localizations.top_iou)
    return metrics


def report(items: Items, options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the curves, the phrases' APs and the queries' top overlaps."""
    detections, localizations = items
    thresholds = np.array(options["ap_thresholds"])
    tables = {
        "precision_recall": partial(_curve_table, detections, thresholds, quirks),
        "phrases": partial(_phrase_table, detections, thresholds, quirks),
    }
    if localizations is not None:
        tables["queries"] = partial(_query_table, localizations)
    return tables


def accuracy(localizations: Localizations, ranks: list[int]) -> Floats:
    """Return the weighted share of hits, as thresholds by ranks."""
    weight = localizations.weight
    hits = [[weight[first <= rank].sum() for rank in ranks] for first in localizations.first_hit.T]
    return np.array(hits, np.float64) / float(weight.sum())


def average_precisions(detections: Detections, quirks: Quirks) -> tuple[Floats, Floats]:
    """Return gAP and mAP at each threshold."""
    positives = detections.phrase_positives
    one_group = np.zeros(detections.box_score.size, np.int64)
    global_ap = _ap_by_group(
        one_group,
        detections.box_score,
        detections.box_correct,
        positives.sum(keepdims=True),
        quirks,
    )
    phrase_count = positives.size if "map-denominator" in quirks else np.count_nonzero(positives)
    return global_ap[0], _phrase_ap(detections, quirks).sum(axis=0) / phrase_count


def curve(correct: Bools, positives: int) -> tuple[Floats, Floats]:
    """Return the precision and the recall after each of a ranked list's boxes."""
    found = np.cumsum(correct)
    return found / np.arange(1, found.size + 1), found / positives


def _phrase_ap(detections: Detections, quirks: Quirks) -> Floats:
    order = np.argsort(detections.box_phrase, kind="stable")
    ranked = (
        detections.box_phrase[order],
        detections.box_score[order],
        detections.box_correct[order],
    )
    return _ap_by_group(*ranked, detections.phrase_positives, quirks)


def _ap_by_group(
    group: Ints, scores: Floats, correct: Bools, positives: Ints, quirks: Quirks
) -> Floats:
    """Return AP as groups by thresholds, for boxes sorted by group and then by rank.

    Recall rises only at correct boxes, and precision peaks only there, so no other point of the
    curve needs to be built.
    """
    group_start = np.searchsorted(group, np.arange(positives.size))
    point_ends = _point_ends(group, scores, quirks)
    ap = np.zeros((positives.size, correct.shape[1]))
    for column in range(correct.shape[1]):
        hits = np.flatnonzero(correct[:, column])
        start, end = group_start[group[hits]], point_ends[np.searchsorted(point_ends, hits)] + 1
        precision = (np.searchsorted(hits, end) - np.searchsorted(hits, start)) / (end - start)
        envelope = _largest_from_here_on(group[hits], precision)
        ap[:, column] = np.bincount(group[hits], envelope, positives.size) / np.maximum(
            positives, 1
        )
    return ap


def _point_ends(group: Ints, scores: Floats, quirks: Quirks) -> Ints:
    """Return the boxes after which the curve has a point."""
    if "tied-scores" in quirks:
        return np.arange(scores.size)
    return np.flatnonzero(opens_run(group[::-1], scores[::-1])[::-1])


def _largest_from_here_on(group: Ints, values: Floats) -> Floats:
    # An offset keeps the groups apart. It goes on ranks, since on the values it would round them.
    distinct, rank = np.unique(values, return_inverse=True)
    offset = group * distinct.size
    return distinct[np.maximum.accumulate((rank - offset)[::-1])[::-1] + offset]


def _curve_table(detections: Detections, thresholds: Floats, quirks: Quirks) -> Table:
    scores, positives = detections.box_score, int(detections.phrase_positives.sum())
    points = _point_ends(np.zeros(scores.size, np.int64), scores, quirks)
    curves = [curve(correct, positives) for correct in detections.box_correct.T]
    return {
        "threshold": np.repeat(thresholds, points.size),
        "score": np.tile(scores[points], thresholds.size),
        "precision": np.concatenate([precision[points] for precision, _ in curves]),
        "recall": np.concatenate([recall[points] for _, recall in curves]),
    }


def _phrase_table(detections: Detections, thresholds: Floats, quirks: Quirks) -> Table:
    order = np.argsort(detections.phrase_text)
    return {
        "threshold": np.repeat(thresholds, order.size),
        "text_id": np.tile(detections.phrase_text[order], thresholds.size),
        "positives": np.tile(detections.phrase_positives[order], thresholds.size),
        "ap": _phrase_ap(detections, quirks)[order].T.ravel(),
    }


def _query_table(localizations: Localizations) -> Table:
    return {
        "image_id": localizations.image.copy(),
        "text_id": localizations.text.copy(),
        "top_iou": localizations.top_iou.copy(),
    }
