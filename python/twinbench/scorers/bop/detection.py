"""The detection task: which estimates are true, and each object's average precision."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.contract import Metrics, Sums
from twinbench.core.groups import Floats, Ints, opens_run
from twinbench.core.run import Run
from twinbench.kit import average_precision
from twinbench.kit.average_precision import Bits, Curves, Measures
from twinbench.scorers.bop import matching
from twinbench.scorers.bop.reading import Measured

_KEYS = {"mssd": "ap_mssd@{:.2g}d", "mspd": "ap_mspd@{:.2g}px", "mssd_mm": "ap_mssd@{:.2g}mm"}


@dataclass(frozen=True)
class Judged:
    """`rows` are the estimates that count, by object and falling score.

    `curves` and `measures` are by error, with mssd_mm for MSSD at the thresholds in millimetres.
    """

    rows: Ints
    curves: dict[str, Curves]
    measures: dict[str, Measures]


def judged_errors(run: Run) -> list[str]:
    """Return the chosen errors, and mssd_mm with mssd."""
    return [*run.options["errors"], *["mssd_mm"] * ("mssd" in run.options["errors"])]


def judge(measured: Measured, ranks: Ints, unit_of: Ints, run: Run) -> Judged:
    """Match at every threshold. `ranks` is each pair's, and `unit_of` each image's unit."""
    claims, truth = measured.claims, measured.truth
    assert claims is not None
    place = claims.ranks[0 if run.has("score-ties") else 1]
    is_absent = (place >= 0) & (claims.target < 0)
    run.note("absent-objects-free", is_absent)
    rows = np.flatnonzero((place >= 0) & ~(is_absent & run.has("absent-objects-free")))
    rows = rows[np.lexsort((place[rows], truth.targets.image_rank[claims.image[rows]]))]
    rows = rows[average_precision.ranked(claims.object[rows], claims.score[rows])]

    counted = truth.scenes.target[truth.scenes.is_counted]
    curves = {}
    for name in judged_errors(run):
        true_at, dropped_at = _outcomes(measured, ranks, name, place.size, run)
        curves[name] = Curves(
            count=truth.objects.id.size,
            curve=claims.object[rows],
            unit=unit_of[claims.image[rows]],
            score=claims.score[rows],
            true_at=true_at[rows],
            dropped_at=dropped_at[rows],
            true_curve=truth.object[counted],
            true_unit=unit_of[truth.targets.image[counted]],
        )
    switches = run.has("score-ties"), run.has("recall-grid")
    measures = {name: average_precision.measure(each, *switches) for name, each in curves.items()}
    judged = Judged(rows, curves, measures)
    _note_quirks(measured, judged, run)
    return judged


def image_parts(measured: Measured, judged: Judged, run: Run) -> Sums:
    """Count each image's instances, and its true and false estimates at the mean threshold."""
    assert measured.claims is not None
    targets, image = measured.truth.targets, measured.claims.image[judged.rows]
    chosen, size = [judged.curves[name] for name in run.options["errors"]], len(targets.image_ids)
    true = np.mean([_count(each.true_at) for each in chosen], axis=0)
    false = np.mean([_count(~(each.true_at | each.dropped_at)) for each in chosen], axis=0)
    return {
        "instances": np.bincount(targets.image, targets.inst_count, size).astype(np.int64),
        "found": np.bincount(image, true, size) / 10,
        "wrong": np.bincount(image, false, size) / 10,
    }


def image_scores(parts: Sums) -> Floats:
    """Return each image's F1, or 1 where there is nothing to find and nothing false."""
    total = parts["instances"] + parts["found"] + parts["wrong"]
    return np.asarray(np.divide(2 * parts["found"], total, np.ones(total.size), where=total > 0))


def headline(by_error: Mapping[str, Any]) -> dict[str, Any]:
    """Put APs under their keys, led by the mean of MSSD's and MSPD's if both are there."""
    values = {f"ap_{name}": value for name, value in by_error.items()}
    if {"mssd", "mspd"} <= by_error.keys():
        return {"ap": (by_error["mssd"] + by_error["mspd"]) / 2} | values
    return values


def object_figures(judged: Judged) -> dict[str, Floats]:
    """Return the `headline` of each object."""
    return headline({name: each.ap[0].mean(axis=0) for name, each in judged.measures.items()})


def metrics(measured: Measured, judged: Judged) -> Metrics:
    """Return the means over objects, the count and time, each threshold's AP and each object's."""
    by_object = object_figures(judged)
    found = {key: values.mean() for key, values in by_object.items()}
    found["targets"] = measured.truth.targets.inst_count.sum()
    found["time_per_image"] = measured.time_per_image
    for name, each in judged.measures.items():
        keys = map(_KEYS[name].format, matching.thresholds(name, False)[:, 0])
        found |= dict(zip(keys, each.ap[0].mean(axis=1), strict=True))
    for k, object_id in enumerate(measured.truth.objects.id):
        found |= {f"obj{object_id}/{key}": values[k] for key, values in by_object.items()}
    return found


def _outcomes(measured: Measured, ranks: Ints, name: str, size: int, run: Run) -> tuple[Bits, Bits]:
    """Return the thresholds at which each estimate takes a counted instance, and a hidden one."""
    errors, limits = matching.compared_errors(measured, name, run), matching.thresholds(name, False)
    pair = matching.match(measured, ranks, errors, limits)[:, 0]
    instance, limit = np.nonzero(pair >= 0)
    estimate = measured.pairs.estimate[pair[instance, limit]]
    is_counted = measured.truth.scenes.is_counted[instance]
    true_at, dropped_at = (
        np.bincount(estimate, 2**limit * is_so, size).astype(np.int16)
        for is_so in (is_counted, ~is_counted)
    )
    return true_at, dropped_at


def _count(bits: Bits) -> Ints:
    return np.asarray((bits[:, None] >> np.arange(10) & 1).sum(axis=1))


def _note_quirks(measured: Measured, judged: Judged, run: Run) -> None:
    claims, pairs, first = measured.claims, measured.pairs, next(iter(judged.curves.values()))
    assert claims is not None
    # Order can matter at the cap, within a target, and between tied estimates that fare unalike.
    matters = (claims.ranks[0] < 0) != (claims.ranks[1] < 0)
    matters[pairs.estimate[pairs.file_rank != pairs.pose_rank]] = True
    outcomes = [bits for each in judged.curves.values() for bits in (each.true_at, each.dropped_at)]
    matters[judged.rows[~opens_run(first.curve, first.score) & opens_run(*outcomes)]] = True
    run.note("score-ties", np.unique((claims.image * first.count + claims.object)[matters]).size)

    recall = np.max([each.recall[0] for each in judged.measures.values()], axis=(0, 1))
    counts = np.bincount(first.true_curve)
    run.note("recall-grid", average_precision.meet_raised_levels(counts, recall))
    run.note("far-origin", matching.lost_as_far(measured, judged_errors(run)))
