"""Line correction: move the edges of boxes onto ruled lines."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from twinbench.core.groups import Floats, Ints, batches, expand, first_largest
from twinbench.core.run import Run
from twinbench.scorers.tablebank.lines import Lines, Segments

_END_REACH = 25  # A line belongs to a box when both its ends are nearer than this to the box's.
_SNAP_REACH = 15  # Under strict, an edge moves less than this.
_SWAP_AXES = [1, 0, 3, 2]
_ROWS_IN_BATCH = 1 << 20  # Each box of a page meets each of its lines.

# From boxes, and the box and the line of each pair, to the boxes' new (low, high) across the lines.
_Rule = Callable[[Floats, Ints, Floats], Floats]


def correct(page: Ints, boxes: Floats, lines: Lines, run: Run) -> Floats:
    """Return the (n, 4) boxes, each corrected with the lines of its page.

    Both protocols' rules are applied, to note where they differ. The naive twins are
    `correct_published` and `correct_strict` in tests/naive/tablebank.py.
    """
    # With x and y swapped, the rules for top and bottom serve for the sides.
    horizontal = _sorted(lines.horizontal.page, lines.horizontal.ends)
    vertical = _sorted(lines.vertical.page, lines.vertical.ends[:, _SWAP_AXES])
    turned = boxes[:, _SWAP_AXES]

    one_direction = np.isin(page, horizontal.page) != np.isin(page, vertical.page)
    run.note("needs-both-directions", one_direction)
    active = ~one_direction | (not run.has("needs-both-directions"))

    far_levels = _apply(_snap_at_any_distance, page, boxes, horizontal)
    near_levels = _apply(_snap_nearby, page, boxes, horizontal)
    run.note("unbounded-snap", active & (far_levels != near_levels).any(axis=1))
    levels = far_levels if run.has("unbounded-snap") else near_levels

    # The published script tests the sides against the last horizontal line, not a vertical one.
    stale_sides = boxes[:, ::2].copy()
    moves = _at_last_line(page, levels, horizontal)
    stale_sides[moves] = _apply(_snap_to_any_line, page[moves], turned[moves], vertical)
    near_sides = _apply(_snap_nearby, page, turned, vertical)
    run.note("stale-line", active & (stale_sides != near_sides).any(axis=1))
    sides = stale_sides if run.has("stale-line") else near_sides

    moved = np.column_stack([sides[:, 0], levels[:, 0], sides[:, 1], levels[:, 1]])
    return np.where(active[:, None], moved, boxes)


def _sorted(page: Ints, ends: Floats) -> Segments:
    order = np.lexsort((ends[:, 1], page))
    return Segments(page[order], ends[order])


def _apply(rule: _Rule, page: Ints, boxes: Floats, lines: Segments) -> Floats:
    starts = np.searchsorted(lines.page, page)
    counts = np.searchsorted(lines.page, page, "right") - starts
    edges = np.empty((page.size, 2))
    for batch in batches(counts, _ROWS_IN_BATCH):
        box, line = expand(starts[batch], counts[batch])
        edges[batch] = rule(boxes[batch], box, lines.ends[line])
    return edges


def _snap_to_any_line(boxes: Floats, box: Ints, ends: Floats) -> Floats:
    """Move the top to the nearest first end of a line, and the bottom to the nearest last end."""
    edges = boxes[:, 1::2].copy()
    for side in (0, 1):
        _move_to_nearest(edges[:, side], box, ends[:, 1 + 2 * side])
    return edges


def _snap_at_any_distance(boxes: Floats, box: Ints, ends: Floats) -> Floats:
    """Do the same with only the lines that span the box, taking their ends as given."""
    spans = (np.abs(ends[:, ::2] - boxes[box, ::2]) < _END_REACH).all(axis=1)
    return _snap_to_any_line(boxes, box[spans], ends[spans])


def _snap_nearby(boxes: Floats, box: Ints, ends: Floats) -> Floats:
    """Move each edge to the nearest line within reach that spans the box, the outer on a tie.

    A box that would collapse keeps both edges.
    """
    first, last = np.minimum(ends[:, 0], ends[:, 2]), np.maximum(ends[:, 0], ends[:, 2])
    spans = np.maximum(np.abs(first - boxes[box, 0]), np.abs(last - boxes[box, 2])) < _END_REACH
    box, place = box[spans], np.floor((ends[spans, 1] + ends[spans, 3]) / 2)
    edges = boxes[:, 1::2].copy()
    for side, inwards in enumerate((1, -1)):
        near = np.flatnonzero(np.abs(place - edges[box, side]) < _SNAP_REACH)
        outer_first = near[np.lexsort((inwards * place[near], box[near]))]
        _move_to_nearest(edges[:, side], box[outer_first], place[outer_first])
    return np.where(edges[:, :1] < edges[:, 1:], edges, boxes[:, 1::2])


def _move_to_nearest(edge: Floats, box: Ints, place: Floats) -> None:
    nearest = first_largest(box, -np.abs(place - edge[box]))
    edge[box[nearest]] = place[nearest]


def _at_last_line(page: Ints, levels: Floats, horizontal: Segments) -> Ints:
    """Return the boxes whose top and bottom both lie near the lowest line of their page."""
    box = np.flatnonzero(np.isin(page, horizontal.page))
    last = horizontal.ends[np.searchsorted(horizontal.page, page[box], "right") - 1]
    return np.compress((np.abs(last[:, 1::2] - levels[box]) < _END_REACH).all(axis=1), box)
