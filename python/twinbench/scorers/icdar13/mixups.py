"""Notes on results that were probably written in another convention."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.boxes import corners, iou
from twinbench.kit.matching import pairs_within
from twinbench.kit.mixups import reads_better
from twinbench.scorers.icdar13.layout import (
    LARGEST_INDEX,
    Layout,
    Truth,
    displayed_size,
    ordered_corners,
)

_MOST_RESULTS = 2000
_FEWEST_BOXES = 5
# At 0.5, a large table in the middle of its page would still hit its own mirror image.
_HIT_IOU = 0.75
_LONGEST_SIDE = 1224  # Of a tabloid sheet, in points.
_POINTS_PER_INCH = 72
_USUAL_DPI = np.array([96, 100, 120, 144, 150, 200, 216, 250, 300, 400, 600])


@dataclass(frozen=True)
class _Reading:
    """The notes that would explain a way to read the boxes, and its hits."""

    codes: list[str]
    dpi: int
    hits: int
    by_chance: int


def note_mixups(pred: Layout, names: list[str], truth: Truth | None, run: Run) -> None:
    """`names` has the document of each file. Most mix-ups show only against `truth`."""
    if run.options["task"] == "str":
        _note_cells(pred, names, run)
        if truth:
            _note_transposed(pred, truth.layout, run)
        return
    boxes = pred.corners[~np.isnan(pred.box[:, 0])]
    run.note("reversed-corners", (boxes[:, 2:] < boxes[:, :2]).any(axis=1))
    tiny = np.sum(((boxes >= 0) & (boxes <= 1.05)).all(axis=1) & (boxes % 1).any(axis=1))
    large = np.sum((boxes > _LONGEST_SIDE).any(axis=1))
    if tiny >= max(0.9 * len(boxes), 1):
        run.note("unit-coordinates", tiny, total=len(boxes))
    elif truth:
        _note_other_readings(pred, truth, run)
    elif large >= max(0.2 * len(boxes), _FEWEST_BOXES):
        run.note("large-coordinates", large, total=len(boxes))


def _note_cells(pred: Layout, names: list[str], run: Run) -> None:
    span, cell_file = pred.cell_span, pred.file[pred.cell_table]

    def cell_document(cell: int) -> str:
        return names[int(cell_file[cell])]

    run.note("page-zero", pred.page == 0, lambda table: names[pred.file[table]])
    run.note("negative-index", (span[:, :2] < 0).any(axis=1), cell_document)
    run.note("reversed-spans", (span[:, 2:] < span[:, :2]).any(axis=1), cell_document)


def _same_page(pred: Layout, truth: Layout, shift: int) -> tuple[Ints, Ints]:
    """Pair the tables of each page, with `shift` added to the predicted pages.

    Only a document's first variant is used, which has the same file number as its result.
    """
    pred_key = (pred.file * 2**34 + pred.page + shift)[:_MOST_RESULTS]
    return pairs_within(pred_key, truth.file * 2**34 + truth.page)


def _note_transposed(pred: Layout, truth: Layout, run: Run) -> None:
    pred_row, true_row = _same_page(pred, truth, 0)
    shapes, true_shapes = _shapes(pred)[pred_row], _shapes(truth)[true_row]
    oblong = shapes[:, 0] != shapes[:, 1]
    given, other, by_chance = (
        np.sum((a == b).all(axis=1) & oblong)
        for a, b in (
            (shapes, true_shapes),
            (shapes[:, ::-1], true_shapes),
            (shapes[:, ::-1], np.roll(true_shapes, true_row.size // 2, axis=0)),
        )
    )
    if reads_better(other, given, by_chance):
        run.note("transposed-cells", other, given=given)


def _shapes(layout: Layout) -> Ints:
    first = np.full((layout.file.size, 2), 4 * LARGEST_INDEX)
    last = -first
    for axis in (0, 1):
        np.minimum.at(first[:, axis], layout.cell_table, layout.cell_span[:, axis])
        np.maximum.at(last[:, axis], layout.cell_table, layout.cell_span[:, axis + 2])
    shapes: Ints = last - first
    return shapes


def _note_other_readings(pred: Layout, truth: Truth, run: Run) -> None:
    with np.errstate(all="ignore"):
        readings = list(_readings(pred, truth))
    # Of readings that hit as often, the one that changes least wins.
    given, best = readings[0], max(readings, key=lambda r: (r.hits, -len(r.codes)))
    if reads_better(best.hits, given.hits, best.by_chance):
        for code in best.codes:
            run.note(code, best.hits, given=given.hits, dpi=best.dpi)


def _readings(pred: Layout, truth: Truth) -> Iterator[_Reading]:
    """Yield every combination of mix-ups, the one with none first."""
    pages = zip(truth.document[truth.layout.file], truth.layout.page, strict=True)
    heights = displayed_size([truth.pages[document][page - 1] for document, page in pages])[:, 1]
    codes = ("pages-from-zero", "sizes-as-corners", "swapped-axes", "flipped-y", "pixels-as-points")
    for shift, sizes, swapped in itertools.product((0, 1), repeat=3):
        pred_row, true_row = _same_page(pred, truth.layout, shift)
        boxes, true_boxes = pred.corners[pred_row], truth.layout.box[true_row]
        unrelated = np.roll(true_boxes, true_row.size // 2, axis=0)
        if sizes:
            boxes = corners(boxes)
        boxes = ordered_corners(boxes[:, [1, 0, 3, 2]] if swapped else boxes)
        likely = _likely_dpi(boxes[:, 2] / true_boxes[:, 2])
        for flipped, dpi in itertools.product((0, 1), dict.fromkeys([_POINTS_PER_INCH, likely])):
            read = boxes * (_POINTS_PER_INCH / dpi)
            if flipped:
                read[:, [3, 1]] = heights[true_row, None] - read[:, [1, 3]]
            used = (shift, sizes, swapped, flipped, dpi != _POINTS_PER_INCH)
            hits = (_count_hits(read, b, true_row) for b in (true_boxes, unrelated))
            yield _Reading(list(itertools.compress(codes, used)), dpi, *hits)


def _likely_dpi(ratios: Floats) -> int:
    """Go by the right edges, which a flipped y leaves alone. 72 means points."""
    ratios = ratios[(ratios > 0.1) & (ratios < 100)]
    if not ratios.size or abs(np.median(ratios) - 1) < 0.15:
        return _POINTS_PER_INCH
    dpi = _POINTS_PER_INCH * np.median(ratios)
    usual = _USUAL_DPI[np.argmin(np.abs(_USUAL_DPI - dpi))]
    return int(usual) if abs(dpi / usual - 1) < 0.04 else math.floor(dpi + 0.5)


def _count_hits(boxes: Floats, true_boxes: Floats, true_row: Ints) -> int:
    return np.unique(true_row[iou(boxes, true_boxes, inclusive=False) >= _HIT_IOU]).size
