"""The visible surface discrepancy of many pairs of poses, each drawn in a window of its image."""

from __future__ import annotations

from dataclasses import dataclass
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
    """Depth images end to end, row by row, in `pixels`.

    The rest has a row for each image: its first pixel's place, its width and height, what its
    values are multiplied by, and its camera's fx, fy, cx and cy.
    """

    pixels: NDArray[Any]
    start: Ints
    size: Ints
    scale: Floats
    camera: Floats


@dataclass(frozen=True)
class Rule:
    """A surface is visible up to `delta` behind the depth image.

    Two surfaces agree where they are under tau times `diameter` apart.
    """

    diameter: float
    delta: float
    taus: Floats


def stack_images(depth: list[NDArray[Any]], scale: Floats, camera: Floats) -> Images:
    """Join (H, W) depth images for `discrepancies`, with their scales and (I, 3, 3) cameras."""
    size = np.array([image.shape[::-1] for image in depth])
    pixels = np.concatenate([image.ravel() for image in depth])
    intrinsics = camera.reshape(-1, 9)[:, [0, 4, 2, 5]]
    return Images(pixels, starts_of(size.prod(axis=1)), size, scale, intrinsics)


def are_cameras(cameras: Floats) -> Bools:
    """Mark the (n, 3, 3) matrices that can be intrinsics."""
    is_finite = (np.abs(cameras) <= LARGEST).all(axis=(1, 2))
    is_upright = (np.abs(cameras[:, 2] - [0, 0, 1]) <= 1e-6).all(axis=1)
    return np.asarray(is_finite & is_upright & (cameras[:, 0, 0] != 0) & (cameras[:, 1, 1] != 0))


@np.errstate(all="ignore")
def discrepancies(
    model: Model,
    pred: Floats,
    truth: Floats,
    images: Images,
    image_of: Ints,
    rule: Rule,
    choice: Choice,
) -> Floats:
    """Return VSD as (pairs, taus) for finite poses, each pair in its image of `image_of`.

    Both poses are drawn, and depths become distances from the camera's centre. VSD is the share of
    the pixels that are visible in either pose at which they are not both visible and in agreement.
    `vsd` in tests/naive/bop.py does that for one pair, over the whole image.
    """
    cameras, size = images.camera[image_of], images.size[image_of]
    low, high = _covered_box(model.points, pred, cameras, size)
    true_low, true_high = _covered_box(model.points, truth, cameras, size)
    # Poses that share no pixel disagree everywhere, and need no drawing.
    meeting = np.flatnonzero((np.maximum(low, true_low) < np.minimum(high, true_high)).all(axis=1))
    corner = np.minimum(low, true_low)
    windows = np.hstack([corner, np.maximum(high, true_high) - corner])
    first_pixel = images.start[image_of]

    errors = np.ones((image_of.size, rule.taus.size))
    for part in batches(windows[meeting, 2:].prod(axis=1), _PIXELS_AT_ONCE):
        rows = meeting[part]
        left, top, width, height = windows[rows].T
        both = np.tile(rows, 2)
        posed = np.vstack([pred[rows], truth[rows]])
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
        errors[rows] = _compared(*distances, seen, owner[line], rows.size, rule)
    return errors


@np.errstate(all="ignore")
def visible_shares(
    model: Model, poses: Floats, image: Images, delta: float, choice: Choice
) -> Floats:
    """Return the share of each pose's silhouette that is visible in one `image`, or 0 without one.

    It is drawn on a canvas three times as wide and high, so what the frame cuts off is hidden.
    """
    (width, height), (fx, fy, cx, cy) = image.size[0], image.camera[0]
    cameras = np.tile([fx, fy, cx + width, cy + height], (len(poses), 1))
    low, high = _covered_box(model.points, poses, cameras, 3 * image.size)
    windows, shares = np.hstack([low, high - low]), np.zeros(len(poses))
    drawable = np.flatnonzero((high > low).all(axis=1))
    for part in batches(windows[drawable, 2:].prod(axis=1), _PIXELS_AT_ONCE):
        rows = drawable[part]
        window = windows[rows]
        drawn = render_depth(model.points, model.faces, poses[rows], cameras[rows], window, choice)
        covered, starts = np.flatnonzero(drawn > 0), starts_of(window[:, 2:].prod(axis=1))
        owner = np.searchsorted(starts, covered, "right") - 1
        down, across = np.divmod(covered - starts[owner], window[owner, 2])
        u, v = window[owner, 0] + across - width, window[owner, 1] + down - height
        is_inside = (u >= 0) & (u < width) & (v >= 0) & (v < height)
        u, v = u[is_inside], v[is_inside]
        stretch = np.sqrt(1 + ((u - cx) / fx) ** 2 + ((v - cy) / fy) ** 2)
        seen = image.pixels[v * width + u] * image.scale[0] * stretch
        is_visible = _is_in_front(drawn[covered[is_inside]] * stretch, seen, delta)
        visible = np.bincount(owner[is_inside], is_visible, rows.size)
        shares[rows] = visible / np.maximum(np.bincount(owner, minlength=rows.size), 1)
    return shares


def _is_in_front(distance: Floats, seen: Floats, delta: float) -> Bools:
    # The BOP toolkit subtracts in float32.
    behind = distance.astype(np.float32) - seen.astype(np.float32)
    return np.asarray((behind <= np.float32(delta)) | (seen == 0))


def _covered_box(points: Floats, poses: Floats, cameras: Floats, size: Ints) -> tuple[Ints, Ints]:
    """Return the first (column, row) that the model may cover, and one past the last."""
    corners = np.array([*product(*zip(points.min(0), points.max(0), strict=True))])
    x, y, z = placed(poses[:, None], corners)
    projected = np.dstack([x / z, y / z]) * cameras[:, None, :2] + cameras[:, None, 2:]
    is_bounded = ((z > 0) & np.isfinite(projected).all(axis=2)).all(axis=1, keepdims=True)
    low = np.where(is_bounded, np.floor(projected.min(axis=1)), 0)
    high = np.where(is_bounded, np.ceil(projected.max(axis=1)), size)
    return np.clip(low, 0, size).astype(np.int64), np.clip(high, 0, size).astype(np.int64)


def _compared(
    estimated: Floats, true: Floats, seen: Floats, owner: Ints, count: int, rule: Rule
) -> Floats:
    """Compare distances from the camera's centre; `owner` is each pixel's pair, and never falls."""
    true_visible = (true > 0) & _is_in_front(true, seen, rule.delta)
    visible = (estimated > 0) & (_is_in_front(estimated, seen, rule.delta) | true_visible)
    gap = np.where(visible & true_visible, np.abs(true - estimated) / rule.diameter, np.inf)
    ends = np.searchsorted(owner, np.arange(count + 1))
    masks = (visible | true_visible, *(gap < tau for tau in rule.taus))
    union, *agreeing = (np.diff(np.searchsorted(np.flatnonzero(mask), ends)) for mask in masks)
    return np.asarray(np.where(union > 0, (union - agreeing) / union, 1).T)
