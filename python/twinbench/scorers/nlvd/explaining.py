"""The tables behind NLVD's scores, and resampling by image."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from twinbench.core.contract import LazyTexts, Resampler, Scored, Table, Tables, built
from twinbench.core.groups import Floats, expand, opens_run
from twinbench.core.options import value_text
from twinbench.core.run import Run
from twinbench.kit import causes as kit_causes
from twinbench.kit.causes import Losses
from twinbench.kit.rates import envelope, ratio
from twinbench.scorers.nlvd import causes, resampling
from twinbench.scorers.nlvd.breakdown import Matches, faults_of, matches_at
from twinbench.scorers.nlvd.detection import Detections, boxes_taken, curve, phrase_ap
from twinbench.scorers.nlvd.drawing import draw
from twinbench.scorers.nlvd.mending import rankings
from twinbench.scorers.nlvd.scoring import Detail, Localizations, item_names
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
    # Several tables share these, which are slow to build.
    detail = replace(detail, truth=replace(detail.truth, phrases=cache(detail.truth.phrases)))
    matches = cache(partial(matches_at, detail, column, run))
    faults = cache(lambda: faults_of(matches(), run))
    ranked = cache(lambda: rankings(matches(), faults(), run))
    phrase_aps = cache(partial(phrase_ap, detections, run))
    phrase_columns = cache(lambda: _phrase_columns(detections, phrase_aps(), column))

    def losses() -> Losses:
        if localizations and causes.leads_with_accuracy(run):
            return causes.accuracy_losses(matches(), localizations, run)
        return causes.detection_losses(matches(), faults(), ranked()[0])

    return {
        "precision_recall": partial(_precision_recall_table, detections, run),
        "phrases": lambda: _phrase_table(detections, phrase_aps(), run),
        **({"queries": partial(_query_table, localizations)} if localizations else {}),
        "units": partial(_unit_table, detail),
        "items": lambda: _item_table(detail, built(scored.score), matches(), column, run),
        "curves": partial(_curve_table, detections, run),
        "errors": lambda: causes.error_table(matches(), faults(), ranked(), run),
        "by_frequency": lambda: _by_frequency_table(phrase_columns()),
        "by_phrase": lambda: _by_phrase_table(detail, phrase_columns()),
        **kit_causes.tables(losses, lambda row, cause: draw(matches(), row, cause)),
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


def _phrase_table(detections: Detections, aps: Floats, run: Run) -> Table:
    thresholds = np.array(run.options["ap_thresholds"])
    order = np.argsort(detections.phrase_text)
    return {
        "threshold": np.repeat(thresholds, order.size),
        "text_id": np.tile(detections.phrase_text[order], thresholds.size),
        "positives": np.tile(detections.phrase_positives[order], thresholds.size),
        "ap": aps[order].T.ravel(),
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


def _item_table(detail: Detail, score: Floats, matches: Matches, column: int, run: Run) -> Table:
    detections, count = matches.detections, partial(np.bincount, minlength=matches.text.size)
    is_tied = (detections.overall.equal > 1) & run.has("tied-scores")
    tied = detections.hit_entry[is_tied & detections.hit_correct[:, column]]
    correct = count(matches.box_entry[matches.correct])
    return {
        "item": item_names(detail),
        "score": score,
        "positives": count(matches.copy_entry[matches.alive]),
        "correct": correct,
        "wrong": matches.box_count - correct,
        "ties_broken": np.bincount(tied, minlength=detections.entry_phrase.size)[matches.listed],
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


def _phrase_columns(detections: Detections, aps: Floats, column: int) -> Table:
    count = detections.phrase_text.size
    hits = detections.hit_entry[detections.hit_correct[:, column]]
    positive = detections.entry_phrase[detections.entry_positives > 0]
    return {
        "positive_queries": np.bincount(positive, minlength=count),
        "positives": detections.phrase_positives,
        "correct": np.bincount(detections.entry_phrase[hits], minlength=count),
        "ap": aps[:, column],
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
    wording = LazyTexts(texts.size, lambda rows: phrases_of(detail.truth, texts[rows]))
    names = {"phrase": wording, "text_id": texts}
    return names | {name: column[order] for name, column in phrases.items()}
