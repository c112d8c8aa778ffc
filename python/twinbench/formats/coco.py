"""What readers of COCO JSON share: finding a record's image, and choosing categories."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted
from twinbench.core.run import Run
from twinbench.formats.records import RecordList, Texts

BBOX = "a bbox of four finite numbers, none beyond 1e9"

_MOST_LISTED = 12
_PICTURE = r"(?i)\.(png|jpe?g|tiff?|bmp|webp)\Z"
_SEVERAL = -2  # In place of a row, for a name that several images have.


@dataclass(frozen=True)
class Categories:
    """The id and name of each category that a ground truth lists. Ids are spelt as text."""

    ids: list[str]
    names: list[str]


def rows_of(ids: Ints, distinct_ids: Ints) -> Ints:
    """Return the row of each id among the distinct ones, in any order, or -1."""
    order = np.argsort(distinct_ids)
    place = find_sorted(ids, distinct_ids[order])
    return np.where(place < 0, -1, order[place])


def places_among(texts: Sequence[str], distinct: Sequence[str]) -> Ints:
    """Return the place of each text among the distinct ones, or -1."""
    places = {text: place for place, text in enumerate(distinct)}
    return np.array([places.get(text, -1) for text in texts], np.int64)


def find_images(records: RecordList, image_id: Ints, file_name: list[str], run: Run) -> Ints:
    """Return the row of the image that each record's ``image_id`` names, or -1.

    Text is a file name, with or without its folders and extension. Some tools write the name
    ``0042.png`` as the number 42, so numbers are names too if all of them fit and none is an id.
    """
    numbers: Floats = records.unchecked_ids("image_id")
    is_number = ~np.isnan(numbers)
    by_id = np.full(records.count, -1)
    by_id[is_number] = rows_of(numbers[is_number].astype(np.int64), image_id)
    if (by_id >= 0).all():
        return by_id

    by_name = _rows_by_name(records.spellings("image_id").tolist(), file_name, _unpadded)
    all_fit = (by_name[is_number] != -1).all()
    if (by_id >= 0).any() or not all_fit:
        run.note("numbered-files", all_fit & is_number & (by_id < 0))
        by_name[is_number] = -1
    records.require(by_name != _SEVERAL, "its image's id, since several files have that name")
    run.note("named-images", by_name >= 0)
    return np.where(by_name >= 0, by_name, by_id)


def find_named_images(
    names: list[str], counts: Ints, image_id: list[str], file_name: list[str], run: Run
) -> Ints:
    """Return the row of the image that each name stands for, or -1; `counts` boxes use the name.

    A name is an id, or else a file name, with or without its folders and extension. Only if none is
    either are leading zeros and a picture's extension passed over.
    """
    by_id = places_among(names, image_id)
    if (by_id >= 0).all():
        return by_id
    by_name = _rows_by_name(names, file_name, str)
    if (by_id < 0).all() and (by_name == -1).all():
        bare = [_unpadded(re.sub(_PICTURE, "", _base(name))) for name in names]
        by_name = _rows_by_name(bare, file_name, _unpadded)
    is_in_doubt = (by_name != -1).all() & (by_id >= 0) & (by_id != by_name)
    run.note("mixed-names", counts[is_in_doubt].sum())
    run.note("named-images", counts[(by_id < 0) & (by_name >= 0)].sum())
    shared = np.repeat(np.arange(len(names)), counts * ((by_id < 0) & (by_name == _SEVERAL)))
    run.set_aside(
        f"{run.entry.name}:results",
        shared.size,
        lambda k: f"Several images have the name {names[shared[k]]}. Give the image's id.",
    )
    return np.maximum(np.where(by_id < 0, by_name, by_id), -1)


def chosen_ids(words: list[str], listed: Categories, used: Texts, source: str) -> list[str]:
    """Return how records may spell the categories that `words` name, by name or else by id.

    `used` has the category of each annotation. If all have one, the prediction may number its
    categories in its own way, so any whole number will do.
    """
    in_use = set(used) - {""}
    numbers = [word for word in words if word.isascii() and word.isdecimal()]
    chosen = []
    for word in words:
        is_free = len(in_use) <= 1 and word in numbers
        if not (is_free or word in {*listed.names, *listed.ids, *in_use}):
            known = shortened([_labelled(one, listed) for one in sorted({*listed.ids, *in_use})])
            message = f"{source} has no category {word}. Its categories are: {known or 'none'}."
            raise InputError("options:value", message + " Give names or ids in categories.")
        named = zip(listed.ids, listed.names, strict=True)
        chosen += [one for one, name in named if name == word] or [word]
    return chosen + [word for word in words if word not in numbers]


def are_chosen(category: Texts, chosen: list[str]) -> Bools:
    """Mark the records that are of one of the `chosen` categories, or of none."""
    return np.fromiter(map({"", *chosen}.__contains__, category), bool, category.size)


def census(category: Texts, listed: Categories) -> tuple[int, str]:
    """Return how many categories the records are of, and a text that counts each, largest first."""
    counts = Counter(category[category != ""])
    ranked = sorted(counts, key=lambda one: (-counts[one], one))
    return len(ranked), shortened([f"{_labelled(one, listed)} has {counts[one]}" for one in ranked])


def shortened(texts: list[str]) -> str:
    """Join the first few texts with commas."""
    return ", ".join(texts[:_MOST_LISTED] + ["and others"] * (len(texts) > _MOST_LISTED))


def _rows_by_name(names: list[str], file_name: list[str], spelt: Callable[[str], str]) -> Ints:
    """Look among the paths, their last parts, and those without extension as `spelt`."""
    rows: dict[str, int] = {}
    for row, path in enumerate(file_name):
        base = _base(path)
        for name in {path, base, spelt(re.sub(r"\.[^.]*\Z", "", base))} - {""}:
            rows[name] = _SEVERAL if name in rows else row
    return np.array([rows.get(name, -1) for name in names], np.int64)


def _base(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _unpadded(name: str) -> str:
    return re.sub(r"\A0+(?=[0-9]+\Z)", "", name)


def _labelled(category: str, listed: Categories) -> str:
    name = listed.names[listed.ids.index(category)] if category in listed.ids else ""
    return f"{category} ({name})" if name else category
