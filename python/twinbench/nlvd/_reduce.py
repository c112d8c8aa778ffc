"""From per-item results to NLVD's metrics and tables."""

from __future__ import annotations

from functools import partial

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.groups import Bools, Floats, Ints, expand, opens_run, starts_of
from twinbench.core.options import Options, value_text
from twinbench.engine.nine_functions import Quirks
from twinbench.kernels.places import Places
from twinbench.nlvd._detection import Detections
from twinbench.nlvd._localization import Localizations
from twinbench.nlvd._truth import Truth

Items = tuple[Detections, Localizations | None, Truth]


def reduce(items: Items, options: Options, quirks: Quirks) -> dict[str, float]:
    """Return gAP and mAP and, at level 0, the accuracies and the top box's IoU."""
    detections, localizations, _ = items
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


def score_tables(items: Items, options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the curves, the phrases' APs and the queries' top overlaps."""
    detections, localizations, _ = items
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
    global_ap = _ap_by_group(
        np.zeros(detections.hit_entry.size, np.int64),
        detections.overall,
        detections.hit_correct,
        detections.phrase_box_count.sum(keepdims=True),
        positives.sum(keepdims=True),
        quirks,
    )
    phrase_count = positives.size if "map-denominator" in quirks else np.count_nonzero(positives)
    return global_ap[0], phrase_ap(detections, quirks).sum(axis=0) / phrase_count


def global_curve(detections: Detections, column: int) -> tuple[Floats, Floats]:
    """Return the precision and the recall after each of all boxes, at one threshold."""
    ranks = detections.overall.rank[detections.hit_correct[:, column]]
    return _curve(ranks, detections.phrase_box_count.sum(), detections.phrase_positives.sum())


def phrase_curve(detections: Detections, column: int, phrase: int) -> tuple[Floats, Floats]:
    """Return the precision and the recall after each box of one phrase, at one threshold."""
    is_its = detections.entry_phrase[detections.hit_entry] == phrase
    ranks = detections.in_phrase.rank[is_its & detections.hit_correct[:, column]]
    return _curve(ranks, detections.phrase_box_count[phrase], detections.phrase_positives[phrase])


def _curve(correct_ranks: Ints, box_count: np.int64, positives: np.int64) -> tuple[Floats, Floats]:
    found = np.cumsum(np.bincount(correct_ranks, minlength=box_count))
    return found / np.arange(1, found.size + 1), found / positives


def boxes_taken(places: Places, quirks: Quirks) -> Ints:
    """Return how many of its group's boxes the curve has taken at the point that counts a hit."""
    return places.rank + 1 if "tied-scores" in quirks else places.larger + places.equal


def phrase_ap(detections: Detections, quirks: Quirks) -> Floats:
    """Return AP as phrases by thresholds."""
    return _ap_by_group(
        detections.entry_phrase[detections.hit_entry].astype(np.int64),
        detections.in_phrase,
        detections.hit_correct,
        detections.phrase_box_count,
        detections.phrase_positives,
        quirks,
    )


def _ap_by_group(
    group: Ints, places: Places, correct: Bools, box_count: Ints, positives: Ints, quirks: Quirks
) -> Floats:
    """Return AP as groups by thresholds, from each hit's place in its group.

    Recall rises only at correct boxes, and precision peaks only there, so no other point of the
    curve needs to be built.
    """
    taken = boxes_taken(places, quirks)
    group_start = starts_of(box_count)[group]
    position = group_start + places.rank
    order = np.argsort(position)
    ap = np.zeros((positives.size, correct.shape[1]))
    for column in range(correct.shape[1]):
        hits = order[correct[order, column]]
        ranked, start = position[hits], group_start[hits]
        found = np.searchsorted(ranked, start + taken[hits]) - np.searchsorted(ranked, start)
        envelope = _largest_from_here_on(group[hits], found / taken[hits])
        ap[:, column] = np.bincount(group[hits], envelope, positives.size)
    return ap / np.maximum(positives, 1)[:, None]


def _largest_from_here_on(group: Ints, values: Floats) -> Floats:
    # An offset keeps the groups apart. It goes on ranks, since on the values it would round them.
    distinct, rank = np.unique(values, return_inverse=True)
    offset = group * distinct.size
    return distinct[np.maximum.accumulate((rank - offset)[::-1])[::-1] + offset]


def _curve_table(detections: Detections, thresholds: Floats, quirks: Quirks) -> Table:
    boxes = expand(detections.entry_score_start, detections.entry_box_count.astype(np.int64))[1]
    scores = np.sort(detections.results.scores[boxes])[::-1]
    points = np.flatnonzero(opens_run(scores[::-1])[::-1] | ("tied-scores" in quirks))
    curves = [global_curve(detections, column) for column in range(thresholds.size)]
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
        "ap": phrase_ap(detections, quirks)[order].T.ravel(),
    }


def _query_table(localizations: Localizations) -> Table:
    return {
        "image_id": localizations.image.copy(),
        "text_id": localizations.text.copy(),
        "top_iou": localizations.top_iou.copy(),
    }
