"""Notes on detections that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.boxes import iou
from twinbench.kit.matching import pairs_within
from twinbench.kit.mixups import Hits, best_reading
from twinbench.scorers.tablebank.coco import Labels, Results, are_inverted, page_of

_MOST_BOXES = 2000
_FEWEST_BOXES = 5
_MOST_TABLES = 50  # A page with more is no evidence, which keeps the pairs few.
# The stricter overlap shows a wrong size on a large table near the origin.
_LEAST_IOUS = (0.5, 0.8)
_SAME_PIXEL = 0.01

_Pairs = tuple[Ints, Ints]  # The detection and the table of each.


def note_mixups(results: Results, truth: Labels | None, run: Run) -> None:
    """Look at the detections with the highest scores, and note at most one mix-up."""
    best = np.argsort(-results.score, kind="stable")[:_MOST_BOXES]
    boxes = results.box[best]
    if best.size < _FEWEST_BOXES:
        return
    tiny = np.sum((np.abs(boxes) <= 2).all(axis=1) & (boxes % 1 != 0).any(axis=1))
    inverted = np.sum(are_inverted(boxes))
    if tiny >= 0.9 * best.size:
        run.note("unit-coordinates", tiny, total=best.size)
    elif truth is None or not _note_other_readings(results.image_id[best], boxes, truth, run):
        is_common = inverted >= max(0.2 * best.size, _FEWEST_BOXES)
        run.note("negative-sizes", inverted * is_common, total=best.size)


def _note_other_readings(image_id: Ints, boxes: Floats, truth: Labels, run: Run) -> bool:
    """Note another way to read the boxes or ids that fits far better, and tell whether one does."""
    own, unrelated = _pairs(image_id, truth, 0), _pairs(image_id, truth, truth.image_id.size // 2)
    given = {least: _tables_hit(boxes, truth, own, least) for least in _LEAST_IOUS}
    origin = np.hstack([np.zeros((len(boxes), 2)), boxes[:, :2]])
    ways = [
        ("swapped-axes", 0, boxes[:, [1, 0, 3, 2]], own),
        ("corners-as-sizes", 0, boxes - origin, own),
        ("sizes-as-corners", 0, boxes + origin, own),
        ("shifted-ids", 1, boxes, _pairs(image_id + 1, truth, 0)),
        ("shifted-ids", -1, boxes, _pairs(image_id - 1, truth, 0)),
    ]
    readings = [
        ((code, shift), (read, pairs, least))
        for code, shift, read, pairs in ways
        for least in _LEAST_IOUS
    ]

    def hits(reading: tuple[Floats, _Pairs, float]) -> Hits:
        read, pairs, least = reading
        chance = _tables_hit(read, truth, unrelated, least)
        return Hits(_tables_hit(read, truth, pairs, least), given[least], chance)

    best = best_reading(readings, hits) or _off_by_one(truth.box[own[1]] - boxes[own[0]])
    if best:
        (code, shift), found = best
        run.note(code, found.other, given=found.given, shift=shift)
    return best is not None


def _off_by_one(gaps: Floats) -> tuple[tuple[str, int], Hits] | None:
    """Try moves of one pixel. A detector's own bias hides one, so only exact copies count."""

    def copies(change: Ints) -> int:
        return int(np.sum((np.abs(gaps - change) < _SAME_PIXEL).all(axis=1)))

    readings = [
        ((code, shift), shift * np.array(moved))
        for code, moved in (("off-by-one", [1, 1, 1, 1]), ("off-by-one-sizes", [0, 0, 1, 1]))
        for shift in (1, -1)
    ]
    given = copies(np.zeros(4, np.int64))
    return best_reading(readings, lambda change: Hits(copies(change), given, copies(-change)))


def _pairs(image_id: Ints, truth: Labels, page_shift: int) -> _Pairs:
    """Pair each detection with the tables of the page that lies `page_shift` after its own."""
    usable = np.flatnonzero(np.bincount(truth.page)[truth.page] <= _MOST_TABLES)
    page = page_of(image_id, truth)
    page = np.where(page < 0, -1, (page + page_shift) % truth.image_id.size)
    box, table = pairs_within(page, truth.page[usable])
    return box, usable[table]


def _tables_hit(boxes: Floats, truth: Labels, pairs: _Pairs, least: float) -> int:
    # Tables are counted, not detections, since near copies of one box are a single piece of luck.
    box, table = pairs
    return len(set(table[iou(boxes[box], truth.box[table], inclusive=True) >= least].tolist()))
