"""Query lines as the readers of files and of memory hand them over."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of

NO_ID = -1  # in place of an image id or a text id that cannot be read

_NOWHERE = (0, 0, -1, -1)  # It ends before it starts, so it overlaps nothing.
_TOP_SCORE = 1e308


@dataclass(frozen=True)
class Batch:
    """Some consecutive lines, of which the first may belong to an earlier batch's block."""

    is_header: Bools
    ids: Ints
    box_count: Ints
    scores: Floats
    rows_of: Callable[[Ints], Floats]  # the 1-based (n, 5) rows of the lines with these indexes


def wrong_rows(scores: Floats) -> Floats:
    """Return the 1-based rows that stand for boxes that were set aside, and that match nothing.

    Dropping a wrong box would raise the score. For the same reason, a box whose score is NaN
    outranks all others.
    """
    ranked = np.nan_to_num(scores, nan=_TOP_SCORE, posinf=_TOP_SCORE, neginf=-_TOP_SCORE)
    return np.column_stack([np.tile(_NOWHERE, (scores.size, 1)), ranked])


def are_set_aside(boxes: Floats) -> Bools:
    """Mark the (n, 4) boxes that `wrong_rows` made."""
    return np.asarray((boxes == _NOWHERE).all(axis=1))


def rows_in_table(table: Floats, count: Ints, lines: Ints) -> Floats:
    """Return some `lines` of a table in which each line has `count` rows."""
    return table[expand(starts_of(count)[lines], count[lines])[1]]
