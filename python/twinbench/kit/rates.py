"""Ratios that are 0, not undefined, where there is nothing to divide by."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from twinbench.core.contract import Table
from twinbench.core.groups import Floats, Ints
from twinbench.kit.items import NOISE


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """Return `part` over `whole`, element by element, with 0 where `whole` is 0."""
    part, whole = np.broadcast_arrays(np.asarray(part, float), np.asarray(whole, float))
    return np.asarray(np.divide(part, whole, out=np.zeros(part.shape), where=whole != 0))


def f1(precision: Floats, recall: Floats) -> Floats:
    """Return the harmonic mean of each precision and recall, which is 0 where both are."""
    return ratio(2 * precision * recall, precision + recall)


def envelope(precision: Floats, group: Ints | None = None) -> Floats:
    """Raise each precision to the largest at or after it, along the last axis.

    `group` gives each point's curve as a number that never falls, where several lie end to end.
    """
    if group is None:
        return np.maximum.accumulate(precision[..., ::-1], axis=-1)[..., ::-1]
    # An offset keeps the curves apart. It goes on ranks, since on the values it would round them.
    distinct, rank = np.unique(precision, return_inverse=True)
    offset = group * distinct.size
    lowered = rank.reshape(precision.shape) - offset
    return distinct[np.maximum.accumulate(lowered[..., ::-1], axis=-1)[..., ::-1] + offset]


def share_curves(scores: Mapping[str, Floats]) -> Table:
    """Return the table ``curves``: for each kind of score, the share of items that reach x."""
    x = np.arange(101) / 100
    shares = [(values > x[:, None] - NOISE).mean(axis=1) for values in scores.values()]
    curve = [name for name in scores for _ in x]
    return {"curve": curve, "x": np.tile(x, len(shares)), "y": np.concatenate(shares)}
