"""Read COCO ground truth, COCO results and lines files into columns."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted
from twinbench.core.run import Run, Source
from twinbench.formats.files import is_path
from twinbench.formats.json import read_json
from twinbench.formats.records import RecordList
from twinbench.kit.boxes import corners
from twinbench.scorers.tablebank.lines import Lines, Segments

_LARGEST_COORDINATE = limit("coordinate", "tablebank")


@dataclass(frozen=True)
class Labels:
    """Pages in file order, and each true box (x1, y1, x2, y2) with the row of its page."""

    image_id: Ints
    file_name: list[str]
    page: Ints
    box: Floats


@dataclass(frozen=True)
class Results:
    """Detections in file order; a box is (x1, y1, x2, y2), rounded to single precision."""

    source: str
    is_empty: bool  # whether there was no record at all
    named: Ints  # the image id of each sound record, also of a page that is given with no boxes
    image_id: Ints
    box: Floats
    score: Floats


def read_labels(gt: Source, wants_names: bool, needs_names: bool, run: Run) -> Labels:
    """Read COCO ground truth.

    If it `wants_names`, it has the file names of all pages or of none. If it also `needs_names`,
    a page without one is refused.
    """
    source, content = _load(gt, "The ground truth", run)
    if not isinstance(content, Mapping) or not {"images", "annotations"} <= content.keys():
        message = f"{source} is not COCO ground truth: an object with images and annotations."
        raise InputError("tablebank:truth", message)
    images = RecordList(content["images"], source, "image", "tablebank:truth", run)
    if not images.count:
        raise InputError("tablebank:truth", f"{source} lists no images.")
    image_id = images.ids("id", distinct=True)
    file_name = _file_names(images, needs_names) if wants_names else []

    annotations = RecordList(content["annotations"], source, "annotation", "tablebank:truth", run)
    annotation_page = _rows_of(annotations.ids("image_id"), image_id)
    owner, box = _true_boxes(annotations)
    page = annotation_page[owner]
    run.note("unknown-annotations", page < 0)
    page, box = page[page >= 0], box[page >= 0]
    run.note("inverted-tables", are_inverted(box))
    return Labels(image_id, file_name, page, box)


def read_results(pred: Source, run: Run) -> Results:
    """Read a COCO results list, or ``{image_id: (boxes, scores)}`` in memory."""
    source, content = _load(pred, "The prediction", run)
    if isinstance(pred, Mapping):
        entries = [{"image_id": image_id} for image_id in pred]
        records = RecordList(entries, source, "entry", "tablebank:results", run)
        named, sound = records.ids("image_id"), records.sound.copy()
        image_id, rows = _from_pages(list(pred.values()), named, sound, run)
    else:
        records = RecordList(content, source, "detection", "tablebank:results", run)
        named = records.ids("image_id")
        rows = np.column_stack(
            [_bboxes(records, np.arange(named.size)), records.numbers("score", 1)]
        )
        sound = records.sound
        image_id, rows = named[sound], rows[sound]
    # Detectors give single precision, which decides how 29.9999999 is truncated.
    box = corners(rows[:, :4]).astype(np.float32).astype(np.float64)
    return Results(source, not named.size, named[sound], image_id, box, rows[:, 4])


def read_lines(path: str, truth: Labels, run: Run) -> Lines:
    """Read a lines file for the pages of `truth`."""
    records = RecordList(read_json(path, run), path, "page", "tablebank:lines", run)
    image_id = records.ids("image_id", distinct=True)
    records.require(records.has("horizontal") | records.has("vertical"), "horizontal or vertical")
    page = page_of(image_id, truth)
    horizontal, vertical = (_segments(records, key, page) for key in ("horizontal", "vertical"))
    require_a_match(path, image_id, truth)
    return Lines(horizontal, vertical, page[records.are_true("unreadable") & (page >= 0)])


def page_of(image_id: Ints, truth: Labels) -> Ints:
    """Return the row of each image id among the pages, or -1."""
    return _rows_of(image_id, truth.image_id)


def require_a_match(source: str, image_id: Ints, truth: Labels) -> None:
    """Refuse a file that has records, but none for a page of `truth`."""
    if image_id.size and (page_of(image_id, truth) < 0).all():
        message = (
            f"{source} names no image of the ground truth, whose first id is {truth.image_id[0]}."
            " Check that the two belong together."
        )
        raise InputError("tablebank:noMatch", message)


def sized_rows(answer: Any, source: str, cause: str) -> Floats:
    """Turn one page's (boxes, scores), or a mapping with those keys, into (x, y, w, h, score)."""
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        pair = (answer["boxes"], answer["scores"]) if isinstance(answer, Mapping) else answer
        boxes, scores = map(as_floats, pair)
        if are_boxes(boxes) and np.isfinite(scores).all():
            rows = np.column_stack([boxes.reshape(-1, 4), scores.ravel()])
            rows[:, 2:4] -= rows[:, :2]
            if are_boxes(rows[:, :4]):
                return rows
    message = f"{source} must be boxes, as n rows (x1, y1, x2, y2), and n scores, all finite."
    raise InputError(cause, message)


