"""From poses to each frame's error, and from errors to accuracies and areas."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.options import Options
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.kit.poses import add, adds
from twinbench.scorers.stereobj.objects import Objects
from twinbench.scorers.stereobj.reading import Data

_PUBLISHED_POINTS = 1024
METRES = 0.1
SHARE_OF_DIAMETER = 0.1


@dataclass(frozen=True)
class Errors:
    """A row for each true frame; `error` is in metres, and infinite for a miss.

    `object` is a row of `objects` and of `points_used`.
    """

    objects: Objects
    points_used: Ints
    object: Ints
    sequence: list[str]
    frame: list[str]
    answered: Bools
    error: Floats
    pred: Floats
    gt: Floats


def score(data: Data, options: Options, quirks: Quirks, run: Run) -> Errors:
    """Measure each frame by ADD, or by ADD-S if its class is symmetric."""
    objects, most = data.objects, options["max_points"]
    sizes = np.array([len(points) for points in objects.points])
    if most is None and options["form"] == "merged":
        run.note("first-1024-points", (sizes > _PUBLISHED_POINTS).sum(), total=sizes.size)
        most = _PUBLISHED_POINTS if "first-1024-points" in quirks else 0
    used = np.array([min(size, most or size) for size in sizes.tolist()])

    error = np.full(data.object.size, np.inf)
    with progress("Measuring poses", error.size) as advance:
        for k, points in enumerate(objects.points):
            rows = np.flatnonzero(data.object == k)
            measure = adds if objects.symmetric[k] else add
            error[rows] = measure(
                points[: used[k]],
                data.pred[rows],
                data.gt[rows],
                backend=options["backend"],
                threads=options["threads"],
            )
            advance(rows.size)
    sequence, frame = ([key[part] for key in data.keys] for part in (1, 2))
    return Errors(
        objects, used, data.object, sequence, frame, data.answered, error, data.pred, data.gt
    )


def reduce(items: Errors, options: Options, quirks: Quirks) -> dict[str, float]:
    """Return each class's scores in percent, then their plain mean."""
    rows = {}
    for k, name in enumerate(items.objects.name):
        errors, row = items.error[items.object == k], {}
        row["acc@0.1m"], row["auc@0.1m"] = _accuracy_and_area(errors, METRES)
        limit = SHARE_OF_DIAMETER * items.objects.diameter[k]
        row["acc@0.1d"], row["auc@0.1d"] = _accuracy_and_area(errors, limit)
        if options["ycb_auc"]:
            # That toolbox takes each step at its upper height, which adds up to one more strip.
            largest = errors[errors <= METRES].max(initial=0)
            row["auc_ycb@0.1m"] = row["auc@0.1m"] + 100 * largest / (METRES * errors.size)
        rows[name] = row
    rows["mean"] = {key: sum(each[key] for each in rows.values()) / len(rows) for key in row}
    return {f"{name}/{key}": value for name, each in rows.items() for key, value in each.items()}


def _accuracy_and_area(errors: Floats, limit: float) -> tuple[float, float]:
    below = errors[errors < limit]
    return 100 * below.size / errors.size, 100 * ((limit - below) / limit).sum() / errors.size
