"""The ground truth as columns.

A *label* is a category or a description, and a *pair* is an image with one label of its label
space. A pair is the one number ``image * label count + label``, of their rows, so rising pairs are
in the order that decides ties.
"""

from __future__ import annotations

import os
from dataclasses import dataclass

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted, is_first, opens_run
from twinbench.core.run import Run, Source
from twinbench.formats.box_lists import are_usable
from twinbench.formats.coco import BBOX, rows_of
from twinbench.formats.files import is_path
from twinbench.formats.json_columns import Parsed, read_columns
from twinbench.formats.record_fields import id_lists, inner_texts
from twinbench.formats.records import RecordList, Texts

_CAUSE = "omnilabel:truth"
_LONGER_FROM = (4, 9)  # words


@dataclass(frozen=True)
class Labels:
    """The labels in file order. `kind` is 0 for a category, and 1 to 3 for ever more words."""

    id: Ints
    text: list[str]
    kind: Ints


@dataclass(frozen=True)
class TrueBoxes:
    """A row for each label that an annotation names within its label space, by rising pair."""

    pair: Ints
    box: Floats  # x, y, width, height
    is_crowd: Bools
    is_zero: Bools  # whether the annotation has the id 0
    is_repeat: Bools  # whether it has named this label before


@dataclass(frozen=True)
class Truth:
    """The images by rising id, with their width and height or NaN, and all that is asked."""

    image_id: Ints
    size: Floats
    file_name: Texts  # empty where there is none
    labels: Labels
    pairs: Ints  # rising; nothing more is kept of those without a truth or a detection
    boxes: TrueBoxes
    mentions: Ints  # how often the annotations of listed images name each label


def truth_of(gt: Source, run: Run) -> Truth:
    """Read OmniLabel's JSON, or its content. A check can do without the annotations."""
    images, descriptions, annotations = _lists(gt, run)
    image_id = images.ids("id", distinct=True)
    by_id = np.argsort(image_id)
    size = np.column_stack([images.unchecked_numbers(key) for key in ("width", "height")])
    image_id, size, labels = image_id[by_id], size[by_id], _labels(descriptions)
    pairs = _label_spaces(descriptions, image_id, run)

    image = find_sorted(annotations.ids("image_id"), image_id)
    box, own_id = annotations.unchecked_matrix("bbox", 4), annotations.unchecked_ids("id")
    annotations.require(are_usable(box), BBOX)
    annotations.require(~np.isnan(own_id) | annotations.are_empty("id"), "a whole number as its id")
    is_text = np.array([*map(bool, annotations.unchecked_texts("iscrowd"))], bool)
    annotations.require(~is_text, "an iscrowd of 0 or 1, without quotes")
    named, counts = id_lists(annotations, "description_ids")
    owner, label = np.repeat(np.arange(counts.size), counts), rows_of(named, labels.id)
    pair = pairs_of(image[owner], label, labels.id.size, pairs)
    run.note("unasked-truths", pair < 0)
    mentions = np.bincount(label[(label >= 0) & (image[owner] >= 0)], minlength=labels.id.size)

    rows = np.argsort(pair, kind="stable")[np.count_nonzero(pair < 0) :]
    owner, is_repeat = owner[rows], ~is_first(owner[rows] * labels.id.size + label[rows])
    is_crowd = annotations.are_set("iscrowd")[owner]
    boxes = TrueBoxes(pair[rows], box[owner], is_crowd, own_id[owner] == 0, is_repeat)
    run.note("empty-truths", (boxes.box[:, 2:] <= 0).any(axis=1))
    file_name = np.array(images.unchecked_texts("file_name"), object)[by_id]
    return Truth(image_id, size, file_name, labels, pairs, boxes, mentions)


def pairs_of(image: Ints, label: Ints, label_count: int, pairs: Ints) -> Ints:
    """Return the pair of each image and label, or -1 if either is -1 or it is not in `pairs`."""
    pair = image * label_count + label
    return np.where((label >= 0) & (find_sorted(pair, pairs) >= 0), pair, -1)


def parts_of(pair: Ints, label_count: int) -> tuple[Ints, Ints]:
    """Return the rows of each pair's image and label."""
    image = pair // label_count
    return image, pair - image * label_count


def _lists(gt: Source, run: Run) -> tuple[RecordList, RecordList, RecordList]:
    source = os.fspath(gt) if is_path(gt) else "The ground truth"
    content = read_columns(gt, run) if is_path(gt) else Parsed([gt])
    if not all(map(content.has_key, ("images", "descriptions"))):
        message = (
            f"{source} is not OmniLabel's ground truth: an object with images, descriptions and"
            " annotations. Check that it has not changed places with the results."
        )
        raise InputError(_CAUSE, message)
    if not (content.has_key("annotations") or run.is_check):
        message = f"{source} has no annotations, as for the test set. Only a check can use it."
        raise InputError(_CAUSE, message)

    whole = RecordList(content, source, "file", _CAUSE, run, lone_key="images")
    (name,), (version,) = (inner_texts(whole, "info", key) for key in ("name", "version"))
    current = run.entry.data["release"]
    run.note("old-release", "omnilabel" in name.lower() and version != current, current=current)

    def list_of(noun: str, lone_key: str) -> RecordList:
        items: object = content.field(f"{noun}s") if content.has_key(f"{noun}s") else []
        return RecordList(items, source, noun, _CAUSE, run, lone_key=lone_key)

    images, descriptions = list_of("image", "id"), list_of("description", "id")
    if not (images.count and descriptions.count):
        raise InputError(_CAUSE, f"{source} must list at least one image and one description.")
    return images, descriptions, list_of("annotation", "image_id")


def _labels(descriptions: RecordList) -> Labels:
    label_id, text = descriptions.ids("id", distinct=True), descriptions.texts("text")
    types = np.array(inner_texts(descriptions, "anno_info", "type"), object)
    descriptions.require(types != "", "an anno_info with a type, such as object_description")
    length = np.searchsorted(_LONGER_FROM, [len(one.split()) for one in text], "right")
    return Labels(label_id, text, (1 + length) * (types == "object_description"))


def _label_spaces(descriptions: RecordList, image_id: Ints, run: Run) -> Ints:
    named, counts = id_lists(descriptions, "image_ids")
    image, label = find_sorted(named, image_id), np.repeat(np.arange(counts.size), counts)
    run.note("unlisted-images", image < 0, named)
    pairs = np.sort((image * counts.size + label)[image >= 0])
    descriptions.require(opens_run(pairs), "image_ids without a repeat", pairs % counts.size)
    return pairs
