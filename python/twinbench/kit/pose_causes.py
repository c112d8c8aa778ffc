"""Why a pose is wrong, and drawings of a model in two poses. Poses are (n, 3, 4)."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Floats, Ints
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.poses import add, adds

CAUSES = ("missing", "flip", "rotation", "depth", "lateral")

_FLIP_DEGREES = 45
_DRAWN_POINTS = 150
_VIEW = 400.0
_MARGIN = 20


def pose_offsets(pred: Floats, truth: Floats) -> Table:
    """Return the rotation error in degrees, and the shift along and across the optical axis."""
    with np.errstate(all="ignore"):
        # From the distance between the matrices: an arc cosine of the trace is noisy near 0.
        chord = np.sqrt(((pred - truth)[:, :, :3] ** 2).sum(axis=(1, 2)) / 8)
        shift = (pred - truth)[:, :, 3]
        rotation = np.degrees(2 * np.arcsin(np.minimum(np.round(chord, 12), 1)))
        return {
            "rotation": rotation,
            "depth": np.abs(shift[:, 2]),
            "lateral": np.hypot(*shift.T[:2]),
        }


def causes(
    points: Floats, pred: Floats, truth: Floats, limit: float, symmetric: bool, **kernel: Any
) -> Ints:
    """Return an index into CAUSES for each of one model's wrong poses.

    A flip is a large turn that leaves the shape within `limit`, on a model not scored as symmetric.
    Otherwise the cause is whichever part alone moves the points most.
    """
    offsets, turned = pose_offsets(pred, truth), pred.copy()
    turned[:, :, 3] = truth[:, :, 3]
    by_rotation = (adds if symmetric else add)(points, turned, truth, **kernel)
    parts = np.column_stack([by_rotation, offsets["depth"], offsets["lateral"]])
    cause = CAUSES.index("rotation") + np.round(parts / limit, 9).argmax(axis=1)
    large = np.flatnonzero((offsets["rotation"] > _FLIP_DEGREES) & (not symmetric))
    cause[large[adds(points, pred[large], truth[large], **kernel) < limit]] = CAUSES.index("flip")
    is_missing = ~np.isfinite(pred).all(axis=(1, 2))
    return np.where(is_missing, CAUSES.index("missing"), cause)


def cause_counts(cause: Ints, group: Ints, group_count: int) -> Table:
    """Return a column for each cause, with its count in each group. A right pose has cause -1."""
    return {
        name: np.bincount(group[cause == k], minlength=group_count) for k, name in enumerate(CAUSES)
    }


def cause_table(cause: Ints) -> Table:
    """Return each cause's count, and its share of all poses."""
    count = np.bincount(cause[cause >= 0], minlength=len(CAUSES))
    return {"error": list(CAUSES), "count": count, "share": count / max(cause.size, 1)}


def pose_drawing(item: str, caption: str, points: Floats, pred: Floats, truth: Floats) -> Drawing:
    """Draw a model in two (3, 4) poses, in two parallel projections of one scale."""
    sample = points[:: math.ceil(len(points) / _DRAWN_POINTS)]
    posed = {
        role: sample @ pose[:, :3].T + pose[:, 3]
        for role, pose in (("truth", truth), ("prediction", pred))
    }
    both = np.vstack([*posed.values()])
    low, high = both.min(axis=0), both.max(axis=0)
    layers = []
    for role, places in posed.items():
        x, y, z = (
            (places - (low + high) / 2) * (_VIEW - 2 * _MARGIN) / ((high - low).max() or 1)
        ).T
        from_camera, from_above = np.column_stack([x, y]), np.column_stack([x + _VIEW, -z])
        views = np.vstack([from_camera, from_above]) + _VIEW / 2
        layers.append(Layer(role, "points", views, np.zeros(len(views), np.int64)))
    caption = f"{caption} Left: from the camera. Right: from above."
    return Drawing(layers, caption, size=(2 * _VIEW, _VIEW), item=item)
