"""Check the points and poses that the public measures are given."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from twinbench._errors import InputError
from twinbench._groups import Bools, Floats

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
