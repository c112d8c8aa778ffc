"""Split work that grows with the square of a page's content, so that memory stays bounded."""

from __future__ import annotations

import numpy as np

from twinbench._groups import Ints, opens_run

_ROWS_IN_BATCH = 1 << 20


def batches(costs: Ints) -> list[slice]:
    """Return consecutive ranges of items that each cost about a million rows."""
    starts = np.flatnonzero(opens_run(np.cumsum(costs) // _ROWS_IN_BATCH)).tolist()
    return list(map(slice, starts, [*starts[1:], costs.size]))
