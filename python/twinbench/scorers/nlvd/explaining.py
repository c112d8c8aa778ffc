"""The tables behind NLVD's scores, and resampling by image."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from twinbench.core.contract import Resampler, Scored, Table, Tables
from twinbench.core.groups import Floats, Ints, expand, is_first, opens_run
from twinbench.core.options import value_text
from twinbench.core.run import Run
from twinbench.kit import drawings
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.rates import envelope, ratio
from twinbench.scorers.nlvd import resampling
from twinbench.scorers.nlvd.breakdown import (
    ERRORS,
    Matches,
    causes,
    coordinates,
    error_table,
    matches_at,
)
from twinbench.scorers.nlvd.detection import Detections, boxes_taken, by_phrase, curve, phrase_ap
from twinbench.scorers.nlvd.entries import query_names
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.scoring import Detail, Localizations, item_columns
from twinbench.scorers.nlvd.truth import phrases_of

_CURVE_STEPS = 200
# Each band of phrases by the fewest positive queries that it takes.
_BANDS = {0: "none", 1: "1 (rare)", 2: "2 to 4", 5: "5 to 19", 20: "20 or more (frequent)"}


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables that replace or join the default ones."""
    detail, thresholds = scored.detail, run.options["ap_thresholds"]
    detections, localizations = detail.detections, detail.localizations
    # The threshold nearest to 0.5; the first of two that are as near.
    column = int(np.argmin(np.round(np.abs(np.array(thresholds) - 0.5), 9)))
    # A report asks for its builders anew each time, so it does not keep what is cached here.
    matches = cache(partial(matches_at, detail, thresholds[column], run))
    phrase_columns = partial(_phrase_columns, detections, column, run)
    return {
        "precision_recall": partial(_precision_recall_table, detections, run),
        "phrases": partial(_phrase_table, detections, run),
        **({"queries": partial(_query_table, localizations)} if localizations else {}),
        "units": partial(_unit_table, detail),
        "items": lambda: _item_table(detail, matches(), column, run),
        "curves": partial(_curve_table, detections, run),
        "errors": lambda: error_table(matches(), detections, run),
        "by_frequency": lambda: _by_frequency_table(phrase_columns()),
        "by_phrase": lambda: _by_phrase_table(detail, phrase_columns()),
        "worst": lambda: _drawing_table(matches(), "worst"),
        "shapes": lambda: _drawing_table(matches(), "shapes"),
        **resampling.tables(detail, run),
    }


def resampler(table: Callable[[str], Table], keys: list[str], run: Run) -> Resampler:
    """Return the function from the weights of images to these metrics."""
    return resampling.weighted_metrics(table, keys, run)


def _precision_recall_table(detections: Detections, run: Run) -> Table:
    thresholds = np.array(run.options["ap_thresholds"])
    boxes = expand(detections.entry_score_start, detections.entry_box_count.astype(np.int64))[1]
    scores = np.sort(detections.results.scores[boxes])[::-1]
    points = np.flatnonzero(opens_run(scores[::-1])[::-1] | run.has("tied-scores"))
    curves = [curve(detections, column) for column in range(thresholds.size)]
    return {
        "threshold": np.repeat(thresholds, points.size),
        "score": np.tile(scores[points], thresholds.size),
        "precision": np.concatenate([precision[points] for precision, _ in curves]),
        "recall": np.concatenate([recall[points] for _, recall in curves]),
    }


def _phrase_table(detections: Detections, run: Run) -> Table:
    thresholds = np.array(run.options["ap_thresholds"])
    order = np.argsort(detections.phrase_text)
    return {
        "threshold": np.repeat(thresholds, order.size),
        "text_id": np.tile(detections.phrase_text[order], thresholds.size),
        "positives": np.tile(detections.phrase_positives[order], thresholds.size),
        "ap": phrase_ap(detections, run)[order].T.ravel(),
    }


def _query_table(localizations: Localizations) -> Table:
    return {
        "image_id": localizations.image.copy(),
        "text_id": localizations.text.copy(),
        "top_iou": localizations.top_iou.copy(),
    }


def _unit_table(detail: Detail) -> Table:
    images = detail.truth.images
    return {
        "unit": [*map(str, images.tolist())],
        "counted": np.isin(images, detail.detections.entry_image),
    }


def _item_table(detail: Detail, matches: Matches, column: int, run: Run) -> Table:
    entries, detections = matches.entries, detail.detections
    positive = np.flatnonzero(entries.truth_count)

    def count(entry: Ints) -> Ints:
        return np.bincount(entry, minlength=entries.text.size)[positive]

    is_tied = (detections.overall.equal > 1) & run.has("tied-scores")
    tied = detections.hit_entry[is_tied & detections.hit_correct[:, column]]
    return item_columns(detail, entries) | {
        "positives": count(entries.copy_entry[matches.alive]),
        "correct": count(entries.box_entry[matches.correct]),
        "wrong": count(entries.box_entry[~matches.correct]),
        "ties_broken": count(by_phrase(entries.text)[2][tied]),
    }


