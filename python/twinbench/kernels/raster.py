"""Depth images of a triangle mesh. The portable code rounds as shared/native/raster.hpp does."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints, batches, expand, starts_of
from twinbench.kernels.backends import Choice, native
from twinbench.kernels.deviation import placed

_SAMPLES_AT_ONCE = 1 << 16


def render_depth(
    points: Floats, faces: Ints, poses: Floats, cameras: Floats, windows: Ints, choice: Choice
) -> Floats:
    """Draw a mesh in each pose, and return the windows' pixels end to end, row by row.

    `cameras` has rows of fx, fy, cx and cy, and `windows` of left, top, width and height. A pixel
    holds the Z of the nearest face at its centre, or 0. A face with a corner at Z <= 0 is left out.
    """
    sizes = windows[:, 2] * windows[:, 3]
    depth = np.zeros(sizes.sum())
    if choice.backend == "native":
        arrays = map(np.ascontiguousarray, (points, faces, poses, cameras, windows.astype(float)))
        native().render_depth(*arrays, depth, choice.threads)
        return depth
    depth[:] = np.inf
    for pose, camera, window, start in zip(poses, cameras, windows, starts_of(sizes), strict=True):
        _draw(points, faces, pose, camera, window, depth[start:])
    depth[np.isinf(depth)] = 0
    return depth


@np.errstate(all="ignore")
def _draw(
    points: Floats, faces: Ints, pose: Floats, camera: Floats, window: Ints, depth: Floats
) -> None:
    x, y, z = placed(pose, points)
    u, v = camera[0] * x / z + camera[2], camera[1] * y / z + camera[3]
    corners = faces[((z > 0) & np.isfinite(u) & np.isfinite(v))[faces].all(axis=1)].T
    u, v, nearness = u[corners], v[corners], 1 / z[corners]
    left, widths = _span(u, window[0], window[2])
    top, heights = _span(v, window[1], window[3])
    sizes = widths * heights
    for part in batches(sizes, _SAMPLES_AT_ONCE):
        face, place = expand(np.zeros_like(sizes[part]), sizes[part])
        face += part.start
        down, across = np.divmod(place, widths[face])
        row, column = top[face] + down, left[face] + across
        au, bu, cu = u.take(face, axis=1) - (column + 0.5)
        av, bv, cv = v.take(face, axis=1) - (row + 0.5)
        weights = np.array([bu * cv - cu * bv, cu * av - au * cv, au * bv - bu * av])
        inside = np.flatnonzero((weights >= 0).all(axis=0) | (weights <= 0).all(axis=0))
        weights = weights[:, inside]
        found = weights.sum(axis=0) / (weights * nearness[:, face[inside]]).sum(axis=0)
        pixel = (row[inside] - window[1]) * window[2] + column[inside] - window[0]
        np.minimum.at(depth, pixel[found > 0], found[found > 0])


def _span(coordinates: Floats, start: int, length: int) -> tuple[Ints, Ints]:
    """Return the first pixel, and the number of pixels, whose centres each face may cover."""
    first = np.clip(np.ceil(coordinates.min(axis=0) - 0.5), start, start + length)
    end = np.clip(np.floor(coordinates.max(axis=0) - 0.5) + 1, first, start + length)
    return first.astype(np.int64), (end - first).astype(np.int64)
