"""Notes on poses that are unsound, or in another convention or unit."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import first_largest
from twinbench.core.run import Run
from twinbench.kit.pose_mixups import distances, mostly, note_other_readings
from twinbench.scorers.bop.estimates import Estimates, row_names
from twinbench.scorers.bop.pairs import Pairs
from twinbench.scorers.bop.truth import Targets

_RIGID_TOLERANCE = 0.05
_NEAREST_MILLIMETRES = 10
_METRE_RATIOS = (1 / 3000, 1 / 300)


@np.errstate(all="ignore")
def note_poses(estimates: Estimates, object_ids: list[int] | None, run: Run) -> None:
    """Note what needs no ground truth. `object_ids` are the data set's, if they are known."""
    names, is_finite = row_names(estimates.ids), estimates.is_finite
    run.note("no-estimates", not estimates.score.size)
    run.note("nan-pose", ~is_finite, names)
    rotation = estimates.pose[:, :, :3]
    skew = np.abs(rotation @ rotation.swapaxes(1, 2) - np.eye(3)).max(axis=(1, 2))
    mirrors = (np.cross(rotation[:, 0], rotation[:, 1]) * rotation[:, 2]).sum(axis=1) < 0
    run.note("non-rigid", is_finite & ((skew > _RIGID_TOLERANCE) | mirrors), names)
    if object_ids:
        run.note("unknown-objects", ~np.isin(estimates.ids[:, 2], object_ids), names)


def note_near_poses(estimates: Estimates, run: Run) -> None:
    """Without true poses, note the objects that lie too near to be in millimetres."""
    distance = distances(estimates.pose)
    is_near = (distance > 0) & (distance < _NEAREST_MILLIMETRES)
    objects = np.unique(estimates.ids[:, 2], return_inverse=True)[1]
    run.note("metres", mostly(is_near, distance, objects), row_names(estimates.ids))


@np.errstate(all="ignore")
def note_mixups(pairs: Pairs, targets: Targets, run: Run) -> None:
    """Compare each target's best estimate with the instance that is nearest to it in rotation."""
    rows = np.flatnonzero(pairs.file_rank == 0)
    if not rows.size:
        return
    rows = rows[np.argsort(pairs.target[rows], kind="stable")]
    # The trace of R' R_true is largest for the nearest rotation. R may be written transposed.
    pred, truth = pairs.pred[rows, :, :3], pairs.truth[rows, :, :3]
    fits = [(each * truth).sum(axis=(1, 2)) for each in (pred, pred.swapaxes(1, 2))]
    fit = np.fmax(np.fmax(*fits), -np.inf)
    rows = rows[first_largest(pairs.target[rows], np.floor(fit * 1e6 + 0.5))]

    pred, truth, ids = pairs.pred[rows], pairs.truth[rows], targets.ids[pairs.target[rows]]
    objects = np.unique(ids[:, 2], return_inverse=True)[1]
    ratio = distances(pred) / distances(truth)
    is_short = (ratio > _METRE_RATIOS[0]) & (ratio < _METRE_RATIOS[1])
    run.note("metres", mostly(is_short, ratio, objects), row_names(ids))
    note_other_readings(pred, truth, objects, run)
