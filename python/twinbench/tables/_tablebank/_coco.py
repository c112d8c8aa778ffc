"""Read COCO ground truth, COCO results and lines files into columns."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any, NoReturn

import numpy as np

from twinbench._errors import InputError
from twinbench._files import read_json
from twinbench._groups import Floats, Ints, find_sorted, is_first
from twinbench._notes import Notes
from twinbench.tables._tablebank._lines import Lines, Segments

LARGEST_COORDINATE = 1e9
_FOUR_NUMBERS = "four finite numbers, none beyond 1e9"
_LISTS = (list, tuple, np.ndarray)


@dataclass(frozen=True)
class Truth:
    """Pages in file order, and each true box (x1, y1, x2, y2) with the row of its page."""

    source: str
    image_id: Ints
    file_name: list[str]
    page: Ints
    box: Floats

    def page_of(self, image_id: Ints) -> Ints:
        """Return the row of each image id, or -1."""
        return _rows_of(image_id, self.image_id)


@dataclass(frozen=True)
class Detections:
    """Detections in file order; a box is (x1, y1, x2, y2), rounded to single precision."""

    source: str
    image_id: Ints
    box: Floats
    score: Floats


def is_path(value: Any) -> bool:
    """Tell a path from content in memory."""
    return isinstance(value, str | os.PathLike)


def read_truth(gt: Any, with_names: bool, notes: Notes) -> Truth:
    """Read COCO ground truth; file names are required only `with_names`."""
    source, content = _load(gt, "The ground truth", notes)
    if not isinstance(content, Mapping) or not {"images", "annotations"} <= content.keys():
        message = f"{source} is not COCO ground truth: an object with images and annotations."
        raise InputError("tablebank:truth", message)
    images = _Records(content["images"], source, "image", "truth")
    if not images.rows:
        raise InputError("tablebank:truth", f"{source} lists no images.")
    image_id = images.distinct_ids("id")
    names = images.texts("file_name") if with_names else []

    annotations = _Records(content["annotations"], source, "annotation", "truth")
    owner_id = annotations.ids("image_id")
    owner, box = _true_boxes(annotations)
    page = _rows_of(owner_id, image_id)[owner]
    notes.add("unknown-annotations", (page < 0).sum())
    page, box = page[page >= 0], box[page >= 0]
    notes.add("inverted-tables", (box[:, 2:] < box[:, :2]).any(axis=1).sum())
    return Truth(source, image_id, names, page, box)


def read_detections(pred: Any, notes: Notes) -> Detections:
    """Read a COCO results list, or ``{image_id: (boxes, scores)}`` in memory."""
    source, content = _load(pred, "The prediction", notes)
    if isinstance(pred, Mapping):
        content = [
            record
            for image_id, found in pred.items()
            for record in as_records(image_id, found, f"The entry for image {image_id}", "results")
        ]
    records = _Records(content, source, "detection", "results")
    image_id = records.ids("image_id")
    box = _corners(records.matrix(records.column("bbox"), 4, f"a bbox of {_FOUR_NUMBERS}"))
    scores = [1 if score is None else score for score in records.column("score")]
    score = records.numbers(scores, sys.float_info.max, "a score that is a finite number")
    # Detectors give single precision, which decides how 29.9999999 is truncated.
    return Detections(source, image_id, box.astype(np.float32).astype(np.float64), score)


def read_lines(path: str, truth: Truth, notes: Notes) -> Lines:
    """Read a lines file for the pages of `truth`."""
    records = _Records(read_json(path, notes), path, "page", "lines")
    page = truth.page_of(records.distinct_ids("image_id"))
    records.require_either("horizontal", "vertical")
    directions = []
    for key in ("horizontal", "vertical"):
        wanted = f"{key} to be a list of lines, each {_FOUR_NUMBERS}"
        owner, lines = records.nested(key, wanted)
        ends = records.matrix(lines, 4, wanted, owner)
        directions.append(Segments(page[owner][page[owner] >= 0], ends[page[owner] >= 0]))
    require_a_match(path, page, truth)
    unreadable = np.array([flag is True for flag in records.column("unreadable")], bool)
    return Lines(directions[0], directions[1], page[unreadable & (page >= 0)])


def require_a_match(source: str, page: Ints, truth: Truth) -> None:
    """Refuse a file that has records, but none for a page of `truth`."""
    if page.size and (page < 0).all():
        message = (
            f"{source} names no image of the ground truth, whose first id is {truth.image_id[0]}."
            " Check that the two belong together."
        )
        raise InputError("tablebank:noMatch", message)


def as_records(image_id: Any, found: Any, source: str, cause: str) -> list[dict[str, Any]]:
    """Turn one page's (boxes, scores), or a mapping with those keys, into COCO results."""
    with suppress(KeyError, TypeError, ValueError):
        pair = (found["boxes"], found["scores"]) if isinstance(found, Mapping) else found
        boxes, scores = map(as_floats, pair)
        sized = boxes.reshape(-1, 4).copy()
        if are_boxes(boxes) and np.isfinite(scores).all():
            sized[:, 2:] -= sized[:, :2]
            if are_boxes(sized) and len(sized) == scores.size:
                return [
                    {"image_id": image_id, "category_id": 1, "bbox": bbox, "score": score}
                    for bbox, score in zip(sized.tolist(), scores.ravel().tolist(), strict=True)
                ]
    message = f"{source} must be boxes, as n rows (x1, y1, x2, y2), and n scores, all finite."
    raise InputError(f"tablebank:{cause}", message)


def as_floats(values: Any) -> Floats:
    """Return lists, an array or a tensor on any device as an array."""
    return np.array(values.tolist() if hasattr(values, "tolist") else values, np.float64)


