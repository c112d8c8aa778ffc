"""When the evidence says that a prediction was meant to be read another way."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, SupportsInt, TypeVar

_Name = TypeVar("_Name")
_Reading = TypeVar("_Reading")


class Hits(NamedTuple):
    """The three counts that `reads_better` judges."""

    other: int
    given: int
    chance: int


def reads_better(other: SupportsInt, given: SupportsInt, chance: SupportsInt = 0) -> bool:
    """Judge counts of hits under another reading, as given, and by chance.

    `chance` is the other reading's count against the truth of unrelated items. A weak system can
    gain from a mirrored reading by luck, but it then gains as much against any truth. So the
    other reading must beat both rivals threefold, and by three standard errors.
    """
    hits, rival = int(other), max(int(given), int(chance))
    return hits >= 3 * rival and hits - rival > 3 * math.sqrt(hits + rival)


def best_reading(
    readings: Iterable[tuple[_Name, _Reading]], hits: Callable[[_Reading], Hits]
) -> tuple[_Name, Hits] | None:
    """Return the name and hits of the first reading that `reads_better`."""
    for name, reading in readings:
        if reads_better(*(found := hits(reading))):
            return name, found
    return None
