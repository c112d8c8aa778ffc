"""Read COCO ground truth, COCO results and lines files into columns."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted, is_first
from twinbench.core.run import Run
from twinbench.formats.files import is_path
from twinbench.formats.json import read_json
from twinbench.scorers.tablebank.lines import Lines, Segments

LARGEST_COORDINATE = limit("coordinate", "tablebank")
LISTS = (list, tuple, np.ndarray)


class Records:
    """A refusal names the record at fault. In a check it is listed, and cleared from `sound`."""

    def __init__(self, rows: Any, source: str, noun: str, cause: str, run: Run) -> None:
        self._source, self._noun, self._cause = source, noun, f"tablebank:{cause}"
        self._run = run
        if not isinstance(rows, list | tuple):
            raise InputError(self._cause, f"{source} must have a list with one object per {noun}.")
        self.rows: Sequence[Any] = rows
        self.sound = np.ones(len(rows), bool)
        if set(map(type, rows)) - {dict}:
            self._require(lambda row: isinstance(row, Mapping), rows, "to be an object")
            self.rows = [row if isinstance(row, Mapping) else {} for row in rows]

    def column(self, key: str) -> list[Any]:
        """Return the value under `key` in each record, or None."""
        return [row.get(key) for row in self.rows]

    def texts(self, key: str) -> list[str]:
        """Return the text under `key`, which each record must have."""
        texts = self.column(key)
        self._require(lambda text: isinstance(text, str) and bool(text), texts, f"a {key}")
        return texts

    def ids(self, key: str) -> Ints:
        """Return the whole number under `key`, which may be written as text."""
        values = [
            float(value) if isinstance(value, str) and value.isdecimal() else value
            for value in self.column(key)
        ]
        ids = _as_numbers(values)
        whole = (np.abs(ids) < 2**53) & (ids == np.trunc(ids))
        self._refuse(np.flatnonzero(~whole), f"an {key} that is a whole number")
        return np.where(whole, ids, 0).astype(np.int64)

    def distinct_ids(self, key: str) -> Ints:
        """Return `ids` that no two records may share."""
        ids = self.ids(key)
        self._refuse(np.flatnonzero(~is_first(ids)), f"an {key} of its own")
        return ids

    def require_either(self, first: str, second: str) -> None:
        """Refuse a record that has neither key."""

        def has_either(row: Any) -> bool:
            return row.get(first) is not None or row.get(second) is not None

        self._require(has_either, self.rows, f"{first} or {second}")

    def nested(self, key: str, wanted: str) -> tuple[Ints, list[Any]]:
        """Return the record and the value of each member of the lists under `key`."""
        lists = [() if value is None else value for value in self.column(key)]
        self._require(is_list, lists, wanted)
        owner = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64))
        return owner, list(chain.from_iterable(lists))

    def numbers(self, key: str, default: float) -> Floats:
        """Return the finite number under `key`, or `default` where there is none."""
        numbers = _as_numbers([default if value is None else value for value in self.column(key)])
        self._refuse(np.flatnonzero(~np.isfinite(numbers)), f"a {key} that is a finite number")
        return numbers

    def matrix(self, lists: list[Any], width: int, wanted: str, owner: Ints) -> Floats:
        """Return lists of `width` coordinates as rows; `owner` has the record of each."""
        if set(map(type, lists)) - {list} or set(map(len, lists)) - {width}:
            lists = [row if is_list(row) and len(row) == width else [None] * width for row in lists]
        matrix = _as_numbers(list(chain.from_iterable(lists))).reshape(-1, width)
        faulty = owner[~(np.abs(matrix) <= LARGEST_COORDINATE).all(axis=1)]
        self._refuse(faulty, wanted)
        return matrix

    def bboxes(self, chosen: Ints) -> Floats:
        """Return the bbox of the chosen records, as rows (x, y, width, height)."""
        lists = [self.rows[row].get("bbox") for row in chosen.tolist()]
        return self.matrix(lists, 4, "a bbox of four finite numbers, none beyond 1e9", chosen)

    def _require(self, holds: Callable[[Any], bool], values: Sequence[Any], wanted: str) -> None:
        self._refuse(np.flatnonzero(~np.fromiter(map(holds, values), bool, len(values))), wanted)

    def _refuse(self, rows: Ints, wanted: str) -> None:
        def error_of(k: int) -> InputError:
            place = f"{self._source}: {self._noun} {new[k] + 1} (counting from 1)"
            return InputError(self._cause, f"{place} needs {wanted}.")

        new = rows[self.sound[rows]]
        self.sound[new] = False
        self._run.refuse_each(new.size, error_of)


def is_list(value: Any) -> bool:
    """Tell whether a value has members; an array of no dimensions has none."""
    return isinstance(value, LISTS) and getattr(value, "ndim", 1) > 0


def _as_numbers(values: list[Any]) -> Floats:
    """Return NaN for all that is not a number."""
    if set(map(type, values)) <= {int, float}:
        try:
            return np.array(values, np.float64)
        except OverflowError:
            pass
    return np.fromiter(map(_as_number, values), np.float64, len(values))


def _as_number(value: Any) -> float:
    value = value.tolist() if hasattr(value, "tolist") else value
    try:
        # `float` alone would take true for 1 and "3" for 3.
        return np.nan if isinstance(value, bool | str | bytes) else float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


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
    """Detections in file order; a box is (x1, y1, x2, y2), rounded to single precision.

    `named` has the image id of each sound record, also of a page that is given with no boxes.
    `is_empty` says that there was no record at all.
    """

    source: str
    is_empty: bool
    named: Ints
    image_id: Ints
    box: Floats
    score: Floats


def read_coco(gt: Any, with_names: bool, run: Run, wants_names: bool = False) -> Truth:
    """Read COCO ground truth; file names are required only `with_names`.

    If it only `wants_names`, it has none unless every page has one.
    """
    source, content = _load(gt, "The ground truth", run)
    if not isinstance(content, Mapping) or not {"images", "annotations"} <= content.keys():
        message = f"{source} is not COCO ground truth: an object with images and annotations."
        raise InputError("tablebank:truth", message)
    images = Records(content["images"], source, "image", "truth", run)
    if not images.rows:
        raise InputError("tablebank:truth", f"{source} lists no images.")
    image_id = images.distinct_ids("id")
    names = images.texts("file_name") if with_names else []
    if wants_names and not with_names:
        with suppress(InputError):
            names = Records(content["images"], source, "image", "truth", Run.of("tablebank")).texts(
                "file_name"
            )

    annotations = Records(content["annotations"], source, "annotation", "truth", run)
    owner_id = annotations.ids("image_id")
    owner, box = _true_boxes(annotations)
    page = _rows_of(owner_id, image_id)[owner]
    run.note("unknown-annotations", (page < 0).sum())
    page, box = page[page >= 0], box[page >= 0]
    run.note("inverted-tables", (box[:, 2:] < box[:, :2]).any(axis=1).sum())
    return Truth(source, image_id, names, page, box)


def read_detections(pred: Any, run: Run) -> Detections:
    """Read a COCO results list, or ``{image_id: (boxes, scores)}`` in memory."""
    source, content = _load(pred, "The prediction", run)
    is_by_page = isinstance(pred, Mapping)
    if is_by_page:
        content = [{"image_id": image_id} for image_id in pred]
    records = Records(content, source, "entry" if is_by_page else "detection", "results", run)
    named = records.ids("image_id")
    if is_by_page:
        image_id, rows = _from_pages(list(pred.values()), named, records.sound, run)
    else:
        sized = records.bboxes(np.arange(named.size))
        rows = np.column_stack([sized, records.numbers("score", 1)])[records.sound]
        image_id = named[records.sound]
    # Detectors give single precision, which decides how 29.9999999 is truncated.
    box = _corners(rows[:, :4]).astype(np.float32).astype(np.float64)
    return Detections(source, not named.size, named[records.sound], image_id, box, rows[:, 4])


def read_lines(path: str, truth: Truth, run: Run) -> Lines:
    """Read a lines file for the pages of `truth`."""
    records = Records(read_json(path, run), path, "page", "lines", run)
    page = truth.page_of(records.distinct_ids("image_id"))
    records.require_either("horizontal", "vertical")
    directions = []
    for key in ("horizontal", "vertical"):
        wanted = f"{key} to be a list of lines, each four finite numbers, none beyond 1e9"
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


def as_records(found: Any, source: str, cause: str) -> Floats:
    """Turn one page's (boxes, scores), or a mapping with those keys, into (x, y, w, h, score)."""
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        pair = (found["boxes"], found["scores"]) if isinstance(found, Mapping) else found
        boxes, scores = map(as_floats, pair)
        if are_boxes(boxes) and np.isfinite(scores).all():
            rows = np.column_stack([boxes.reshape(-1, 4), scores.ravel()])
            rows[:, 2:4] -= rows[:, :2]
            if are_boxes(rows[:, :4]):
                return rows
    message = f"{source} must be boxes, as n rows (x1, y1, x2, y2), and n scores, all finite."
    raise InputError(f"tablebank:{cause}", message)


