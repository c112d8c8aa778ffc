"""Score detection at every level, and localization at level 0."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.groups import (
    Floats,
    Ints,
    first_largest,
    opens_run,
)
from twinbench.core.options import Options, value_text
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.scorers.nlvd.detection import Detections, average_precisions, detect
from twinbench.scorers.nlvd.entries import Entries, select_entries
from twinbench.scorers.nlvd.explaining import report
from twinbench.scorers.nlvd.mixups import note_mixups
from twinbench.scorers.nlvd.reading import (
    Data,
    _answered_images,
    coverage,
    fingerprint,
    read,
    read_truth,
)
from twinbench.scorers.nlvd.resampling import resampler
from twinbench.scorers.nlvd.results import read_results
from twinbench.scorers.nlvd.truth import Truth

__all__ = [
    "check",
    "coverage",
    "fingerprint",
    "read",
    "read_truth",
    "reduce",
    "report",
    "resampler",
    "score",
]

Items = tuple[Detections, Localizations | None, Truth]


@dataclass(frozen=True)
class Localizations:
    """One row for each positive entry."""

    image: Ints
    text: Ints
    weight: Floats
    top_iou: Floats
    first_hit: Floats  # (n, thresholds): the rank from 1 of the first box that hits, or inf


def localize(
    entries: Entries, truth: Truth, thresholds: Sequence[float], quirks: Quirks, run: Run
) -> Localizations:
    """Compare each box with the true box that it overlaps most."""
    on_edge = (entries.pair_top == -1) & (entries.pair_iou > 0)
    run.note("top-edge", np.unique(entries.pair_box[on_edge]).size)
    pair_iou = np.where(on_edge & ("top-edge" in quirks), 0.0, entries.pair_iou)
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
            threshold = 0.1 + 0.2 if "threshold-0.3" in quirks else threshold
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


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many images have a query line, and how many are asked anything."""
    if gt is None:
        results = read_results(pred, None, options, run)
        note_mixups(results, None, run)
        if not results.line_block.size:
            raise InputError("nlvd:noMatch", "The prediction has no query line.")
        return _answered_images(results).size, None
    data, options = read(pred, gt, options, run)
    every_quirk = catalog.entry("nlvd").quirks_of("published")
    select_entries(data.truth, data.results, options["level"], every_quirk, run)
    return coverage(data)


def score(data: Data, options: Options, quirks: Quirks, run: Run) -> Items:
    """Match each box for detection and, at level 0, find each query's first hit."""
    entries = select_entries(data.truth, data.results, options["level"], quirks, run)
    detections = detect(entries, data.truth, data.results, options, quirks, run)
    if options["level"]:
        return detections, None, data.truth
    localizations = localize(entries, data.truth, options["acc_thresholds"], quirks, run)
    return detections, localizations, data.truth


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


def accuracy(localizations: Localizations, ranks: list[int]) -> Floats:
    """Return the weighted share of hits, as thresholds by ranks."""
    weight = localizations.weight
    hits = [[weight[first <= rank].sum() for rank in ranks] for first in localizations.first_hit.T]
    return np.array(hits, np.float64) / float(weight.sum())
