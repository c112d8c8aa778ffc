"""Score detection at every level, and localization at level 0."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from twinbench.core.contract import LazyTexts, Metrics, Scored
from twinbench.core.groups import Floats, Ints, first_largest, opens_run
from twinbench.core.options import value_text
from twinbench.core.run import Run
from twinbench.scorers.nlvd.detection import Detections, average_precisions, detect, find_hits
from twinbench.scorers.nlvd.entries import Entries, select_entries
from twinbench.scorers.nlvd.reading import Data
from twinbench.scorers.nlvd.truth import Truth, query_names


@dataclass(frozen=True)
class Localizations:
    """How early in its line each positive entry is hit."""

    image: Ints
    text: Ints
    weight: Floats
    top_iou: Floats
    first_hit: Floats  # (n, thresholds): the rank from 1 of the first box that hits, or inf


@dataclass(frozen=True)
class Detail:
    """What the metrics and the tables come from. Only level 0 has localizations."""

    truth: Truth
    detections: Detections
    localizations: Localizations | None


def score(data: Data, run: Run) -> Scored[Detail]:
    """Match each box for detection and, at level 0, find each query's first hit."""
    assert data.truth is not None
    entries = select_entries(data.truth, data.pred, run)
    localizations = None if run.options["level"] else _localize(entries, data.truth, run)
    matched = find_hits(entries, data.truth, run)
    del entries  # Ranking then takes no more memory than they did.
    detail = Detail(data.truth, detect(matched, data.pred, run), localizations)
    top_iou = (localizations or matched.overlaps).top_iou
    return Scored(item=partial(_item_list, detail), score=top_iou, parts={}, detail=detail)


def check(data: Data, run: Run) -> None:
    """Note the missing, repeated and extra lines, which only the labels can show."""
    if data.truth is not None:
        select_entries(data.truth, data.pred, run)


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return gAP and mAP and, at level 0, the accuracies and the top box's IoU."""
    detections, localizations = scored.detail.detections, scored.detail.localizations
    names = [*map(value_text, run.options["ap_thresholds"])]
    global_ap, mean_ap = average_precisions(detections, run)
    metrics = {f"gAP@{name}": value for name, value in zip(names, global_ap, strict=True)}
    metrics |= {f"mAP@{name}": value for name, value in zip(names, mean_ap, strict=True)}
    if localizations is not None:
        grid = accuracy(localizations, run.options["ranks"])
        for name, row in zip(map(value_text, run.options["acc_thresholds"]), grid, strict=True):
            for rank, value in zip(run.options["ranks"], row, strict=True):
                metrics[f"acc@{name}" if rank == 1 else f"acc@{name}/top{rank}"] = value
        metrics["iou_mean"] = localizations.top_iou.mean()
        metrics["iou_median"] = np.median(localizations.top_iou)
    return metrics


def accuracy(localizations: Localizations, ranks: list[int]) -> Floats:
    """Return the weighted share of hits, as thresholds by ranks."""
    weight = localizations.weight
    hits = [[weight[first <= rank].sum() for rank in ranks] for first in localizations.first_hit.T]
    return np.array(hits, np.float64) / float(weight.sum())


def item_names(detail: Detail) -> LazyTexts:
    """Return the name of each positive entry."""
    truth, overlaps = detail.truth, detail.detections.overlaps
    images, texts = truth.images[overlaps.image_index], overlaps.text
    return LazyTexts(texts.size, lambda rows: query_names(truth, images[rows], texts[rows]))


def _item_list(detail: Detail) -> list[str]:
    return list(item_names(detail))


def _localize(entries: Entries, truth: Truth, run: Run) -> Localizations:
    """Compare each box with the true box that it overlaps most."""
    thresholds = run.options["acc_thresholds"]
    on_edge = (entries.pair_top == -1) & (entries.pair_iou > 0)
    run.note("top-edge", np.unique(entries.pair_box[on_edge]).size)
    pair_iou = np.where(on_edge & run.has("top-edge"), 0.0, entries.pair_iou)
    best = first_largest(entries.pair_box, pair_iou)
    iou, entry = pair_iou[best], entries.copy_entry[entries.pair_copy[best]]
    rank = entries.box_rank[entries.pair_box[best]] + 1

    top_iou = np.zeros(entries.text.size)
    top_iou[entry[rank == 1]] = iou[rank == 1]
    first_hit = np.full((entries.text.size, len(thresholds)), np.inf)
    for column, threshold in enumerate(thresholds):
        if threshold == 0.3:
            run.note("threshold-0.3", np.sum(iou == 0.3))
            # The published grid 0.1:0.1:0.7 reaches its third value by this sum.
            threshold = 0.1 + 0.2 if run.has("threshold-0.3") else threshold
        hits = np.flatnonzero(iou >= threshold)
        hits = hits[opens_run(entry[hits])]
        first_hit[entry[hits], column] = rank[hits]

    # A block's negative lines earn the mean of its positive ones, so those weigh n / k.
    positive = entries.truth_count > 0
    lines, positives = np.bincount(entries.block), np.bincount(entries.block, positive)
    run.note("no-positive-line", np.sum((lines > 0) & (positives == 0)))
    block = entries.block[positive]
    return Localizations(
        image=truth.images[entries.image_index[positive]],
        text=entries.text[positive],
        weight=lines[block] / positives[block],
        top_iou=top_iou[positive],
        first_hit=first_hit[positive],
    )
