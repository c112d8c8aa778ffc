"""Localization: how early in its line each positive query is hit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Floats, Ints, first_largest, opens_run
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.nlvd._entries import Entries
from twinbench.nlvd._truth import Truth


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
