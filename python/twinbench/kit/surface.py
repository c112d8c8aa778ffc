"""The visible surface discrepancy of many pairs of poses, each drawn in a window of its image."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints, batches, expand, starts_of
from twinbench.formats.models import Model
from twinbench.kernels.backends import Choice
from twinbench.kernels.deviation import placed
from twinbench.kernels.raster import render_depth
from twinbench.kit.poses import LARGEST

# Computed just so, the third is a little over 0.15, as in the BOP toolkit.
SHARES = 0.05 + np.arange(10) * 0.05

_PIXELS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Images:
    """Depth images, what their values are multiplied by, and their (I, 3, 3) cameras."""

    depth: list[NDArray[Any]]
    scale: Floats
    camera: Floats

    @cached_property
    def size(self) -> Ints:
        """Each image's width and height."""
        return np.array([image.shape[::-1] for image in self.depth])

    @cached_property
    def pixels(self) -> NDArray[Any]:
        """All images end to end, row by row."""
        return np.concatenate([image.ravel() for image in self.depth])


def are_cameras(cameras: Floats) -> Bools:
    """Mark the (n, 3, 3) matrices that can be intrinsics."""
    is_finite = (np.abs(cameras) <= LARGEST).all(axis=(1, 2))
    is_upright = (np.abs(cameras[:, 2] - [0, 0, 1]) <= 1e-6).all(axis=1)
    return np.asarray(is_finite & is_upright & (cameras[:, 0, 0] != 0) & (cameras[:, 1, 1] != 0))


@np.errstate(all="ignore")
def discrepancies(
    model: Model,
    poses: tuple[Floats, Floats],
    images: Images,
    image_of: Ints,
    diameter: float,
    delta: float,
    taus: Floats,
    choice: Choice,
) -> Floats:
    """Return VSD as (pairs, taus) for finite predicted and true `poses`."""
    cameras = images.camera.reshape(-1, 9)[image_of][:, [0, 4, 2, 5]]
    size = images.size[image_of]
    (low, high), (true_low, true_high) = (_box(model, each, cameras, size) for each in poses)
    # Poses that share no pixel disagree everywhere, and need no drawing.
    meeting = np.flatnonzero((np.maximum(low, true_low) < np.minimum(high, true_high)).all(axis=1))
    corner = np.minimum(low, true_low)
    windows = np.hstack([corner, np.maximum(high, true_high) - corner])
    first_pixel = starts_of(images.size.prod(axis=1))[image_of]

    errors = np.ones((image_of.size, taus.size))
    for part in batches(windows[meeting, 2:].prod(axis=1), _PIXELS_AT_ONCE):
        rows = meeting[part]
        left, top, width, height = windows[rows].T
        both = np.tile(rows, 2)
        posed = np.vstack([each[rows] for each in poses])
        drawn = render_depth(model.points, model.faces, posed, cameras[both], windows[both], choice)
        estimated, true = drawn.reshape(2, -1)
        covered = np.flatnonzero((estimated > 0) | (true > 0))

        # What is alike along a row of a window is worked out once for that row.
        owner, v = expand(top, height)
        pair, line_start = rows[owner], starts_of(width[owner])
        per_line = np.diff(np.searchsorted(covered, line_start), append=covered.size)
        fx, fy, cx, cy = cameras[pair].T
        line = np.repeat(np.arange(v.size), per_line)
        u = covered + (left[owner] - line_start)[line]
        stretch = np.sqrt(1 + ((u - cx[line]) / fx[line]) ** 2 + (((v - cy) / fy) ** 2)[line])
        stored = images.pixels[(first_pixel[pair] + v * size[pair, 0])[line] + u]
        seen = stored * images.scale[image_of[pair]][line] * stretch
        distances = estimated[covered] * stretch, true[covered] * stretch
        errors[rows] = _compared(*distances, seen, owner[line], rows.size, diameter, delta, taus)
    return errors


def _box(model: Model, poses: Floats, cameras: Floats, size: Ints) -> tuple[Ints, Ints]:
    """Return the first (column, row) that the model may cover, and one past the last."""
    corners = np.array([*product(*zip(model.points.min(0), model.points.max(0), strict=True))])
    x, y, z = placed(poses[:, None], corners)
    projected = np.dstack([x / z, y / z]) * cameras[:, None, :2] + cameras[:, None, 2:]
    is_bounded = ((z > 0) & np.isfinite(projected).all(axis=2)).all(axis=1, keepdims=True)
    low = np.where(is_bounded, np.floor(projected.min(axis=1)), 0)
    high = np.where(is_bounded, np.ceil(projected.max(axis=1)), size)
    return np.clip(low, 0, size).astype(np.int64), np.clip(high, 0, size).astype(np.int64)


def _compared(
    estimated: Floats,
    true: Floats,
    seen: Floats,
    owner: Ints,
    count: int,
    diameter: float,
    delta: float,
    taus: Floats,
) -> Floats:
    """Compare distances from the camera's centre; `owner` is each pixel's pair, and never falls."""

    def is_in_front(distance: Floats) -> Bools:
        # The BOP toolkit subtracts in float32.
        behind = distance.astype(np.float32) - seen.astype(np.float32)
        return np.asarray((behind <= np.float32(delta)) | (seen == 0))

    true_visible = (true > 0) & is_in_front(true)
    visible = (estimated > 0) & (is_in_front(estimated) | true_visible)
    gap = np.where(visible & true_visible, np.abs(true - estimated) / diameter, np.inf)
    ends = np.searchsorted(owner, np.arange(count + 1))
    masks = (visible | true_visible, *(gap < tau for tau in taus))
    union, *agreeing = (np.diff(np.searchsorted(np.flatnonzero(mask), ends)) for mask in masks)
    return np.asarray(np.where(union > 0, (union - agreeing) / union, 1).T)
