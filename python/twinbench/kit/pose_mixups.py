"""Evidence that poses, as (n, 3, 4), were written in another convention or unit."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.mixups import reads_better

_MOST_TRIED = 1000  # Of one class's frames, evenly spread.
# A hit is within 15 degrees and a fifth of the distance. That needs no model.
_LEAST_TRACE = 1 + 2 * np.cos(np.radians(15))
_SHARE_OF_DISTANCE = 0.2
# One still scene can fit another reading by luck, so a good part of a class must.
_LEAST_SHARE = 0.2


@np.errstate(all="ignore")
def note_other_readings(pred: Floats, truth: Floats, object_of: Ints, run: Run) -> None:
    """Note poses that fit the truth transposed or inverted, class by class and as a whole."""
    classes = object_of.max(initial=0) + 1
    finite = np.isfinite(pred).all(axis=(1, 2))
    counts = np.zeros((2, classes, 4), np.int64)
    for k in range(classes):
        rows = np.flatnonzero(finite & (object_of == k))
        rows = rows[:: 1 + rows.size // _MOST_TRIED]
        given, true = pred[rows], truth[rows]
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
            run.note(code, total[0], given=total[1], total=total[3])


def _is_better(other: int, given: int, chance: int, tried: int) -> bool:
    return reads_better(other, given, chance) and other >= _LEAST_SHARE * tried


def _hits(pred: Floats, true: Floats) -> int:
    aligned = np.einsum("fij,fij->f", pred[:, :, :3], true[:, :, :3]) > _LEAST_TRACE
    near = distances(pred - true) < _SHARE_OF_DISTANCE * distances(true)
    return int(np.sum(aligned & near))


@np.errstate(all="ignore")
def distances(poses: Floats) -> Floats:
    """Return the length of each translation."""
    return np.asarray(np.linalg.norm(poses[:, :, 3], axis=1))


def mostly(suspect: Bools, measured: Floats, object_of: Ints) -> Bools:
    """Keep the suspects that are most of their class's finite measures, not a few wild poses."""
    finite = np.isfinite(measured)
    most = 2 * np.bincount(object_of, suspect & finite) > np.bincount(object_of, finite)
    return np.asarray(suspect & finite & most[object_of])
