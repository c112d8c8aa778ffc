"""Exact areas and overlaps of outlines, which may be concave or cross themselves.

The plane is cut into upright slabs at every corner and every crossing. No edges cross inside a
slab, so what lies between two neighbouring edges is a trapezium with one winding number.

An outline that crosses itself encloses several loops, as a bow tie does two. Some run clockwise
and some the other way, and `one_direction` counts only the direction with the larger area.

An area is NaN where outlines are so tangled that measuring it would take over `MOST_PIECES`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Floats, Ints, expand, opens_run, starts_of
from twinbench.kit.boxes import overlap as box_overlap

LARGEST_COORDINATE = limit("coordinate")
MOST_PIECES = limit("outline_pieces")
"""How many pieces of edges, or pairs of such pieces, one comparison may take."""

_EDGES_AT_ONCE = 50_000


@dataclass(frozen=True)
class Outlines:
    """Closed outlines whose (m, 2) `points` lie end to end, `count` for each.

    `source_of` names the file of an outline, for messages.
    """

    points: Floats
    count: Ints
    source_of: Callable[[int], str]

    @cached_property
    def start(self) -> Ints:
        """Where the points of each outline begin."""
        return starts_of(self.count)

    @cached_property
    def boxes(self) -> Floats:
        """The bounding boxes, as rows (x1, y1, x2, y2)."""
        boxes, filled = np.zeros((self.count.size, 4)), self.count > 0
        boxes[filled, :2] = np.minimum.reduceat(self.points, self.start[filled])
        boxes[filled, 2:] = np.maximum.reduceat(self.points, self.start[filled])
        return boxes

    @cached_property
    def is_box(self) -> Bools:
        """Mark the upright rectangles, with or without the first corner repeated at the end."""
        rows = np.flatnonzero((self.count == 4) | (self.count == 5))
        corners = self.points[self.start[rows, None] + np.arange(5) % self.count[rows, None]]
        x, y = (corners[:, 1:] == corners[:, :4]).transpose(2, 1, 0)
        upright = (x[0] & y[1] & x[2] & y[3]) | (y[0] & x[1] & y[2] & x[3])
        is_box = np.zeros(self.count.size, bool)
        is_box[rows] = upright & (corners[:, 0] == corners[:, 4]).all(axis=1)
        return is_box

    def area(self, one_direction: bool) -> Floats:
        """Return the areas; with `one_direction`, of the loops in the main direction alone."""
        return np.asarray(self._areas[int(one_direction)])

    @cached_property
    def _areas(self) -> Floats:
        sides = self.boxes[:, 2:] - self.boxes[:, :2]
        areas = np.tile(sides[:, 0] * sides[:, 1], (2, 1))
        others = np.flatnonzero(~self.is_box)
        areas[:, others] = _common_area([(self, others)])
        return areas


def outline_iou(a: Outlines, i: Ints, b: Outlines, j: Ints, one_direction: bool) -> Floats:
    """Return the IoU of outlines ``a[i]`` and ``b[j]``.

    It is rounded to 12 decimals, so that a value on a threshold stays there whatever the slopes.
    """
    shared = box_overlap(a.boxes[i], b.boxes[j], inclusive=False)
    hard = np.flatnonzero((shared > 0) & ~(a.is_box[i] & b.is_box[j]))
    shared[hard] = _common_area([(a, i[hard]), (b, j[hard])])[int(one_direction)]
    union = a.area(one_direction)[i] + b.area(one_direction)[j] - shared
    iou = np.divide(shared, union, out=np.zeros(i.size), where=~(union <= 0))
    return np.asarray(np.floor(iou * 1e12 + 0.5) / 1e12)


def _common_area(sides: list[tuple[Outlines, Ints]]) -> Floats:
    """Return, for each job, the area inside the chosen outline of every side.

    Row 0 counts every loop, and row 1 those in the main direction.
    """
    points = np.sum([side.count[rows] for side, rows in sides], axis=0)
    if not points.size:
        return np.zeros((2, 0))
    if points.size == 1 or points.sum() <= _EDGES_AT_ONCE:
        area = _sweep(sides)
        if area is not None:
            return area
    if points.size == 1:
        return np.full((2, 1), np.nan)
    # The work grows with the square of the points, so this cut soon leaves a scribble by itself.
    work = np.cumsum((points + 1.0) ** 2)
    cut = max(np.count_nonzero(work <= work[-1] / 2), 1)
    halves = (slice(cut), slice(cut, None))
    return np.hstack(
        [_common_area([(side, rows[half]) for side, rows in sides]) for half in halves]
    )


def _sweep(sides: list[tuple[Outlines, Ints]]) -> Floats | None:
    """Measure all jobs at once, or return None if that takes over `MOST_PIECES`."""
    parts = [_edges(*side) for side in sides]
    job, edges, turn = (np.concatenate(column) for column in zip(*parts, strict=True))
    side_of = np.repeat(np.arange(len(sides)), [part[0].size for part in parts])

    cut_job, cut_x, first, counts = _slabs(job, edges, job[:0], np.zeros(0))
    if counts.sum() > MOST_PIECES:
        return None
    edge, slab = expand(first, counts)
    crossings = _crossings(edges[edge], slab, cut_x)
    if crossings is None:
        return None
    cut_job, cut_x, first, counts = _slabs(job, edges, cut_job[crossings[0]], crossings[1])
    if counts.sum() > MOST_PIECES:
        return None
    edge, slab = expand(first, counts)
    y = _height(edges[edge], (cut_x[slab] + cut_x[slab + 1]) / 2)
    order = np.lexsort((y, slab))
    edge, slab, y = edge[order], slab[order], y[order]

    # Outlines are closed, so the running winding number is back at 0 when a slab ends.
    inside, in_main = np.ones((2, edge.size), bool)
    for side in range(len(sides)):
        winding = np.cumsum(turn[edge] * (side_of[edge] == side))
        inside &= winding != 0
        in_main &= winding > 0
    gap = np.flatnonzero(inside)
    pieces = (cut_x[slab[gap] + 1] - cut_x[slab[gap]]) * (y[gap + 1] - y[gap])
    owner, size = job[edge[gap]], sides[0][1].size
    return np.array([np.bincount(owner, p, size) for p in (pieces, pieces * in_main[gap])], float)


def _edges(outlines: Outlines, rows: Ints) -> tuple[Ints, Floats, Ints]:
    """Return the job, the left and right end, and the winding step of each edge not upright.

    Steps are signed so that the outline's majority direction winds positively.
    """
    start, count = outlines.start[rows], outlines.count[rows]
    job, point = expand(start, count)
    following = np.where(point + 1 == (start + count)[job], start[job], point + 1)
    p, q, origin = outlines.points[point], outlines.points[following], outlines.points[start[job]]
    u, v = p - origin, q - origin
    shoelace = np.bincount(job, u[:, 0] * v[:, 1] - v[:, 0] * u[:, 1], rows.size)
    rightward = q[:, 0] > p[:, 0]
    edges = np.where(rightward[:, None], np.hstack([p, q]), np.hstack([q, p]))
    kept = (p[:, 0] != q[:, 0]) & (count[job] > 2)
    return job[kept], edges[kept], np.where(rightward == (shoelace[job] > 0), 1, -1)[kept]


def _slabs(
    job: Ints, edges: Floats, more_jobs: Ints, more_x: Floats
) -> tuple[Ints, Floats, Ints, Ints]:
    """Return the job and the x of each cut, and each edge's first slab and number of slabs."""
    jobs = np.concatenate([job, job, more_jobs])
    x = np.concatenate([edges[:, 0], edges[:, 2], more_x])
    order = np.lexsort((x, jobs))
    opens = opens_run(jobs[order], x[order])
    cut = np.empty_like(order)
    cut[order] = np.cumsum(opens) - 1
    first = cut[: job.size]
    return jobs[order[opens]], x[order[opens]], first, cut[job.size : 2 * job.size] - first


