"""Notes on results that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.core.run import Run
from twinbench.kit.boxes import iou
from twinbench.kit.mixups import Hits, best_reading, reads_better
from twinbench.scorers.ctdar.layout import Layout

_FEWEST = 5
_MOST_TABLES = 2000
_MOST_ON_A_PAGE = 50


def note_mixups(pred: Layout, pred_page: Ints, truth: Layout, run: Run) -> None:
    """Judge the results by themselves and by where the true tables lie, if there are any."""
    boxes = np.vstack([pred.tables.boxes, pred.cells.boxes])
    tiny = np.sum(((boxes >= 0) & (boxes <= 1)).all(axis=1) & (boxes > 0).any(axis=1))
    if tiny >= max(0.9 * len(boxes), _FEWEST):
        run.note("unit-coordinates", tiny, total=len(boxes))
    elif not _note_other_readings(pred.tables.boxes, pred_page, truth, run):
        _note_cells_in_crop(pred, run)
        _note_swapped_indices(pred, run)
    _note_exclusive_ends(pred, run)


def _note_other_readings(boxes: Floats, page: Ints, truth: Layout, run: Run) -> bool:
    """Note tables that fit with their axes swapped or scaled, and tell whether they do."""
    true_counts = np.bincount(truth.table_page, minlength=page.max(initial=0) + 1)
    rows = np.flatnonzero((true_counts[page] > 0) & (boxes[:, 2:] > 0).all(axis=1))[:_MOST_TABLES]
    if rows.size < _FEWEST:
        return False
    page, boxes = page[rows], boxes[rows]
    pages, rank = np.unique(page, return_inverse=True)

    def count(read: Floats, on: Ints, least: float) -> int:
        i, j = expand(starts_of(true_counts)[on], np.minimum(true_counts[on], _MOST_ON_A_PAGE))
        return np.unique(i[iou(read[i], truth.tables.boxes[j], inclusive=False) >= least]).size

    # A loose fit counts for the given reading, so that a detector's own bias is no evidence.
    given, unrelated = count(boxes, page, 0.6), pages[(rank + pages.size // 2) % pages.size]
    reach = _reach(truth.tables.boxes, truth.table_page, true_counts.size)[pages]
    scale = np.median(reach / _reach(boxes, rank, pages.size), axis=0)
    best = best_reading(
        [("swapped-axes", boxes[:, [1, 0, 3, 2]]), ("other-scale", boxes * np.tile(scale, 2))],
        lambda read: Hits(count(read, page, 0.8), given, count(read, unrelated, 0.8)),
    )
    if best:
        code, hits = best
        x, y = (np.floor(100 * scale + 0.5) / 100).tolist()
        run.note(code, hits.other, given=given, x=x, y=y)
    return best is not None


def _reach(boxes: Floats, page: Ints, size: int) -> Floats:
    """Return how far right and down the tables of each page go."""
    reach = np.zeros((size, 2))
    np.maximum.at(reach, page, boxes[:, 2:])
    return reach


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
