"""Notes on results that were probably written in another convention."""

from __future__ import annotations

import math

import numpy as np

from twinbench.core.groups import Ints, starts_of
from twinbench.core.run import Run
from twinbench.kit.box_mixups import find_reading
from twinbench.kit.box_notes import note_reading
from twinbench.kit.matching import pairs_within
from twinbench.kit.mixups import reads_better
from twinbench.scorers.icdar13.layout import LARGEST_INDEX, Layout, Truth, displayed_size

_MOST_RESULTS = 2000
_FEWEST_BOXES = 5
_LONGEST_SIDE = 1224  # Of a tabloid sheet, in points.
_POINTS_PER_INCH = 72
_USUAL_DPI = np.array([96, 100, 120, 144, 150, 200, 216, 250, 300, 400, 600])
_FORMAT = "xyxy"
_CODES = {
    "shifted-items": "pages-from-zero",
    "sizes-as-corners": "sizes-as-corners",
    "swapped-axes": "swapped-axes",
    "flipped-y": "flipped-y",
}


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
    is_tiny = bool(tiny >= max(0.9 * len(boxes), 1))
    run.note("unit-coordinates", tiny * is_tiny, total=len(boxes))
    if truth:
        _note_reading(pred, truth, is_tiny, run)
    elif large >= max(0.2 * len(boxes), _FEWEST_BOXES):
        run.note("large-coordinates", large, total=len(boxes))


def _note_cells(pred: Layout, names: list[str], run: Run) -> None:
    span, cell_file = pred.cell_span, pred.file[pred.cell_table]

    def cell_document(cell: int) -> str:
        return names[int(cell_file[cell])]

    run.note("page-zero", pred.page == 0, lambda table: names[pred.file[table]])
    run.note("negative-index", (span[:, :2] < 0).any(axis=1), cell_document)
    run.note("reversed-spans", (span[:, 2:] < span[:, :2]).any(axis=1), cell_document)


def _page_keys(layout: Layout) -> Ints:
    """Only a document's first variant is met, which has the same file number as its result."""
    return layout.file * 2**34 + layout.page


def _note_transposed(pred: Layout, truth: Layout, run: Run) -> None:
    pred_row, true_row = pairs_within(_page_keys(pred)[:_MOST_RESULTS], _page_keys(truth))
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


def _note_reading(pred: Layout, truth: Truth, is_tiny: bool, run: Run) -> None:
    true = truth.layout
    first_page = starts_of(np.array([len(pages) for pages in truth.pages]))
    sizes = displayed_size([page for pages in truth.pages for page in pages])
    sizes = sizes[first_page[truth.document[true.file]] + true.page - 1]
    numbers, page = pred.corners[:_MOST_RESULTS], _page_keys(pred)[:_MOST_RESULTS]
    found = find_reading(numbers, page, true.box, _page_keys(true), _FORMAT, sizes, shifts=[1])
    if found is None:
        return
    # Pixels of a rendered page have one scale for both axes.
    x, y = found.factor
    is_rendered = abs(x / y - 1) < 0.1 and abs(x - 1) > 0.05
    scale_code = "" if is_tiny else "pixels-as-points" if is_rendered else "box-scale"
    dpi = _likely_dpi(2 * _POINTS_PER_INCH / (x + y))
    note_reading(found, _FORMAT, _CODES | {"box-scale": scale_code}, run, dpi=dpi)


def _likely_dpi(dpi: float) -> int:
    usual = _USUAL_DPI[np.argmin(np.abs(_USUAL_DPI - dpi))]
    return int(usual) if abs(dpi / usual - 1) < 0.04 else math.floor(dpi + 0.500001)
