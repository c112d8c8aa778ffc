"""Ratios that are 0, not undefined, where there is nothing to divide by."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from twinbench.core.contract import Table
from twinbench.core.groups import Floats
from twinbench.kit.items import NOISE


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """Return `part` over `whole`, element by element, with 0 where `whole` is 0."""
    part, whole = np.broadcast_arrays(np.asarray(part, float), np.asarray(whole, float))
    return np.asarray(np.divide(part, whole, out=np.zeros(part.shape), where=whole != 0))


def f1(precision: Floats, recall: Floats) -> Floats:
    """Return the harmonic mean of each precision and recall, which is 0 where both are."""
    return ratio(2 * precision * recall, precision + recall)


def share_curves(scores: Mapping[str, Floats]) -> Table:
    """Return the table ``curves``: for each kind of score, the share of items that reach x."""
    x = np.arange(101) / 100
    shares = [(values > x[:, None] - NOISE).mean(axis=1) for values in scores.values()]
    curve = [name for name in scores for _ in x]
    return {"curve": curve, "x": np.tile(x, len(shares)), "y": np.concatenate(shares)}
