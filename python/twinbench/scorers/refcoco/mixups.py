"""Notes on boxes that were probably written in another format or scale, and on misspelt splits."""

from __future__ import annotations

from itertools import product

import numpy as np

from twinbench.core.groups import Bools, Floats, is_first, opens_run
from twinbench.core.run import Run
from twinbench.kit import box_options
from twinbench.kit.box_mixups import find_reading
from twinbench.kit.box_notes import note_reading
from twinbench.kit.boxes import iou
from twinbench.scorers.refcoco.predictions import Boxes
from twinbench.scorers.refcoco.ranking import as_corners, best_first, rows_of
from twinbench.scorers.refcoco.truth import Expressions

_MOST_SEARCHED = 2000
_FAR_OUTSIDE = 1.1  # of the image's side


def note_mixups(boxes: Boxes, truth: Expressions, run: Run) -> dict[str, str]:
    """Try the options' other values on each expression's first box, and then the wider search.

    Return the box_format and box_scale that were noted, if any.
    """
    is_outside = (truth.box[:, 2:] > _FAR_OUTSIDE * truth.size).any(axis=1)
    run.note("truth-outside-image", is_outside, truth.id)
    _note_similar_splits(truth, run)

    rule = run.options["answer_rule"] or "any"
    pixels = _pixels(boxes, rule, run.options["box_format"], run.options["box_scale"])
    ranked = best_first(boxes, pixels)
    first = ranked[opens_run(boxes.item[ranked])]
    best, hits = _note_other_frame(rows_of(boxes, first), pixels[first], rule, truth, run)
    # A pair of values that hits only a few may just be near the true reading.
    if 2 * hits > first.size:
        return best
    sample = first[:: 1 + first.size // _MOST_SEARCHED]
    item, every = boxes.item[sample], np.arange(truth.id.size)
    found = find_reading(pixels[sample], item, truth.box, every, "xyxy", truth.size, None, (1, -1))
    if found is not None:
        note_reading(found, "xyxy", {"shifted-items": "shifted-ids"}, run)
    return best


def _note_similar_splits(truth: Expressions, run: Run) -> None:
    names = sorted(set(truth.split.tolist()))
    # As bytes, only ASCII letters and blanks are touched, which is the same in both languages.
    folded = [b"".join(name.encode(errors="replace").lower().split()) for name in names]
    run.note("similar-splits", ~is_first(np.array(folded, object)), names)


def _note_other_frame(
    boxes: Boxes, pixels: Floats, rule: str, truth: Expressions, run: Run
) -> tuple[dict[str, str], int]:
    """Return the values that were noted and their hits, or none and 0."""

    def hits(some: Boxes, box_format: str, box_scale: str) -> int:
        return int(
            _are_hits(_pixels(some, rule, box_format, box_scale), truth.box[some.item]).sum()
        )

    is_hit, total = _are_hits(pixels, truth.box[boxes.item]), truth.id.size
    given, missed = int(is_hit.sum()), rows_of(boxes, np.flatnonzero(~is_hit))
    best, most = None, given
    # The given format goes first, so that it stays where records state their own.
    formats = dict.fromkeys([run.options["box_format"], *box_options.FORMATS])
    for box_scale, box_format in product(box_options.SCALES, formats):
        # A gain of a tenth must come from the misses, which are few for a good system.
        may_gain = (
            10 * missed.item.size >= total and 10 * hits(missed, box_format, box_scale) >= total
        )
        if may_gain and (count := hits(boxes, box_format, box_scale)) > most:
            best, most = {"box_format": box_format, "box_scale": box_scale}, count
    if best is None or 10 * (most - given) < total:
        return {}, 0
    run.note("other-frame", most, given=given, total=total, **best)
    return best, most


def _pixels(boxes: Boxes, rule: str, box_format: str, box_scale: str) -> Floats:
    corners = as_corners(boxes, rule, box_format)
    return box_options.in_pixels(corners, box_scale, boxes.size, boxes.frame)


def _are_hits(pixels: Floats, true: Floats) -> Bools:
    return iou(pixels, true, inclusive=False) >= 0.5
