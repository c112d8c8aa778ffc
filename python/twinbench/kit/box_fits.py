"""Fit boxes to their targets where most pairs may be wrong.

`boxes` is (n, 4, k): k versions of n boxes, each version fitted by itself. `target` is (n, 4, 1).
A fit starts from the value on which most pairs agree, and then weighs each pair by its overlap.
Both languages must find the same, so nothing is drawn at random.
"""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints, opens_run
from twinbench.kit.boxes import iou

_ROUNDS = 2
_PROPOSALS = 12  # For each image.


def moved(boxes: Floats, scale: Floats, offset: Floats) -> Floats:
    """Return the boxes times `scale` plus `offset`, whose second axis is x and y."""
    return boxes * _twice(scale) + _twice(offset)


def closeness(ious: Floats) -> Floats:
    """Grade each IoU from 0, for a miss, to 500. Whole numbers have exact sums."""
    return np.maximum(np.floor(1000 * ious - 499.5), 0)


def fit_axes(boxes: Floats, target: Floats, with_offset: bool) -> tuple[Floats, Floats]:
    """Return a (1, 2, k) scale and offset for x and y; NaN where nothing fits."""
    measure = _sides if with_offset else _centres
    scale = _commonest(measure(target) / measure(boxes), are_ratios=True)
    offset = np.zeros(scale.shape)
    if with_offset:
        offset = _commonest(_centres(target) - scale * _centres(boxes), are_ratios=False)
    for _ in range(_ROUNDS):
        # Least squares on the edges: about their mean with an offset, else about the origin.
        weight = _weights(moved(boxes, scale, offset), target)
        start, end = (with_offset * _mean(_centres(side), weight) for side in (boxes, target))
        a, b = boxes - _twice(start), target - _twice(end)
        scale = _mean(_centres(a * b), weight) / _mean(_centres(a * a), weight)
        offset = end - scale * start
    return scale, offset


def without_bias(boxes: Floats, target: Floats) -> Floats:
    """Move each edge by one share of its box's size: the fault of a detector, not of a format."""
    sides = _twice(_sides(boxes))
    gaps = (target - boxes) / sides
    share = _commonest(gaps, are_ratios=False)
    gaps[~np.isfinite(gaps)] = 0
    for _ in range(_ROUNDS):
        share = _mean(gaps, _weights(boxes + share * sides, target))
    return boxes + share * sides


def fit_images(boxes: Floats, target: Floats, image: Ints, by_scale: bool) -> Floats:
    """Return the (n, k) IoUs once each run of `image` has the scale, or the shift, that suits it.

    Each of an image's first pairs proposes what would bring its own centres together.
    """
    opens = opens_run(image)
    first, group = np.flatnonzero(opens), np.cumsum(opens) - 1
    counts = np.bincount(group)
    here, there = _centres(boxes), _centres(target)
    scale = there / here if by_scale else np.ones(here.shape)
    offset = np.zeros(here.shape) if by_scale else there - here
    best, most = np.zeros(boxes[:, 0].shape), np.zeros(boxes[first, 0].shape)
    for k in range(min(counts.max(), _PROPOSALS)):
        proposer = (first + k % counts)[group]
        ious = iou(moved(boxes, scale[proposer], offset[proposer]), target, inclusive=False)
        support = np.add.reduceat(closeness(ious), first)
        best, most = np.where((support > most)[group], ious, best), np.maximum(support, most)
    return best


def _commonest(values: Floats, are_ratios: bool) -> Floats:
    """Return, down the first axis, the middle of the narrowest range that holds a sixth."""
    usable = np.isfinite(values) & ((values > 0) | (not are_ratios))
    values = np.sort(np.where(usable, values, np.nan), axis=0)
    step = max(len(values) // 12, 1)
    low, high = values[: -2 * step], values[2 * step :]
    width = high / low if are_ratios else high - low
    narrowest = np.argmin(np.where(np.isnan(width), np.inf, width), axis=0, keepdims=True)
    return np.take_along_axis(values, narrowest + step, axis=0)


def _weights(boxes: Floats, target: Floats) -> Floats:
    """The fourth power leaves the chance overlaps of wrong pairs next to no say."""
    return np.square(np.square(iou(boxes, target, inclusive=False)))[:, None]


def _mean(values: Floats, weight: Floats) -> Floats:
    return np.asarray((values * weight).sum(axis=0, keepdims=True) / weight.sum(axis=0))


def _centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def _sides(boxes: Floats) -> Floats:
    return boxes[:, 2:] - boxes[:, :2]


def _twice(by_axis: Floats) -> Floats:
    return np.hstack([by_axis, by_axis])
