"""Notes on poses, names and units that were probably meant otherwise. None changes a score."""

from __future__ import annotations

import re
from functools import partial
from itertools import compress

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit import pose_mixups
from twinbench.kit.pose_conventions import distances
from twinbench.kit.pose_renumbering import Seen
from twinbench.kit.pose_search import Models, Paired
from twinbench.scorers.stereobj.objects import Objects, are_symmetric
from twinbench.scorers.stereobj.poses import Key, Poses, coded, column_codes, is_finite, row_names

_RIGID_TOLERANCE = 1e-3
_FRAME_DIGITS = 6
_WIDEST_METRES = 5


def note_poses(poses: Poses, run: Run) -> None:
    """Note the poses that are not plain, finite and rigid."""
    finite, names = is_finite(poses), row_names(poses.keys)
    run.note("nan-pose", ~finite & ~poses.is_null, names)
    run.note("pose-shape", (poses.is_null & ~poses.is_faulty) | poses.is_square, names)
    run.note("non-rigid", finite & ~_is_rigid(poses.pose), names)


def note_mixups(poses: Poses, pred: Floats, truth: Poses, object_of: Ints, run: Run) -> None:
    """Note another unit, convention or naming. `pred` has the pose for each true frame."""
    classes = sorted(truth.classes)
    symmetries = [None if each else np.eye(3, 4)[None] for each in are_symmetric(classes, run)]
    paired = Paired(pred, truth.pose, np.arange(object_of.size), object_of)
    seen = partial(_seen, poses, truth)
    pose_mixups.note_mixups(paired, Models(classes, symmetries), row_names(truth.keys), seen, run)


def note_truth_units(objects: Objects, truth: Floats, object_of: Ints, run: Run) -> None:
    """Note the models and true poses whose sizes cannot be in the unit that was read."""
    large, distance = objects.diameter > _WIDEST_METRES, distances(truth)
    large[object_of[pose_mixups.is_implausible(distance, object_of, run)]] = True
    run.note("truth-millimetres", large, classes=", ".join(compress(objects.name, large)))
    pose_mixups.note_sizes(objects.diameter, objects.name, run)
    if run.options["unit"] != "m":
        # Poses that were in metres already shrink a second time, and their errors with them.
        is_inside = (distance > 0) & (distance < objects.diameter[object_of] / 2)
        near = 2 * np.bincount(object_of, is_inside) > np.bincount(object_of)
        classes = ", ".join(compress(objects.name, near))
        run.note("truth-too-near", near, classes=classes, unit=run.options["unit"])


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
    pose_mixups.note_places(poses.pose, object_of, names, run)


@np.errstate(all="ignore")
def _is_rigid(pose: Floats) -> Bools:
    """Mark the poses whose R has orthonormal rows and does not mirror."""
    rotation = pose[:, :, :3]
    deviation = np.abs(np.einsum("fij,fkj->fik", rotation, rotation) - np.eye(3))
    determinant = np.einsum("fi,fi->f", np.cross(rotation[:, 0], rotation[:, 1]), rotation[:, 2])
    return np.asarray((deviation <= _RIGID_TOLERANCE).all(axis=(1, 2)) & (determinant >= 0))


def _seen(poses: Poses, truth: Poses) -> tuple[Seen, Seen, list[str]]:
    """Return both sides with their frames and classes numbered alike, and the classes."""
    (codes, names), given = coded(poses.keys + truth.keys), len(poses.keys)
    frame = np.unique(codes[:, 1] * len(names[2]) + codes[:, 2], return_inverse=True)[1]
    pred = Seen(poses.pose, frame[:given], codes[:given, 0])
    return pred, Seen(truth.pose, frame[given:], codes[given:, 0]), names[0]
