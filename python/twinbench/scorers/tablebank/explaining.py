"""The tables behind TableBank's scores."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from twinbench.core.contract import Scored, Table, Tables, scored_items
from twinbench.core.groups import Floats, opens_run
from twinbench.core.run import Run
from twinbench.kit import causes
from twinbench.kit.boxes import area, overlap
from twinbench.kit.matching import greedy_match, pairs_within
from twinbench.kit.verdicts import Shares, count_verdicts, error_table, judge
from twinbench.scorers.tablebank.causes import blame_boxes, draw_page, find_losses
from twinbench.scorers.tablebank.scoring import Detail, Outcome, reduce, subset_metrics

_CORNERS = ("x1", "y1", "x2", "y2")
_CURVE_THRESHOLDS = (0.5, 0.75, 0.9)
_CURVE_POINTS = 200


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables that replace or join the default ones."""
    detail = scored.detail
    shares = cache(partial(_shares, detail))
    verdicts = cache(lambda: count_verdicts(judge(shares()), scored.parts["counted"].size))
    blame = cache(lambda: blame_boxes(detail, shares()))

    def items() -> Table:
        counts = {name: column.copy() for name, column in verdicts().items()}
        return _item_table(scored, run) | counts

    return {
        "pairs": partial(_stacked, _pair_table, detail),
        "pages": partial(_stacked, _page_table, detail),
        "subsets": partial(_subset_table, scored, run),
        "items": items,
        "curves": lambda: _curve_table(
            shares(), np.concatenate([one.pred.score for one in detail])
        ),
        "errors": lambda: error_table(verdicts()),
        **causes.tables(
            lambda: find_losses(scored, blame(), run),
            lambda item, name: draw_page(scored, blame(), item, name),
        ),
    }


def _stacked(build: Callable[[Outcome], Table], detail: Detail) -> Table:
    """Join the tables of all subsets, under a first column that names each row's."""
    parts = [build(one) for one in detail]
    names = np.repeat([one.subset.name for one in detail], [len(p["image_id"]) for p in parts])
    columns = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    return {"subset": names.tolist(), **columns}


def _pair_table(outcome: Outcome) -> Table:
    pairs = outcome.pairs
    columns = {
        "image_id": outcome.subset.truth.image_id[pairs.page],
        "score": pairs.score,
        **dict(zip(_CORNERS, pairs.detected.T, strict=True)),
        **{f"true_{name}": values for name, values in zip(_CORNERS, pairs.true_box.T, strict=True)},
        "iou": pairs.iou,
        "precision": pairs.precision,
        "recall": pairs.recall,
    }
    by_page = np.argsort(pairs.page, kind="stable")
    return {name: values[by_page] for name, values in columns.items()}


def _page_table(outcome: Outcome) -> Table:
    areas = dict(zip(("detected_area", "true_area", "shared_area"), outcome.areas.T, strict=True))
    return {"image_id": outcome.subset.truth.image_id, "counted": outcome.counted, **areas}


def _subset_table(scored: Scored[Detail], run: Run) -> Table:
    metrics = subset_metrics(scored, run)
    rows = list(metrics.values())
    return {"subset": list(metrics), **{k: np.array([row[k] for row in rows]) for k in rows[0]}}


def _item_table(scored: Scored[Detail], run: Run) -> Table:
    columns = {**scored_items(scored), **reduce(scored.parts, run)}
    names = ("item", "score", "precision", "recall", "precision_count", "recall_count", "counted")
    return {name: columns[name] for name in names}


def _shares(detail: Detail) -> Shares:
    """Return the overlaps of all tables and kept detections, also on pages that do not count."""
    true_item = np.concatenate([one.item[one.subset.truth.page] for one in detail])
    pred_item = np.concatenate([one.item[one.pred.page] for one in detail])
    true = np.trunc(np.vstack([one.subset.truth.box for one in detail]))
    pred = np.trunc(np.vstack([one.pred.box for one in detail]))
    left, right = pairs_within(true_item, pred_item)
    sides = true_item, area(true, inclusive=True), pred_item, area(pred, inclusive=True)
    return Shares(*sides, left, right, overlap(true[left], pred[right], inclusive=True))


def _curve_table(shares: Shares, scores: Floats) -> Table:
    """Return precision against recall of whole tables, as the least score falls."""
    order = np.argsort(-scores, kind="stable")
    # No threshold can part equal scores, so a point stands only after the last of them.
    ends = np.flatnonzero(opens_run(scores[order][::-1])[::-1])
    ends = ends[:: -max(-(-ends.size // _CURVE_POINTS), 1)][::-1]
    pair, iou = shares.best_first()
    by_score = np.argsort(-scores[shares.right[pair]], kind="stable")
    pair, iou, x, y = pair[by_score], iou[by_score], [], []
    for threshold in _CURVE_THRESHOLDS:
        left, right = shares.left[pair[iou >= threshold]], shares.right[pair[iou >= threshold]]
        is_hit = np.bincount(right[greedy_match(left, right)], minlength=scores.size)
        hits = np.cumsum(is_hit[order])[ends]
        precision = hits / (ends + 1)
        x.append(np.r_[0, hits / max(shares.true_unit.size, 1)])
        y.append(np.r_[precision[0] if ends.size else 0, precision])
    names = [f"IoU {threshold}" for threshold in _CURVE_THRESHOLDS for _ in x[0]]
    return {"curve": names, "x": np.concatenate(x), "y": np.concatenate(y)}
