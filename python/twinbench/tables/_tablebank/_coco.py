"""Read COCO ground truth, COCO results and lines files into columns."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted
from twinbench.core.run import Run
from twinbench.formats.files import is_path
from twinbench.formats.json import read_json
from twinbench.tables._tablebank._lines import Lines, Segments
from twinbench.tables._tablebank._records import LARGEST_COORDINATE, Records, is_list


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
