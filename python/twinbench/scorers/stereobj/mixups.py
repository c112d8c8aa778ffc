"""Notes on poses, names and units that were probably meant otherwise. None changes a score."""

from __future__ import annotations

import re
from itertools import compress

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.pose_mixups import distances, mostly, note_other_readings
from twinbench.scorers.stereobj.objects import Objects
from twinbench.scorers.stereobj.poses import Key, Poses, column_codes, is_finite, row_names

_RIGID_TOLERANCE = 1e-3
_FRAME_DIGITS = 6
_MILLIMETRE_RATIOS = (300, 3000)
_WIDEST_METRES = 5
_FARTHEST_METRES = 50


def note_poses(poses: Poses, run: Run) -> None:
    """Note the poses that are not plain, finite and rigid."""
    finite, names = is_finite(poses), row_names(poses.keys)
    run.note("nan-pose", ~finite & ~poses.is_null, names)
    run.note("pose-shape", poses.is_null | poses.is_square, names)
    run.note("non-rigid", finite & ~_is_rigid(poses.pose), names)


@np.errstate(all="ignore")
def note_mixups(pred: Floats, truth: Poses, object_of: Ints, run: Run) -> None:
    """Note another unit or convention in `pred`, which has a row for each true frame."""
    ratio = distances(pred) / distances(truth.pose)
    suspect = (ratio > _MILLIMETRE_RATIOS[0]) & (ratio < _MILLIMETRE_RATIOS[1])
    run.note("millimetres", mostly(suspect, ratio, object_of), row_names(truth.keys))
    note_other_readings(pred, truth.pose, object_of, run)


def note_truth_units(objects: Objects, truth: Floats, object_of: Ints, run: Run) -> None:
    """Note the models and true poses that are too large to be in metres."""
    large = objects.diameter > _WIDEST_METRES
    large[object_of[_is_too_far(truth, object_of)]] = True
    run.note("truth-millimetres", large, classes=", ".join(compress(objects.name, large)))


def note_padding(extra: list[Key], missing: list[Key], run: Run) -> None:
    """Note the missing frames that an extra pose names in another way: 7 or 7.0 for 000007."""

    def bare(key: Key) -> Key:
        return key[0], key[1], re.sub(r"^0+(?=[0-9])|\.0+$", "", key[2])

    written = {bare(key): key[2] for key in reversed(extra)}
    if missed := [key for key in missing if bare(key) in written]:
        run.note("frame-padding", len(missed), row_names(missed), written=written[bare(missed[0])])


def note_without_truth(poses: Poses, run: Run) -> None:
    """Compare the names and distances with those that StereOBJ-1M has."""
    known, names = set(run.entry.data["classes"]), row_names(poses.keys)
    unknown = sorted(set(poses.classes) - known)
    run.note("unknown-classes", len(unknown), classes=", ".join(unknown))
    filled = {key[0] for key in compress(poses.keys, ~poses.is_null)}
    if run.options["form"] == "merged" and filled & known:
        absent = sorted(known - filled)
        run.note("absent-classes", len(absent), classes=", ".join(absent))
    frames = {key[2] for key in poses.keys}
    short = {f for f in frames if len(f) < _FRAME_DIGITS and f.isascii() and f.isdigit()}
    run.note("short-frames", [key[2] in short and key[0] in known for key in poses.keys], names)
    object_of, _ = column_codes([key[0] for key in poses.keys])
    run.note("millimetres", _is_too_far(poses.pose, object_of), names)


@np.errstate(all="ignore")
def _is_rigid(pose: Floats) -> Bools:
    """Mark the poses whose R has orthonormal rows and does not mirror."""
    rotation = pose[:, :, :3]
    deviation = np.abs(np.einsum("fij,fkj->fik", rotation, rotation) - np.eye(3))
    determinant = np.einsum("fi,fi->f", np.cross(rotation[:, 0], rotation[:, 1]), rotation[:, 2])
    return np.asarray((deviation <= _RIGID_TOLERANCE).all(axis=(1, 2)) & (determinant >= 0))


def _is_too_far(pose: Floats, object_of: Ints) -> Bools:
    """Mark the poses of classes that lie too far from the camera to be in metres."""
    distance = distances(pose)
    return mostly(distance > _FARTHEST_METRES, distance, object_of)
