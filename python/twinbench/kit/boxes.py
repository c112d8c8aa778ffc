"""Overlaps of upright boxes whose corners are inclusive pixels.

A box is a row (low, low, high, high); which axis comes first does not matter.
"""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats


def pixel_area(boxes: Floats) -> Floats:
    """Return the area of each (n, 4) box."""
    return (boxes[:, 2] - boxes[:, 0] + 1) * (boxes[:, 3] - boxes[:, 1] + 1)


def pixel_overlap(a: Floats, b: Floats) -> Floats:
    """Return the area that the boxes in each row share."""
    sides: Floats = np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2]) + 1
    sides = np.maximum(sides, 0)
    return sides[:, 0] * sides[:, 1]


def pixel_iou(a: Floats, b: Floats) -> Floats:
    """Return the IoU of the boxes in each row; 0 for an empty or inverted box."""
    with np.errstate(over="ignore", invalid="ignore"):
        shared = pixel_overlap(a, b)
        union = pixel_area(a) + pixel_area(b) - shared
        return np.divide(shared, union, out=np.zeros(shared.size), where=shared > 0)


def box_overlap(a: Floats, b: Floats) -> Floats:
    """Return the area that the boxes in each row share, with no pixel added to a side."""
    sides: Floats = np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])
    return np.maximum(sides[:, 0], 0) * np.maximum(sides[:, 1], 0)
