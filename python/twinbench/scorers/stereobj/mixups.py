"""Notes on poses, names and units that were probably meant otherwise. None changes a score."""

from __future__ import annotations

import re
from itertools import compress

import numpy as np

from twinbench.core import catalog
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.pose_mixups import distances, mostly, note_other_readings
from twinbench.scorers.stereobj.objects import Objects
from twinbench.scorers.stereobj.poses import Key, Poses, note_rows, place

_RIGID_TOLERANCE = 1e-3
_FRAME_DIGITS = 6

_MILLIMETRE_RATIOS = (300, 3000)
_WIDEST_METRES = 5
_FARTHEST_METRES = 50


def note_submission(poses: Poses, run: Run) -> None:
    """Note what shows without any ground truth."""
    finite, rotation = poses.is_finite(), poses.pose[:, :, :3]
    note_rows(run, "nan-pose", poses.keys, ~finite & ~poses.is_null)
    note_rows(run, "pose-shape", poses.keys, poses.is_null | poses.is_square)
    with np.errstate(all="ignore"):
        deviation = np.abs(np.einsum("fij,fkj->fik", rotation, rotation) - np.eye(3))
        determinant = np.einsum(
            "fi,fi->f", np.cross(rotation[:, 0], rotation[:, 1]), rotation[:, 2]
        )
    rigid = (deviation <= _RIGID_TOLERANCE).all(axis=(1, 2)) & (determinant >= 0)
    note_rows(run, "non-rigid", poses.keys, finite & ~rigid)


def note_coverage(
    poses: Poses, truth: Poses, match: Ints, answered: Bools, form: str, run: Run
) -> None:
    """Note the true frames that have no pose, and the poses that have no true frame."""
    if not answered.all():
        note_rows(run, "missing-frames", truth.keys, ~answered, total=answered.size)
        run.note("missing-frame-nan", (form == "single") * np.count_nonzero(~answered))
        absent = sorted({*truth.classes} - {key[0] for key in compress(truth.keys, answered)})
        run.note("missing-classes", len(absent), classes=", ".join(absent))
        run.note("merge-drops-tube", "centrifuge_tube" in {*absent} - {*poses.classes})

    extra = np.ones(len(poses.keys), bool)
    extra[match[match >= 0]] = False
    if extra.any():
        keys, true_classes = list(compress(poses.keys, extra)), set(truth.classes)
        true_sequences = {key[:2] for key in truth.keys}
        classes = sum(key[0] not in true_classes for key in keys)
        frames = sum(key[:2] in true_sequences for key in keys)
        counts = {"classes": classes, "sequences": len(keys) - classes - frames, "frames": frames}
        note_rows(run, "silent-extras", poses.keys, extra, **counts)
        _note_padding(keys, list(compress(truth.keys, match < 0)), run)


def _note_padding(extra: list[Key], unmatched: list[Key], run: Run) -> None:
    """Note the true frames that an extra pose names in another way: 7 or 7.0 for 000007."""

    def bare(key: Key) -> Key:
        return key[0], key[1], re.sub(r"^0+(?=[0-9])|\.0+$", "", key[2])

    written = {bare(key): key[2] for key in reversed(extra)}
    if missed := [key for key in unmatched if bare(key) in written]:
        first = missed[0]
        run.note("frame-padding", len(missed), frame=place(first), written=written[bare(first)])


def note_names(poses: Poses, form: str, run: Run) -> None:
    """Without ground truth, compare the names with those that StereOBJ-1M uses."""
    known = set(catalog.entry("stereobj").data["classes"])
    unknown = sorted(set(poses.classes) - known)
    run.note("unknown-classes", len(unknown), classes=", ".join(unknown))
    filled = {key[0] for key in compress(poses.keys, ~poses.is_null)}
    if form == "merged" and filled & known:
        absent = sorted(known - filled)
        run.note("absent-classes", len(absent), classes=", ".join(absent))
    frames = {key[2] for key in poses.keys}
    short = {f for f in frames if len(f) < _FRAME_DIGITS and f.isascii() and f.isdigit()}
    is_short = [key[2] in short and key[0] in known for key in poses.keys]
    note_rows(run, "short-frames", poses.keys, np.array(is_short, bool))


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
