"""Areas and overlaps of upright boxes.

A box is a row (low, low, high, high); which axis comes first does not matter. With `inclusive`,
the corners are pixels that belong to the box, so each side is 1 longer. A third axis may hold
several versions of each box, and is broadcast.
"""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats


def area(boxes: Floats, inclusive: bool) -> Floats:
    """Return the area of each of the (n, 4) boxes."""
    return (boxes[:, 2] - boxes[:, 0] + inclusive) * (boxes[:, 3] - boxes[:, 1] + inclusive)


def overlap(a: Floats, b: Floats, inclusive: bool) -> Floats:
    """Return the area that the (n, 4) boxes in each row share."""
    sides: Floats = np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2]) + inclusive
    sides = np.maximum(sides, 0)
    return sides[:, 0] * sides[:, 1]


def iou(a: Floats, b: Floats, inclusive: bool) -> Floats:
    """Return the intersection over union of the boxes in each row.

    `a` and `b` are (n, 4) rows ``[x1, y1, x2, y2]``, counted from the same origin. With
    `inclusive`, the corners are pixels that belong to the box, so each side is 1 longer. A box
    that is empty, inverted or has a NaN gets 0.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        shared = overlap(a, b, inclusive)
        union = area(a, inclusive) + area(b, inclusive) - shared
        return np.divide(shared, union, out=np.zeros(shared.shape), where=shared > 0)


def corners(sized: Floats) -> Floats:
    """Return (n, 4) rows ``[x, y, width, height]`` as ``[x1, y1, x2, y2]``."""
    return np.hstack([sized[:, :2], sized[:, :2] + sized[:, 2:]])


def ordered(boxes: Floats) -> Floats:
    """Return (n, 4) boxes with the low corner first."""
    first, second = boxes[:, :2], boxes[:, 2:]
    return np.hstack([np.minimum(first, second), np.maximum(first, second)])
