"""Read the expressions of one ground truth, from records or from MDETR's COCO JSON."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run, Source
from twinbench.formats.files import is_path
from twinbench.formats.json_columns import Parsed
from twinbench.formats.record_fields import first_label
from twinbench.formats.record_files import read_list
from twinbench.formats.records import RecordList, Texts
from twinbench.kit.box_formats import as_corners
from twinbench.kit.box_options import known_sizes

_CAUSE = "refcoco:truth"


@dataclass(frozen=True)
class Expressions:
    """A row for each, sorted by id so that a file's order cannot change an interval.

    Absent text is empty, and an absent size is NaN.
    """

    id: Texts
    position: Ints  # in the file
    box: Floats  # x1, y1, x2, y2
    size: Floats  # the image's width and height
    image: Texts
    sentence: Texts
    split: Texts


def read_expressions(gt: Source, run: Run) -> Expressions:
    """Read a file, or its content in memory."""
    name = os.fspath(gt) if is_path(gt) else "The ground truth in memory"
    given = gt if isinstance(gt, list | tuple) else [gt]
    listed = read_list(gt, run, False) if is_path(gt) else Parsed([given])
    document = listed.members()[0]
    is_coco = len(document) == 1 and not document.field("images").are_null()[0]
    is_coco = is_coco and not document.field("annotations").are_null()[0]
    rows = document.field("images") if is_coco else listed
    records = RecordList(rows, name, "expression", _CAUSE, run, False, "id")
    if not records.count:
        raise InputError(_CAUSE, f"{name} has no expressions.")

    ids, order = _read_ids(records, is_coco)
    if is_coco:
        boxes = document.field("annotations")
        annotations = RecordList(boxes, name, "annotation", _CAUSE, run, False, "bbox")
        box = _annotated_boxes(records, ids, annotations)
    else:
        box = _true_boxes(records, run.options["gt_box_format"])
    split_key = "dataset_name" if is_coco else "split"
    split = first_label(records, [split_key])
    records.require((split != "") | (split == "").all(), f"a {split_key}, as others have one")
    size = np.column_stack([records.unchecked_numbers(key) for key in ("width", "height")])
    image = first_label(records, ["image", "file_name"])
    sentence = np.array(records.unchecked_texts("caption" if is_coco else "sent"), object)
    columns: list[NDArray[Any]] = [box, known_sizes(size), image, sentence, split]
    return Expressions(ids[order], order, *(column[order] for column in columns))


def _read_ids(records: RecordList, is_coco: bool) -> tuple[Texts, Ints]:
    """Also return their order: numbers by value, and then other text."""
    if not (is_coco or records.has("id").any()):
        return np.array([*map(str, range(records.count))], object), np.arange(records.count)
    ids = first_label(records, ["id"])
    records.require(ids != "", "an id that is text or a whole number, as others have one")
    order = np.array(sorted(range(ids.size), key=ids.tolist().__getitem__))
    records.require(ids[order[1:]] != ids[order[:-1]], "an id of its own", order[1:])
    return ids, order[np.argsort(records.unchecked_ids("id")[order], kind="stable")]


def _annotated_boxes(records: RecordList, ids: Texts, annotations: RecordList) -> Floats:
    place = dict(zip(ids, range(ids.size), strict=True))
    row = np.array([place.get(one, -1) for one in first_label(annotations, ["image_id"])], np.int64)
    annotations.require(row >= 0, "the image_id of an entry of images")
    wanted = "exactly one annotation, since each entry of images is one expression"
    records.require(np.bincount(row, minlength=ids.size) == 1, wanted)
    return _true_boxes(annotations, "xywh")[np.argsort(row)]


def _true_boxes(records: RecordList, box_format: str) -> Floats:
    numbers, most = records.matrix("bbox", 4), limit("coordinate")
    records.require(np.abs(numbers).max(axis=1) <= most, f"a bbox of numbers up to {most}")
    box = as_corners(numbers, box_format)
    wanted = f"a bbox that ends after it starts, read as {box_format}; see the option gt_box_format"
    records.require((box[:, 2] >= box[:, 0]) & (box[:, 3] >= box[:, 1]), wanted)
    return box
