"""The largest distance between two points, exactly, without comparing all pairs."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_BLOCK = 64


def largest_distance(points: Floats) -> float:
    """Return the diameter of (N, 3) points."""
    end = points[_squares(points - points[0]).argmax()]
    other_end = points[_squares(points - end).argmax()]
    best = float(_squares(points - other_end).max())

    # Only a point whose farthest corner of a box beats the best pair can have a partner in it.
    points = points[_reach(points, points, points.min(axis=0), points.max(axis=0)) > best]
    blocks = _compact_blocks(points) if len(points) else []
    lows = np.array([block.min(axis=0) for block in blocks])
    highs = np.array([block.max(axis=0) for block in blocks])
    for k, block in enumerate(blocks):
        partners = k + np.flatnonzero(_reach(lows[k:], highs[k:], lows[k], highs[k]) > best)
        for start in range(0, len(partners), _BLOCK):
            others = np.concatenate([blocks[j] for j in partners[start : start + _BLOCK]])
            others = others[_reach(others, others, lows[k], highs[k]) > best]
            best = float(_squares(block[:, None] - others).max(initial=best))
    return math.sqrt(best)


def _compact_blocks(points: Floats) -> list[Floats]:
    if len(points) <= _BLOCK:
        return [points]
    half = len(points) // 2
    order = np.argpartition(points[:, np.ptp(points, axis=0).argmax()], half)
    return _compact_blocks(points[order[:half]]) + _compact_blocks(points[order[half:]])


def _reach(lows: Floats, highs: Floats, low: Floats, high: Floats) -> Floats:
    return _squares(np.maximum(highs - low, high - lows))


def _squares(vectors: Floats) -> Floats:
    x, y, z = vectors[..., 0], vectors[..., 1], vectors[..., 2]
    return x * x + y * y + z * z
