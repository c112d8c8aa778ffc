"""Read Visual Genome's own region file, and a split file, into columns."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints, is_first
from twinbench.core.progress import progress
from twinbench.formats.json import parse_json, read_json
from twinbench.formats.text import read_bytes
from twinbench.scorers.nlvd.ids import ID_LIMIT, LARGEST_WHOLE, as_id

SUBSETS = ("train", "val", "test")

_BOX_FIELDS = ("x", "y", "width", "height")
_NUMBERS = itemgetter("region_id", *_BOX_FIELDS)
_PUNCTUATION = ".,;:!?"
# Control characters and halves of surrogate pairs do not survive MATLAB's JSON reader.
_SPECIAL = re.compile(rf"[{_PUNCTUATION}\x00-\x1f\x7f\ud800-\udfff]")


def _object_pattern(depth: int) -> bytes:
    inner = b"|" + _object_pattern(depth - 1) if depth > 1 else b""
    return rb'\{[^{}"]*+(?:(?:"[^"\\]*+(?:\\.[^"\\]*+)*+"' + inner + rb')[^{}"]*+)*+\}'


_OPENING = re.compile(rb"\s*+\[\s*+")
_RECORD = re.compile(b"(" + _object_pattern(8) + rb")\s*+(?:,\s*+|(?=\]))")
_CLOSING = re.compile(rb"\]\s*+\Z")


@dataclass(frozen=True)
class RawRegions:
    """Images in file order, and their regions end to end."""

    image_ids: Ints
    region_counts: Ints
    region_ids: Ints
    boxes: Floats  # (n, 4) as x, y, width, height; 0-based
    phrase_index: Ints  # into `phrases`
    phrases: list[str]
    without_phrase: int  # how many regions were left out for an empty phrase


def read_raw_regions(path: Path) -> RawRegions:
    """Read region_descriptions.json, with phrases in the form that vg_v1 gives them."""
    counts: dict[int, int] = {}
    numbers, phrase_index = array("d"), array("q")
    known: dict[str, int] = {"": -1}
    for place, record in _image_records(path):
        image_id, regions = _image(record, place)
        if image_id in counts:
            raise _refusal(f"{place} lists image {image_id} a second time. Keep one record.")
        counts[image_id] = len(regions)
        values, phrases = _columns(regions, f"{path}, image {image_id}")
        numbers.extend(values)
        phrase_index.extend([known.setdefault(tidy_phrase(p), len(known) - 1) for p in phrases])

    table, index = np.frombuffer(numbers).reshape(-1, 5), np.frombuffer(phrase_index, np.int64)
    image_ids = np.fromiter(counts, np.int64, len(counts))
    image = np.repeat(np.arange(len(counts)), np.fromiter(counts.values(), np.int64, len(counts)))
    ids, boxes = table[:, 0], table[:, 1:]
    is_id = (ids >= 0) & (ids < ID_LIMIT) & (ids == np.floor(ids))
    for unsound, fault in (
        (~is_id, f"a region_id is no whole number from 0 to {ID_LIMIT - 1}"),
        (~(np.abs(boxes) < LARGEST_WHOLE).all(axis=1), "a box has NaN, infinity or a huge value"),
    ):
        if unsound.any():
            raise _refusal(f"{path}, image {image_ids[image[unsound.argmax()]]}: {fault}.")
    kept = index >= 0
    return RawRegions(
        image_ids=image_ids,
        region_counts=np.bincount(image[kept], minlength=len(counts)),
        region_ids=ids[kept].astype(np.int64),
        boxes=boxes[kept],
        phrase_index=index[kept],
        phrases=list(known)[1:],
        without_phrase=int((~kept).sum()),
    )


def tidy_phrase(phrase: str) -> str:
    """Return a phrase in lower case that ends in punctuation, with a space before each mark."""
    words = _SPECIAL.sub(_spaced, phrase.lower()).split()
    if words and words[-1][-1] not in _PUNCTUATION:
        words.append(".")
    return " ".join(words)


def _spaced(match: re.Match[str]) -> str:
    return " " + match[0] if match[0] in _PUNCTUATION else " "


def read_splits(path: Path) -> dict[str, Ints]:
    """Return the distinct image ids of train, val and test, each in file order."""
    content = read_json(path)
    form = 'A split file has the form {"train": [image ids], "val": [...], "test": [...]}.'
    if not isinstance(content, dict):
        raise _refusal(f"{path} is not a JSON object. {form}")
    given: dict[str, Ints] = {}
    for key, values in content.items():
        if key.lower() not in SUBSETS or key.lower() in given or not isinstance(values, list):
            raise _refusal(f"{path}: the entry {key!r} is not understood. {form}")
        ids = np.array([_id(value, f"{path}, {key}") for value in values], np.int64)
        given[key.lower()] = ids[is_first(ids)]
    splits = {subset: given.get(subset, np.zeros(0, np.int64)) for subset in SUBSETS}
    listed = np.concatenate(list(splits.values()))
    for image_id in listed[~is_first(listed)][:1]:
        both = " and ".join(subset for subset in SUBSETS if image_id in splits[subset])
        raise _refusal(f"{path}: image {image_id} is in {both}. Keep it in one subset.")
    return splits


def _image_records(path: Path) -> Iterator[tuple[str, Any]]:
    """Parse one image at a time: as Python objects, the whole file would take many gigabytes."""
    data = read_bytes(path)
    opening = _OPENING.match(data)
    if opening is None:
        raise _refusal(
            f"{path} is not Visual Genome's region_descriptions.json, which is a JSON list of "
            "images. If it is an archive, unpack it first."
        )
    position, number = opening.end(), 1
    with progress("Reading regions", len(data)) as advance:
        while record := _RECORD.match(data, position):
            place = f"{path}, record {number}"
            yield place, parse_json(record[1], place)[0]
            advance(record.end() - position)
            position, number = record.end(), number + 1
    if not _CLOSING.match(data, position):
        line = data.count(b"\n", 0, position) + 1
        message = f"{path}, line {line}: record {number} is cut short or is no JSON object."
        raise InputError("file:json", f"{message} Fetch the file again.")


def _image(record: dict[str, Any], place: str) -> tuple[int, list[Any]]:
    image_id = record.get("id", record.get("image_id"))
    if image_id is None or not isinstance(record.get("regions"), list):
        raise _refusal(f'{place} must have an "id" and a list of "regions".')
    return _id(image_id, place), record["regions"]


def _columns(regions: list[Any], place: str) -> tuple[list[float], list[str]]:
    """Return five numbers a region, end to end, and the phrases."""
    try:
        values = list(chain.from_iterable(map(_NUMBERS, regions)))
        phrases = [region["phrase"] for region in regions]
        if set(map(type, values)) <= {int, float} and set(map(type, phrases)) <= {str}:
            return list(map(float, values)), phrases
    except (KeyError, TypeError, OverflowError):
        pass
    values = []
    for number, region in enumerate(regions, 1):
        values += _numbers_of(region, f"{place}, region {number}")
    return values, [region["phrase"] for region in regions]


def _numbers_of(region: Any, place: str) -> list[float]:
    """Take a region in any accepted form, or say what is wrong with it."""
    if not isinstance(region, dict) or not isinstance(region.get("phrase"), str):
        raise _refusal(f'{place} must be an object with the text "phrase".')
    for field in _BOX_FIELDS:
        value = region.get(field, math.nan)
        if type(value) not in (int, float) or not abs(value) < LARGEST_WHOLE:
            raise _refusal(f'{place} must have the number "{field}".')
    region_id = _id(region.get("region_id", region.get("id")), f"{place}, region_id")
    return [region_id, *(region[field] for field in _BOX_FIELDS)]


def _id(value: Any, place: str) -> int:
    id_ = as_id(value)
    if id_ is None or id_ >= ID_LIMIT:
        message = f"{place}: {value!r:.40} is no whole number from 0 to {ID_LIMIT - 1}."
        raise _refusal(message)
    return id_


def _refusal(message: str) -> InputError:
    return InputError("nlvd:rawLayout", message)
