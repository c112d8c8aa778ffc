"""Notes on detections that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.box_options import note_mixup, rows_of
from twinbench.kit.matching import pairs_within
from twinbench.kit.mixups import Hits, best_reading
from twinbench.scorers.tablebank.coco import Labels, Results, are_inverted

_MOST_BOXES = 2000
_FEWEST_BOXES = 5
_MOST_TABLES = 50  # A page with more is no evidence, which keeps the pairs few.
_SAME_PIXEL = 0.01
_CODES = {
    "swapped-axes": "swapped-axes",
    "corners-as-sizes": "corners-as-sizes",
    "sizes-as-corners": "sizes-as-corners",
    "shifted-items": "shifted-ids",
}


def note_mixups(results: Results, truth: Labels | None, run: Run) -> None:
    """Judge the detections with the highest scores, by themselves and against any `truth`."""
    best = np.argsort(-results.score, kind="stable")[:_MOST_BOXES]
    boxes, image_id = results.box[best], results.image_id[best]
    if best.size < _FEWEST_BOXES:
        return
    tiny = np.sum((np.abs(boxes) <= 2).all(axis=1) & (boxes % 1 != 0).any(axis=1))
    is_tiny = bool(tiny >= 0.9 * best.size)
    run.note("unit-coordinates", tiny * is_tiny, total=best.size)
    found = []
    if truth is not None:
        codes = _CODES | {"box-scale": ""} if is_tiny else _CODES
        true_side = truth.box, truth.image_id[truth.page], truth.size[truth.page]
        written = rows_of(results.written, best)
        found = note_mixup(written, image_id, *true_side, None, (1, -1), codes, run)
        _note_off_by_one(boxes, image_id, truth, run)
    inverted = np.sum(are_inverted(boxes))
    if inverted >= max(0.2 * best.size, _FEWEST_BOXES) and found != ["sizes-as-corners"]:
        run.note("negative-sizes", inverted, total=best.size)


def _note_off_by_one(boxes: Floats, image_id: Ints, truth: Labels, run: Run) -> None:
    """Try moves of one pixel. A detector's own bias hides one, so only exact copies count."""
    usable = np.flatnonzero(np.bincount(truth.page)[truth.page] <= _MOST_TABLES)
    box, table = pairs_within(image_id, truth.image_id[truth.page[usable]])
    gaps = truth.box[usable[table]] - boxes[box]

    def copies(change: Ints) -> int:
        return int(np.sum((np.abs(gaps - change) < _SAME_PIXEL).all(axis=1)))

    readings = [
        ((code, shift), shift * np.array(moved))
        for code, moved in (("off-by-one", [1, 1, 1, 1]), ("off-by-one-sizes", [0, 0, 1, 1]))
        for shift in (1, -1)
    ]
    given = copies(np.zeros(4, np.int64))
    if best := best_reading(readings, lambda change: Hits(copies(change), given, copies(-change))):
        (code, shift), found = best
        run.note(code, found.other, given=given, shift=shift)
