"""From each pair's errors to matches, and from matches to recalls."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.rates import ratio
from twinbench.scorers.bop import matching
from twinbench.scorers.bop.reading import AVERAGED, Data, Measured

# The errors with one threshold, and how their metric keys name it.
_ONE_THRESHOLD = {
    "ad": "0.1d",
    "add": "0.1d",
    "adi": "0.1d",
    "proj": "5px",
    "re": "5deg",
    "te": "5cm",
    "rete": "5deg5cm",
}
_WITH_AREA = ("ad", "add", "adi")
AREA_MILLIMETRES = 100


@dataclass(frozen=True)
class Detail:
    """`ranks` is each pair's under the protocol, and `unit_kind` is image or scene.

    By error, `hits` counts the matches at each threshold, and `distances` has each instance's
    error for an area.
    """

    measured: Measured
    ranks: Ints
    hits: dict[str, Floats]
    distances: dict[str, Floats]
    unit_kind: str


def score(data: Data, run: Run) -> Scored[Detail]:
    """Match afresh at every threshold of every error. The items are the targets.

    The part ``instances`` is a target's share of the denominator, and each other part its share of
    one metric's numerator.
    """
    measured = data.measured
    assert measured is not None
    truth, pairs, n_top = measured.truth, measured.pairs, run.options["n_top"]
    per_target = partial(np.bincount, truth.scenes.target, minlength=len(truth.targets.ids))
    ranks = pairs.file_rank if run.has("score-ties") else pairs.pose_rank
    instances = np.minimum(per_target(), n_top) if n_top > 0 else per_target()

    found: dict[str, NDArray[Any]] = {}
    hits, distances = {}, {}
    for name in run.options["errors"]:
        errors = matching.compared_errors(measured, name, run)
        limits = matching.thresholds(name, run.has("te-units"))
        # By instance and threshold, the share of the taus at which it is matched.
        share = (matching.match(measured, ranks, errors, limits) >= 0).mean(axis=1)
        hits[name] = share.sum(axis=0)
        found[f"ar_{name}" if name in AVERAGED else f"recall_{name}"] = per_target(share.mean(1))
        if name in _WITH_AREA:
            distances[name] = _matched_distances(measured, ranks, name)
            found[f"auc_{name}"] = per_target(np.maximum(1 - distances[name] / AREA_MILLIMETRES, 0))
    if hits.keys() >= set(AVERAGED):
        found = {"ar": (found["ar_vsd"] + found["ar_mssd"] + found["ar_mspd"]) / 3} | found
    parts = {"instances": instances} | found
    _note_quirks(measured, instances, run)

    kind = run.options["resample"] or ("scene" if truth.dataset.is_video else "image")
    return Scored(
        item=partial(joined_ids, truth.targets.ids),
        score=partial(_mean_recall, parts),
        unit=partial(joined_ids, truth.targets.ids[:, : 1 if kind == "scene" else 2]),
        parts=parts,
        detail=Detail(measured, ranks, hits, distances, kind),
    )


def reduce(sums: Sums, run: Run) -> Metrics:
    """Return each recall and area as a share of the valid instances, and the number of those."""
    return _shares(sums) | {"targets": sums["instances"]}


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return the time, the recalls at each threshold, the means over objects and each object's."""
    detail, objects = scored.detail, scored.detail.measured.truth.objects
    metrics: dict[str, float] = {"time_per_image": detail.measured.time_per_image}
    for name, unit in (("mssd", "d"), ("mspd", "px")):
        if name in detail.hits:
            recalls = ratio(detail.hits[name], scored.parts["instances"].sum())
            for limit, recall in zip(matching.thresholds(name, False)[:, 0], recalls, strict=True):
                metrics[f"recall_{name}@{limit:.2g}{unit}"] = recall

    sums = object_sums(scored)
    present = np.flatnonzero(sums["instances"])
    by_object = {key: values[present] for key, values in _shares(sums).items()}
    for key, values in by_object.items():
        if key.startswith("recall_") and run.has("absent-objects-in-mean"):
            metrics[f"mean/{key}"] = values.sum() / objects.listed
        elif key.startswith(("recall_", "auc_")):
            metrics[f"mean/{key}"] = values.sum() / max(present.size, 1)
    for k, object_id in enumerate(objects.id[present]):
        metrics |= {f"obj{object_id}/{key}": values[k] for key, values in by_object.items()}
    return metrics


def object_sums(scored: Scored[Detail]) -> Sums:
    """Return each part summed over the targets of each object."""
    object_of = scored.detail.measured.truth.object
    return {name: np.bincount(object_of, part) for name, part in scored.parts.items()}


def joined_ids(ids: Ints) -> list[str]:
    """Name each row of ids as the tables do, such as 2/61/5."""
    return ["/".join(map(str, row)) for row in ids.tolist()]


def _shares(sums: Sums) -> dict[str, Floats]:
    """Divide each part by the instances, under the key of its metric."""
    shares = {}
    for part, found in sums.items():
        kind, _, name = part.partition("_")
        if kind == "ar":
            shares[part] = ratio(found, sums["instances"])
        elif kind in ("recall", "auc"):
            threshold = "10cm" if kind == "auc" else _ONE_THRESHOLD[name]
            shares[f"{part}@{threshold}"] = ratio(found, sums["instances"])
    return shares


def _mean_recall(parts: Sums) -> Floats:
    recalls = [found for part, found in parts.items() if part.startswith(("ar_", "recall_"))]
    return np.asarray(ratio(recalls, parts["instances"]).mean(axis=0))


def _matched_distances(measured: Measured, ranks: Ints, name: str) -> Floats:
    """Match once, at the end of the area; an instance without a match is infinitely far."""
    errors, limit = measured.errors[name], np.full((1, 1), float(AREA_MILLIMETRES))
    pair = matching.match(measured, ranks, errors[:, :, None], limit).ravel()
    return np.append(errors, np.inf)[pair]


def _note_quirks(measured: Measured, instances: Ints, run: Run) -> None:
    truth, pairs, names = measured.truth, measured.pairs, run.options["errors"]
    run.note("score-ties", np.unique(pairs.target[pairs.file_rank != pairs.pose_rank]).size)
    lost_as_far, lost_by_unit = np.zeros((2, pairs.target.size), bool)
    for name in names:
        errors = matching.scaled_errors(measured, name)
        passes = matching.could_match(errors, matching.thresholds(name, False))
        lost_as_far |= passes & matching.has_far_origin(measured, name)
        if name in ("te", "rete"):
            passes_in_mm = matching.could_match(errors, matching.thresholds(name, True))
            lost_by_unit |= passes & ~passes_in_mm
    run.note("far-origin", lost_as_far)
    run.note("te-units", lost_by_unit)
    if set(names) & _ONE_THRESHOLD.keys():
        listed = truth.objects.listed
        present = np.count_nonzero(np.bincount(truth.object, instances))
        run.note("absent-objects-in-mean", listed - present, total=listed)
