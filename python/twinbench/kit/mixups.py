"""When the evidence says that a prediction was meant to be read another way."""

from __future__ import annotations

import math
from typing import SupportsInt


def reads_better(other: SupportsInt, given: SupportsInt, chance: SupportsInt = 0) -> bool:
    """Judge counts of hits under another reading, as given, and by chance.

    `chance` is the other reading's count against the truth of unrelated items. A weak system can
    gain from a mirrored reading by luck, but it then gains as much against any truth. So the
    other reading must beat both rivals threefold, and by three standard errors.
    """
    hits, rival = int(other), max(int(given), int(chance))
    return hits >= 3 * rival and hits - rival > 3 * math.sqrt(hits + rival)