def _crossings(edges: Floats, slab: Ints, cut_x: Floats) -> tuple[Ints, Floats] | None:
    """Return the slab and the x of every crossing of two edges inside a slab."""
    left, right = _height(edges, cut_x[slab]), _height(edges, cut_x[slab + 1])
    order = np.lexsort((right, left, slab))
    slab, left, right = slab[order], left[order], right[order]
    # Edges that lie in the same order on both sides of their slab do not cross.
    tangled = np.isin(slab, slab[1:][(slab[1:] == slab[:-1]) & (right[1:] < right[:-1])])
    slab, left, right = slab[tangled], left[tangled], right[tangled]
    after = np.arange(1, slab.size + 1)
    counts = np.searchsorted(slab, slab, "right") - after
    if counts.sum() > MOST_PIECES:
        return None
    a, b = expand(after, counts)
    a, b = a[right[b] < right[a]], b[right[b] < right[a]]
    share = (left[b] - left[a]) / ((left[b] - left[a]) + (right[a] - right[b]))
    return slab[a], cut_x[slab[a]] + share * (cut_x[slab[a] + 1] - cut_x[slab[a]])


def _height(edges: Floats, x: Floats) -> Floats:
    x1, y1, x2, y2 = edges.T
    return np.asarray(y1 + (x - x1) * (y2 - y1) / (x2 - x1))
