"""Notes on detections that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.boxes import iou as box_iou
from twinbench.kit.matching import pairs_within
from twinbench.kit.mixups import reads_better
from twinbench.scorers.tablebank.coco import Detections, Truth

_MOST_BOXES = 2000
_FEWEST_BOXES = 5
_MOST_TABLES = 50  # A page with more is no evidence, which keeps the pairs few.
# The stricter overlap shows a wrong size on a large table near the origin.
_LEAST_IOUS = (0.5, 0.8)
_SAME_PIXEL = 0.01


def note_mixups(found: Detections, truth: Truth | None, run: Run) -> None:
    """Judge the detections with the highest scores, and note at most one mix-up."""
    best = np.argsort(-found.score, kind="stable")[:_MOST_BOXES]
    boxes = found.box[best]
    if best.size < _FEWEST_BOXES:
        return
    tiny = np.sum((np.abs(boxes) <= 2).all(axis=1) & (boxes % 1 != 0).any(axis=1))
    inverted = np.sum((boxes[:, 2:] < boxes[:, :2]).any(axis=1))
    if tiny >= 0.9 * best.size:
        run.note("unit-coordinates", tiny, total=best.size)
    elif truth is None or not _note_other_reading(found.image_id[best], boxes, truth, run):
        is_common = inverted >= max(0.2 * best.size, _FEWEST_BOXES)
        run.note("negative-sizes", inverted * is_common, total=best.size)


def _note_other_reading(image_id: Ints, boxes: Floats, truth: Truth, run: Run) -> bool:
    page_count = truth.image_id.size
    usable = np.flatnonzero(np.bincount(truth.page)[truth.page] <= _MOST_TABLES)

    def pairs(id_shift: int, page_shift: int) -> tuple[Ints, Ints]:
        page = truth.page_of(image_id + id_shift)
        page = np.where(page < 0, -1, (page + page_shift) % page_count)
        box, table = pairs_within(page, truth.page[usable])
        return box, usable[table]

    # Tables are counted, not detections, since near copies of one box are a single piece of luck.
    def hits(read: Floats, box: Ints, table: Ints) -> list[int]:
        iou = box_iou(read[box], truth.box[table], inclusive=True)
        return [len(set(table[iou >= least].tolist())) for least in _LEAST_IOUS]

    own, unrelated = pairs(0, 0), pairs(0, page_count // 2)
    given = hits(boxes, *own)
    origin = np.hstack([np.zeros((len(boxes), 2)), boxes[:, :2]])
    readings = [
        ("swapped-axes", boxes[:, [1, 0, 3, 2]], 0),
        ("corners-as-sizes", boxes - origin, 0),
        ("sizes-as-corners", boxes + origin, 0),
        ("shifted-ids", boxes, 1),
        ("shifted-ids", boxes, -1),
    ]
    for code, read, shift in readings:
        other = hits(read, *(pairs(shift, 0) if shift else own))
        for count, rival, chance in zip(other, given, hits(read, *unrelated), strict=True):
            if reads_better(count, rival, chance):
                run.note(code, count, given=rival, shift=shift)
                return True

    # A detector's own bias hides one pixel, so only exact copies are evidence.
    gaps = truth.box[own[1]] - boxes[own[0]]

    def copies(change: Ints) -> int:
        return int(np.sum((np.abs(gaps - change) < _SAME_PIXEL).all(axis=1)))

    for code, moved in (("off-by-one", [1, 1, 1, 1]), ("off-by-one-sizes", [0, 0, 1, 1])):
        for shift in (1, -1):
            change = shift * np.array(moved)
            if reads_better(copies(change), copies(0 * change), copies(-change)):
                run.note(code, copies(change), given=copies(0 * change), shift=shift)
                return True
    return False
