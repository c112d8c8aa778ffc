"""Check points and poses, and measure ADD and ADD-S."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats
from twinbench.kernels import distances
from twinbench.kernels.farthest import largest_distance

# Beyond this, the square of a posed coordinate could overflow.
LARGEST = 1e70


def paired_poses(pred: ArrayLike, gt: ArrayLike) -> tuple[Floats, Floats, Bools]:
    """Return the pairs in which both poses are finite, as (n, 3, 4) each, and mark them."""
    (predicted, pred_usable), (true, gt_usable) = as_poses(pred, "pred"), as_poses(gt, "gt")
    if len(predicted) != len(true) and 1 not in (len(predicted), len(true)):
        message = f"pred has {len(predicted)} poses and gt has {len(true)}. Give one for each."
        raise InputError("pose:count", message)
    predicted, true = np.broadcast_arrays(predicted, true)
    usable = pred_usable & gt_usable
    return np.ascontiguousarray(predicted[usable]), np.ascontiguousarray(true[usable]), usable


def as_points(value: ArrayLike, name: str, widths: tuple[int, ...], least: int = 1) -> Floats:
    """Return at least `least` finite points with one of `widths` columns."""
    points = as_numbers(value, name, "pose:points")
    if points.ndim != 2 or points.shape[1] not in widths or len(points) < least:
        wanted = " or ".join(f"(N, {width})" for width in widths) + " with N >= 1" * least
        message = f"{name} must have the shape {wanted}, a row for each point, not {points.shape}."
        raise InputError("pose:points", message)
    bad = np.flatnonzero(~(np.abs(points) <= LARGEST).all(axis=1))
    if len(bad):
        message = f"{name}[{bad[0]}] is {points[bad[0]]}. Coordinates must be within +-{LARGEST}."
        raise InputError("pose:points", message)
    return points


def as_poses(value: ArrayLike, name: str) -> tuple[Floats, Bools]:
    """Return poses as (F, 3, 4), and mark those that are finite."""
    poses = as_numbers(value, name, "pose:poses")
    if poses.ndim not in (2, 3) or poses.shape[-2:] not in ((3, 4), (4, 4)):
        message = f"{name} must be (F, 3, 4), (F, 4, 4) or one such pose, not {poses.shape}."
        raise InputError("pose:poses", message)
    poses = poses.reshape(-1, *poses.shape[-2:])
    usable = np.asarray((np.abs(poses) <= LARGEST).all(axis=(1, 2)))
    bad = np.flatnonzero(usable & (np.abs(poses[:, 3:] - [0, 0, 0, 1]) > 1e-6).any(axis=(1, 2)))
    if len(bad):
        message = f"The last row of {name}[{bad[0]}] is not 0 0 0 1. Is the pose transposed?"
        raise InputError("pose:poses", message)
    return poses[:, :3], usable


def as_numbers(value: ArrayLike, name: str, cause: str) -> Floats:
    """Return real numbers as C-contiguous float64, or raise the error `cause`."""
    if np.ma.is_masked(value):
        raise InputError(cause, f"{name} has masked entries. Remove those rows, or fill them.")
    refusal = InputError(cause, f"{name} must be a rectangular array of real numbers.")
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise refusal from error
    if array.dtype.kind not in "fiu":
        raise refusal
    return np.require(array, np.float64, ["C_CONTIGUOUS", "ALIGNED"])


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
