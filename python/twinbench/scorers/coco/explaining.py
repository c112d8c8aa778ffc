"""The tables behind COCO's figures, and their resampling."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from twinbench.core.contract import Resampler, Scored, Table, Tables
from twinbench.core.groups import Floats, stable_order
from twinbench.core.run import Run
from twinbench.kit.average_precision import Curves, close_pairs
from twinbench.scorers.coco import causes, scoring
from twinbench.scorers.coco.scoring import Detail

_CURVES = {"IoU 0.5": [0], "IoU 0.75": [5], "IoU 0.9": [8], "mean": [*range(10)]}


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables that replace or join the default ones."""
    detail = scored.detail
    curves, units = detail.curves, scoring.units_of(detail.data) + 1
    return {
        "categories": partial(_category_table, detail),
        "detections": lambda: {
            "unit": units[curves.unit],
            "category": curves.curve + 1,
            "rank": detail.rank.copy(),
            **{name: getattr(curves, name).copy() for name in ("score", "true_at", "dropped_at")},
        },
        "truths": lambda: {"unit": units[curves.true_unit], "category": curves.true_curve + 1},
        "curves": partial(_curve_table, detail),
        "errors": partial(_error_table, detail),
        **causes.tables(detail, run),
    }


def resampler(table: Callable[[str], Table], keys: list[str], run: Run) -> Resampler:
    """Keep the matches, and weigh each image's detections and truths."""
    found, true = table("detections"), table("truths")
    curve, unit, true_curve, true_unit = (
        np.asarray(one[name], np.int64) - 1
        for one in (found, true)
        for name in ("category", "unit")
    )
    true_at, dropped_at = (np.asarray(found[name], np.int16) for name in ("true_at", "dropped_at"))
    count = len(table("categories")["category"])
    curves = Curves(count, curve, unit, found["score"], true_at, dropped_at, true_curve, true_unit)

    def score(weights: Floats) -> Floats:
        measures = scoring.measured(curves, run, weights)
        figures = scoring.headline(curves, found["rank"], measures, run, weights)
        return np.column_stack([figures[key] for key in keys])

    return score


def _category_table(detail: Detail) -> Table:
    listed, curves = detail.data.truth.categories, detail.curves
    return {
        "category": list(listed.name),
        "id": listed.id.copy(),
        "truths": np.bincount(curves.true_curve, minlength=curves.count),
        "detections": np.bincount(curves.curve, minlength=curves.count),
        **scoring.category_figures(detail.measures),
    }


def _curve_table(detail: Detail) -> Table:
    precision, x = np.nan_to_num(detail.measures.precision[0]), np.arange(101) / 100
    y = np.concatenate([precision[places].mean(axis=0) for places in _CURVES.values()])
    return {"curve": [name for name in _CURVES for _ in x], "x": np.tile(x, len(_CURVES)), "y": y}


def _error_table(detail: Detail) -> Table:
    """Count the truths by the highest threshold that they pass, and false detections by cause."""
    curves, pred, true = detail.curves, detail.data.pred, detail.data.truth.annotations
    found = [np.count_nonzero(curves.true_at & 1 << place) for place in (0, 5)]
    rows = detail.rows[(curves.true_at | curves.dropped_at) & 1 == 0]
    rows, true_rows = rows[stable_order(pred.image[rows])], detail.true_rows[detail.is_counted]
    true_side = true.image[true_rows], true.box[true_rows], true.is_crowd[true_rows]
    pairs = close_pairs(pred.image[rows], pred.box[rows], *true_side)
    is_own = pred.category[rows[pairs.pred]] == true.category[true_rows[pairs.true]]
    repeated, placed = (
        np.count_nonzero(np.bincount(one)) for one in (pairs.pred[is_own], pairs.pred)
    )
    counts = {
        "missed": true_rows.size - found[0],
        "loose": found[0] - found[1],
        "right": found[1],
        "duplicate": repeated,
        "other category": placed - repeated,
        "spurious": rows.size - placed,
    }
    out_of = np.repeat([true_rows.size, detail.rows.size], 3)
    return {"error": list(counts), "count": np.array([*counts.values()]), "out_of": out_of}
