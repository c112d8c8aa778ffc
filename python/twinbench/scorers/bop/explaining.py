"""The tables behind BOP's scores, and the toolkit's summary file."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from twinbench.core.contract import Metrics, Resampler, Scored, Table, Tables, by_unit, scored_items
from twinbench.core.groups import Ints, place_in_run
from twinbench.core.run import Run
from twinbench.formats.output import write_whole
from twinbench.kit import pose_causes
from twinbench.kit.causes import tables as cause_tables
from twinbench.kit.pose_bias import signed_table
from twinbench.kit.rates import ratio
from twinbench.scorers.bop import causes, detection_tables
from twinbench.scorers.bop.attempts import object_names
from twinbench.scorers.bop.matching import compared_errors, match
from twinbench.scorers.bop.scoring import (
    AREA_MILLIMETRES,
    Detail,
    joined_ids,
    object_sums,
)
from twinbench.scorers.bop.tasks import is_detection
from twinbench.scorers.bop.truth import Truth

_SHARE_OF_DIAMETER = 0.1
_CURVE_STEPS = 100
_VISIBILITY_BOUNDS = (0.25, 0.5, 0.75)
_VISIBILITY_NAMES = ("under 25%", "25% to 50%", "50% to 75%", "75% or more")

# By task, the keys of the toolkit's summary file, and ours.
SUMMARY_KEYS = {
    "localization": {
        "bop19_average_recall": "ar",
        "bop19_average_recall_mspd": "ar_mspd",
        "bop19_average_recall_mssd": "ar_mssd",
        "bop19_average_recall_vsd": "ar_vsd",
        "bop19_average_time_per_image": "time_per_image",
    },
    "detection": {
        "bop24_average_time_per_image": "time_per_image",
        "bop24_mAP": "ap",
        "bop24_mAP_mspd": "ap_mspd",
        "bop24_mAP_mssd": "ap_mssd",
        "bop24_mAP_mssd_mm": "ap_mssd_mm",
        "bop25_mAP": "ap_mssd",
        "bop25_mAP_mm": "ap_mssd_mm",
    },
}


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables that replace or join the default ones."""
    measured, truth = scored.detail.measured, scored.detail.measured.truth
    examined = cache(lambda error: causes.examine(scored.detail, error, run))
    # The breakdown counts by MSSD, which also stands in for VSD.
    first = "mssd" if run.options["errors"][0] == "vsd" else run.options["errors"][0]
    misses = cache(lambda: _missed_causes(scored.detail, examined("mssd").diagnosis.cause, run))
    tables: dict[str, Callable[[], Table]] = {
        "objects": partial(_object_table, scored),
        "items": partial(_item_table, scored),
        "pairs": partial(_pair_table, scored.detail),
        "units": partial(_unit_table, scored),
        "curves": partial(_curve_table, scored),
        "errors": lambda: pose_causes.cause_table(misses()[truth.scenes.is_counted]),
        "by_object": lambda: _causes_by_object(truth, misses()),
        "by_visibility": lambda: _causes_by_visibility(truth, misses()),
        "signed_errors": lambda: _signed_table(examined("mssd").diagnosis),
        **cause_tables(
            lambda: causes.find_losses(scored.detail, examined(first), run),
            lambda row, cause: causes.draw(measured, examined(first), row, cause),
        ),
    }
    if not (judged := scored.detail.judged):
        return tables
    return tables | {
        "objects": lambda: _with_objects(truth, detection_tables.object_columns(judged)),
        "items": partial(scored_items, scored),
        "curves": partial(detection_tables.curve_table, judged),
        "false_estimates": partial(detection_tables.false_table, measured, _SHARE_OF_DIAMETER, run),
        "estimates": partial(detection_tables.estimate_table, judged),
        "instances": partial(detection_tables.instance_table, judged),
    }


def resampler(table: Callable[[str], Table], keys: list[str], run: Run) -> Resampler | None:
    """Resample detection's APs. Recalls are functions of sums, and are left to `reduce`."""
    return detection_tables.weighted_headline(table, keys, run) if is_detection(run) else None


def export(scored: Scored[Detail], metrics: Metrics, run: Run) -> None:
    """Write the toolkit's summary, if a folder was given for it."""
    if not run.options["scores_dir"]:
        return
    year, keys = 24 if is_detection(run) else 19, SUMMARY_KEYS[run.options["task"]]
    scores = {theirs: np.asarray(metrics[ours], float).item() for theirs, ours in keys.items()}
    path = Path(run.options["scores_dir"], scored.detail.measured.name, f"scores_bop{year}.json")
    write_whole(path, f"{json.dumps(scores)}\n".encode())