def _curve_table(detections: Detections, run: Run) -> Table:
    names, xs, ys = [], [], []
    taken = boxes_taken(detections.overall, run)
    for threshold, hits in zip(run.options["ap_thresholds"], detections.hit_correct.T, strict=True):
        precision = np.append(0, np.arange(1, hits.sum() + 1) / np.sort(taken[hits]))
        points = np.unique(np.arange(_CURVE_STEPS + 1) * hits.sum() // _CURVE_STEPS)
        names += [f"IoU > {value_text(threshold)}"] * points.size
        xs.append(points / detections.phrase_positives.sum())
        ys.append(envelope(precision)[points])
    return {"curve": names, "x": np.concatenate(xs), "y": np.concatenate(ys)}


def _phrase_columns(detections: Detections, column: int, run: Run) -> Table:
    count = detections.phrase_text.size
    hits = detections.hit_entry[detections.hit_correct[:, column]]
    positive = detections.entry_phrase[detections.entry_positives > 0]
    return {
        "positive_queries": np.bincount(positive, minlength=count),
        "positives": detections.phrase_positives,
        "correct": np.bincount(detections.entry_phrase[hits], minlength=count),
        "ap": phrase_ap(detections, run)[:, column],
    }


def _by_frequency_table(phrases: Table) -> Table:
    band = np.searchsorted([*_BANDS], phrases["positive_queries"], "right") - 1
    count = np.bincount(band)
    used = np.flatnonzero(count)
    sums = {name: np.bincount(band, column)[used] for name, column in phrases.items()}
    return {
        "positive_queries": [[*_BANDS.values()][k] for k in used],
        "phrases": count[used],
        "positives": sums["positives"],
        "recall": ratio(sums["correct"], sums["positives"]),
        "mAP": sums["ap"] / count[used],
    }


def _by_phrase_table(detail: Detail, phrases: Table) -> Table:
    order = np.lexsort((detail.detections.phrase_text, -phrases["positive_queries"]))
    texts = detail.detections.phrase_text[order]
    names = {"phrase": phrases_of(detail.truth, texts), "text_id": texts}
    return names | {name: column[order] for name, column in phrases.items()}


def _drawing_table(matches: Matches, name: str) -> Table:
    # Each drawing is named by its phrase, and the phrases are slow to build.
    truth = replace(matches.truth, phrases=cache(matches.truth.phrases))
    draw = partial(_draw, replace(matches, truth=truth))
    return drawings.tables(partial(_worst_boxes, matches), draw)[name]()


def _worst_boxes(matches: Matches) -> Ints:
    """Return the wrong first boxes by falling score, one to a query."""
    entries = matches.entries
    is_read = entries.line[entries.box_entry] >= 0
    boxes = np.flatnonzero((entries.box_rank == 0) & ~matches.correct & is_read)
    boxes = boxes[np.argsort(-_scores_of(matches, boxes), kind="stable")]
    entry = entries.box_entry[boxes]
    return boxes[is_first(entries.image_index[entry] * ID_LIMIT + entries.text[entry])]


def _scores_of(matches: Matches, boxes: Ints) -> Floats:
    start = matches.entries.score_start[matches.entries.box_entry[boxes]]
    return np.asarray(matches.results.scores[start + matches.entries.box_position[boxes]])


def _draw(matches: Matches, box: int) -> Drawing:
    truth, entries, boxes = matches.truth, matches.entries, np.array([box])
    entry = entries.box_entry[boxes]
    true_boxes = truth.boxes[entries.copy_truth[entries.copy_entry == entry]]
    score, cause = _scores_of(matches, boxes)[0], ERRORS[causes(matches, boxes)[0]]
    image = truth.images[entries.image_index[entry[0]]]
    return Drawing(
        [_layer("truth", true_boxes), _layer("prediction", coordinates(matches, boxes))],
        caption=f"The first box has score {score:.3g} and IoU {matches.iou[box]:.2f}: {cause}.",
        picture=Path(truth.picture_folder, f"{image}.jpg") if truth.picture_folder else None,
        item=query_names(truth, entries, entry)[0],
    )


def _layer(role: str, boxes: Floats) -> Layer:
    """Outline 1-based, inclusive rows (y1, x1, y2, x2) along their pixels' outer edges."""
    return Layer.of_boxes(role, boxes[:, [1, 0, 3, 2]] - [1, 1, 0, 0])
