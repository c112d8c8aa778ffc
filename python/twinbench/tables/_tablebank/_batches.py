"""Split work that grows with the square of a page's content, so that memory stays bounded."""

from __future__ import annotations

from collections.abc import Iterator

from twinbench.core import groups
from twinbench.core.groups import Ints

_ROWS_IN_BATCH = 1 << 20


def batches(costs: Ints) -> Iterator[slice]:
    """Return consecutive ranges of items that each cost about a million rows."""
    return groups.batches(costs, _ROWS_IN_BATCH)
