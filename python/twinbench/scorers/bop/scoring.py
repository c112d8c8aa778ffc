"""From each pair's errors to matches, and from matches to recalls. Detection branches off here."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Floats, Ints, opens_run
from twinbench.core.run import Run
from twinbench.kit.rates import ratio
from twinbench.scorers.bop import detection, matching
from twinbench.scorers.bop.reading import Data, Measured
from twinbench.scorers.bop.tasks import is_detection

AVERAGED = ("vsd", "mssd", "mspd")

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
_YCB_MILLIMETRES = 20


@dataclass(frozen=True)
class Detail:
    """`ranks` is each pair's under the protocol, and `unit_kind` is image or scene.

    By error, `hits` counts the matches at each threshold, and `distances` has each instance's
    error for an area. Detection has `judged` in place of those two.
    """

    measured: Measured
    ranks: Ints
    hits: dict[str, Floats]
    distances: dict[str, Floats]
    unit_kind: str
    judged: detection.Judged | None = None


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
    kind = run.options["resample"] or ("scene" if truth.dataset.is_video else "image")
    if is_detection(run):
        return _score_detection(measured, ranks, kind, run)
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

    return Scored(
        item=partial(joined_ids, truth.targets.ids),
        score=partial(_mean_recall, parts),
        unit=partial(joined_ids, truth.targets.ids[:, : 1 if kind == "scene" else 2]),
        parts=parts,
        detail=Detail(measured, ranks, hits, distances, kind),
    )


def reduce(sums: Sums, run: Run) -> Metrics:
    """Return each recall and area as a share of the valid instances, and the number of those.

    No AP is a function of sums, so all of detection's metrics are `more_metrics`.
    """
    return {} if is_detection(run) else _shares(sums) | {"targets": sums["instances"]}


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return the time, the recalls at each threshold, the means over objects and each object's."""
    detail, objects = scored.detail, scored.detail.measured.truth.objects
    if detail.judged:
        return detection.metrics(detail.measured, detail.judged)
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
    return metrics | (_ycb_metrics(detail, sums["instances"]) if run.options["ycb_auc"] else {})


def object_sums(scored: Scored[Detail]) -> Sums:
    """Return each part summed over the targets of each object."""
    object_of = scored.detail.measured.truth.object
    return {name: np.bincount(object_of, part) for name, part in scored.parts.items()}


def joined_ids(ids: Ints) -> list[str]:
    """Name each row of ids as the tables do, such as 2/61/5."""
    return ["/".join(map(str, row)) for row in ids.tolist()]


def _score_detection(measured: Measured, ranks: Ints, kind: str, run: Run) -> Scored[Detail]:
    """The items are the listed images, since one without a target can hold false estimates."""
    image_ids = measured.truth.targets.image_ids
    unit_ids = image_ids[:, : 1 if kind == "scene" else 2]
    judged = detection.judge(measured, ranks, np.cumsum(opens_run(*unit_ids.T)) - 1, run)
    parts = detection.image_parts(measured, judged, run)
    return Scored(
        item=partial(joined_ids, image_ids),
        score=partial(detection.image_scores, parts),
        unit=partial(joined_ids, unit_ids),
        parts=parts,
        detail=Detail(measured, ranks, {}, {}, kind, judged),
    )


def _ycb_metrics(detail: Detail, instances: Floats) -> dict[str, float]:
    """Return the YCB-Video toolbox's figures: pooled, as means over objects, and by object."""
    truth, present = detail.measured.truth, np.flatnonzero(instances)
    object_of = truth.object[truth.scenes.target]

    def figures(is_in: NDArray[Any], count: float) -> dict[str, float]:
        found = {}
        for name, distances in detail.distances.items():
            errors = distances[is_in & np.isfinite(distances)]
            # The toolbox takes each step of the curve at its upper end, which adds the last error.
            area = ((AREA_MILLIMETRES - errors).sum() + errors.max(initial=0)) / AREA_MILLIMETRES
            found[f"auc_ycb_{name}@10cm"] = area / max(count, 1)
            found[f"recall_{name}@2cm"] = np.sum(errors < _YCB_MILLIMETRES) / max(count, 1)
        return found

    pooled = figures(object_of >= 0, instances.sum())
    own = {truth.objects.id[k]: figures(object_of == k, instances[k]) for k in present}
    means = {f"mean/{key}": sum(f[key] for f in own.values()) / max(len(own), 1) for key in pooled}
    return pooled | means | {f"obj{k}/{key}": f[key] for k, f in own.items() for key in pooled}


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
    run.note("far-origin", matching.lost_as_far(measured, names))
    lost_by_unit = np.zeros(pairs.target.size, bool)
    for name in {"te", "rete"}.intersection(names):
        errors = matching.scaled_errors(measured, name)
        passes = matching.could_match(errors, matching.thresholds(name, False))
        lost_by_unit |= passes & ~matching.could_match(errors, matching.thresholds(name, True))
    run.note("te-units", lost_by_unit)
    if set(names) & _ONE_THRESHOLD.keys():
        listed = truth.objects.listed
        present = np.count_nonzero(np.bincount(truth.object, instances))
        run.note("absent-objects-in-mean", listed - present, total=listed)
