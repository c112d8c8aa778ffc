"""Notes on boxes that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, expand, find_sorted
from twinbench.core.run import Run
from twinbench.kit.boxes import iou as box_iou
from twinbench.kit.mixups import Hits, best_reading, reads_better
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.results import SAMPLED_LINES, Results, first_boxes
from twinbench.scorers.nlvd.truth import Truth

_FEWEST_BOXES = 5


def note_mixups(results: Results, truth: Truth | None, run: Run) -> None:
    """Judge the first box of each line; with `truth`, of each positive query's line."""
    line = results.located_line[:SAMPLED_LINES]
    boxes = results.boxes[first_boxes(results, line)]
    if len(boxes) < _FEWEST_BOXES:
        return

    # Fractions of the image lie in 0..1, or in 1..2 once Python's writer has added 1.
    tiny = np.sum(((boxes >= 0) & (boxes <= 2)).all(axis=1))
    inverted = np.sum((boxes[:, 2:] < boxes[:, :2]).any(axis=1) & (boxes[:, 2:] > 0).all(axis=1))
    if tiny >= 0.9 * len(boxes):
        run.note("unit-coordinates", tiny, total=len(boxes))
    elif inverted >= max(0.2 * len(boxes), _FEWEST_BOXES):
        run.note("sizes-as-corners", inverted, total=len(boxes))
    elif truth is not None:
        image = find_sorted(results.block_image[results.line_block[line]], truth.images)
        place = find_sorted(image * ID_LIMIT + results.line_text[line], truth.positive)
        box, true = expand(truth.box_start[place], truth.box_count[place])
        _note_other_readings(boxes[box], truth.boxes[true], run)


def _note_other_readings(boxes: Floats, true: Floats, run: Run) -> None:
    def hits(predicted: Floats, against: Floats) -> int:
        return int(np.sum(box_iou(predicted, against, inclusive=True) >= 0.5))

    swapped, unrelated = boxes[:, [1, 0, 3, 2]], np.roll(true, len(true) // 2, axis=0)
    if reads_better(hits(swapped, true), hits(boxes, true), hits(swapped, unrelated)):
        run.note("swapped-axes", hits(swapped, true), given=hits(boxes, true))

    # A detector's own bias hides a shift of one pixel, so only exact copies are evidence.
    def exact(shift: int) -> int:
        return int(np.sum((boxes + shift == true).all(axis=1)))

    shifts = [(1, 1), (-1, -1)]
    if better := best_reading(shifts, lambda shift: Hits(exact(shift), exact(0), exact(-shift))):
        shift, copies = better
        run.note("off-by-one", copies.other, given=copies.given, shift=shift)
