"""Bring predicted boxes to pixels, and rank those of each expression."""

from __future__ import annotations

from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Floats, Ints, opens_run
from twinbench.kit import box_formats, box_options
from twinbench.scorers.refcoco.predictions import Boxes


def rows_of(boxes: Boxes, selection: Ints) -> Boxes:
    """Return some of the boxes."""
    return Boxes(*(getattr(boxes, field.name)[selection] for field in fields(boxes)))


def as_corners(boxes: Boxes, rule: str, box_format: str) -> Floats:
    """Return the numbers under an answer `rule` as corners, still at the scale of their writing."""
    numbers = boxes.by_brackets if rule == "brackets" else boxes.by_any
    with np.errstate(all="ignore"):
        corners = box_formats.as_corners(numbers, box_format)
        for place, own_format in enumerate(box_options.FORMATS):
            is_own = boxes.own_format == place
            corners[is_own] = box_formats.as_corners(numbers[is_own], own_format)
    return corners


def best_first(boxes: Boxes, pixels: NDArray[Any]) -> Ints:
    """Return the rows that have a box, by expression and then by rank."""
    rows = np.flatnonzero(~np.isnan(pixels).any(axis=1))
    item, score = boxes.item[rows], np.nan_to_num(boxes.score[rows])
    order = np.lexsort((-score, item))
    rows = rows[order]
    # Tied scores are rare, so only those are sorted by corners. Unscored boxes keep their order.
    tie = np.cumsum(opens_run(item[order], score[order]))
    is_tied = (np.bincount(tie)[tie] > 1) & ~np.isnan(boxes.score[rows])
    tied = rows[is_tied]
    rows[is_tied] = tied[np.lexsort((*-pixels[tied].T[::-1], tie[is_tied]))]
    return rows
