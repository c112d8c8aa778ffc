"""The pose errors that BOP defines, apart from ADD and ADI. They check their arguments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats
from twinbench.formats.models import Model
from twinbench.kernels.backends import choose, slices
from twinbench.kernels.deviation import composed, least_deviation, placed, squared_gaps
from twinbench.kit import surface
from twinbench.kit.poses import LARGEST, as_numbers, as_points, as_poses, paired_poses
from twinbench.kit.symmetries import as_declared, expanded

_POINTS_AT_ONCE = 1 << 14


def symmetries(info: Mapping[str, Any], step: float = 0.01) -> Floats:
    """Return an object's symmetries as (S, 3, 4) poses, for `mssd` and `mspd`.

    Args:
        info: The object's entry in ``models_info.json``. Two keys are read, if present:
            ``symmetries_discrete``, a list of 4x4 matrices or of their 16 numbers by rows, and
            ``symmetries_continuous``, a list of ``{"axis": [x, y, z], "offset": [x, y, z]}``.
        step: Each continuous symmetry becomes ``ceil(pi / step)`` equal turns.

    Returns:
        The identity, then every other product of a turn and a discrete symmetry.
    """
    return expanded(as_declared(info, "info"), float(_as_positive(step, "step", 1)[0]))


def mssd(
    points: ArrayLike,
    pred: ArrayLike,
    gt: ArrayLike,
    symmetries: ArrayLike | None = None,
    *,
    backend: str | None = None,
    threads: int | None = None,
) -> Floats:
    """Return MSSD: the largest distance between a point's two places, at the best symmetry.

    `symmetries` is (S, 3, 4) or (S, 4, 4), the identity included; by default there is no other.
    The other arguments and the (F,) result, in the unit of `points`, are those of `add`.
    """
    model, (first, second, usable) = as_points(points, "points", (3,)), paired_poses(pred, gt)
    found = least_deviation(model, first, second, _as_set(symmetries), False, backend, threads)
    return _spread(found, usable)


def mspd(
    points: ArrayLike,
    pred: ArrayLike,
    gt: ArrayLike,
    camera: ArrayLike,
    symmetries: ArrayLike | None = None,
    *,
    backend: str | None = None,
    threads: int | None = None,
) -> Floats:
    """Return MSPD: as `mssd`, but between the points' projections, in pixels.

    `camera` is the intrinsic matrix K: (3, 3), or (F, 3, 3) with one for each pair of poses.
    """
    model, (first, second, usable) = as_points(points, "points", (3,)), paired_poses(pred, gt)
    cameras = _as_cameras(camera, usable)
    maps = composed(cameras, first), composed(cameras, second)
    found = least_deviation(model, *maps, _as_set(symmetries), True, backend, threads)
    return _spread(found, usable)


def vsd(
    points: ArrayLike,
    faces: ArrayLike,
    pred: ArrayLike,
    gt: ArrayLike,
    camera: ArrayLike,
    depth: ArrayLike,
    diameter: float,
    *,
    delta: float = 15,
    taus: ArrayLike | None = None,
    backend: str | None = None,
    threads: int | None = None,
) -> Floats:
    """Return VSD: the share of the visible surface on which the two poses disagree.

    Args:
        points: The mesh's vertices, (N, 3).
        faces: Its triangles, (M, 3), as 0-based rows of `points`.
        pred: Predicted poses in one image, as in `add`.
        gt: True poses, as in `add`.
        camera: The image's intrinsic matrix K, (3, 3). Its skew is ignored.
        depth: The image's depth, (H, W), in the unit of `points`; 0 where it is unknown.
        diameter: The object's diameter.
        delta: How far a surface may lie behind `depth` and be visible. BOP's is 15 mm.
        taus: (T,) tolerances as shares of `diameter`; by default 0.05, 0.1, ..., 0.5.
        backend: As in `add`.
        threads: As in `add`.

    Returns:
        (F, T) errors from 0 to 1, infinite where either pose is not finite.
    """
    vertices, (first, second, usable) = as_points(points, "points", (3,)), paired_poses(pred, gt)
    corners, image = (
        as_numbers(faces, "faces", "pose:faces"),
        as_numbers(depth, "depth", "pose:depth"),
    )
    is_row = (corners >= 0) & (corners < len(vertices)) & (corners == corners.round())
    if corners.shape[1:] != (3,) or not corners.size or not is_row.all():
        raise InputError("pose:faces", "faces must be (M, 3) rows of points, counted from 0.")
    if image.ndim != 2 or not image.size or not ((image >= 0) & (image <= LARGEST)).all():
        raise InputError("pose:depth", "depth must be (H, W) and finite, with 0 for unknown.")
    if np.size(camera) != 9:
        raise InputError("pose:camera", "camera must be the (3, 3) matrix K of the one image.")
    images = surface.stack_images([image], np.ones(1), _as_cameras(camera, np.ones(1, bool)))
    rule = surface.Rule(
        float(_as_positive(diameter, "diameter", 1)[0]),
        float(_as_positive(delta, "delta", 1, or_zero=True)[0]),
        surface.SHARES if taus is None else _as_positive(taus, "taus"),
    )
    model, image_of = Model(vertices, corners.astype(np.int64)), np.zeros(len(first), np.int64)
    choice = choose(backend, threads)
    found = surface.discrepancies(model, first, second, images, image_of, rule, choice)
    return _spread(found, usable)


@np.errstate(all="ignore")
def projection_error(
    points: ArrayLike, pred: ArrayLike, gt: ArrayLike, camera: ArrayLike
) -> Floats:
    """Return the mean distance between each point's two projections, (F,), in pixels.

    The arguments are those of `mspd`.
    """
    model, (first, second, usable) = as_points(points, "points", (3,)), paired_poses(pred, gt)
    cameras, means = _as_cameras(camera, usable), np.empty(len(first))
    maps, model = (composed(cameras, first), composed(cameras, second)), np.asfortranarray(model)
    for part in slices(len(first), _POINTS_AT_ONCE // len(model)):
        places = (placed(each[part, None], model, projects=True) for each in maps)
        means[part] = np.sqrt(squared_gaps(*places)).mean(axis=1)
    return _spread(means, usable)


@np.errstate(all="ignore")
def rotation_error(pred: ArrayLike, gt: ArrayLike) -> Floats:
    """Return the angle between the rotations, (F,), in degrees.

    Either side is poses as in `add`, or their rotations alone, as (F, 3, 3) or (3, 3). The true R
    is inverted, not transposed, since labelled rotations are seldom orthonormal.
    """
    first, second, usable = paired_poses(_as_unshifted(pred, "pred"), _as_unshifted(gt, "gt"))
    true = second[:, :, :3]
    cofactors = np.cross(true[:, [1, 2, 0]], true[:, [2, 0, 1]])
    determinant = (true[:, 0] * cofactors[:, 0]).sum(axis=1)
    trace = (first[:, :, :3] * cofactors).sum(axis=2).sum(axis=1) / determinant
    degrees = np.arccos(np.clip((trace - 1) / 2, -1, 1)) * 180 / np.pi
    return _spread(np.where(np.isfinite(trace), degrees, np.inf), usable)


def translation_error(pred: ArrayLike, gt: ArrayLike) -> Floats:
    """Return the distance between the translations, (F,). The poses are as in `add`."""
    first, second, usable = paired_poses(pred, gt)
    return _spread(np.linalg.norm((first - second)[:, :, 3], axis=1), usable)


def _spread(found: Floats, usable: Bools) -> Floats:
    errors = np.full((usable.size, *found.shape[1:]), np.inf)
    errors[usable] = found
    return errors


def _as_unshifted(value: ArrayLike, name: str) -> Floats:
    """Return plain rotations as poses with no translation, and other numbers as they are."""
    numbers = as_numbers(value, name, "pose:poses")
    if numbers.ndim <= 3 and numbers.shape[-2:] == (3, 3):
        return np.insert(numbers, 3, 0, axis=-1)
    return numbers


def _as_set(value: ArrayLike | None) -> Floats:
    if value is None:
        return np.eye(3, 4)[None]
    poses, usable = as_poses(value, "symmetries")
    if not usable.size or not usable.all():
        raise InputError("pose:symmetries", "symmetries must be one or more finite poses.")
    return np.ascontiguousarray(poses)


def _as_cameras(value: ArrayLike, usable: Bools) -> Floats:
    cameras = as_numbers(value, "camera", "pose:camera")
    if cameras.shape not in ((3, 3), (1, 3, 3), (usable.size, 3, 3)):
        message = f"camera must be (3, 3) or ({usable.size}, 3, 3), not {cameras.shape}."
        raise InputError("pose:camera", message)
    if not surface.are_cameras(cameras.reshape(-1, 3, 3)).all():
        message = "camera must be finite, with focal lengths, and end in 0 0 1. Is it transposed?"
        raise InputError("pose:camera", message)
    return np.broadcast_to(cameras, (usable.size, 3, 3))[usable]


def _as_positive(value: ArrayLike, name: str, size: int = 0, or_zero: bool = False) -> Floats:
    numbers = as_numbers(value, name, "options:value").ravel()
    is_sound = np.isfinite(numbers) & ((numbers > 0) | ((numbers == 0) & or_zero))
    if not numbers.size or numbers.size != (size or numbers.size) or not is_sound.all():
        wanted = "a number" if size else "numbers"
        bound = "from" if or_zero else "above"
        raise InputError("options:value", f"{name} must be {wanted} {bound} 0, not {value!r}.")
    return numbers