def as_floats(values: Any) -> Floats:
    """Return lists, an array or a tensor on any device as an array."""
    is_tensor = hasattr(values, "tolist") and not isinstance(values, np.ndarray)
    return np.array(values.tolist() if is_tensor else values, np.float64)


def are_boxes(values: Floats) -> bool:
    """Tell whether an array is empty, one box, or rows of boxes, with usable coordinates."""
    shaped = not values.size or (values.ndim in (1, 2) and values.shape[-1] == 4)
    return shaped and bool((np.abs(values) <= LARGEST_COORDINATE).all())


def _from_pages(pages: list[Any], ids: Ints, sound: Bools, run: Run) -> tuple[Ints, Floats]:
    nothing = np.zeros((0, 5))
    parts = [nothing] * len(pages)
    for k in np.flatnonzero(sound).tolist():
        try:
            parts[k] = as_records(pages[k], f"The entry for image {ids[k]}", "results")
        except InputError as error:
            run.refuse_error(error)
            sound[k] = False
    return np.repeat(ids, np.fromiter(map(len, parts), np.int64)), np.concatenate([nothing, *parts])


def _true_boxes(annotations: Records) -> tuple[Ints, Floats]:
    wanted = "a segmentation that is a list of outlines, each six or more finite numbers"
    outlined, outlines = annotations.nested("segmentation", wanted)
    heads = [outline[:6] if is_list(outline) else None for outline in outlines]
    corners = annotations.matrix(heads, 6, wanted, outlined)[:, [0, 1, 4, 5]]

    plain = np.flatnonzero(np.bincount(outlined, minlength=len(annotations.rows)) == 0)
    sized = annotations.bboxes(plain)

    owner = np.concatenate([outlined, plain])
    order = np.argsort(owner, kind="stable")
    return owner[order], np.concatenate([corners, _corners(sized)])[order]


def _corners(sized: Floats) -> Floats:
    return np.hstack([sized[:, :2], sized[:, :2] + sized[:, 2:]])


def _rows_of(ids: Ints, distinct_ids: Ints) -> Ints:
    order = np.argsort(distinct_ids)
    place = find_sorted(ids, distinct_ids[order])
    return np.where(place < 0, -1, order[place])


def _load(given: Any, name: str, run: Run) -> tuple[str, Any]:
    return (os.fspath(given), read_json(given, run)) if is_path(given) else (name, given)