def _object_table(scored: Scored[Detail]) -> Table:
    sums = dict(object_sums(scored))
    instances = sums.pop("instances")
    shares = {part: ratio(found, instances) for part, found in sums.items()}
    return _with_objects(scored.detail.measured.truth, {"instances": instances, **shares})


def _with_objects(truth: Truth, columns: Table) -> Table:
    return {
        "object": _object_keys(truth),
        "diameter": truth.objects.diameter.copy(),
        "symmetries": np.array([*map(len, truth.objects.symmetries)]),
        **columns,
        **_name_column(truth),
    }


def _item_table(scored: Scored[Detail]) -> Table:
    """List the targets that have a valid instance, with each part as a share of those."""
    items = scored_items(scored)
    names, score, instances = (items.pop(column) for column in ("item", "score", "instances"))
    rows = np.flatnonzero(instances)
    return {
        "item": [names[row] for row in rows],
        "score": score[rows],
        "instances": instances[rows],
        "answered": scored.detail.measured.has_estimate[rows],
        **{part: found[rows] / instances[rows] for part, found in items.items()},
    }


def _pair_table(detail: Detail) -> Table:
    truth, pairs, ranks = detail.measured.truth, detail.measured.pairs, detail.ranks
    rows = np.flatnonzero(ranks >= 0)
    rows = rows[np.lexsort((ranks[rows], pairs.target[rows]))]
    table = {
        "item": joined_ids(truth.targets.ids[pairs.target[rows]]),
        "rank": ranks[rows] + 1,
        "instance": place_in_run(truth.scenes.target)[pairs.instance[rows]] + 1,
        "confidence": pairs.score[rows],
    }
    for name, errors in sorted(detail.measured.errors.items()):
        headings = [f"vsd_{tau:02}" for tau in range(5, 51, 5)] if name == "vsd" else [name]
        table |= dict(zip(headings, errors[rows].T, strict=True))
    return table


def _unit_table(scored: Scored[Detail]) -> Table:
    sums = by_unit(scored)
    del sums["count"]
    names = sums.pop("unit")
    return {"unit": names, "kind": [scored.detail.unit_kind] * len(names), **sums}


def _curve_table(scored: Scored[Detail]) -> Table:
    detail, curves = scored.detail, {}
    for name, hits in detail.hits.items():
        curves[name] = np.arange(1, hits.size + 1) / hits.size, hits
        if name in detail.distances:
            x = np.arange(_CURVE_STEPS + 1) / _CURVE_STEPS
            below = np.searchsorted(np.sort(detail.distances[name]), x * AREA_MILLIMETRES)
            curves[name] = x, below.astype(float)
    x, hits = map(np.concatenate, zip(*curves.values(), strict=True))
    names = [name for name, curve in curves.items() for _ in curve[0]]
    return {"curve": names, "x": x, "y": ratio(hits, scored.parts["instances"].sum())}


def _missed_causes(detail: Detail, cause: Ints, run: Run) -> Ints:
    """Keep the causes of the counted instances that are missed at an MSSD of 0.1 diameters."""
    measured, limit = detail.measured, np.full((1, 1), _SHARE_OF_DIAMETER)
    right = match(measured, detail.ranks, compared_errors(measured, "mssd", run), limit).ravel()
    return np.where((right < 0) & measured.truth.scenes.is_counted, cause, -1)


def _signed_table(diagnosis: pose_causes.Diagnosis) -> Table:
    return signed_table(diagnosis.offsets, diagnosis.is_near, 1)


def _causes_by_object(truth: Truth, misses: Ints) -> Table:
    object_of = truth.object[truth.scenes.target]
    counts = _causes_by("object", _object_keys(truth), object_of, truth, misses)
    return {"object": counts["object"], **_name_column(truth), **counts}


def _causes_by_visibility(truth: Truth, misses: Ints) -> Table:
    band = np.searchsorted(_VISIBILITY_BOUNDS, truth.scenes.visibility, "right")
    return _causes_by("visible", [*_VISIBILITY_NAMES], band, truth, misses)


def _causes_by(heading: str, names: list[str], group: Ints, truth: Truth, misses: Ints) -> Table:
    instances = np.bincount(group[truth.scenes.is_counted], minlength=len(names))
    by_cause = pose_causes.cause_counts(misses, group, len(names))
    return {heading: names, "instances": instances, **by_cause}


def _object_keys(truth: Truth) -> list[str]:
    return [f"obj{k}" for k in truth.objects.id]


def _name_column(truth: Truth) -> Table:
    """Return the objects' names, for a data set that has some."""
    return {"name": object_names(truth, truth.objects.id)} if truth.dataset.object_names else {}
