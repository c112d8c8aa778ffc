"""Distances between point sets, on whichever back end the options choose.

Points are (N, 3) with N >= 1, and poses (F, 3, 4). All are finite, C-contiguous float64.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from twinbench.kernels.backends import BACKENDS, choose, core_count, native, slices

Floats = NDArray[np.float64]

# Points that one thread handles in one native call: about a tenth of a second.
_SLICE = 1 << 22
# Fewer copies of one point than this cost a search little.
_HEAP = 256
# The GPU compares all pairs and is slow to start, so `auto` keeps it for many frames of a model
# that is too small for a tree to save much.
_GPU_MOST_POINTS = 1 << 14
_GPU_LEAST_QUERIES = 1 << 27


def nearest(
    points: Floats, queries: Floats, backend: str | None, threads: int | None
) -> tuple[NDArray[np.int64], Floats]:
    """Return the index of each query's nearest point, and its distance."""
    if not _may_have_a_heap(points):
        return _nearest(points, queries, backend, threads)
    distinct, rows = np.unique(points, axis=0, return_index=True)
    indices, distances = _nearest(distinct, queries, backend, threads)
    return rows[indices].astype(np.int64), distances


def _may_have_a_heap(points: Floats) -> bool:
    """Look cheaply for many copies of a point, such as a depth map's holes at the origin.

    No tree can tell copies apart, so a query near them would be compared with every one.
    """
    keys = np.sort(points[:, 0] + math.e * points[:, 1] + math.pi * points[:, 2])
    return bool((keys[_HEAP:] == keys[:-_HEAP]).any())


def _nearest(
    points: Floats, queries: Floats, backend: str | None, threads: int | None
) -> tuple[NDArray[np.int64], Floats]:
    choice = choose(backend, threads, BACKENDS)
    if choice.backend == "cuda":
        from twinbench.kernels import cuda

        return cuda.nearest(points, queries)
    if choice.backend == "portable":
        from twinbench.kernels import portable

        return portable.nearest(points, queries, choice.threads)
    indices, distances = np.empty(len(queries), np.int64), np.empty(len(queries))
    # Each call builds the tree anew, so a slice is never small beside the points.
    for part in slices(len(queries), max(_SLICE // 4, len(points))):
        native().nearest(points, queries[part], indices[part], distances[part], choice.threads)
    return indices, distances


def mean_paired(
    points: Floats, first: Floats, second: Floats, backend: str | None, threads: int | None
) -> Floats:
    """Return each frame's mean distance between a point's places under the two poses."""
    choice = choose(backend, threads, BACKENDS)
    if choice.backend == "cuda":
        from twinbench.kernels import cuda

        return cuda.mean_paired(points, first, second)
    if choice.backend == "portable":
        from twinbench.kernels import portable

        return portable.mean_paired(points, first, second)
    return _in_slices(native().mean_paired, points, first, second, choice.threads)


def mean_nearest(
    points: Floats, searched: Floats, asking: Floats, backend: str | None, threads: int | None
) -> Floats:
    """Return each frame's mean distance from the points posed by `asking` to those `searched`."""
    repays_gpu = len(points) <= _GPU_MOST_POINTS and len(points) * len(asking) >= _GPU_LEAST_QUERIES
    choice = choose(backend, threads, BACKENDS, repays_gpu=repays_gpu)
    if choice.backend == "cuda":
        from twinbench.kernels import cuda

        return cuda.mean_nearest(points, searched, asking)
    if choice.backend == "portable":
        from twinbench.kernels import portable

        return portable.mean_nearest(points, searched, asking, choice.threads)
    return _in_slices(native().mean_nearest, points, searched, asking, choice.threads)


def _in_slices(
    kernel: Callable[..., None], points: Floats, first: Floats, second: Floats, threads: int
) -> Floats:
    means = np.empty(len(first))
    for part in slices(len(first), max(_SLICE // len(points), 1) * min(threads, core_count())):
        kernel(points, first[part], second[part], means[part], threads)
    return means
