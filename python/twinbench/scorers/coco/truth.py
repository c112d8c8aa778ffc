"""Read ground truth from COCO JSON, a VOC folder or a YOLO folder."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, is_first, opens_run
from twinbench.core.run import Run, Source
from twinbench.formats.box_lists import BoxList, are_usable
from twinbench.formats.coco import BBOX, places_among, rows_of
from twinbench.formats.files import PathLike, is_path
from twinbench.formats.folders import is_litter, list_files
from twinbench.formats.json_columns import Parsed, read_columns
from twinbench.formats.records import RecordList

_CAUSE = "coco:truth"


@dataclass(frozen=True)
class Images:
    """The images by rising id, which is spelt as text."""

    id: list[str]
    file_name: list[str]  # empty text where there is none
    size: Floats  # width and height, or NaN
    is_listed: Bools  # false for one that only the prediction has


@dataclass(frozen=True)
class Categories:
    """The categories by rising id."""

    id: Ints
    name: list[str]


@dataclass(frozen=True)
class Annotations:
    """The true boxes in file order. One of an unlisted image or category has -1 for its row."""

    id: Floats  # NaN where there is none
    image: Ints
    category: Ints
    box: Floats  # x, y, width, height
    area: Floats
    is_crowd: Bools
    is_flagged: Bools  # as ignore or difficult


@dataclass(frozen=True)
class Truth:
    """A ground truth. Its `form` is json, voc, yolo, which has no pixels, or none."""

    form: str
    images: Images
    categories: Categories
    annotations: Annotations
    has_names: bool = True  # whether categories have more than their class numbers


@dataclass(frozen=True)
class Folder:
    """What a folder holds. Its `form` is voc or yolo, and its class `names` may be empty."""

    form: str
    boxes: BoxList
    names: list[str]
    size: Floats
    is_difficult: Bools


def no_truth() -> Truth:
    """Return what stands for the ground truth in a check without labels."""
    rows, marks, values = np.zeros(0, np.int64), np.zeros(0, bool), np.zeros((0, 4))
    annotations = Annotations(values[:, 0], rows, rows, values, values[:, 0], marks, marks)
    return Truth("none", Images([], [], values[:, :2], marks), Categories(rows, []), annotations)


def with_images(truth: Truth, names: set[str]) -> Truth:
    """Add images without boxes to a YOLO ground truth, where they need no file."""
    ids = sorted([*truth.images.id, *names])
    is_listed = np.array([one not in names for one in ids])
    images = Images(ids, ids, np.ones((len(ids), 2)), is_listed)
    image = np.flatnonzero(is_listed)[truth.annotations.image]
    return replace(truth, images=images, annotations=replace(truth.annotations, image=image))


def last_with_id(annotations: Annotations) -> Ints:
    """Return for each true box the row of the file's last one with its id."""
    order = np.argsort(annotations.id, kind="stable")
    opens = opens_run(annotations.id[order])
    last = np.empty_like(order)
    last[order] = order[np.roll(opens, -1)][np.cumsum(opens) - 1]
    return last


def read_json_truth(gt: Source, run: Run) -> Truth:
    """Read COCO JSON, or its content in memory."""
    source = os.fspath(gt) if is_path(gt) else "The ground truth"
    content = read_columns(gt, run) if is_path(gt) else Parsed([gt])
    if not all(map(content.has_key, ("images", "categories", "annotations"))):
        message = (
            f"{source} is not COCO ground truth: an object with images, categories and annotations."
            " Check that it has not changed places with the results."
        )
        raise InputError(_CAUSE, message)
    lists = [
        RecordList(content.field(key), source, noun, _CAUSE, run, lone_key=lone_key)
        for key, noun, lone_key in (
            ("images", "image", "id"),
            ("categories", "category", "id"),
            ("annotations", "annotation", "image_id"),
        )
    ]
    if not (lists[0].count and lists[1].count):
        raise InputError(_CAUSE, f"{source} must list at least one image and one category.")
    run.note("collapsed-lists", is_path(gt) * sum(one.collapsed_lists() for one in lists))
    images, categories = _images(lists[0]), _categories(lists[1])
    return Truth("json", images, categories, _annotations(lists[2], images, categories, run))


