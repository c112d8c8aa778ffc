"""How detections and tables overlap: pair by pair, and in pixels of the page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from twinbench.core import groups
from twinbench.core.groups import Floats, Ints, expand, first_largest, opens_run
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.kit.boxes import area as box_area
from twinbench.kit.boxes import iou as box_iou
from twinbench.kit.boxes import overlap as box_overlap
from twinbench.kit.matching import greedy_match, pairs_within

_ROWS_IN_BATCH = 1 << 20


@dataclass(frozen=True)
class Pairs:
    """A row for each scored detection, then for each table that none is paired with.

    The side that a row lacks is NaN. `of_detected` and `of_true` are the overlap's share of each.
    """

    page: Ints
    score: Floats
    detected: Floats
    true: Floats
    iou: Floats
    of_detected: Floats
    of_true: Floats


def _pair(
    page: Ints,
    box: Floats,
    scores: Floats,
    true_page: Ints,
    true_box: Floats,
    quirks: Quirks,
    run: Run,
) -> Pairs:
    detected, true = np.trunc(box), np.trunc(true_box)
    left, right = pairs_within(page, true_page)
    nearest, best = np.full((2, page.size), -1)
    chosen = _by_nearest_corner(left, box[left], true_box[right])
    nearest[left[chosen]] = right[chosen]
    chosen = _one_to_one(left, right, detected[left], true[right])
    best[left[chosen]] = right[chosen]
    run.note("nearest-corner", (nearest != best).sum())
    table = nearest if "nearest-corner" in quirks else best

    missed = np.flatnonzero(np.bincount(table[table >= 0], minlength=true_page.size) == 0)
    run.note("misses-are-free", missed.size)
    # Index -1 takes the row of NaN that stands for no box.
    true = np.vstack([true, np.full(4, np.nan)])[np.concatenate([table, missed])]
    detected = np.vstack([detected, np.full((missed.size, 4), np.nan)])
    shared = box_overlap(detected, true, inclusive=True)
    of_detected, of_true = (
        np.divide(
            shared, box_area(boxes, inclusive=True), out=np.zeros(shared.size), where=shared > 0
        )
        for boxes in (detected, true)
    )
    run.note("swapped-precision-recall", (of_detected != of_true).sum())
    return Pairs(
        page=np.concatenate([page, true_page[missed]]),
        score=np.concatenate([scores, np.full(missed.size, np.nan)]),
        detected=detected,
        true=true,
        iou=box_iou(detected, true, inclusive=True),
        of_detected=of_detected,
        of_true=of_true,
    )


def _by_nearest_corner(left: Ints, detected: Floats, true: Floats) -> Ints:
    across, down = (detected[:, :2] - true[:, :2]).T
    return first_largest(left, -np.sqrt(across * across + down * down))


def _one_to_one(left: Ints, right: Ints, detected: Floats, true: Floats) -> Ints:
    iou = box_iou(detected, true, inclusive=True)
    rows = np.flatnonzero(iou > 0)
    # Ties go by coordinates, so that the order of the files cannot change a score.
    rows = rows[np.lexsort(np.column_stack([-iou[rows], true[rows], detected[rows]]).T[::-1])]
    return rows[greedy_match(left[rows], right[rows])]


def covered_areas(
    detected_page: Ints, detected: Floats, true_page: Ints, true: Floats, page_count: int
) -> Floats:
    """Return three rows: each page's pixels in any detection, in any true box, and in both.

    The tops and bottoms of a page's boxes cut it into strips, and each strip is swept from left
    to right.
    """
    boxes = np.concatenate([detected, true]) + np.array([0, 0, 1, 1])
    solid = np.flatnonzero((boxes[:, 2:] > boxes[:, :2]).all(axis=1))
    boxes, page = boxes[solid], np.concatenate([detected_page, true_page])[solid]
    is_true = solid >= detected_page.size

    edge_page, edge_y = np.tile(page, 2), boxes[:, 1::2].ravel("F")
    order = np.lexsort((edge_y, edge_page))
    opens = opens_run(edge_page[order], edge_y[order])
    edge_strip = np.empty(order.size, np.int64)
    edge_strip[order] = np.cumsum(opens) - 1
    first, stop = edge_strip.reshape(2, -1)
    strip_page, strip_top = edge_page[order[opens]], edge_y[order[opens]]
    # The height below a page's last edge is meaningless, but no box lies in that strip.
    height = np.diff(strip_top, append=0)

    areas = np.zeros((3, page_count))
    arrivals = np.bincount(first, minlength=height.size) - np.bincount(stop, minlength=height.size)
    for batch in batches(np.cumsum(arrivals)):
        low, high = (np.clip(strips, batch.start, batch.stop) for strips in (first, stop))
        box, strip = expand(low, high - low)
        x, strip = boxes[box, ::2].ravel("F"), np.tile(strip, 2)
        order = np.lexsort((x, strip))
        step, of_truth = np.repeat([1, -1], box.size)[order], np.tile(is_true[box], 2)[order]
        in_detected, in_true = np.cumsum(step * ~of_truth) > 0, np.cumsum(step * of_truth) > 0
        strip = strip[order]
        piece = np.diff(x[order], append=0) * height[strip]
        for row, inside in enumerate((in_detected, in_true, in_detected & in_true)):
            areas[row] += np.bincount(strip_page[strip[inside]], piece[inside], page_count)
    return areas


def batches(costs: Ints) -> Iterator[slice]:
    """Return consecutive ranges of items that each cost about a million rows."""
    return groups.batches(costs, _ROWS_IN_BATCH)
