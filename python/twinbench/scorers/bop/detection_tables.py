"""The tables that only detection has, and its intervals, which are drawn from them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from twinbench.core.contract import Resampler, Table
from twinbench.core.groups import Floats
from twinbench.core.run import Run
from twinbench.kit import average_precision
from twinbench.kit.average_precision import Curves
from twinbench.scorers.bop import detection, matching
from twinbench.scorers.bop.detection import Judged
from twinbench.scorers.bop.reading import Measured

_FALSE_KINDS = ["absent object", "duplicate", "wrong pose"]


def object_columns(judged: Judged) -> Table:
    """Return each object's counted instances and its APs."""
    first = next(iter(judged.curves.values()))
    return {"instances": np.bincount(first.true_curve), **detection.object_figures(judged)}


def curve_table(judged: Judged) -> Table:
    """Return the mean AP at each threshold of each error."""
    return {
        "curve": [f"ap_{name}" for name in judged.measures for _ in range(10)],
        "x": np.tile(np.arange(1, 11) / 10, len(judged.measures)),
        "y": np.concatenate([each.ap[0].mean(axis=1) for each in judged.measures.values()]),
    }


def estimate_table(judged: Judged) -> Table:
    """List the estimates that count, with the thresholds at which each is true, and is dropped."""
    first = next(iter(judged.curves.values()))
    table = {"object": first.curve + 1, "unit": first.unit + 1, "confidence": first.score.copy()}
    for name, each in judged.curves.items():
        table[f"true_{name}"] = each.true_at.astype(np.int64)
        table[f"dropped_{name}"] = each.dropped_at.astype(np.int64)
    return table


def instance_table(judged: Judged) -> Table:
    """List the counted instances."""
    first = next(iter(judged.curves.values()))
    return {"object": first.true_curve + 1, "unit": first.true_unit + 1}


def false_table(measured: Measured, limit: float, run: Run) -> Table:
    """Count by kind the kept estimates that take no instance within an MSSD of `limit` diameters.

    Claims of absent objects are counted under either protocol.
    """
    claims, pairs = measured.claims, measured.pairs
    assert claims is not None
    ranks = pairs.file_rank if run.has("score-ties") else pairs.pose_rank
    errors = matching.compared_errors(measured, "mssd", run)
    taken = matching.match(measured, ranks, errors, np.full((1, 1), limit)).ravel()
    kind = np.where(claims.target < 0, 0, 2)
    kind[pairs.estimate[errors.ravel() < limit]] = 1
    is_kept = claims.ranks[0 if run.has("score-ties") else 1] >= 0
    is_false = is_kept.copy()
    is_false[pairs.estimate[taken[taken >= 0]]] = False
    count = np.bincount(kind[is_false], minlength=len(_FALSE_KINDS))
    return {"error": [*_FALSE_KINDS], "count": count, "share": count / max(is_kept.sum(), 1)}


def weighted_headline(table: Callable[[str], Table], keys: list[str], run: Run) -> Resampler:
    """Return the function from the units' weights to the APs under `keys`."""
    estimates, instances = table("estimates"), table("instances")
    curves = {
        name: Curves(
            count=len(table("objects")["object"]),
            curve=estimates["object"].astype(np.int64) - 1,
            unit=estimates["unit"].astype(np.int64) - 1,
            score=estimates["confidence"],
            true_at=estimates[f"true_{name}"].astype(np.int16),
            dropped_at=estimates[f"dropped_{name}"].astype(np.int16),
            true_curve=instances["object"].astype(np.int64) - 1,
            true_unit=instances["unit"].astype(np.int64) - 1,
        )
        for name in detection.judged_errors(run)
    }
    switches = run.has("score-ties"), run.has("recall-grid")

    def score(weights: Floats) -> Floats:
        by_error = {
            name: average_precision.mean_figure(
                average_precision.measure(each, *switches, weights).ap
            )
            for name, each in curves.items()
        }
        figures = detection.headline(by_error)
        return np.column_stack([figures[key] for key in keys])

    return score
