"""Pose errors and point-set measures for people who bring their own data."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from twinbench._kernels import distances
from twinbench._kernels.farthest import largest_distance
from twinbench.pose._arguments import as_points, paired_poses

Floats = NDArray[np.float64]


def add(
    points: ArrayLike,
    pred: ArrayLike,
    gt: ArrayLike,
    *,
    backend: str | None = None,
    threads: int | None = None,
) -> Floats:
    """Return ADD: the mean distance between each model point's predicted and true place.

    Args:
        points: The model, (N, 3), in the unit of the translations.
        pred: Predicted poses ``[R | t]`` from model to camera: (F, 3, 4), (F, 4, 4), or a single
            pose, which is paired with every pose of `gt`. R is used as given.
        gt: True poses, in the same forms.
        backend: ``"auto"``, ``"portable"``, ``"native"`` or ``"cuda"``. The default is
            ``TWINBENCH_BACKEND``, else ``"auto"``.
        threads: The most threads to use. The default, 0, is one for each core.

    Returns:
        (F,) errors in the unit of `points`, infinite where either pose is not finite.
    """
    return _errors(distances.mean_paired, points, pred, gt, backend, threads)


def adds(
    points: ArrayLike,
    pred: ArrayLike,
    gt: ArrayLike,
    *,
    backend: str | None = None,
    threads: int | None = None,
) -> Floats:
    """Return ADD-S: the mean distance from each true point to the nearest predicted point.

    The arguments and the (F,) result are those of `add`. The search is exact on every back end,
    whether or not R is orthonormal.
    """
    return _errors(distances.mean_nearest, points, pred, gt, backend, threads)


def diameter(points: ArrayLike) -> float:
    """Return the largest distance between two of the (N, 3) or (N, 2) points, exactly."""
    return largest_distance(_in_space(as_points(points, "points", (2, 3))))


def nearest(
    points: ArrayLike,
    queries: ArrayLike,
    *,
    backend: str | None = None,
    threads: int | None = None,
) -> tuple[NDArray[np.int64], Floats]:
    """Find the exact nearest point to each query.

    Args:
        points: (N, 3) or (N, 2), with N >= 1.
        queries: (M, 3) or (M, 2), as `points`.
        backend: As in `add`.
        threads: As in `add`.

    Returns:
        (M,) rows of `points`, 0-based, and (M,) Euclidean distances. Among points that are
        equally near, back ends may return different ones.
    """
    searched = as_points(points, "points", (2, 3))
    asking = as_points(queries, "queries", searched.shape[1:], least=0)
    return distances.nearest(_in_space(searched), _in_space(asking), backend, threads)


def _errors(
    kernel: Callable[[Floats, Floats, Floats, str | None, int | None], Floats],
    points: ArrayLike,
    pred: ArrayLike,
    gt: ArrayLike,
    backend: str | None,
    threads: int | None,
) -> Floats:
    model = as_points(points, "points", (3,))
    predicted, true, usable = paired_poses(pred, gt)
    errors = np.full(len(usable), np.inf)
    errors[usable] = kernel(model, predicted, true, backend, threads)
    return errors


def _in_space(points: Floats) -> Floats:
    return points if points.shape[1] == 3 else np.pad(points, ((0, 0), (0, 1)))
