"""Notes on results that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.core.run import Run
from twinbench.kit.boxes import overlap as box_overlap
from twinbench.kit.mixups import reads_better
from twinbench.scorers.ctdar.layout import Layout
from twinbench.scorers.ctdar.reading import Results, Truth

_FEWEST = 5
_MOST_TABLES = 2000
_MOST_ON_A_PAGE = 50


def note_mixups(results: Results, truth: Truth | None, run: Run) -> None:
    """Judge the results by themselves and, with `truth`, by where the true tables lie."""
    found = results.layout
    boxes = np.vstack([found.tables.boxes, found.cells.boxes])
    tiny = np.sum(((boxes >= 0) & (boxes <= 1)).all(axis=1) & (boxes > 0).any(axis=1))
    if tiny >= max(0.9 * len(boxes), _FEWEST):
        run.note("unit-coordinates", tiny, total=len(boxes))
    elif truth is None or not _note_other_frame(results, truth, run):
        _note_cells_in_crop(found, run)
        _note_swapped_indices(found, run)
    _note_exclusive_ends(found, run)


def _note_other_frame(results: Results, truth: Truth, run: Run) -> bool:
    """Note tables that fit with their axes swapped or scaled, and tell whether they do."""
    true_counts = np.bincount(truth.layout.table_page, minlength=len(truth.pages))
    page = results.page[results.layout.table_page]
    boxes, true = results.layout.tables.boxes, truth.layout.tables.boxes
    rows = np.flatnonzero((true_counts[page] > 0) & (boxes[:, 2:] > 0).all(axis=1))[:_MOST_TABLES]
    if rows.size < _FEWEST:
        return False
    page, boxes = page[rows], boxes[rows]
    pages, rank = np.unique(page, return_inverse=True)

    def hits(read: Floats, on: Ints, least: float) -> int:
        i, j = expand(starts_of(true_counts)[on], np.minimum(true_counts[on], _MOST_ON_A_PAGE))
        shared = box_overlap(read[i], true[j], inclusive=False)
        union = (
            box_overlap(read, read, inclusive=False)[i]
            + box_overlap(true[j], true[j], inclusive=False)
            - shared
        )
        return np.unique(i[(shared > 0) & (shared >= least * union)]).size

    # A loose fit counts for the given reading, so that a detector's own bias is no evidence.
    given, unrelated = hits(boxes, page, 0.6), pages[(rank + pages.size // 2) % pages.size]
    reach = _reach(true, truth.layout.table_page, len(truth.pages))[pages]
    scale = np.median(reach / _reach(boxes, rank, pages.size), axis=0)
    x, y = (np.floor(100 * scale + 0.5) / 100).tolist()
    readings = {"swapped-axes": boxes[:, [1, 0, 3, 2]], "other-scale": boxes * np.tile(scale, 2)}
    for code, read in readings.items():
        if reads_better(close := hits(read, page, 0.8), given, hits(read, unrelated, 0.8)):
            run.note(code, close, given=given, x=x, y=y)
            return True
    return False


def _reach(boxes: Floats, page: Ints, size: int) -> Floats:
    """Return how far right and down the tables of each page go."""
    reach = np.zeros((size, 2))
    np.maximum.at(reach, page, boxes[:, 2:])
    return reach


def _note_cells_in_crop(found: Layout, run: Run) -> None:
    table, centre = found.tables.boxes[found.cell_table], _centres(found.cells.boxes)
    given, moved = (
        np.sum(((point > table[:, :2]) & (point < table[:, 2:])).all(axis=1))
        for point in (centre, centre + table[:, :2])
    )
    if moved >= 0.9 * len(centre) and reads_better(moved, given):
        run.note("cells-in-crop", moved, total=len(centre), given=given)


def _note_swapped_indices(found: Layout, run: Run) -> None:
    """Both directions must be wrong: a table that is turned on its side has only one so."""
    count = total = 0
    for axis in (0, 1):
        a, b = _successive(found, axis)
        first, second = found.cells.boxes[a], found.cells.boxes[b]
        # Index 0 is the row but coordinate 0 is x, so a step along `axis` is the wrong way.
        beyond = _centres(second)[:, axis] > first[:, axis + 2]
        wrong = int(np.sum(beyond & _level(first, second, 1 - axis)))
        if wrong < max(0.8 * a.size, _FEWEST):
            return
        count, total = count + wrong, total + a.size
    run.note("swapped-indices", count, total=total)


def _note_exclusive_ends(found: Layout, run: Run) -> None:
    spans = found.spans
    spanning = np.sum((spans[:, 2:] > spans[:, :2]).all(axis=1))
    if spanning >= max(0.9 * len(spans), _FEWEST):
        a, b = _successive(found, 1)
        if np.sum(spans[a, 3] == spans[b, 1]) >= max(0.6 * a.size, _FEWEST):
            run.note("exclusive-ends", spanning, total=len(spans))


def _successive(found: Layout, axis: int) -> tuple[Ints, Ints]:
    """Return the cells that start one after another in a column (axis 0) or a row (axis 1)."""
    table, along, lane = found.cell_table, found.spans[:, axis], found.spans[:, 1 - axis]
    order = np.lexsort((along, lane, table))
    a, b = order[:-1], order[1:]
    follows = (table[a] == table[b]) & (lane[a] == lane[b]) & (along[a] < along[b])
    return a[follows], b[follows]


def _level(a: Floats, b: Floats, axis: int) -> Bools:
    return np.asarray((a[:, axis] < b[:, axis + 2]) & (b[:, axis] < a[:, axis + 2]))


def _centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2
