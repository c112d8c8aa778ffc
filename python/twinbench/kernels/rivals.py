"""How much each box overlaps its rivals: the boxes of its group that have another label."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from twinbench.core.groups import Floats, Ints, stable_order
from twinbench.kernels.backends import Choice, native


@dataclass(frozen=True)
class Boxes:
    """Finite (n, 4) rows (low, low, high, high) of inclusive pixels."""

    corners: Floats
    group: Ints  # from 0
    label: Ints  # below 2**53


def largest_iou(boxes: Boxes, rivals: Boxes, choice: Choice) -> Floats:
    """Return each box's largest IoU with a rival, or 0. The groups of `rivals` never fall."""
    groups = np.arange(boxes.group.max(initial=-1) + 2)
    edges, largest = np.searchsorted(rivals.group, groups), np.zeros(boxes.group.size)
    if choice.backend == "native":
        own = boxes.corners, boxes.label.astype(float), boxes.group
        others = rivals.corners, rivals.label.astype(float), edges
        native().largest_iou(*own, *others, largest, choice.threads)
        return largest

    order = stable_order(boxes.group)
    with np.errstate(all="ignore"):
        mine, theirs = _measures(boxes.corners[order]), _measures(rivals.corners)[:, :, None]
        for k, (first, end) in enumerate(pairwise(np.searchsorted(boxes.group[order], groups))):
            rows, against = order[first:end], slice(edges[k], edges[k + 1])
            ious = _all_ious(theirs[:, against], mine[:, first:end])
            ious[rivals.label[against, None] == boxes.label[rows]] = 0
            largest[rows] = np.fmax.reduce(ious, axis=0, initial=0)
    return largest


def _measures(corners: Floats) -> Floats:
    """Return contiguous rows for the four edges and the area."""
    top, left, foot, right = corners.T
    return np.array([top, left, foot, right, (foot - top + 1) * (right - left + 1)])


def _all_ious(a: Floats, b: Floats) -> Floats:
    """Return the IoU of every pair, without listing the pairs; 0 or NaN where none meet."""
    height = np.minimum(a[2], b[2]) - np.maximum(a[0], b[0]) + 1
    width = np.minimum(a[3], b[3]) - np.maximum(a[1], b[1]) + 1
    shared = np.maximum(height, 0) * np.maximum(width, 0)
    return np.asarray(shared / (a[4] + b[4] - shared))
