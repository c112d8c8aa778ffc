"""Find the pairs of outlines that overlap well, without trying all pairs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, expand
from twinbench.kit.boxes import overlap as box_overlap
from twinbench.kit.polygons import Outlines, outline_iou

MOST_TRIED = limit("tried_pairs")
MOST_CLOSE = limit("close_pairs")
"""How many pairs may be tried, and be close, beyond one for each outline."""

_PAIRS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Overlaps:
    """Pairs of rows with their IoU, by left row and then right row."""

    left: Ints
    right: Ints
    iou: Floats


def close_pairs(
    a: Outlines, a_group: Ints, b: Outlines, b_group: Ints, least: float, one_direction: bool
) -> Overlaps:
    """Return the pairs in one group with an IoU of at least `least`, which is above 0.

    An outline whose group is negative takes no part.
    """
    # Both sides form one list, in which `b` follows `a`.
    group, boxes = np.concatenate([a_group, b_group]), np.vstack([a.boxes, b.boxes])
    area = np.concatenate([a.area(one_direction), b.area(one_direction)])
    rows = np.flatnonzero((group >= 0) & (area > 0))
    partners, first, counts = _candidates(group[rows], boxes[rows], rows >= a_group.size)

    def refuse(worst: int) -> InputError:
        source = a.source_of(worst) if worst < a_group.size else b.source_of(worst - a_group.size)
        message = f"{source}: too many tables or cells lie on top of one another. Check the Coords."
        return InputError("tables:overlaps", message)

    if counts.sum() > MOST_TRIED + group.size:
        raise refuse(rows[counts.argmax()])
    kept, room = [], MOST_CLOSE + group.size
    ends = np.flatnonzero(np.diff(np.cumsum(counts) // _PAIRS_AT_ONCE)) + 1
    for batch in np.split(np.arange(rows.size), ends):
        owner, place = expand(first[batch], counts[batch])
        i, j = rows[batch[owner]], rows[partners[place]]
        # The boxes share at least as much as the outlines, and the union is at least the larger.
        close = box_overlap(boxes[i], boxes[j], inclusive=False) >= (least - 1e-9) * np.maximum(
            area[i], area[j]
        )
        kept.append(np.sort([i[close], j[close]], axis=0))
        room -= int(close.sum())
        if room < 0:
            raise refuse(j[close].max())
    left, right = np.hstack(kept)
    order = np.lexsort((right, left))
    left, right = left[order], right[order] - a_group.size
    iou = outline_iou(a, left, b, right, one_direction)
    return Overlaps(left[iou >= least], right[iou >= least], iou[iou >= least])


def _candidates(group: Ints, boxes: Floats, is_b: Bools) -> tuple[Ints, Ints, Ints]:
    """Return, as ranges of `partners`, the boxes of the other side that begin within each box.

    Each group is swept along the axis that gives it fewer pairs.
    """
    along_x, along_y = (_sweep(group, boxes[:, axis::2], is_b) for axis in (0, 1))
    use_y = (np.bincount(group, along_y[2]) < np.bincount(group, along_x[2]))[group]
    return (
        np.concatenate([along_x[0], along_y[0]]),
        np.where(use_y, along_y[1] + group.size, along_x[1]),
        np.where(use_y, along_y[2], along_x[2]),
    )


def _sweep(group: Ints, extent: Floats, is_b: Bools) -> tuple[Ints, Ints, Ints]:
    rank = np.unique(extent.ravel(), return_inverse=True)[1].reshape(-1, 2)
    key = (2 * group + is_b) * extent.size + rank[:, 0]
    order = np.argsort(key, kind="stable")
    other = (2 * group + 1 - is_b) * extent.size
    # Two boxes that begin together are found from the side of `a` alone.
    first = np.searchsorted(key[order], other + rank[:, 0] + is_b)
    return order, first, np.maximum(np.searchsorted(key[order], other + rank[:, 1]) - first, 0)
