"""Read detections from COCO JSON, a folder or a model's arrays, and find their images."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.formats import box_lists
from twinbench.formats.box_lists import BoxList, are_usable
from twinbench.formats.coco import BBOX, find_named_images, places_among, rows_of
from twinbench.formats.files import PathLike, is_path
from twinbench.formats.json_columns import Parsed, read_columns
from twinbench.formats.records import RecordList
from twinbench.kit import box_options
from twinbench.kit.box_options import Written
from twinbench.scorers.coco.truth import Folder, Truth, read_folder, sized_boxes, with_images

_CAUSE = "coco:results"


@dataclass(frozen=True)
class Results:
    """A prediction beside its ground truth.

    Attributes:
        truth: That, for YOLO with the images that only the prediction has.
        given: The boxes as they were given.
        image_row: For each of ``given.images`` and then for none, the true image's row, or -1.
        category_row: For each of ``given.labels`` and then for no label, the category's, or -1.
        written: The boxes in the terms of the box options.
        box: (x, y, width, height) in the truth's units, or NaN for one that was set aside.
        takes_options: Whether the box options apply to this form.
    """

    truth: Truth
    given: BoxList
    image_row: Ints
    category_row: Ints
    written: Written
    box: Floats
    takes_options: bool


def read_json_results(pred: Any, truth: Truth, run: Run) -> Results:
    """Read a results list, an object with one as its annotations, or arrays by image."""
    source = os.fspath(pred) if is_path(pred) else "The prediction"
    if is_by_image := box_lists.is_by_image(pred):
        records = RecordList(box_lists.entries_of(pred), source, "entry", _CAUSE, run, True)
    else:
        content = read_columns(pred, run) if is_path(pred) else Parsed([pred])
        content = content.field("annotations") if content.has_key("annotations") else content
        records = RecordList(content, source, "detection", _CAUSE, run, True, "image_id")
        run.note("collapsed-lists", is_path(pred) * records.collapsed_lists())
    images, image = records.labels("image_id")
    records.require(image >= 0, "an image_id that is a whole number or text")
    record, labels, label, numbers, score = (
        _from_entries(pred, records, run) if is_by_image else _from_records(records)
    )
    given = BoxList(images, image[record], labels, label, numbers, score)
    truth, image_row = _image_rows(given, source, truth, run)

    box_scale = run.options["box_scale"]
    if truth.form == "yolo" and record.size and box_scale in ("pixels", "unit-square"):
        raise _without_pixels()
    sizes, image = truth.images.size, image_row[given.image]
    usual_format = "xyxy" if is_by_image else "xywh"
    written = box_options.written_boxes(numbers, usual_format, records, record, sizes, image, run)
    box = box_options.as_sized(written)
    if box is not numbers:
        is_usable = are_usable(box)
        is_known_bad = np.isnan(numbers[:, 0]) | (image < 0)
        records.require(is_usable | is_known_bad, box_options.WITHIN_LIMIT, record)
        box[~is_usable] = np.nan
    return Results(truth, given, image_row, _category_rows(labels, truth), written, box, True)


def read_folder_results(folder: PathLike, truth: Truth, run: Run) -> Results:
    """Read a VOC or a YOLO folder."""
    if run.options["box_format"] or run.options["box_scale"] != "pixels":
        message = f"box_format and box_scale are for JSON and arrays, and {folder} is a folder."
        raise InputError("options:value", message + " Leave them out.")
    found = read_folder(folder, True, run)
    given = found.boxes
    truth, image_row = _image_rows(given, os.fspath(folder), truth, run)
    size = np.ones((given.image.size, 2))
    if truth.form == "yolo" and found.form == "voc":
        raise _without_pixels()
    if found.form == "yolo":
        size = np.vstack([truth.images.size, [1, 1]])[image_row[given.image]]
        if (lacks := ~((size > 0) & (size < np.inf)).all(axis=1)).any():
            image = truth.images.id[image_row[given.image[lacks][0]]]
            message = (
                f"The ground truth has no width and height for image {image}, which YOLO needs."
            )
            raise InputError("coco:size", message)
    box_format = "xyxy" if found.form == "voc" else "cxcywh"
    written = Written(given.numbers * np.tile(size, 2), box_format, "pixels", size, size)
    category_row = np.append(_folder_categories(found, truth), -1)
    return Results(truth, given, image_row, category_row, written, sized_boxes(found, size), False)


def _from_records(records: RecordList) -> tuple[Ints, list[str], Ints, Floats, Floats]:
    labels, label = records.labels("category_id")
    numbers, score = records.unchecked_matrix("bbox", 4), records.unchecked_numbers("score")
    if (label < 0).any():
        is_label = (label >= 0) | records.are_empty("category_id")
        records.require(is_label, "a category_id that is a whole number or a name")
    records.require(are_usable(numbers), BBOX)
    if not np.isfinite(score).all():
        is_faulty = ~np.isfinite(score) & ~records.are_empty("score")
        records.require(~is_faulty, "a score that is a finite number")
        score[is_faulty] = np.inf
    numbers[~records.sound] = np.nan
    return np.arange(records.count), labels, label, numbers, score


def _from_entries(
    pred: Any, entries: RecordList, run: Run
) -> tuple[Ints, list[str], Ints, Floats, Floats]:
    found = box_lists.stacked(pred, entries, run)
    numbers, score = found.values[:, :4], found.values[:, 4]
    is_faulty = ~np.isfinite(found.values).all(axis=1)
    run.set_aside(_CAUSE, is_faulty & entries.sound[found.entry], found.fault_of)
    numbers[is_faulty], score[~np.isfinite(score)] = np.nan, np.inf
    return found.entry, *found.labels.labels("label"), numbers, score


def _image_rows(given: BoxList, source: str, truth: Truth, run: Run) -> tuple[Truth, Ints]:
    names, images = given.images, truth.images
    counts = np.bincount(given.image + 1, minlength=len(names) + 1)[1:]
    rows = find_named_images(names, counts, images.id, images.file_name, run)
    if images.id and counts.any() and (rows < 0).all():
        named = f" ({images.file_name[0]})" if images.file_name[0] else ""
        first = names[given.image[given.image >= 0][0]]
        message = (
            f"{source} names no image of the ground truth: it has {first}, and the ground truth"
            f" {images.id[0]}{named}. Check that the two belong together."
        )
        raise InputError("coco:noMatch", message)
    if truth.form == "yolo" and (others := {names[k] for k in np.flatnonzero(rows < 0)} - {""}):
        run.note("unlabelled-images", len(others), first=min(others))
        truth = with_images(truth, others)
        listed = np.flatnonzero(truth.images.is_listed)
        rows = np.where(rows < 0, places_among(names, truth.images.id), listed[rows])
    return truth, np.append(rows, -1)


def _category_rows(labels: list[str], truth: Truth) -> Ints:
    """A label is an id, or else a name that is no number. Without one, a lone category is meant."""
    listed = truth.categories
    by_id = places_among(labels, [*map(str, listed.id.tolist())])
    by_name = places_among([label * (not label.isdecimal()) for label in labels], listed.name)
    return np.append(np.where(by_id < 0, by_name, by_id), 0 if listed.id.size == 1 else -1)


def _folder_categories(found: Folder, truth: Truth) -> Ints:
    labels = found.boxes.labels
    if found.form == "voc":
        return places_among(labels, truth.categories.name)
    numbers = np.array([*map(int, labels)], np.int64)
    if not truth.has_names:
        return rows_of(numbers, truth.categories.id)
    by_line = places_among(found.names or truth.categories.name, truth.categories.name)
    return np.append(by_line, -1)[np.minimum(numbers, by_line.size)]


def _without_pixels() -> InputError:
    message = (
        "A YOLO ground truth has no image sizes, so detections in pixels cannot be scored against"
        " it. Give a YOLO folder, or JSON with a box_scale such as unit."
    )
    return InputError("coco:size", message)
