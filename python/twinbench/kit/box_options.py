"""The options ``box_format`` and ``box_scale``, which say how predicted boxes are written."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.catalog import common
from twinbench.core.errors import InputError
from twinbench.core.grammar import filled
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.formats.records import RecordList
from twinbench.kit import box_formats
from twinbench.kit.box_frames import Reading
from twinbench.kit.box_mixups import find_reading
from twinbench.kit.box_notes import changes, note_reading
from twinbench.kit.boxes import iou
from twinbench.kit.matching import pairs_within

FORMATS = ("xywh", "xyxy", "cxcywh", "yxyx")
SCALES = ("pixels", "unit", "thousand", "grid999", "frame", "unit-square")
WITHIN_LIMIT = "boxes that are within 1e9 once they are in pixels"

_GRIDS = {"unit": 1, "thousand": 1000, "grid999": 999}
_MOST_ON_AN_ITEM = 50  # As in the search for mix-ups.
_NEARLY_AS_MANY = 0.9
_CLEARLY_CLOSER = 1.02


@dataclass(frozen=True)
class Written:
    """Boxes as they were given, with all that it takes to read them.

    Attributes:
        numbers: (n, 4) in the `box_format` and `box_scale`.
        size: (n, 2) width and height of each box's image, or NaN.
        frame: (n, 2) those of the resized image that the model saw, or NaN.
    """

    numbers: Floats
    box_format: str
    box_scale: str
    size: Floats
    frame: Floats


def written_boxes(
    numbers: Floats,
    usual_format: str,
    records: RecordList,
    record: Ints,
    sizes: Floats,
    image: Ints,
    run: Run,
) -> Written:
    """Gather what the options need to read (n, 4) `numbers`, by default in the `usual_format`.

    `record` is each box's row in `records`, and `image` its row in the truth's (m, 2) `sizes`, or
    -1 if it is not to be scored. Where the truth has no size, the record's ``image_size`` serves.
    A record that lacks a size that it needs is faulty, and its boxes come out as NaN.

    Raises:
        InputError: No box has the sizes that it needs (``BENCHMARK:size``).
    """
    box_scale = run.options["box_scale"]
    size = frame = np.broadcast_to(np.nan, (len(numbers), 2))
    if box_scale != "pixels":
        size = known_sizes(np.vstack([sizes, [0, 0]]))[image]
        if np.isnan(size).any():
            stated = known_sizes(records.unchecked_matrix("image_size", 2))[record]
            size = np.where(np.isnan(size), stated, size)
        wanted = "an image_size [width, height], as the ground truth has no size for its image"
        _require(size, image >= 0, wanted, records, record, run)
    if box_scale == "frame":
        frame = known_sizes(records.unchecked_matrix("frame", 2))[record]
        wanted = "a frame [width, height]: the size of the image that the model saw"
        _require(frame, image >= 0, wanted, records, record, run)
    return Written(numbers, run.options["box_format"] or usual_format, box_scale, size, frame)


def known_sizes(sizes: Floats) -> Floats:
    """Return (n, 2) sizes, with NaN for both sides unless both are finite and above 0."""
    return np.where(((sizes > 0) & (sizes < np.inf)).all(axis=1, keepdims=True), sizes, np.nan)


def rows_of(written: Written, selection: Ints | Bools) -> Written:
    """Return some of the boxes."""
    numbers, size, frame = (
        part[selection] for part in (written.numbers, written.size, written.frame)
    )
    return replace(written, numbers=numbers, size=size, frame=frame)


def as_corners(written: Written) -> Floats:
    """Return (n, 4) rows ``[x1, y1, x2, y2]`` in pixels, neither rounded nor clipped."""
    with np.errstate(all="ignore"):
        corners = box_formats.as_corners(written.numbers, written.box_format)
    return in_pixels(corners, written.box_scale, written.size, written.frame)


def as_sized(written: Written) -> Floats:
    """Return (n, 4) rows ``[x, y, width, height]`` in pixels. Boxes given so stay untouched."""
    if (written.box_format, written.box_scale) == ("xywh", "pixels"):
        return written.numbers
    boxes = as_corners(written)
    with np.errstate(all="ignore"):
        boxes[:, 2:] -= boxes[:, :2]
    return boxes


def in_pixels(corners: NDArray[Any], box_scale: str, sizes: Floats, frames: Floats) -> NDArray[Any]:
    """Scale (n, 4) corners to pixels. Corners in single precision are scaled in that."""
    if box_scale == "pixels":
        return corners
    with np.errstate(all="ignore"):
        sides = np.tile(sizes, 2).astype(corners.dtype)
        if box_scale == "unit-square":
            longer = sides.max(axis=1, keepdims=True)
            return np.asarray(corners * longer - np.floor((longer - sides) / 2))
        grid = np.tile(frames, 2) if box_scale == "frame" else _GRIDS[box_scale]
        return np.asarray(corners / np.asarray(grid, corners.dtype) * sides)


def note_mixup(
    written: Written,
    item: Ints,
    true_boxes: Floats,
    true_item: Ints,
    sizes: Floats,
    image: Ints | None,
    shifts: Sequence[int],
    codes: Mapping[str, str],
    run: Run,
) -> list[str]:
    """Note a reading that hits far more than the options' own, with the values that mend it.

    The arguments are those of `box_mixups.find_reading` and `box_notes.note_reading`. The result
    is the reading's `box_notes.changes`, against sizes in pixels.
    """
    found = find_reading(
        as_sized(written), item, true_boxes, true_item, "xywh", sizes, image, shifts
    )
    if found is None:
        return []
    remedy = _remedy(found, written, item, true_boxes, true_item, sizes)
    note_reading(found, "xywh", codes, run, remedy=remedy)
    return changes(found, "xywh")


def _remedy(
    reading: Reading,
    written: Written,
    item: Ints,
    true_boxes: Floats,
    true_item: Ints,
    sizes: Floats,
) -> str:
    """Try each pair of values, and name the best that hits about as often as the reading."""
    _, place, counts = np.unique(true_item, return_inverse=True, return_counts=True)
    usable = np.flatnonzero(counts[place] <= _MOST_ON_AN_ITEM)
    box, true = pairs_within(item, true_item[usable])
    true, paired = usable[true], rows_of(written, box)
    size = known_sizes(sizes[true])
    paired = replace(paired, size=np.where(np.isnan(size), paired.size, size))
    words, best, most = common()["box_readings"], "", 0.0
    for box_scale, box_format in product([written.box_scale, *SCALES], FORMATS):
        tried = as_corners(replace(paired, box_format=box_format, box_scale=box_scale))
        ious = iou(tried, true_boxes[true], inclusive=False)
        is_hit = ious >= reading.least
        # Grids of 1000 and 999 hardly differ, so the commoner value keeps its place.
        is_closer = ious[is_hit].sum() > _CLEARLY_CLOSER * most
        if is_closer and np.unique(true[is_hit]).size >= _NEARLY_AS_MANY * reading.hits:
            values = {"box_format": box_format, "box_scale": box_scale}
            best, most = filled("remedy", words["remedy"], values), ious[is_hit].sum()
    if not best and (box_format := _format_in_a_frame(reading, written)):
        return filled("remedy", words["frame_remedy"], {"box_format": box_format})
    return best


def _format_in_a_frame(reading: Reading, written: Written) -> str:
    """Return the format of boxes that only lack their frame, which cannot be tried."""
    is_plain = not (reading.is_flipped or reading.is_converted or reading.shift)
    is_resized = reading.box_scale == "frame" and reading.basis != "square"
    if not (is_plain and is_resized and written.box_scale == "pixels"):
        return ""
    if reading.box_format == "xywh":
        return written.box_format
    return reading.box_format * (written.box_format == "xywh" and reading.box_format in FORMATS)


def _require(
    sizes: Floats, is_needed: Bools, wanted: str, records: RecordList, record: Ints, run: Run
) -> None:
    lacks = is_needed & np.isnan(sizes[:, 0])
    if lacks.any() and (lacks == is_needed).all():
        message = f"With box_scale {run.options['box_scale']}, each record needs {wanted}."
        raise InputError(f"{run.entry.name}:size", message)
    records.require(~lacks, wanted, record)
