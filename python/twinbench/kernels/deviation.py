"""The largest deviation of a model's points between two maps, at the best of several symmetries.

Points are (N, 3) and maps (F, 3, 4), all finite, C-contiguous float64. The portable code rounds
as shared/native/deviation.hpp does, which also explains the search.
"""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats
from twinbench.kernels.backends import choose, native, slices

_NATIVE_SLICE = 1 << 22
_PORTABLE_SLICE = 1 << 14


def least_deviation(
    points: Floats,
    first: Floats,
    second: Floats,
    symmetries: Floats,
    projects: bool,
    backend: str | None,
    threads: int | None,
) -> Floats:
    """Return each frame's least, over the symmetries S, of the largest |first(x) - second(S x)|.

    With `projects`, each place is first divided by its third coordinate.
    """
    choice = choose(backend, threads)
    deviations, size = np.empty(len(first)), len(points) + len(symmetries)
    is_native = choice.backend == "native"
    for part in slices(len(first), (_NATIVE_SLICE if is_native else _PORTABLE_SLICE) // size):
        arguments = points, first[part], second[part], symmetries, projects
        if is_native:
            native().least_deviation(*arguments, deviations[part], choice.threads)
        else:
            deviations[part] = _portable(*arguments)
    return deviations


def composed(outer: Floats, inner: Floats) -> Floats:
    """Return the (..., 3, 4) maps that apply `inner`, then `outer`, which may also be 3 x 3."""
    a, b, c = (outer[..., :, k, None] * inner[..., None, k, :] for k in range(3))
    maps: Floats = a + b + c
    if outer.shape[-1] == 4:
        maps[..., 3] += outer[..., 3]
    return maps


def placed(maps: Floats, points: Floats, projects: bool = False) -> list[Floats]:
    """Return the coordinates of (..., 3) points under (..., 3, 4) maps; the two broadcast."""
    x, y, z = (points[..., k] for k in range(3))
    rows = (maps[..., k, :] for k in range(3))
    place = [row[..., 0] * x + row[..., 1] * y + row[..., 2] * z + row[..., 3] for row in rows]
    return [place[0] / place[2], place[1] / place[2]] if projects else place


def squared_gaps(first: list[Floats], second: list[Floats]) -> Floats:
    """Return the squared distances between the results of `placed`; infinite where undefined."""
    squares = sum((a - b) ** 2 for a, b in zip(first, second, strict=True))
    return np.asarray(np.fmin(squares, np.inf))


@np.errstate(all="ignore")
def _portable(
    points: Floats, first: Floats, second: Floats, symmetries: Floats, projects: bool
) -> Floats:
    points = np.asfortranarray(points)
    fixed, maps = placed(first[:, None], points, projects), composed(second[:, None], symmetries)
    least, bounds = np.full(len(first), np.inf), np.zeros(maps.shape[:2])
    rows = np.arange(len(first))
    while rows.size:
        chosen = bounds[rows].argmin(axis=1)
        moved = placed(maps[rows, chosen][:, None], points, projects)
        squares = squared_gaps([axis[rows] for axis in fixed], moved)
        least[rows] = np.minimum(least[rows], squares.max(axis=1))
        bounds[rows, chosen] = np.inf
        witness = squares.argmax(axis=1)
        moved = placed(maps[rows], points[witness][:, None], projects)
        squares = squared_gaps([axis[rows, witness][:, None] for axis in fixed], moved)
        bounds[rows] = np.maximum(bounds[rows], squares)
        rows = rows[bounds[rows].min(axis=1) < least[rows]]
    return np.asarray(np.sqrt(least))