def are_boxes(values: Floats) -> bool:
    """Tell whether an array is empty, one box, or rows of boxes, with usable coordinates."""
    shaped = not values.size or (values.ndim in (1, 2) and values.shape[-1] == 4)
    return shaped and bool((np.abs(values) <= LARGEST_COORDINATE).all())


class _Records:
    """A list of JSON objects, read a column at a time. A refusal names the record at fault."""

    def __init__(self, rows: Any, source: str, noun: str, cause: str) -> None:
        self._source, self._noun, self._cause = source, noun, f"tablebank:{cause}"
        if not isinstance(rows, list | tuple):
            raise InputError(self._cause, f"{source} must have a list with one object per {noun}.")
        self.rows: Sequence[Any] = rows
        if set(map(type, rows)) - {dict}:
            self._require(lambda row: isinstance(row, Mapping), rows, "to be an object")

    def column(self, key: str) -> list[Any]:
        return [row.get(key) for row in self.rows]

    def texts(self, key: str) -> list[str]:
        texts = self.column(key)
        self._require(lambda text: isinstance(text, str) and bool(text), texts, f"a {key}")
        return texts

    def ids(self, key: str) -> Ints:
        wanted = f"an {key} that is a whole number"
        values = [
            float(value) if isinstance(value, str) and value.isdecimal() else value
            for value in self.column(key)
        ]
        ids = self.numbers(values, 2**53 - 1, wanted)
        if (fractions := np.flatnonzero(ids % 1)).size:
            self._refuse(fractions[0], wanted)
        return ids.astype(np.int64)

    def distinct_ids(self, key: str) -> Ints:
        ids = self.ids(key)
        if (repeats := np.flatnonzero(~is_first(ids))).size:
            self._refuse(repeats[0], f"an {key} of its own")
        return ids

    def require_either(self, first: str, second: str) -> None:
        def has_either(row: Any) -> bool:
            return row.get(first) is not None or row.get(second) is not None

        self._require(has_either, self.rows, f"{first} or {second}")

    def nested(self, key: str, wanted: str) -> tuple[Ints, list[Any]]:
        """Return the record and the value of each member of the lists under `key`."""
        lists = [() if value is None else value for value in self.column(key)]
        self._require(lambda value: isinstance(value, _LISTS), lists, wanted)
        owner = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64))
        return owner, list(chain.from_iterable(lists))

    def numbers(self, values: list[Any], limit: float, wanted: str) -> Floats:
        numbers = _as_numbers(values, limit)
        if numbers is None:
            faults = (k for k, value in enumerate(values) if _as_numbers([value], limit) is None)
            self._refuse(next(faults), wanted)
        return numbers

    def matrix(
        self, lists: list[Any], width: int, wanted: str, owner: Ints | None = None
    ) -> Floats:
        """Return lists of `width` coordinates as rows; `owner` has the record of each."""
        matrix = _as_matrix(lists, width)
        if matrix is None:
            row = next(k for k, value in enumerate(lists) if _as_matrix([value], width) is None)
            self._refuse(row if owner is None else owner[row], wanted)
        return matrix

    def _require(self, holds: Callable[[Any], bool], values: Sequence[Any], wanted: str) -> None:
        if not all(map(holds, values)):
            self._refuse(list(map(holds, values)).index(False), wanted)

    def _refuse(self, row: Any, wanted: str) -> NoReturn:
        message = f"{self._source}: {self._noun} {row + 1} (counting from 1) needs {wanted}."
        raise InputError(self._cause, message)


def _as_numbers(values: list[Any], limit: float) -> Floats | None:
    # NumPy alone would take true for 1 and "3" for 3.
    if set(map(type, values)) & {bool, str, list, type(None)}:
        return None
    try:
        numbers = np.array(values, np.float64).reshape(len(values))
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers if (np.abs(numbers) <= limit).all() else None


def _as_matrix(lists: list[Any], width: int) -> Floats | None:
    if not all(issubclass(kind, _LISTS) for kind in set(map(type, lists))):
        return None
    if set(map(len, lists)) - {width}:
        return None
    numbers = _as_numbers(list(chain.from_iterable(lists)), LARGEST_COORDINATE)
    return None if numbers is None else numbers.reshape(-1, width)


def _true_boxes(annotations: _Records) -> tuple[Ints, Floats]:
    wanted = "a segmentation that is a list of outlines, each six or more finite numbers"
    outlined, outlines = annotations.nested("segmentation", wanted)
    heads = [outline[:6] if isinstance(outline, _LISTS) else None for outline in outlines]
    corners = annotations.matrix(heads, 6, wanted, outlined)[:, [0, 1, 4, 5]]

    plain = np.flatnonzero(np.bincount(outlined, minlength=len(annotations.rows)) == 0)
    bboxes = [annotations.rows[row].get("bbox") for row in plain.tolist()]
    sized = annotations.matrix(bboxes, 4, f"a bbox of {_FOUR_NUMBERS}", plain)

    owner = np.concatenate([outlined, plain])
    order = np.argsort(owner, kind="stable")
    return owner[order], np.concatenate([corners, _corners(sized)])[order]


def _corners(sized: Floats) -> Floats:
    return np.hstack([sized[:, :2], sized[:, :2] + sized[:, 2:]])


def _rows_of(ids: Ints, distinct_ids: Ints) -> Ints:
    order = np.argsort(distinct_ids)
    place = find_sorted(ids, distinct_ids[order])
    return np.where(place < 0, -1, order[place])


def _load(given: Any, name: str, notes: Notes) -> tuple[str, Any]:
    return (os.fspath(given), read_json(given, notes)) if is_path(given) else (name, given)