def read_folder_truth(folder: PathLike, run: Run) -> Truth:
    """Read a VOC or a YOLO folder."""
    found = read_folder(folder, False, run)
    boxes, names = found.boxes, found.names
    if not boxes.images or len(set(boxes.images)) < len(boxes.images):
        message = f"{folder} must have one .xml or .txt file for each image, and no name twice."
        raise InputError(_CAUSE, message)
    order = np.array(sorted(range(len(boxes.images)), key=boxes.images.__getitem__))
    ids = [boxes.images[row] for row in order]
    images = Images(
        ids, [f"{one}.{found.form}" for one in ids], found.size[order], np.ones(order.size, bool)
    )
    image, count = np.argsort(order)[boxes.image], boxes.image.size

    if found.form == "voc":
        known = (one for one in run.entry.data["class_lists"] if set(boxes.labels) <= set(one))
        names = names or next(known, sorted(boxes.labels))
        categories = Categories(np.arange(len(names)), names)
        category = places_among(boxes.labels, names)
        ids_from_zero = np.argsort(np.argsort(image, kind="stable")).astype(float)
    else:
        numbers = np.array([*map(int, boxes.labels)], np.int64)
        categories = Categories(np.arange(len(names)) if names else numbers, names or boxes.labels)
        category, ids_from_zero = rows_of(numbers, categories.id), np.full(count, np.nan)
    if not categories.name:
        raise InputError(_CAUSE, f"{folder} has no box at all.")
    box = sized_boxes(found, np.ones((count, 2)))
    flags = np.zeros(count, bool), found.is_difficult
    annotations = Annotations(
        ids_from_zero, image, category[boxes.label], box, box[:, 2] * box[:, 3], *flags
    )
    return Truth(found.form, images, categories, annotations, bool(names))


def read_folder(folder: PathLike, has_scores: bool, run: Run) -> Folder:
    """Read a folder of either side. The option names_file goes before its classes.txt."""
    # A run on JSON does not wait for the XML library.
    from twinbench.formats import voc, yolo

    names_file: PathLike | None = run.options["names_file"]
    if paths := list_files(folder, ".xml", 0, run):
        form, (boxes, size, is_difficult) = "voc", voc.read_voc(paths, has_scores, run)
    else:
        paths, classes = yolo.split_classes(list_files(folder, ".txt", 0, run))
        paths = [path for path in paths if path.name != Path(names_file or "").name]
        if not (paths or classes) and not all(
            is_litter(one.name) for one in Path(folder).iterdir()
        ):
            message = f"{folder} has no .xml or .txt file of an image. Subfolders are not read."
            raise InputError("coco:folder", message)
        form, boxes, names_file = "yolo", yolo.read_yolo(paths, run), names_file or classes
        size, is_difficult = np.ones((len(paths), 2)), np.zeros(boxes.image.size, bool)
    names = yolo.read_names(names_file, run) if names_file else []
    return Folder(form, boxes, names, size, is_difficult)


def sized_boxes(found: Folder, sizes: Floats) -> Floats:
    """Return a folder's boxes as (x, y, width, height). YOLO's need their images' `sizes`."""
    near, far = found.boxes.numbers[:, :2], found.boxes.numbers[:, 2:]
    if found.form == "voc":
        return np.hstack([near, far - near])
    return np.hstack([(near - far / 2) * sizes, far * sizes])


def _images(records: RecordList) -> Images:
    texts, place = records.labels("id")
    records.require(place >= 0, "an id that is a whole number or text")
    numbers = records.unchecked_numbers("id")
    is_text = np.isnan(numbers)
    records.require(is_text == is_text[0], "an id of the first one's type, number or text")
    ids = np.array(texts, object)[place]
    keys = ids if is_text[0] else numbers
    records.require(is_first(keys), "an id of its own")
    order = np.argsort(keys)
    size = np.column_stack([records.unchecked_numbers(key) for key in ("width", "height")])
    file_name = np.array(records.unchecked_texts("file_name"), object)
    return Images(ids[order].tolist(), file_name[order].tolist(), size[order], records.sound)


def _categories(records: RecordList) -> Categories:
    ids = records.ids("id", distinct=True)
    texts, place = records.labels("name")
    names = [str(one) if k < 0 else texts[k] for one, k in zip(ids, place, strict=True)]
    records.require(is_first(np.array(names, object)), "a name of its own")
    order = np.argsort(ids)
    return Categories(ids[order], [names[row] for row in order])


def _annotations(
    records: RecordList, images: Images, categories: Categories, run: Run
) -> Annotations:
    texts, place = records.labels("image_id")
    records.require(place >= 0, "an image_id that is a whole number or text")
    category = rows_of(records.ids("category_id"), categories.id)
    box = records.unchecked_matrix("bbox", 4)
    records.require(are_usable(box), BBOX)
    area = records.numbers("area", np.nan)
    run.note("no-area", np.isnan(area))
    area = np.where(np.isnan(area), box[:, 2] * box[:, 3], area)
    flags = _flags(records, "iscrowd"), _flags(records, "ignore")
    image = places_among(texts, images.id)[place]
    return Annotations(records.unchecked_ids("id"), image, category, box, area, *flags)


def _flags(records: RecordList, key: str) -> Bools:
    """Text counts only as digits, so that "true" cannot pass for a flag that is not set."""
    number = records.unchecked_ids(key)
    is_word = (records.labels(key)[1] >= 0) & np.isnan(number)
    records.require(~is_word, f"0 or 1 as {key}")
    return records.are_set(key) | (number > 0)
