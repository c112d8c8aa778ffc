"""Why a pose is wrong, and drawings of a model in two poses. Poses are (n, 3, 4)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Floats, Ints
from twinbench.kit.poses import add, adds

CAUSES = ("missing", "flip", "rotation", "depth", "lateral")
MOST_DRAWN = 12

_FLIP_DEGREES = 45
_DRAWN_POINTS = 150
_VIEW = 400
_MARGIN = 20


def pose_offsets(pred: Floats, gt: Floats) -> Table:
    """Return the rotation error in degrees, and the shift along and across the optical axis."""
    with np.errstate(all="ignore"):
        # From the distance between the matrices: an arc cosine of the trace is noisy near 0.
        chord = np.sqrt(((pred - gt)[:, :, :3] ** 2).sum(axis=(1, 2)) / 8)
        shift = (pred - gt)[:, :, 3]
        rotation = np.degrees(2 * np.arcsin(np.minimum(np.round(chord, 12), 1)))
        return {
            "rotation": rotation,
            "depth": np.abs(shift[:, 2]),
            "lateral": np.hypot(*shift.T[:2]),
        }


def causes(
    points: Floats, pred: Floats, gt: Floats, limit: float, symmetric: bool, **kernel: Any
) -> Ints:
    """Return an index into CAUSES for each of one model's wrong poses.

    A flip is a large turn that leaves the shape within `limit`, on a model not scored as symmetric.
    Otherwise the cause is whichever part alone moves the points most.
    """
    offsets, turned = pose_offsets(pred, gt), pred.copy()
    turned[:, :, 3] = gt[:, :, 3]
    by_rotation = (adds if symmetric else add)(points, turned, gt, **kernel)
    parts = np.column_stack([by_rotation, offsets["depth"], offsets["lateral"]])
    cause = CAUSES.index("rotation") + np.round(parts / limit, 9).argmax(axis=1)
    large = np.flatnonzero((offsets["rotation"] > _FLIP_DEGREES) & (not symmetric))
    cause[large[adds(points, pred[large], gt[large], **kernel) < limit]] = CAUSES.index("flip")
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


def worst_table(names: list[str], captions: list[str]) -> Table:
    """Return the frames that `pose_shapes` draws in."""
    captions = [f"{caption} Left: from the camera. Right: from above." for caption in captions]
    size = np.full(len(names), float(_VIEW))
    blank = [""] * len(names)
    return {"item": names, "caption": captions, "picture": blank, "width": 2 * size, "height": size}


def pose_shapes(names: list[str], models: Sequence[Floats], pred: Floats, gt: Floats) -> Table:
    """Return each model's points in both poses, in two parallel projections of one scale."""
    drawn = [np.empty((0, 4))]
    for k, points in enumerate(models):
        sample = points[:: -(-len(points) // _DRAWN_POINTS)]
        posed = np.vstack([sample @ pose[:, :3].T + pose[:, 3] for pose in (gt[k], pred[k])])
        low, high = posed.min(axis=0), posed.max(axis=0)
        x, y, z = ((posed - (low + high) / 2) * (_VIEW - 2 * _MARGIN) / ((high - low).max() or 1)).T
        is_prediction = np.tile(np.repeat([0, 1], len(sample)), 2)
        views = np.concatenate([x, x + _VIEW]) + _VIEW / 2, np.concatenate([y, -z]) + _VIEW / 2
        drawn.append(np.column_stack([np.full(is_prediction.size, k), is_prediction, *views]))
    rows = np.vstack(drawn)
    item, role = rows[:, :2].astype(int).T
    return {
        "item": [names[k] for k in item],
        "shape": 2 * item + role + 1,
        "role": [("truth", "prediction")[k] for k in role],
        "kind": ["points"] * item.size,
        "x": rows[:, 2],
        "y": rows[:, 3],
    }
