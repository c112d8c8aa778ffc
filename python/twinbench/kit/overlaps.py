"""Find the pairs of outlines that overlap well, without trying all pairs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Floats, Ints, expand
from twinbench.core.run import Run
from twinbench.kit.boxes import overlap as box_overlap
from twinbench.kit.budgets import over_budget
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
    a: Outlines,
    a_group: Ints,
    b: Outlines,
    b_group: Ints,
    least: float,
    one_direction: bool,
    run: Run,
) -> Overlaps:
    """Return the pairs in one group with an IoU of at least `least`, which is above 0.

    An outline whose group is negative takes no part. `b` is the prediction: a group or an outline
    of it that is past a limit is set aside, and has no pairs.
    """
    # Both sides form one list, in which `b` follows `a`.
    group, boxes = np.concatenate([a_group, b_group]), np.vstack([a.boxes, b.boxes])
    area = np.concatenate([a.area(one_direction), b.area(one_direction)])
    rows = np.flatnonzero((group >= 0) & (area > 0))
    near, is_crowded = _near_pairs(
        group[rows], boxes[rows], area[rows], rows >= a_group.size, least
    )
    left, right = rows[near[:, np.lexsort(near[::-1])]]
    right = right - a_group.size
    iou = outline_iou(a, left, b, right, one_direction)
    is_tangled = np.zeros(b_group.size, bool)
    is_tangled[right[np.isnan(iou)]] = True

    def crowded(k: int) -> str:
        return (
            f"{b.source_of(int(np.argmax(b_group == k)))}: too many tables or cells lie on top of"
            " one another to be matched. Remove the repeats."
        )

    def tangled(k: int) -> str:
        return (
            f"{b.source_of(k)}: an outline of {b.count[k]} points crosses a true one too often to"
            " be compared with it. Simplify it."
        )

    run.set_aside("tables:overlaps", is_crowded, crowded)
    run.set_aside("tables:outline", is_tangled, tangled)
    kept = (iou >= least) & ~is_tangled[right]
    return Overlaps(left[kept], right[kept], iou[kept])


def _near_pairs(
    group: Ints, boxes: Floats, area: Floats, is_b: Bools, least: float
) -> tuple[Ints, Bools]:
    """Return the (2, n) pairs whose boxes allow that IoU, and mark the groups past a limit."""
    partners, first, counts = _candidates(group, boxes, is_b)
    size = np.bincount(group)
    is_crowded = over_budget(np.bincount(group, counts) - size, MOST_TRIED)
    counts[is_crowded[group]] = 0
    kept, total = [], 0
    ends = np.flatnonzero(np.diff(np.cumsum(counts) // _PAIRS_AT_ONCE)) + 1
    for batch in np.split(np.arange(group.size), ends):
        owner, place = expand(first[batch], counts[batch] * ~is_crowded[group[batch]])
        i, j = batch[owner], partners[place]
        # The boxes share at least as much as the outlines, and the union is at least the larger.
        shared = box_overlap(boxes[i], boxes[j], inclusive=False)
        close = shared >= (least - 1e-9) * np.maximum(area[i], area[j])
        kept.append(np.sort([i[close], j[close]], axis=0))
        total += int(close.sum())
        if total > MOST_CLOSE + group.size:
            pairs = np.hstack(kept)
            extra = np.bincount(group[pairs[0]], minlength=size.size) - size
            is_crowded |= over_budget(extra, MOST_CLOSE)
            kept = [pairs[:, ~is_crowded[group[pairs[0]]]]]
            total = kept[0].shape[1]
    return np.hstack(kept), is_crowded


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
