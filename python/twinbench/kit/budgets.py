"""Choose the items to leave out where many share one limit on time or memory."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools


def over_budget(costs: NDArray[Any], most: float) -> Bools:
    """Mark the fewest items without which the costs add up to at most `most`, which is not below 0.

    Those are the dearest ones, and of equals the later ones.
    """
    order = np.argsort(costs, kind="stable")
    marked = np.zeros(costs.size, bool)
    marked[order] = np.cumsum(costs[order]) > most
    return marked
