"""Notes on what is missing, extra or suspect in a prediction. None of them changes a score."""

from __future__ import annotations

from itertools import compress

import numpy as np

from twinbench._groups import Bools, Floats, Ints
from twinbench._notes import Notes
from twinbench.pose._stereobj.objects import Objects
from twinbench.pose._stereobj.poses import Poses, note_rows

_RIGID_TOLERANCE = 1e-3
_MILLIMETRE_RATIOS = (300, 3000)
_WIDEST_METRES = 5
_FARTHEST_METRES = 50


def note_submission(poses: Poses, notes: Notes) -> None:
    """Note what shows without any ground truth."""
    finite, rotation = poses.is_finite(), poses.pose[:, :, :3]
    note_rows(notes, "nan-pose", poses.keys, ~finite & ~poses.is_null)
    note_rows(notes, "pose-shape", poses.keys, poses.is_null | poses.is_square)
    with np.errstate(all="ignore"):
        deviation = np.abs(np.einsum("fij,fkj->fik", rotation, rotation) - np.eye(3))
        determinant = np.einsum(
            "fi,fi->f", np.cross(rotation[:, 0], rotation[:, 1]), rotation[:, 2]
        )
    rigid = (deviation <= _RIGID_TOLERANCE).all(axis=(1, 2)) & (determinant >= 0)
    note_rows(notes, "non-rigid", poses.keys, finite & ~rigid)


def note_coverage(
    poses: Poses, truth: Poses, match: Ints, answered: Bools, form: str, notes: Notes
) -> None:
    """Note the true frames that have no pose, and the poses that have no true frame."""
    if not answered.all():
        note_rows(notes, "missing-frames", truth.keys, ~answered, total=answered.size)
        notes.add("missing-frame-nan", (form == "single") * np.count_nonzero(~answered))
        absent = sorted({*truth.classes} - {key[0] for key in compress(truth.keys, answered)})
        notes.add("missing-classes", len(absent), classes=", ".join(absent))
        notes.add("merge-drops-tube", "centrifuge_tube" in {*absent} - {*poses.classes})

    extra = np.ones(len(poses.keys), bool)
    extra[match[match >= 0]] = False
    if extra.any():
        keys, true_classes = list(compress(poses.keys, extra)), set(truth.classes)
        true_sequences = {key[:2] for key in truth.keys}
        classes = sum(key[0] not in true_classes for key in keys)
        frames = sum(key[:2] in true_sequences for key in keys)
        counts = {"classes": classes, "sequences": len(keys) - classes - frames, "frames": frames}
        note_rows(notes, "silent-extras", poses.keys, extra, **counts)


def note_units(objects: Objects, truth: Poses, object_of: Ints, pred: Floats, notes: Notes) -> None:
    """Note lengths that look like millimetres. It takes most of a class, not a few wild poses."""

    def count(rows: Bools) -> Ints:
        return np.bincount(object_of[rows], minlength=len(objects.name))

    with np.errstate(all="ignore"):
        distance = np.linalg.norm(truth.pose[:, :, 3], axis=1)
        ratio = np.linalg.norm(pred[:, :, 3], axis=1) / distance
    suspect = (ratio > _MILLIMETRE_RATIOS[0]) & (ratio < _MILLIMETRE_RATIOS[1])
    mostly = 2 * count(suspect) > count(np.isfinite(ratio))
    note_rows(notes, "millimetres", truth.keys, suspect & mostly[object_of])

    far = distance > _FARTHEST_METRES
    large = (count(far) > count(~far)) | (objects.diameter > _WIDEST_METRES)
    notes.add("truth-millimetres", large.sum(), classes=", ".join(compress(objects.name, large)))
