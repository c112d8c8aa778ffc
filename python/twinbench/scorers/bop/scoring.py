"""From each pair's errors to matches, and from matches to recalls."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.formats.output import write_whole
from twinbench.kit.surface import SHARES
from twinbench.scorers.bop.matching import match
from twinbench.scorers.bop.reading import AVERAGED, Data

BY_DISTANCE = ("ad", "add", "adi")
AREA_MILLIMETRES = 100

_PIXELS = np.arange(5.0, 51, 5)
_USUAL_WIDTH = 640
_SINGLE = {"ad": "0.1d", "add": "0.1d", "adi": "0.1d", "proj": "5px"}
_SINGLE |= {"re": "5deg", "te": "5cm", "rete": "5deg5cm"}
_PUBLISHED_TE, _STRICT_TE = 5, 50


@dataclass(frozen=True)
class Matches:
    """What each target adds to the scores.

    `instances` is its share of the denominator, and `parts` of each metric's numerator. `hits`
    counts matches at each threshold, and `distances` has each instance's error for an area.
    """

    data: Data
    rank: Ints
    instances: Ints
    parts: dict[str, Floats]
    hits: dict[str, Floats]
    distances: dict[str, Floats]


def score(data: Data, options: Options, quirks: Quirks, run: Run) -> Matches:
    """Match afresh at every threshold of every error."""
    pairs, target = data.pairs, data.truth.scenes.target
    rank = pairs.file_rank if "score-ties" in quirks else pairs.pose_rank
    valid = np.bincount(target, minlength=data.answered.size)
    instances = np.minimum(valid, options["n_top"]) if options["n_top"] > 0 else valid

    parts: dict[str, Any] = {}
    hits, distances = {}, {}
    for name in options["errors"]:
        errors, limits = judged(data, name, quirks)
        share = (match(pairs, rank, errors, limits, target) >= 0).mean(axis=1)
        key = f"ar_{name}" if name in AVERAGED else f"recall_{name}@{_SINGLE[name]}"
        parts[key], hits[name] = np.bincount(target, share.mean(axis=1), valid.size), share.sum(0)
        if name in BY_DISTANCE:
            limit = np.full((1, 1), float(AREA_MILLIMETRES))
            pair = match(pairs, rank, data.errors[name][:, :, None], limit, target).ravel()
            distances[name] = np.append(data.errors[name], np.inf)[pair]
            area = np.maximum(1 - distances[name] / AREA_MILLIMETRES, 0)
            parts[f"auc_{name}@10cm"] = np.bincount(target, area, valid.size)
    if hits.keys() >= set(AVERAGED):
        parts = {"ar": sum(parts[f"ar_{name}"] for name in AVERAGED) / 3} | parts
    _note_quirks(data, options["errors"], instances, run)
    return Matches(data, rank, instances, parts, hits, distances)


def reduce(items: Matches, options: Options, quirks: Quirks) -> dict[str, float]:
    """Return the recalls over all instances, then their means over objects, then each object's."""
    truth, total = items.data.truth, max(items.instances.sum(), 1)
    metrics = {key: part.sum() / total for key, part in items.parts.items()}
    metrics |= {"targets": items.instances.sum(), "time_per_image": items.data.time_per_image}
    for name, limits, unit in (("mssd", SHARES, "d"), ("mspd", _PIXELS, "px")):
        for limit, hits in zip(limits, items.hits.get(name, ()), strict=False):
            metrics[f"recall_{name}@{limit:.2g}{unit}"] = hits / total

    counts = np.bincount(truth.object, items.instances)
    present = np.flatnonzero(counts)
    by_object = {
        k: np.bincount(truth.object, p)[present] / counts[present] for k, p in items.parts.items()
    }
    for key, values in by_object.items():
        counts_absent = key.startswith("recall_") and "absent-objects-in-mean" in quirks
        if not key.startswith("ar"):
            over = truth.objects.listed if counts_absent else max(present.size, 1)
            metrics[f"mean/{key}"] = values.sum() / over
    for k, object_id in enumerate(truth.objects.id[present]):
        metrics |= {f"obj{object_id}/{key}": values[k] for key, values in by_object.items()}
    return metrics


def export(items: Matches, metrics: Mapping[str, float], options: Options) -> None:
    """Write the toolkit's summary, if a folder was given for it."""
    if options["scores_dir"]:
        keys = {f"bop19_average_recall{end}": f"ar{end}" for end in ("", "_mspd", "_mssd", "_vsd")}
        keys["bop19_average_time_per_image"] = "time_per_image"
        text = json.dumps({theirs: float(metrics[ours]) for theirs, ours in keys.items()})
        path = Path(options["scores_dir"], items.data.name, "scores_bop19.json")
        write_whole(path, f"{text}\n".encode())


def judged(data: Data, name: str, quirks: Quirks) -> tuple[Floats, Floats]:
    """Return an error as it is compared with its thresholds, and those, as `match` takes them."""
    te_limit = _PUBLISHED_TE if "te-units" in quirks else _STRICT_TE
    if name == "rete":
        return np.dstack([data.errors["re"], data.errors["te"]]), np.array([[5.0, te_limit]])
    errors = data.errors[name]
    if name == "mspd":
        errors = _USUAL_WIDTH / (data.truth.dataset.width or _USUAL_WIDTH) * errors
    elif name in ("mssd", *BY_DISTANCE):
        errors = errors / _diameters(data)[:, None]
    if "far-origin" in quirks:
        errors = np.where(_is_skipped(data, name)[:, None], np.inf, errors)
    limits = {"vsd": SHARES, "mssd": SHARES, "mspd": _PIXELS, "proj": 5, "re": 5, "te": te_limit}
    return errors[:, :, None], np.array(limits.get(name, 0.1), float).reshape(-1, 1)


def _diameters(data: Data) -> Floats:
    return data.truth.objects.diameter[data.truth.object[data.pairs.target]]


@np.errstate(all="ignore")
def _is_skipped(data: Data, name: str) -> Bools:
    """Mark the pairs that the toolkit takes to be far apart, by their origins alone."""
    if name in ("mssd", *BY_DISTANCE):
        return ~(data.errors["te"][:, 0] < _diameters(data))
    if name != "vsd":
        return np.zeros(data.score.size, bool)
    (x, y, z), (true_x, true_y, true_z) = data.pairs.pred[:, :, 3].T, data.pairs.gt[:, :, 3].T
    apart = np.sqrt((x / z - true_x / true_z) ** 2 + (y / z - true_y / true_z) ** 2)
    overlaps = apart < _diameters(data) / 2 * (1 / z + 1 / true_z)
    return np.asarray(~overlaps | (z == 0) | (true_z == 0))


def _note_quirks(data: Data, names: list[str], instances: Ints, run: Run) -> None:
    pairs, objects = data.pairs, data.truth.objects
    run.note("score-ties", np.unique(pairs.target[pairs.file_rank != pairs.pose_rank]).size)
    lost, between = np.zeros((2, data.score.size), bool)
    for name in names:
        errors, limits = judged(data, name, frozenset())
        could_match = (errors < limits.max(axis=0)).all(axis=2).any(axis=1)
        lost |= could_match & _is_skipped(data, name)
        if name in ("te", "rete"):
            between |= could_match & (data.errors["te"][:, 0] >= _PUBLISHED_TE)
    run.note("far-origin", lost.sum())
    run.note("te-units", between.sum())
    if set(names) & _SINGLE.keys():
        present = np.count_nonzero(np.bincount(data.truth.object, instances))
        run.note("absent-objects-in-mean", objects.listed - present, total=objects.listed)