def as_floats(values: Any) -> Floats:
    """Return lists, an array or a tensor on any device as an array."""
    is_tensor = hasattr(values, "tolist") and not isinstance(values, np.ndarray)
    return np.array(values.tolist() if is_tensor else values, np.float64)


def are_boxes(values: Floats) -> bool:
    """Tell whether an array is empty, one box, or rows of boxes, with usable coordinates."""
    shaped = not values.size or (values.ndim in (1, 2) and values.shape[-1] == 4)
    return shaped and bool(_are_usable(values.reshape(-1, 4)).all())


def are_inverted(boxes: Floats) -> Bools:
    """Mark the (n, 4) boxes that end before they start."""
    return np.asarray((boxes[:, 2:] < boxes[:, :2]).any(axis=1))


def _load(given: Source, name: str, run: Run) -> tuple[str, Any]:
    return (os.fspath(given), read_json(given, run)) if is_path(given) else (name, given)


def _file_names(images: RecordList, needs_names: bool) -> list[str]:
    try:
        names = images.texts("file_name")
        images.require(np.array([name != "" for name in names]), "a file_name")
    except InputError:
        if needs_names:
            raise
        return []
    return names


def _true_boxes(annotations: RecordList) -> tuple[Ints, Floats]:
    """Return each table's annotation and box.

    Each outline is a table, from its first point to its third. Only without any is bbox used.
    """
    points, outlined = annotations.unchecked_nested("segmentation", 6, allows_more=True)
    wanted = "a segmentation that is a list of outlines, each six or more finite numbers"
    annotations.require(_are_usable(points), wanted, outlined)
    plain = np.flatnonzero(np.bincount(outlined, minlength=annotations.count) == 0)
    box = np.concatenate([points[:, [0, 1, 4, 5]], corners(_bboxes(annotations, plain))])
    owner = np.concatenate([outlined, plain])
    order = np.argsort(owner, kind="stable")
    return owner[order], box[order]


def _bboxes(records: RecordList, chosen: Ints) -> Floats:
    sized = records.unchecked_matrix("bbox", 4, chosen)
    records.require(_are_usable(sized), "a bbox of four finite numbers, none beyond 1e9", chosen)
    return sized


def _from_pages(answers: list[Any], named: Ints, sound: Bools, run: Run) -> tuple[Ints, Floats]:
    """Return each detection's image id and sized row, and clear the faulty pages from `sound`."""
    nothing = np.zeros((0, 5))
    parts = [nothing] * len(answers)
    for k in np.flatnonzero(sound).tolist():
        try:
            parts[k] = sized_rows(
                answers[k], f"The entry for image {named[k]}", "tablebank:results"
            )
        except InputError as error:
            run.refuse_error(error)
            sound[k] = False
    counts = np.fromiter(map(len, parts), np.int64)
    return np.repeat(named, counts), np.concatenate([nothing, *parts])


def _segments(records: RecordList, key: str, page: Ints) -> Segments:
    ends, owner = records.unchecked_nested(key, 4)
    wanted = f"{key} to be a list of lines, each four finite numbers, none beyond 1e9"
    records.require(_are_usable(ends), wanted, owner)
    known = page[owner] >= 0
    return Segments(page[owner[known]], ends[known])


def _are_usable(coordinates: Floats) -> Bools:
    return np.asarray((np.abs(coordinates) <= _LARGEST_COORDINATE).all(axis=1))


def _rows_of(ids: Ints, distinct_ids: Ints) -> Ints:
    order = np.argsort(distinct_ids)
    place = find_sorted(ids, distinct_ids[order])
    return np.where(place < 0, -1, order[place])
