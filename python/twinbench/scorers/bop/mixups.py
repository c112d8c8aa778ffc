"""Notes on a result: its times, its coverage, and poses in another convention or unit."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Bools, Ints, first_largest, opens_run
from twinbench.core.run import Run
from twinbench.kit.pose_mixups import distances, mostly, note_other_readings
from twinbench.scorers.bop.datasets import Dataset
from twinbench.scorers.bop.estimates import Estimates, place
from twinbench.scorers.bop.pairs import Pairs
from twinbench.scorers.bop.truth import Targets

_TIME_SLACK = 0.001
_RIGID_SLACK = 0.05
_NEAREST_MILLIMETRES = 10
_METRE_RATIOS = (1 / 3000, 1 / 300)


def time_per_image(found: Estimates, run: Run) -> float:
    """Return the mean of each image's first time, or -1 where the toolkit would give none."""
    order = np.lexsort(found.ids.T[1::-1])
    opens = opens_run(*found.ids[order].T[:2])
    times, first = found.time[order[opens]], np.empty(order.size)
    first[order] = times[np.cumsum(opens) - 1]
    # The toolkit stops comparing at the first unknown time.
    is_known = np.logical_and.accumulate((found.time >= 0) & (found.time < np.inf))
    differs = is_known.copy()
    differs[is_known] = np.abs(found.time[is_known] - first[is_known]) > _TIME_SLACK
    _note_rows(run, "time-mismatch", found.ids[:, :2], differs)
    return float(times.mean()) if times.size and is_known.all() and not differs.any() else -1


@np.errstate(all="ignore")
def note_poses(found: Estimates, dataset: Dataset | None, run: Run) -> None:
    """Note what needs no ground truth."""
    run.note("no-estimates", not found.score.size)
    _note_rows(run, "nan-pose", found.ids, ~found.is_finite)
    rotation = found.pose[:, :, :3]
    skew = np.abs(rotation @ rotation.swapaxes(1, 2) - np.eye(3)).max(axis=(1, 2))
    mirrors = (np.cross(rotation[:, 0], rotation[:, 1]) * rotation[:, 2]).sum(axis=1) < 0
    _note_rows(run, "non-rigid", found.ids, found.is_finite & ((skew > _RIGID_SLACK) | mirrors))
    if dataset and dataset.object_ids:
        _note_rows(run, "unknown-objects", found.ids, ~np.isin(found.ids[:, 2], dataset.object_ids))


def note_near_poses(found: Estimates, run: Run) -> None:
    """Without true poses, note the objects that lie too near to be in millimetres."""
    distance = distances(found.pose)
    is_near = (distance > 0) & (distance < _NEAREST_MILLIMETRES)
    objects = np.unique(found.ids[:, 2], return_inverse=True)[1]
    _note_rows(run, "metres", found.ids, mostly(is_near, distance, objects))


def note_coverage(found: Estimates, target: Ints, targets: Targets, run: Run) -> Bools:
    """Note what has no estimate and what has no target; mark the targets that are answered."""
    answered = np.bincount(target[target >= 0], minlength=len(targets.ids)) > 0
    _note_rows(run, "missing-targets", targets.ids, ~answered)
    scenes = np.unique(targets.ids[:, :1], axis=0)
    _note_rows(run, "missing-scenes", scenes, ~np.isin(scenes[:, 0], targets.ids[answered, 0]))
    _note_rows(run, "ignored-rows", found.ids, target < 0)
    return answered


@np.errstate(all="ignore")
def note_mixups(pairs: Pairs, targets: Targets, run: Run) -> None:
    """Judge each target's best estimate against the instance that it is nearest to in rotation."""
    rows = np.flatnonzero(pairs.file_rank == 0)
    if not rows.size:
        return
    rows = rows[np.argsort(pairs.target[rows], kind="stable")]
    pred, true = pairs.pred[rows, :, :3], pairs.gt[rows, :, :3]
    fits = [(each * true).sum(axis=(1, 2)) for each in (pred, pred.swapaxes(1, 2))]
    fit = np.fmax(np.fmax(*fits), -np.inf)
    rows = rows[first_largest(pairs.target[rows], np.floor(fit * 1e6 + 0.5))]
    pred, true, ids = pairs.pred[rows], pairs.gt[rows], targets.ids[pairs.target[rows]]
    objects = np.unique(ids[:, 2], return_inverse=True)[1]
    ratio = distances(pred) / distances(true)
    is_short = (ratio > _METRE_RATIOS[0]) & (ratio < _METRE_RATIOS[1])
    _note_rows(run, "metres", ids, mostly(is_short, ratio, objects))
    note_other_readings(pred, true, objects, run)


def _note_rows(run: Run, code: str, ids: Ints, marked: Bools) -> None:
    if marked.any():
        run.note(code, marked.sum(), total=marked.size, first=place(ids[marked.argmax()]))
