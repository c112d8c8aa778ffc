"""Pose estimates as columns, and the time that they took."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, opens_run, place_in_run
from twinbench.core.run import Run, Source
from twinbench.formats.files import is_path
from twinbench.kit.poses import LARGEST
from twinbench.scorers.bop.result_rows import are_ids, read_file, read_images

_TIME_SLACK = 0.001


@dataclass(frozen=True)
class Estimates:
    """A row for each estimate, in file order. `ids` has scene, image and object.

    One that is not `is_sound` was set aside. It has a pose of NaN, and keeps its place among its
    target's estimates, since dropping it could let a better one in.
    """

    ids: Ints
    score: Floats
    pose: Floats
    time: Floats
    is_sound: Bools

    @property
    def is_finite(self) -> Bools:
        """Marks the poses that can be measured."""
        return np.asarray((np.abs(self.pose) <= LARGEST).all(axis=(1, 2)))


def result_name(pred: Source) -> str:
    """Return a result file's name up to its first dot, or "" for a result in memory."""
    return Path(pred).name.partition(".")[0] if is_path(pred) else ""


def row_names(ids: Ints) -> Callable[[int], str]:
    """Return a function that names a row of one to three ids: a scene, an image or a target."""
    kinds = ("scene", "image", "object")
    return lambda row: ", ".join(f"{a} {b}" for a, b in zip(kinds, ids[row], strict=False))


def read_estimates(pred: Source, run: Run) -> Estimates:
    """Read a file, or a dict by (scene_id, im_id)."""
    if is_path(pred):
        rows, is_sound = read_file(pred, run)
    elif isinstance(pred, Mapping):
        rows, is_sound = read_images(pred, run)
    else:
        message = "The prediction must be the path of a CSV file, or a dict by (scene_id, im_id)."
        raise InputError("bop:estimates", message)
    rows[~is_sound, 4:] = np.nan
    # Without a score it might have been the first, and no place earns less than that one.
    rows[np.isnan(rows[:, 3]), 3] = np.inf
    has_ids = are_ids(rows[:, :3])
    rows, is_sound = rows[has_ids], is_sound[has_ids]
    pose = np.dstack([rows[:, 4:13].reshape(-1, 3, 3), rows[:, 13:16]])
    return Estimates(rows[:, :3].astype(np.int64), rows[:, 3], pose, rows[:, 16], is_sound)


def taken(estimates: Estimates, rows: Ints | Bools) -> Estimates:
    """Return some of the rows."""
    return Estimates(*(column[rows] for column in vars(estimates).values()))


def ranks_within(estimates: Estimates, groups: Ints) -> Ints:
    """Rank the estimates that have the same row of `groups` by falling score, from 0, as (2, n).

    Equal scores keep their order in the first ranking. In the second they go by object, then by R,
    row by row, and then by t, with the poses that are not finite last.
    """
    pose, is_finite = estimates.pose, estimates.is_finite
    numbers = np.hstack([pose[:, :, :3].reshape(-1, 9), pose[:, :, 3]])
    by_pose = [*np.where(is_finite, numbers.T, 0)[::-1], ~is_finite, estimates.ids[:, 2]]
    ranks = np.empty((2, is_finite.size), np.int64)
    for rank, ties in zip(ranks, ([], by_pose), strict=True):
        order = np.lexsort([*ties, -estimates.score, *groups.T])
        rank[order] = place_in_run(np.cumsum(opens_run(*groups[order].T)))
    return ranks


def time_per_image(estimates: Estimates, run: Run) -> float:
    """Return the mean of each image's first time, or -1 where the toolkit would give none."""
    time, image_ids = estimates.time, estimates.ids[:, :2]
    order = np.lexsort(image_ids.T[::-1])
    opens = opens_run(*image_ids[order].T)
    image_times, first_time = time[order[opens]], np.empty(order.size)
    first_time[order] = image_times[np.cumsum(opens) - 1]
    # The toolkit stops comparing at the first unknown time.
    is_known = np.logical_and.accumulate((time >= 0) & (time < np.inf))
    differs = is_known.copy()
    differs[is_known] = np.abs(time[is_known] - first_time[is_known]) > _TIME_SLACK
    run.note("time-mismatch", differs, row_names(image_ids))
    # A result in which every time is negative just gives none.
    is_unknown = ~((time >= 0) & (time < np.inf)) & ~(time < 0).all()
    run.note("unknown-time", is_unknown, row_names(image_ids), total=time.size)
    return float(image_times.mean()) if time.size and is_known.all() and not differs.any() else -1
