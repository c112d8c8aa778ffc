"""Signed errors of poses, and the part that they share.

Poses are (n, 3, 4). An offset has six numbers, in the camera's axes: the shift of the model's
centre in x, y and depth, and then the turn about each of those axes in degrees.
"""

from __future__ import annotations

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Floats

_AXES = ("x (right)", "y (down)", "depth", "about x", "about y", "about depth")
_PERCENTILES = {"p10": 10, "p25": 25, "median": 50, "p75": 75, "p90": 90}
_ROUNDING = 1e-6
# A bias needs this lead of one sign over the other, both in standard deviations of a fair coin and
# as a share. The share is for large sets, whose frames are seldom independent.
_SURE_LEAD = 4
_LEAST_LEAD = 0.25


@np.errstate(all="ignore")
def centred(poses: Floats, centre: Floats) -> Floats:
    """Return the poses of the same models with their origins at `centre`, (n, 3)."""
    rotation = poses[:, :, :3]
    return np.dstack([rotation, poses[:, :, 3] + (rotation * centre[:, None]).sum(axis=2)])


@np.errstate(all="ignore")
def moved(poses: Floats, centre: Floats, offset: Floats) -> Floats:
    """Add one offset to every pose. Each turns about its model's `centre`."""
    vector = np.radians(offset[3:])
    angle = np.linalg.norm(vector)
    cross = np.cross(np.eye(3), vector / (angle or 1))
    turn = np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    place = centred(poses, centre)[:, :, 3] + offset[:3]
    return centred(np.dstack([turn @ poses[:, :, :3], place]), -centre)


@np.errstate(all="ignore")
def signed_offsets(pred: Floats, truth: Floats) -> Floats:
    """Return the (n, 6) offsets between centred poses. The turn is valid up to 90 degrees."""
    between = pred[:, :, :3] @ truth[:, :, :3].swapaxes(1, 2)
    axis = (between[:, [2, 0, 1], [1, 2, 0]] - between[:, [1, 2, 0], [2, 0, 1]]) / 2
    sine = np.linalg.norm(axis, axis=1, keepdims=True)
    turn = axis * np.degrees(np.arcsin(np.minimum(sine, 1))) / np.where(sine > 0, sine, 1)
    return np.hstack([(pred - truth)[:, :, 3], turn])


def bias_of(offsets: Floats, is_used: Bools) -> Floats:
    """Return the median of each column's used offsets if one sign clearly leads, else 0."""
    bias = np.zeros(len(_AXES))
    for k in range(bias.size):
        values = offsets[is_used[:, k], k]
        lead = abs(np.sign(values[np.abs(values) > _ROUNDING]).sum())
        if lead > max(_SURE_LEAD * np.sqrt(values.size), _LEAST_LEAD * values.size):
            bias[k] = np.median(values)
    return np.where(np.abs(bias) > _ROUNDING, bias, 0)


def signed_table(offsets: Floats, is_used: Bools, millimetres: float) -> Table:
    """Return the spread on each axis that has offsets. A unit of length is `millimetres` long."""
    axes, scale = np.flatnonzero(is_used.any(axis=0)), np.repeat([millimetres, 1], 3)
    spread = [np.percentile(offsets[is_used[:, k], k], [*_PERCENTILES.values()]) for k in axes]
    columns = np.reshape(spread, (axes.size, len(_PERCENTILES))).T * scale[axes]
    return {
        "axis": [_AXES[k] for k in axes],
        "unit": ["mm" if k < 3 else "degrees" for k in axes],
        "count": is_used.sum(axis=0)[axes],
        **dict(zip(_PERCENTILES, columns, strict=True)),
        "bias": (bias_of(offsets, is_used) * scale)[axes],
    }
