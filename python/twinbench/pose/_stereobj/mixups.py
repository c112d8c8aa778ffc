"""Notes on poses that were probably written in another convention or unit."""

from __future__ import annotations

from itertools import compress

import numpy as np

from twinbench._groups import Bools, Floats, Ints
from twinbench._mixups import reads_better
from twinbench._notes import Notes
from twinbench.pose._stereobj.objects import Objects
from twinbench.pose._stereobj.poses import Poses, note_rows

_MILLIMETRE_RATIOS = (300, 3000)
_WIDEST_METRES = 5
_FARTHEST_METRES = 50
_JUDGED_FRAMES = 1000
# A hit is within 15 degrees and a fifth of the distance. That needs no model.
_LEAST_TRACE = 1 + 2 * np.cos(np.radians(15))
_SHARE_OF_DISTANCE = 0.2
# One still scene can fit another reading by luck, so a good part of a class must.
_LEAST_SHARE = 0.2


def class_indices(poses: Poses) -> Ints:
    """Return the place of each row's class among the sorted classes."""
    index = {name: k for k, name in enumerate(sorted(poses.classes))}
    return np.array([index[key[0]] for key in poses.keys], np.int64)


def note_far_poses(poses: Poses, notes: Notes) -> None:
    """Without ground truth, note the classes that lie too far away to be in metres."""
    distance = _distances(poses.pose)
    far = _mostly(distance > _FARTHEST_METRES, distance, class_indices(poses))
    note_rows(notes, "millimetres", poses.keys, far)


def note_truth_units(objects: Objects, gt: Floats, object_of: Ints, notes: Notes) -> None:
    """Note the models and true poses that are too large to be in metres."""
    distance, large = _distances(gt), objects.diameter > _WIDEST_METRES
    large[object_of[_mostly(distance > _FARTHEST_METRES, distance, object_of)]] = True
    notes.add("truth-millimetres", large.sum(), classes=", ".join(compress(objects.name, large)))


@np.errstate(all="ignore")
def note_mixups(pred: Floats, truth: Poses, object_of: Ints, notes: Notes) -> None:
    """Judge `pred`, which has a row for each true frame, class by class and as a whole."""
    ratio = _distances(pred) / _distances(truth.pose)
    suspect = (ratio > _MILLIMETRE_RATIOS[0]) & (ratio < _MILLIMETRE_RATIOS[1])
    note_rows(notes, "millimetres", truth.keys, _mostly(suspect, ratio, object_of))

    finite = np.isfinite(pred).all(axis=(1, 2))
    counts = np.zeros((2, len(truth.classes), 4), np.int64)
    for k in range(len(truth.classes)):
        rows = np.flatnonzero(finite & (object_of == k))
        rows = rows[:: 1 + rows.size // _JUDGED_FRAMES]
        given, true = pred[rows], truth.pose[rows]
        turned, shift = given[:, :, :3].swapaxes(1, 2), given[:, :, 3:]
        unrelated = np.roll(true, rows.size // 2, axis=0)
        for reading, other_shift in enumerate((shift, -turned @ shift)):
            other = np.concatenate([turned, other_shift], axis=2)
            hits = _hits(other, true), _hits(given, true), _hits(other, unrelated)
            counts[reading, k] = *hits, rows.size
    for code, by_class in zip(("transposed-rotation", "inverted-pose"), counts, strict=True):
        better = [_is_better(*row) for row in by_class]
        chosen = by_class[better] if any(better) else by_class
        if _is_better(*(total := chosen.sum(axis=0))):
            notes.add(code, total[0], given=total[1], total=total[3])


def _is_better(other: int, given: int, chance: int, judged: int) -> bool:
    return reads_better(other, given, chance) and other >= _LEAST_SHARE * judged


def _hits(pred: Floats, true: Floats) -> int:
    aligned = np.einsum("fij,fij->f", pred[:, :, :3], true[:, :, :3]) > _LEAST_TRACE
    near = _distances(pred - true) < _SHARE_OF_DISTANCE * _distances(true)
    return int(np.sum(aligned & near))


@np.errstate(all="ignore")
def _distances(pose: Floats) -> Floats:
    return np.asarray(np.linalg.norm(pose[:, :, 3], axis=1))


def _mostly(suspect: Bools, measured: Floats, object_of: Ints) -> Bools:
    """Keep the suspects that are most of their class's finite measures, not a few wild poses."""
    finite = np.isfinite(measured)
    most = 2 * np.bincount(object_of, suspect & finite) > np.bincount(object_of, finite)
    return np.asarray(suspect & finite & most[object_of])
