"""Notes on results that were probably written in another convention."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.matching import pairs_within
from twinbench.kit.mixups import reads_better
from twinbench.scorers.icdar13.layout import LARGEST_INDEX, Tables, Truth, ordered_corners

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


def note_mixups(
    results: Tables, names: list[str], truth: Truth | None, task: str, run: Run
) -> None:
    """`names` has the document of each file. Most mix-ups show only against `truth`."""
    if task == "str":
        _note_cells(results, names, run)
        if truth:
            _note_transposed(results, truth.tables, run)
        return
    boxes = results.corners[~np.isnan(results.box[:, 0])]
    run.note("reversed-corners", np.sum((boxes[:, 2:] < boxes[:, :2]).any(axis=1)))
    tiny = np.sum(((boxes >= 0) & (boxes <= 1.05)).all(axis=1) & (boxes % 1).any(axis=1))
    large = np.sum((boxes > _LONGEST_SIDE).any(axis=1))
    if tiny >= max(0.9 * len(boxes), 1):
        run.note("unit-coordinates", tiny, total=len(boxes))
    elif truth:
        _note_best_reading(results, truth, run)
    elif large >= max(0.2 * len(boxes), _FEWEST_BOXES):
        run.note("large-coordinates", large, total=len(boxes))


def _note_cells(results: Tables, names: list[str], run: Run) -> None:
    span, file = results.cell_span, results.file[results.cell_table]
    for code, files in (
        ("page-zero", results.file[results.page == 0]),
        ("negative-index", file[(span[:, :2] < 0).any(axis=1)]),
        ("reversed-spans", file[(span[:, 2:] < span[:, :2]).any(axis=1)]),
    ):
        if files.size:
            run.note(code, files.size, name=names[files[0]])


def _same_page(results: Tables, truth: Tables, shift: int) -> tuple[Ints, Ints]:
    # A result's file is its document, and so is that of a first reading.
    def sheet(tables: Tables, page: Ints) -> Ints:
        return tables.file * 2**34 + page

    found = sheet(results, results.page + shift)[:_MOST_RESULTS]
    return pairs_within(found, sheet(truth, truth.page))


def _note_transposed(results: Tables, truth: Tables, run: Run) -> None:
    found, true = _same_page(results, truth, 0)
    shapes, true_shapes = _shapes(results)[found], _shapes(truth)[true]
    oblong = shapes[:, 0] != shapes[:, 1]
    given, other, by_chance = (
        np.sum((a == b).all(axis=1) & oblong)
        for a, b in (
            (shapes, true_shapes),
            (shapes[:, ::-1], true_shapes),
            (shapes[:, ::-1], np.roll(true_shapes, true.size // 2, axis=0)),
        )
    )
    if reads_better(other, given, by_chance):
        run.note("transposed-cells", other, given=given)


def _shapes(tables: Tables) -> Ints:
    first = np.full((tables.file.size, 2), 4 * LARGEST_INDEX)
    last = -first
    for axis in (0, 1):
        np.minimum.at(first[:, axis], tables.cell_table, tables.cell_span[:, axis])
        np.maximum.at(last[:, axis], tables.cell_table, tables.cell_span[:, axis + 2])
    shapes: Ints = last - first
    return shapes


def _note_best_reading(results: Tables, truth: Truth, run: Run) -> None:
    with np.errstate(all="ignore"):
        readings = list(_readings(results, truth))
    # Of readings that hit as often, the one that changes least wins.
    given, best = readings[0], max(readings, key=lambda r: (r.hits, -len(r.codes)))
    if reads_better(best.hits, given.hits, best.by_chance):
        for code in best.codes:
            run.note(code, best.hits, given=given.hits, dpi=best.dpi)


def _readings(results: Tables, truth: Truth) -> Iterator[_Reading]:
    """Yield every combination of mix-ups, the one with none first."""
    pages = zip(truth.document[truth.tables.file], truth.tables.page, strict=True)
    sheets = [truth.pages[document][page - 1] for document, page in pages]
    heights = np.array([page.width if page.rotate % 180 else page.height for page in sheets], float)
    codes = ("pages-from-zero", "sizes-as-corners", "swapped-axes", "flipped-y", "pixels-as-points")
    for shift, sizes, swapped in itertools.product((0, 1), repeat=3):
        found, true = _same_page(results, truth.tables, shift)
        boxes, true_boxes = results.corners[found], truth.tables.box[true]
        unrelated = np.roll(true_boxes, true.size // 2, axis=0)
        if sizes:
            boxes[:, 2:] += boxes[:, :2]
        boxes = ordered_corners(boxes[:, [1, 0, 3, 2]] if swapped else boxes)
        likely = _likely_dpi(boxes[:, 2] / true_boxes[:, 2])
        for flipped, dpi in itertools.product((0, 1), dict.fromkeys([_POINTS_PER_INCH, likely])):
            read = boxes * (_POINTS_PER_INCH / dpi)
            if flipped:
                read[:, [3, 1]] = heights[true, None] - read[:, [1, 3]]
            used = (shift, sizes, swapped, flipped, dpi != _POINTS_PER_INCH)
            hits = (
                np.unique(true[_iou(read, b) >= _HIT_IOU]).size for b in (true_boxes, unrelated)
            )
            yield _Reading(list(itertools.compress(codes, used)), dpi, *hits)


def _likely_dpi(ratios: Floats) -> int:
    """Go by the right edges, which a flipped y leaves alone. 72 means points."""
    ratios = ratios[(ratios > 0.1) & (ratios < 100)]
    if not ratios.size or abs(np.median(ratios) - 1) < 0.15:
        return _POINTS_PER_INCH
    dpi = _POINTS_PER_INCH * np.median(ratios)
    usual = _USUAL_DPI[np.argmin(np.abs(_USUAL_DPI - dpi))]
    return int(usual) if abs(dpi / usual - 1) < 0.04 else math.floor(dpi + 0.5)


def _iou(a: Floats, b: Floats) -> Floats:
    sides = np.maximum(np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2]), 0)
    areas = sum((boxes[:, 2:] - boxes[:, :2]).prod(axis=1) for boxes in (a, b))
    iou: Floats = sides.prod(axis=1) / (areas - sides.prod(axis=1))
    return iou
