"""The `reduce` step."""

from __future__ import annotations

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.options import Options
from twinbench.engine.nine_functions import Quirks
from twinbench.tables._tablebank._score import Scored
from twinbench.tables._tablebank._truth import ALL_SUBSETS

SUMS = ("precision_sum", "recall_sum", "precision_count", "recall_count")


def reduce(items: list[Scored], options: Options, quirks: Quirks) -> dict[str, float]:
    """Return the metrics of all pages together and, if there are several, of each subset."""
    rows = subset_rows(items, quirks)
    if len(items) == 1:
        return rows[items[0].name]
    named = {f"{name}/{key}": value for name, row in rows.items() for key, value in row.items()}
    return rows[ALL_SUBSETS] | named


def subset_rows(items: list[Scored], quirks: Quirks) -> dict[str, dict[str, float]]:
    """Return the metrics of each subset and, if there are several, of all together."""
    rows = {subset.name: _metrics([subset], quirks) for subset in items}
    return rows | {ALL_SUBSETS: _metrics(items, quirks)} if len(items) > 1 else rows


def page_sums(subset: Scored, quirks: Quirks) -> Table:
    """Return what each page adds above and below the line of precision, and of recall."""
    pairs = subset.pairs
    detections = np.isfinite(pairs.detected[:, 0])
    # A table that several detections share is counted once for each, so recall stays within 1.
    tables = detections if "misses-are-free" in quirks else np.isfinite(pairs.true[:, 0])
    parts = pairs.of_detected, pairs.of_true, detections, tables
    if "swapped-precision-recall" in quirks:
        parts = pairs.of_true, pairs.of_detected, tables, detections
    sums = (np.bincount(pairs.page, part, subset.image_id.size) for part in parts)
    return dict(zip(SUMS, sums, strict=True))


def rates(sums: Table) -> Table:
    """Return precision, recall and F1 from columns or totals of `page_sums`."""
    precision = sums["precision_sum"] / np.maximum(sums["precision_count"], 1)
    recall = sums["recall_sum"] / np.maximum(sums["recall_count"], 1)
    f1 = 2 * precision * recall / np.where(precision + recall > 0, precision + recall, 1)
    return {"precision": precision, "recall": recall, "f1": f1}


def _metrics(subsets: list[Scored], quirks: Quirks) -> dict[str, float]:
    pairs, parts = [one.pairs for one in subsets], [page_sums(one, quirks) for one in subsets]
    detections = sum(int(np.isfinite(part.detected[:, 0]).sum()) for part in pairs)
    detected, true, shared = np.sum([subset.areas.sum(axis=1) for subset in subsets], axis=0)
    return {
        **rates({name: sum(part[name].sum() for part in parts) for name in SUMS}),
        "mean_iou": _ratio(sum(part.iou.sum() for part in pairs), detections),
        "n_pred": detections,
        "area_precision": _ratio(shared, detected),
        "area_recall": _ratio(shared, true),
        "area_f1": _ratio(2 * shared, detected + true),
    }


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
