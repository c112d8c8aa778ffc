"""The kernels of shared/native/distances/kernels.cu, launched through CuPy."""

from __future__ import annotations

import importlib
import os
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.paths import SHARED
from twinbench.kernels.backends import slices

Floats = NDArray[np.float64]

SOURCE = SHARED / "native" / "distances" / "kernels.cu"
OPTIONS = ("--fmad=false",)

_TILE = 128  # kTile in the source.
# One launch stays short, for Ctrl-C and a display's watchdog, and its distances fit in 128 MB.
_PAIRS_PER_LAUNCH = 1 << 35
_QUERIES_PER_LAUNCH = 1 << 24


@cache
def obstacle() -> str:
    """Say why the GPU cannot be used, or nothing if it passes a self-test."""
    try:
        if not _cupy().cuda.is_available():
            return "There is no NVIDIA GPU with a working driver."
        if not _agrees_with_cpu():
            return "The GPU disagrees with the CPU in a self-test. Please report this."
    except Exception as error:  # CuPy's errors share no base class.
        if isinstance(error, ModuleNotFoundError) and error.name == "cupy":
            return "It needs an NVIDIA GPU and CuPy, which twinbench's extra [cuda] installs."
        return f"CuPy failed ({' '.join(str(error).split())})."
    return ""


if hasattr(os, "register_at_fork"):
    # CUDA does not work in the forked child of a process that has used it.
    os.register_at_fork(after_in_child=obstacle.cache_clear)


def device_name() -> str:
    """Name the GPU in use."""
    runtime = _cupy().cuda.runtime
    return str(runtime.getDeviceProperties(runtime.getDevice())["name"].decode())


def nearest(points: Floats, queries: Floats) -> tuple[NDArray[np.int64], Floats]:
    """Return the index of each query's nearest point, and its distance."""
    cupy = _cupy()
    model, unmoved = cupy.asarray(points), cupy.asarray(np.eye(3, 4))
    indices, distances = np.empty(len(queries), np.int64), np.empty(len(queries))
    for part in slices(len(queries), _queries_per_launch(points)):
        asked = part.stop - part.start
        lengths, rows = cupy.empty(asked, np.float64), cupy.empty(asked, np.int64)
        inputs = model, len(points), cupy.asarray(queries[part]), asked, unmoved, unmoved
        _launch("nearest_posed", _blocks(asked), *inputs, lengths, rows)
        indices[part], distances[part] = cupy.asnumpy(rows), cupy.asnumpy(lengths)
    return indices, distances


def mean_paired(points: Floats, first: Floats, second: Floats) -> Floats:
    """Return each frame's mean distance between a point's places under the two poses."""
    cupy = _cupy()
    model, means = cupy.asarray(points), np.empty(len(first))
    for part in slices(len(first), 16 * _QUERIES_PER_LAUNCH // len(points)):
        frames = part.stop - part.start
        poses = cupy.asarray(first[part]), cupy.asarray(second[part])
        found = cupy.empty(frames, np.float64)
        _launch("paired_means", _blocks(frames), model, len(points), *poses, frames, found)
        means[part] = cupy.asnumpy(found)
    return means


def mean_nearest(points: Floats, searched: Floats, asking: Floats) -> Floats:
    """Return each frame's mean distance from the points posed by `asking` to those `searched`."""
    cupy = _cupy()
    model, count, means = cupy.asarray(points), len(points), np.empty(len(searched))
    no_rows = 0  # A null pointer.
    for part in slices(len(searched), _queries_per_launch(points) // count):
        frames = part.stop - part.start
        poses = cupy.asarray(searched[part]), cupy.asarray(asking[part])
        lengths, found = cupy.empty(frames * count, np.float64), cupy.empty(frames, np.float64)
        inputs = model, count, model, count, *poses
        _launch("nearest_posed", frames * _blocks(count), *inputs, lengths, no_rows)
        _launch("frame_means", _blocks(frames), lengths, count, frames, found)
        means[part] = cupy.asnumpy(found)
    return means


def _agrees_with_cpu() -> bool:
    from twinbench.kernels import portable

    random = np.random.default_rng(0)
    points, queries = random.normal(size=(2, 300, 3))
    first, second = random.normal(size=(2, 3, 3, 4))
    answers = [
        (nearest(points, queries), portable.nearest(points, queries, 1)),
        (mean_paired(points, first, second), portable.mean_paired(points, first, second)),
        (mean_nearest(points, first, second), portable.mean_nearest(points, first, second, 1)),
    ]
    return all(
        np.allclose(np.array(gpu), np.array(cpu), rtol=0, atol=1e-12) for gpu, cpu in answers
    )


def _queries_per_launch(points: Floats) -> int:
    return min(_PAIRS_PER_LAUNCH // len(points), _QUERIES_PER_LAUNCH)


def _blocks(threads: int) -> int:
    return -(-threads // _TILE)


def _launch(name: str, blocks: int, *arguments: Any) -> None:
    typed = tuple(np.int64(value) if isinstance(value, int) else value for value in arguments)
    _module().get_function(name)((blocks,), (_TILE,), typed)


@cache
def _module() -> Any:
    return _cupy().RawModule(code=SOURCE.read_text(encoding="utf-8"), options=OPTIONS)


def _cupy() -> Any:
    return importlib.import_module("cupy")
