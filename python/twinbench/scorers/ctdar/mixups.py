"""Notes on results that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.grammar import counted
from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.core.run import Run
from twinbench.kit.box_mixups import find_reading
from twinbench.kit.box_notes import changes, note_reading
from twinbench.kit.boxes import iou
from twinbench.kit.mixups import reads_better
from twinbench.kit.polygons import Outlines
from twinbench.scorers.ctdar.layout import Layout

_FEWEST = 5
_MOST_TABLES = 2000
_MOST_ON_A_PAGE = 50
_MATCHING_IOU = 0.8
_FORMAT = "xyxy"
_CODES = {"swapped-axes": "swapped-axes", "flipped-y": "other-scale", "box-scale": "other-scale"}


def note_mixups(pred: Layout, pred_page: Ints, truth: Layout, run: Run) -> None:
    """Judge the results by themselves and by where the true tables lie, if there are any."""
    boxes = np.vstack([pred.tables.boxes, pred.cells.boxes])
    tiny = np.sum(((boxes >= 0) & (boxes <= 1)).all(axis=1) & (boxes > 0).any(axis=1))
    is_tiny = bool(tiny >= max(0.9 * len(boxes), _FEWEST))
    run.note("unit-coordinates", tiny * is_tiny, total=len(boxes))
    numbers, page = _as_written(pred.tables)[:_MOST_TABLES], pred_page[:_MOST_TABLES]
    found = find_reading(numbers, page, truth.tables.boxes, truth.table_page, _FORMAT)
    if found:
        note_reading(found, _FORMAT, _CODES | {"box-scale": ""} if is_tiny else _CODES, run)
    if not is_tiny and not (found and "swapped-axes" in changes(found, _FORMAT)):
        _note_cells_in_crop(pred, run)
        _note_swapped_indices(pred, run)
    _note_exclusive_ends(pred, run)
    _note_repeated_corners(pred.tables, pred_page, truth, run)


def _as_written(tables: Outlines) -> Floats:
    """A rectangle's first and third points keep the order of the numbers it was made from."""
    numbers, first = tables.boxes.copy(), tables.start[tables.is_box]
    numbers[tables.is_box] = np.hstack([tables.points[first], tables.points[first + 2]])
    return numbers


def _note_repeated_corners(tables: Outlines, page: Ints, truth: Layout, run: Run) -> None:
    """Note outlines of four or five points that lie on just three corners of their box."""
    rows = np.flatnonzero(~tables.is_box & ((tables.count == 4) | (tables.count == 5)))
    points = tables.points[tables.start[rows, None] + np.arange(5) % tables.count[rows, None]]
    is_low, is_high = (points == tables.boxes[rows, None, k : k + 2] for k in (0, 2))
    corner = np.sort(is_high[:, :, 0] + 2 * is_high[:, :, 1], axis=1)
    has_three = np.count_nonzero(np.diff(corner), axis=1) == 2
    rows = rows[(is_low | is_high).all(axis=(1, 2)) & has_three]
    if not rows.size:
        return
    counts = np.bincount(truth.table_page, minlength=page.max() + 1)
    on = page[rows]
    i, j = expand(starts_of(counts)[on], np.minimum(counts[on], _MOST_ON_A_PAGE))
    overlaps = iou(tables.boxes[rows[i]], truth.tables.boxes[j], inclusive=False)
    matches = np.count_nonzero(np.bincount(j[overlaps >= _MATCHING_IOU]))
    evidence = f" Whole boxes would match {counted(matches, 'true table')}." if matches else ""
    run.note("repeated-corner", rows.size, [tables.source_of(rows[0])], evidence=evidence)


def _note_cells_in_crop(pred: Layout, run: Run) -> None:
    table, centre = pred.tables.boxes[pred.cell_table], _centres(pred.cells.boxes)
    given, moved = (
        np.sum(((point > table[:, :2]) & (point < table[:, 2:])).all(axis=1))
        for point in (centre, centre + table[:, :2])
    )
    if moved >= 0.9 * len(centre) and reads_better(moved, given):
        run.note("cells-in-crop", moved, total=len(centre), given=given)


def _note_swapped_indices(pred: Layout, run: Run) -> None:
    """Both directions must be wrong: a table that is turned on its side has only one so."""
    count = total = 0
    for axis in (0, 1):
        a, b = _successive(pred, axis)
        first, second = pred.cells.boxes[a], pred.cells.boxes[b]
        # Index 0 is the row but coordinate 0 is x, so a step along `axis` is the wrong way.
        beyond = _centres(second)[:, axis] > first[:, axis + 2]
        wrong = int(np.sum(beyond & _level(first, second, 1 - axis)))
        if wrong < max(0.8 * a.size, _FEWEST):
            return
        count, total = count + wrong, total + a.size
    run.note("swapped-indices", count, total=total)


def _note_exclusive_ends(pred: Layout, run: Run) -> None:
    spans = pred.spans
    spanning = np.sum((spans[:, 2:] > spans[:, :2]).all(axis=1))
    if spanning >= max(0.9 * len(spans), _FEWEST):
        a, b = _successive(pred, 1)
        if np.sum(spans[a, 3] == spans[b, 1]) >= max(0.6 * a.size, _FEWEST):
            run.note("exclusive-ends", spanning, total=len(spans))


def _successive(pred: Layout, axis: int) -> tuple[Ints, Ints]:
    """Return the cells that start one after another in a column (axis 0) or a row (axis 1)."""
    table, along, lane = pred.cell_table, pred.spans[:, axis], pred.spans[:, 1 - axis]
    order = np.lexsort((along, lane, table))
    a, b = order[:-1], order[1:]
    follows = (table[a] == table[b]) & (lane[a] == lane[b]) & (along[a] < along[b])
    return a[follows], b[follows]


def _level(a: Floats, b: Floats, axis: int) -> Bools:
    return np.asarray((a[:, axis] < b[:, axis + 2]) & (b[:, axis] < a[:, axis + 2]))


def _centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2
