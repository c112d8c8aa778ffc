"""The `reduce` and `report` steps."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from twinbench._evaluate import Quirks
from twinbench._options import Options
from twinbench._report import Table, Tables
from twinbench.tables._tablebank._score import Scored
from twinbench.tables._tablebank._truth import ALL_SUBSETS

_CORNERS = ("x1", "y1", "x2", "y2")


def reduce(items: list[Scored], options: Options, quirks: Quirks) -> dict[str, float]:
    """Return the metrics of all pages together and, if there are several, of each subset."""
    rows = _subset_rows(items, quirks)
    if len(items) == 1:
        return rows[items[0].name]
    named = {f"{name}/{key}": value for name, row in rows.items() for key, value in row.items()}
    return rows[ALL_SUBSETS] | named


def report(items: list[Scored], options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the tables of pairs, pages and subsets."""
    return {
        "pairs": partial(_stacked, partial(_pair_table, quirks=quirks), items),
        "pages": partial(_stacked, _page_table, items),
        "subsets": partial(_subset_table, items, quirks),
    }


def _metrics(subsets: list[Scored], quirks: Quirks) -> dict[str, float]:
    pairs = [subset.pairs for subset in subsets]
    detections = sum(int(np.isfinite(part.detected[:, 0]).sum()) for part in pairs)
    # A table that several detections share is counted once for each, so recall stays within 1.
    tables = sum(int(np.isfinite(part.true[:, 0]).sum()) for part in pairs)
    precision = _ratio(sum(part.of_detected.sum() for part in pairs), detections)
    recall = _ratio(
        sum(part.of_true.sum() for part in pairs),
        detections if "misses-are-free" in quirks else tables,
    )
    if "swapped-precision-recall" in quirks:
        precision, recall = recall, precision
    detected, true, shared = np.sum([subset.areas.sum(axis=1) for subset in subsets], axis=0)
    return {
        "precision": precision,
        "recall": recall,
        "f1": _ratio(2 * precision * recall, precision + recall),
        "mean_iou": _ratio(sum(part.iou.sum() for part in pairs), detections),
        "n_pred": detections,
        "area_precision": _ratio(shared, detected),
        "area_recall": _ratio(shared, true),
        "area_f1": _ratio(2 * shared, detected + true),
    }


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def _stacked(build: Callable[[Scored], Table], items: list[Scored]) -> Table:
    parts = [build(subset) for subset in items]
    names = np.repeat([subset.name for subset in items], [len(p["image_id"]) for p in parts])
    columns = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    return {"subset": names.tolist(), **columns}


def _pair_table(subset: Scored, quirks: Quirks) -> Table:
    pairs, swapped = subset.pairs, "swapped-precision-recall" in quirks
    columns = {
        "image_id": subset.image_id[pairs.page],
        "score": pairs.score,
        **dict(zip(_CORNERS, pairs.detected.T, strict=True)),
        **{f"true_{name}": values for name, values in zip(_CORNERS, pairs.true.T, strict=True)},
        "iou": pairs.iou,
        "precision": pairs.of_true if swapped else pairs.of_detected,
        "recall": pairs.of_detected if swapped else pairs.of_true,
    }
    by_page = np.argsort(pairs.page, kind="stable")
    return {name: values[by_page] for name, values in columns.items()}


def _page_table(subset: Scored) -> Table:
    areas = dict(zip(("detected_area", "true_area", "shared_area"), subset.areas, strict=True))
    return {"image_id": subset.image_id, "counted": subset.counted, **areas}


def _subset_rows(items: list[Scored], quirks: Quirks) -> dict[str, dict[str, float]]:
    rows = {subset.name: _metrics([subset], quirks) for subset in items}
    return rows | {ALL_SUBSETS: _metrics(items, quirks)} if len(items) > 1 else rows


def _subset_table(items: list[Scored], quirks: Quirks) -> Table:
    rows = _subset_rows(items, quirks)
    columns = {key: np.array([row[key] for row in rows.values()]) for key in rows[items[0].name]}
    return {"subset": list(rows), **columns}
