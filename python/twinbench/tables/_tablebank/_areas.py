"""Count the pixels that boxes cover, without drawing them."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints, expand, opens_run
from twinbench.tables._tablebank._batches import batches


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
