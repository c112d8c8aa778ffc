"""From poses to each frame's error, and from errors to accuracies and areas."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from twinbench.core import catalog
from twinbench.core.contract import Metrics, Scored
from twinbench.core.groups import Floats, Ints
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.kit.poses import add, adds
from twinbench.kit.rates import ratio
from twinbench.scorers.stereobj.poses import Key
from twinbench.scorers.stereobj.reading import Data

METRES: float = catalog.entry("stereobj").data["threshold_metres"]
DIAMETERS: float = catalog.entry("stereobj").data["threshold_diameters"]

_PUBLISHED_POINTS = 1024
_KEYS = ("acc@0.1m", "auc@0.1m", "acc@0.1d", "auc@0.1d")


@dataclass(frozen=True)
class Detail:
    """Each class's count of points used, and each frame's error and threshold 0.1 d, in metres.

    The error of a miss is infinite.
    """

    data: Data
    points_used: Ints
    error: Floats
    limit: Floats


def score(data: Data, run: Run) -> Scored[Detail]:
    """Measure each frame by ADD(-S). Its parts are what it adds to its class's four scores."""
    points_used = _points_used(data, run)
    error = _errors(data, points_used, run)
    limit = DIAMETERS * data.objects.diameter[data.object]
    parts = {}
    parts["acc_m"], parts["auc_m"] = _accuracy_and_area(error, METRES)
    parts["acc_d"], parts["auc_d"] = _accuracy_and_area(error, limit)
    return Scored(
        item=partial(_item_names, data.keys),
        score=parts["auc_m"],
        parts=parts,
        detail=Detail(data, points_used, error, limit),
    )


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return each class's scores in percent, then their plain mean."""
    data, by_part = scored.detail.data, class_scores(scored)
    frames = np.bincount(data.object)
    scores = {key: by_part[part_of(key)] for key in _KEYS}
    if run.options["ycb_auc"]:
        scores["auc_ycb@0.1m"] = by_part["auc_m"] + percent(_ycb_strip(scored.detail), frames)
    metrics = {
        f"{name}/{key}": column[k]
        for k, name in enumerate(data.objects.name)
        for key, column in scores.items()
    }
    return metrics | {f"mean/{key}": class_mean(column, frames) for key, column in scores.items()}


def class_scores(scored: Scored[Detail]) -> dict[str, Floats]:
    """Return for each part the score of each class."""
    object_of = scored.detail.data.object
    frames = np.bincount(object_of)
    return {
        name: percent(np.bincount(object_of, part), frames) for name, part in scored.parts.items()
    }


def percent(sums: ArrayLike, frames: ArrayLike) -> Floats:
    """Return each class's score from the sum of a part over its frames; 0 where it has none."""
    return ratio(100 * np.asarray(sums), frames)


def class_mean(scores: Floats, frames: ArrayLike) -> Floats:
    """Return the mean over the classes that have frames. Each column is a class."""
    return np.asarray(scores.sum(axis=-1) / np.count_nonzero(frames, axis=-1))


def part_of(key: str) -> str:
    """Return the part behind a metric: acc_m for acc@0.1m, which MATLAB cannot name a column."""
    return key.replace("@0.1", "_")


def _points_used(data: Data, run: Run) -> Ints:
    sizes, most = [len(points) for points in data.objects.points], run.options["max_points"]
    if most is None and run.options["form"] == "merged":
        is_cut = [size > _PUBLISHED_POINTS for size in sizes]
        run.note("first-1024-points", is_cut, total=len(sizes))
        most = _PUBLISHED_POINTS if run.has("first-1024-points") else 0
    return np.array([min(size, most or size) for size in sizes])


def _errors(data: Data, points_used: Ints, run: Run) -> Floats:
    """Return each frame's ADD, or its ADD-S if its class is symmetric."""
    error = np.full(data.object.size, np.inf)
    with progress("Measuring poses", error.size) as advance:
        for k, points in enumerate(data.objects.points):
            rows = np.flatnonzero(data.object == k)
            measure = adds if data.objects.symmetric[k] else add
            error[rows] = measure(
                points[: points_used[k]],
                data.pred[rows],
                data.truth[rows],
                backend=run.options["backend"],
                threads=run.options["threads"],
            )
            advance(rows.size)
    return error


def _accuracy_and_area(error: Floats, limit: Floats | float) -> tuple[Floats, Floats]:
    """Return whether each error is under `limit`, and the share of the thresholds that it is under.

    The mean of the second is the exact area under the accuracy from 0 to `limit`, over `limit`.
    """
    return (error < limit).astype(float), ratio(np.maximum(limit - error, 0), limit)


def _ycb_strip(detail: Detail) -> Floats:
    """Return what the YCB-Video toolbox adds to each class's sum of auc_m.

    It takes each step of the curve at its upper height. That adds a strip one frame high, from 0
    to the largest error that is within the threshold.
    """
    within = np.where(detail.error <= METRES, detail.error, 0)
    classes = range(len(detail.data.objects.name))
    return np.array([within[detail.data.object == k].max() / METRES for k in classes])


def _item_names(keys: list[Key]) -> list[str]:
    return ["/".join(key) for key in keys]
