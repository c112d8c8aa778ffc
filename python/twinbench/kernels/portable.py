"""Distances between point sets with NumPy and pykdtree. `distances.py` gives the array shapes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pykdtree.kdtree import KDTree
from threadpoolctl import ThreadpoolController

from twinbench.kernels.backends import slices

Floats = NDArray[np.float64]
_Search = Callable[..., Any]  # KDTree.query, with the tree as its first argument

# Bounds on the norm of R'R - I: up to the first it is rounding, and past the second so many
# neighbours are in doubt that a tree for the frame costs less.
_ROUNDING = 1e-14
_NEARLY_RIGID = 1e-4
# OpenBLAS does a product of up to this many multiplications in the calling thread.
_SMALL_PRODUCT = 1 << 18
_MOST_COLUMNS = 1 << 13


def nearest(points: Floats, queries: Floats, threads: int) -> tuple[NDArray[np.int64], Floats]:
    """Return the index of each query's nearest point, and its distance."""
    tree = KDTree(points)
    indices = np.empty(len(queries), np.int64)
    with _searching(threads) as search:
        for part in slices(len(queries), 1 << 17):
            indices[part] = search(tree, queries[part])[1]
    return indices, lengths(points[indices] - queries)


def mean_paired(points: Floats, first: Floats, second: Floats) -> Floats:
    """Return each frame's mean distance between a point's places under the two poses."""
    columns = np.vstack([points.T, np.ones(len(points))])
    means = np.empty(len(first))
    for part in slices(len(first), (1 << 15) // len(points)):
        shifts = _product((first[part] - second[part]).reshape(-1, 4), columns)
        shifts *= shifts
        x, y, z = shifts[0::3], shifts[1::3], shifts[2::3]
        means[part] = _row_means(np.sqrt(x + y + z))
    return means


def mean_nearest(points: Floats, searched: Floats, asking: Floats, threads: int) -> Floats:
    """Return each frame's mean distance from the points posed by `asking` to those `searched`."""
    # A repeated point would tie with itself, and put every search in doubt.
    distinct = np.unique(points, axis=0)
    tree = KDTree(distinct)
    means = np.empty(len(searched))
    with _searching(threads) as search:
        for part in slices(len(searched), (1 << 17) // len(points)):
            poses, queries = searched[part], _posed(points, asking[part])
            indices, doubtful = _search_model_frame(search, tree, poses, queries)
            for frame in np.flatnonzero(doubtful.any(axis=1)):
                rows = doubtful[frame]
                camera_tree = KDTree(_posed(distinct, poses[frame]))
                indices[frame, rows] = search(camera_tree, queries[frame, rows])[1]
            means[part] = _row_means(lengths(_posed(distinct[indices], poses) - queries))
    return means


def lengths(vectors: Floats) -> Floats:
    """Return the lengths along the last axis, summed in the order that every back end uses."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    result: Floats = np.sqrt(x * x + y * y + z * z)
    return result


def _search_model_frame(
    search: _Search, tree: Any, poses: Floats, queries: Floats
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Find neighbours in the model's one tree, and mark those that R's stretch could change."""
    indices = np.zeros(queries.shape[:2], np.int64)
    doubtful = np.ones(queries.shape[:2], bool)
    rotations = poses[:, :, :3]
    strain = np.linalg.norm(rotations.swapaxes(1, 2) @ rotations - np.eye(3), axis=(1, 2))
    rigid = np.flatnonzero(strain <= _NEARLY_RIGID)
    if not len(rigid):
        return indices, doubtful

    inverses: Any = np.linalg.inv(rotations[rigid])
    local = _product(queries[rigid] - poses[rigid, None, :, 3], inverses.swapaxes(1, 2))
    count = 2 if strain[rigid].max() > _ROUNDING and tree.n > 1 else 1
    squares, found = search(tree, local.reshape(-1, 3), k=count, sqr_dists=True)
    indices[rigid] = found.reshape(len(rigid), -1, count)[..., 0]
    doubtful[rigid] = False
    if count == 2:
        squares = squares.reshape(len(rigid), -1, 2)
        stretch = (1 + strain[rigid, None]) / (1 - strain[rigid, None])
        doubtful[rigid] = squares[..., 1] < squares[..., 0] * stretch
    return indices, doubtful


def _posed(points: Floats, poses: Floats) -> Floats:
    turns = np.ascontiguousarray(poses[..., :3].swapaxes(-1, -2))
    return _product(points, turns) + poses[..., None, :, 3]


def _product(left: Floats, right: Floats) -> Floats:
    """Multiply by a matrix, or by a stack of them, in pieces too small to wake BLAS's threads.

    A limit on those threads would hold for the whole process, and so for the caller's own work.
    """
    height, (*stack, depth, width) = left.shape[-2], right.shape
    result = np.empty((*stack, height, width))
    for columns in slices(width, _MOST_COLUMNS):
        for rows in slices(height, _SMALL_PRODUCT // (depth * min(width, _MOST_COLUMNS))):
            np.matmul(left[..., rows, :], right[..., columns], out=result[..., rows, columns])
    return result


def _row_means(values: Floats) -> Floats:
    # Measured from the first, equal values have exactly their own mean in any order of summing.
    # So a pure shift by a threshold's length falls on the same side of it in every back end.
    means: Floats = values[:, 0] + (values - values[:, :1]).mean(axis=1)
    return means


@contextmanager
def _searching(threads: int) -> Iterator[_Search]:
    """Yield a search that runs in a thread of its own, which ends with the block.

    GNU OpenMP keeps a team of threads for each thread that has used it. A forked child has lost
    the team, and would wait for it for ever.
    """

    def limited(query: Callable[[], Any]) -> Any:
        with _openmp().limit(limits=threads):
            return query()

    def search(tree: Any, queries: Floats, **how: Any) -> Any:
        return pool.submit(limited, partial(tree.query, queries, **how)).result()

    with ThreadPoolExecutor(1) as pool:
        yield search


@cache
def _openmp() -> Any:
    return ThreadpoolController().select(user_api="openmp")
