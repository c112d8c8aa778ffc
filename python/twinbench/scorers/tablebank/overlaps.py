"""How detections and tables overlap: pair by pair, and in pixels of the page."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Floats, Ints, batches, expand, first_largest, opens_run
from twinbench.core.run import Run
from twinbench.kit.boxes import area, iou, overlap
from twinbench.kit.matching import greedy_match, pairs_within

_ROWS_IN_BATCH = 1 << 20  # The sweep grows with the square of a page's boxes.


@dataclass(frozen=True)
class Pairs:
    """A row for each scored detection, then for each table that none is paired with.

    Boxes are truncated, and the side that a row lacks is NaN. `precision` and `recall` are the
    overlap's share of one box and of the other, as the protocol names them.
    """

    page: Ints
    score: Floats
    detected: Floats
    true_box: Floats
    iou: Floats
    precision: Floats
    recall: Floats


def pair_up(
    page: Ints, box: Floats, scores: Floats, true_page: Ints, true_box: Floats, run: Run
) -> Pairs:
    """Give each detection its table, if any, and measure what they share."""
    partner = _partners(page, box, true_page, true_box, run)
    missed = np.flatnonzero(np.bincount(partner[partner >= 0], minlength=true_page.size) == 0)
    run.note("misses-are-free", missed.size)
    # Index -1 takes the row of NaN that stands for no box.
    true = np.vstack([np.trunc(true_box), np.full(4, np.nan)])[np.concatenate([partner, missed])]
    detected = np.vstack([np.trunc(box), np.full((missed.size, 4), np.nan)])

    shared = overlap(detected, true, inclusive=True)
    precision, recall = _share(shared, detected), _share(shared, true)
    run.note("swapped-precision-recall", precision != recall)
    if run.has("swapped-precision-recall"):
        precision, recall = recall, precision
    return Pairs(
        page=np.concatenate([page, true_page[missed]]),
        score=np.concatenate([scores, np.full(missed.size, np.nan)]),
        detected=detected,
        true_box=true,
        iou=iou(detected, true, inclusive=True),
        precision=precision,
        recall=recall,
    )


def covered_areas(
    page: Ints, box: Floats, true_page: Ints, true_box: Floats, page_count: int
) -> Floats:
    """Return three columns: each page's pixels in any detection, in any true box, and in both.

    The tops and bottoms of a page's boxes cut it into strips, and each strip is swept from left
    to right. The naive twin is `area_sums` in tests/naive/tablebank.py.
    """
    boxes = np.concatenate([box, true_box]) + np.array([0, 0, 1, 1])
    solid = np.flatnonzero((boxes[:, 2:] > boxes[:, :2]).all(axis=1))
    is_true = solid >= page.size
    boxes, box_page = boxes[solid], np.concatenate([page, true_page])[solid]

    edge_page, edge_y = np.tile(box_page, 2), boxes[:, 1::2].ravel("F")
    order = np.lexsort((edge_y, edge_page))
    opens = opens_run(edge_page[order], edge_y[order])
    edge_strip = np.empty(order.size, np.int64)
    edge_strip[order] = np.cumsum(opens) - 1
    first, stop = edge_strip.reshape(2, -1)
    strip_page, strip_top = edge_page[order[opens]], edge_y[order[opens]]
    # The height below a page's last edge is meaningless, but no box lies in that strip.
    height = np.diff(strip_top, append=0)

    areas = np.zeros((page_count, 3))
    arrivals = np.bincount(first, minlength=height.size) - np.bincount(stop, minlength=height.size)
    for batch in batches(np.cumsum(arrivals), _ROWS_IN_BATCH):
        low, high = (np.clip(strips, batch.start, batch.stop) for strips in (first, stop))
        row, strip = expand(low, high - low)
        x, strip = boxes[row, ::2].ravel("F"), np.tile(strip, 2)
        order = np.lexsort((x, strip))
        # A left side adds 1 to the boxes that cover the sweep, and a right side takes 1 away.
        step, of_truth = np.repeat([1, -1], row.size)[order], np.tile(is_true[row], 2)[order]
        in_detected, in_true = np.cumsum(step * ~of_truth) > 0, np.cumsum(step * of_truth) > 0
        strip = strip[order]
        piece = np.diff(x[order], append=0) * height[strip]
        for k, inside in enumerate((in_detected, in_true, in_detected & in_true)):
            areas[:, k] += np.bincount(strip_page[strip[inside]], piece[inside], page_count)
    return areas


def _partners(page: Ints, box: Floats, true_page: Ints, true_box: Floats, run: Run) -> Ints:
    """Return each detection's table, or -1. Both rules are applied, to note where they differ."""
    left, right = pairs_within(page, true_page)
    nearest, best = np.full((2, page.size), -1)
    chosen = _by_nearest_corner(left, box[left], true_box[right])
    nearest[left[chosen]] = right[chosen]
    chosen = _one_to_one(left, right, np.trunc(box)[left], np.trunc(true_box)[right])
    best[left[chosen]] = right[chosen]
    run.note("nearest-corner", nearest != best)
    return np.asarray(nearest if run.has("nearest-corner") else best)


def _by_nearest_corner(left: Ints, detected: Floats, true: Floats) -> Ints:
    """Choose for each detection the table whose top-left corner is nearest, the first on a tie."""
    across, down = (detected[:, :2] - true[:, :2]).T
    return first_largest(left, -np.sqrt(across * across + down * down))


def _one_to_one(left: Ints, right: Ints, detected: Floats, true: Floats) -> Ints:
    """Choose pairs that overlap by falling IoU, each if neither of its boxes is taken."""
    values = iou(detected, true, inclusive=True)
    rows = np.flatnonzero(values > 0)
    # Ties go by coordinates, so that the order of the files cannot change a score.
    rows = rows[np.lexsort(np.column_stack([-values[rows], true[rows], detected[rows]]).T[::-1])]
    return rows[greedy_match(left[rows], right[rows])]


def _share(shared: Floats, boxes: Floats) -> Floats:
    whole = area(boxes, inclusive=True)
    return np.asarray(np.divide(shared, whole, out=np.zeros(shared.size), where=shared > 0))
