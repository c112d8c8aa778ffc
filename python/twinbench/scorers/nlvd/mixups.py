"""Notes on boxes that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints, expand, find_sorted, opens_run
from twinbench.core.run import Run
from twinbench.kit.box_formats import as_corners
from twinbench.kit.box_mixups import find_reading
from twinbench.kit.box_notes import note_reading
from twinbench.kit.mixups import Hits, best_reading
from twinbench.scorers.nlvd.batches import are_set_aside
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.results import SAMPLED_LINES, Results, first_boxes
from twinbench.scorers.nlvd.truth import Truth

_FEWEST_BOXES = 5
_FORMAT = "yxyx"


def note_mixups(results: Results, truth: Truth | None, run: Run) -> None:
    """Judge the first box of each line; with `truth`, of each positive query's line."""
    line = results.located_line[:SAMPLED_LINES]
    boxes = results.boxes[first_boxes(results, line)]
    is_given = ~are_set_aside(boxes)
    line, boxes = line[is_given], boxes[is_given]
    if len(boxes) < _FEWEST_BOXES:
        return

    # Fractions of the image lie in 0..1, or in 1..2 once Python's writer has added 1.
    tiny = np.sum(((boxes >= 0) & (boxes <= 2)).all(axis=1))
    inverted = np.sum((boxes[:, 2:] < boxes[:, :2]).any(axis=1) & (boxes[:, 2:] > 0).all(axis=1))
    codes = {"swapped-axes": "swapped-axes"}
    if tiny >= 0.9 * len(boxes):
        run.note("unit-coordinates", tiny, total=len(boxes))
        codes["box-scale"] = ""
    elif inverted >= max(0.2 * len(boxes), _FEWEST_BOXES):
        run.note("sizes-as-corners", inverted, total=len(boxes))
        codes["sizes-as-corners"] = ""
    if truth is None:
        return

    image = find_sorted(results.block_image[results.line_block[line]], truth.images)
    place = find_sorted(image * ID_LIMIT + results.line_text[line], truth.positive)
    box, row = expand(truth.box_start[place], truth.box_count[place])
    true, sizes = as_corners(truth.boxes[row], _FORMAT), image_sizes(truth, image[box])
    if found := find_reading(boxes, np.arange(len(boxes)), true, box, _FORMAT, sizes, image[box]):
        note_reading(found, _FORMAT, codes, run)
    _note_off_by_one(boxes[box], truth.boxes[row], run)


def image_sizes(truth: Truth, image: Ints) -> Floats:
    """Estimate each image's width and height, since its many regions reach about to its edges."""
    owner = truth.positive // ID_LIMIT
    opens = opens_run(owner)
    starts = truth.box_start[opens]
    reach = np.maximum.reduceat(truth.boxes[:, 2:], starts)
    reach[np.diff(starts, append=len(truth.boxes)) < _FEWEST_BOXES] = 0
    return reach[find_sorted(image, owner[opens]), ::-1]


def _note_off_by_one(boxes: Floats, true: Floats, run: Run) -> None:
    # A detector's own bias hides a shift of one pixel, so only exact copies are evidence.
    def exact(shift: int) -> int:
        return int(np.sum((boxes + shift == true).all(axis=1)))

    shifts = [(1, 1), (-1, -1)]
    if better := best_reading(shifts, lambda shift: Hits(exact(shift), exact(0), exact(-shift))):
        shift, copies = better
        run.note("off-by-one", copies.other, given=copies.given, shift=shift)
