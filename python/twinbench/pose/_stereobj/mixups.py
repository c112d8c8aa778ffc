"""Notes on poses that were probably written in another convention or unit."""

from __future__ import annotations

from itertools import compress

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.pose_mixups import distances, mostly, note_other_readings
from twinbench.pose._stereobj.objects import Objects
from twinbench.pose._stereobj.poses import Poses, note_rows

_MILLIMETRE_RATIOS = (300, 3000)
_WIDEST_METRES = 5
_FARTHEST_METRES = 50


def class_indices(poses: Poses) -> Ints:
    """Return the place of each row's class among the sorted classes."""
    index = {name: k for k, name in enumerate(sorted(poses.classes))}
    return np.array([index[key[0]] for key in poses.keys], np.int64)


def note_far_poses(poses: Poses, run: Run) -> None:
    """Without ground truth, note the classes that lie too far away to be in metres."""
    distance = distances(poses.pose)
    far = mostly(distance > _FARTHEST_METRES, distance, class_indices(poses))
    note_rows(run, "millimetres", poses.keys, far)


def note_truth_units(objects: Objects, gt: Floats, object_of: Ints, run: Run) -> None:
    """Note the models and true poses that are too large to be in metres."""
    distance, large = distances(gt), objects.diameter > _WIDEST_METRES
    large[object_of[mostly(distance > _FARTHEST_METRES, distance, object_of)]] = True
    run.note("truth-millimetres", large.sum(), classes=", ".join(compress(objects.name, large)))


@np.errstate(all="ignore")
def note_mixups(pred: Floats, truth: Poses, object_of: Ints, run: Run) -> None:
    """Judge `pred`, which has a row for each true frame, class by class and as a whole."""
    ratio = distances(pred) / distances(truth.pose)
    suspect = (ratio > _MILLIMETRE_RATIOS[0]) & (ratio < _MILLIMETRE_RATIOS[1])
    note_rows(run, "millimetres", truth.keys, mostly(suspect, ratio, object_of))

    note_other_readings(pred, truth.pose, object_of, run)
