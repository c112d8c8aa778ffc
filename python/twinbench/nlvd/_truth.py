"""The annotations of one subset and level, as columns."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints, find_sorted, opens_run, starts_of
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.formats.files import find_file
from twinbench.nlvd._annotations import SPLITS_FILE, load_queries, load_regions, load_splits
from twinbench.nlvd._phrases import Phrases, from_columns, from_map
from twinbench.nlvd._store import Store, open_store
from twinbench.nlvd._toolbox import DOWNLOAD, HOW_TO_GET_DATA, MissingDataError

# A query is the one number image_index * ID_LIMIT + text_id, which a MATLAB double holds exactly.
ID_LIMIT = 2**32

_REGION_FIELDS = ("phrase_id", "y", "x", "height", "width")

# A map of id lists as its keys, the length of each list, and the lists end to end.
_FlatLists = tuple[Ints, Ints, Ints]


@dataclass(frozen=True)
class Truth:
    """Sorted image ids and queries, and the true boxes of each positive query."""

    images: Ints
    asked: Ints
    positive: Ints
    box_start: Ints
    box_count: Ints
    boxes: Floats  # (n, 4) as y1, x1, y2, x2; 1-based and inclusive, as in result files
    # The images as the dataset lists them. The published protocol breaks ties by file order.
    order: list[int]
    phrases: Phrases = dict
    picture_folder: str = ""


def read_truth(gt: Any, options: Options, run: Run) -> Truth:
    """Read an annotation folder, or take the same content from a dict."""
    if isinstance(gt, Truth):
        return gt
    subset, level = options["subset"], options["level"]
    if level is None:
        raise InputError("nlvd:level", "Give the option level: 0, 1 or 2.")
    if level and subset != "test":
        message = f"Level {level} exists for the test subset only; score {subset} at level 0."
        raise InputError("nlvd:level", message)
    content: Mapping[str, Any] | Store
    if isinstance(gt, str | os.PathLike):
        source, content = str(gt), _load_folder(Path(gt), subset, level, run)
    elif isinstance(gt, Mapping):
        source, content = "The ground truth", gt
    else:
        message = "The ground truth must be an annotation folder, or a dict with its content."
        raise InputError("nlvd:annotations", message)
    try:
        if isinstance(content, Store):
            truth = _stored_columns(content, level)
        else:
            truth = _columns(content, level)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else error
        message = f"{source} does not hold annotations in the vg_v1 layout: {fault}."
        raise InputError("nlvd:annotations", message) from None
    if not truth.positive.size:
        raise InputError("nlvd:noPositives", f"{source} has no region in the {subset} subset.")
    if isinstance(gt, str | os.PathLike):
        truth = replace(truth, picture_folder=_picture_folder(Path(gt)))
    if isinstance(content, Store):
        order = content.splits().get(subset, truth.order)
        return replace(truth, order=order, phrases=from_columns(*content.phrase_columns()))
    truth = replace(truth, phrases=from_map(content.get("tid2p")))
    if isinstance(gt, str | os.PathLike) and find_file(gt, SPLITS_FILE):
        return replace(truth, order=load_splits(Path(gt)).get(subset, truth.order))
    return truth


def are_ids(values: Floats) -> bool:
    """Say whether all values can be image, region or text ids."""
    return bool(np.all((values >= 0) & (values < ID_LIMIT) & (values == np.floor(values))))


def _picture_folder(folder: Path) -> str:
    """Return <root>/images/<dataset> for <root>/annotations/<dataset>, else ""."""
    parts = re.fullmatch(r"(.*[/\\])annotations([/\\].+)", str(folder.absolute()))
    return f"{parts[1]}images{parts[2]}" if parts else ""


def _load_folder(folder: Path, subset: str, level: int, run: Run) -> Mapping[str, Any] | Store:
    try:
        if store := open_store(folder, subset):
            if level and not store.has(f"level{level}"):
                load_queries(folder, level)  # Raises the error that names the missing file.
            return store
        content = load_regions(folder, subset, run)
        return {**content, f"level{level}": load_queries(folder, level, run)} if level else content
    except MissingDataError as error:
        # The toolbox root plays no part here, so advice about it would mislead.
        advice = (
            "The ground truth is the folder that holds the annotation files, such as"
            f" annotations/vg_v1. `twinbench download vg_v1` fetches them from {DOWNLOAD}."
        )
        message = str(error).replace(HOW_TO_GET_DATA, advice)
        raise MissingDataError("nlvd:missingData", message) from None


def _columns(content: Mapping[str, Any], level: int) -> Truth:
    order, counts, region_ids = _flat_lists(content["im2rid"])
    known_ids = _ids(content["rid2r"])
    records = [*map(itemgetter(*_REGION_FIELDS), content["rid2r"].values())]
    table = _finite(np.array(records, float).reshape(-1, 5))
    by_id = np.argsort(known_ids)
    place = find_sorted(region_ids, known_ids[by_id])
    queries = _flat_lists(content[f"level{level}"]) if level else None
    owners = np.repeat(order, counts)[place >= 0]
    return _truth(order, owners, table[by_id[place[place >= 0]]], queries)


def _stored_columns(store: Store, level: int) -> Truth:
    order, counts, region_ids = store.flat_lists("im2rid")
    table, has_record = store.region_table(_REGION_FIELDS)
    rows = np.flatnonzero(has_record[: region_ids.size])
    queries = store.flat_lists(f"level{level}") if level else None
    return _truth(order, np.repeat(order, counts)[rows], _finite(table)[rows], queries)


def _truth(order: Ints, owners: Ints, records: Floats, queries: _FlatLists | None) -> Truth:
    """Group the records, each of the image in `owners`, by query."""
    images = np.unique(order)
    query = find_sorted(owners, images) * ID_LIMIT + _ids(records[:, 0])
    corner, size = records[:, 1:3], records[:, 3:5]
    boxes = np.hstack([corner + 1, corner + size])[np.argsort(query, kind="stable")]
    positive, box_count = np.unique(query, return_counts=True)
    asked = positive
    if queries is not None:
        keys, counts, text_ids = queries
        image_index = np.repeat(find_sorted(keys, images), counts)
        # np.unique would hash them, which is many times slower on millions of distinct values.
        asked = np.sort((image_index * ID_LIMIT + text_ids)[image_index >= 0])
        asked = asked[opens_run(asked)]
    return Truth(images, asked, positive, starts_of(box_count), box_count, boxes, order.tolist())


def _flat_lists(lists: Mapping[Any, Any]) -> _FlatLists:
    if any(isinstance(ids, str) for ids in lists.values()):
        raise ValueError("an image has text in place of a list of ids")
    counts = np.fromiter(map(len, lists.values()), np.int64, len(lists))
    return _ids(lists), counts, _ids(chain.from_iterable(lists.values()))


def _finite(table: Floats) -> Floats:
    if not np.isfinite(table).all():
        raise ValueError("a region has a field that is not a number")
    return table


def _ids(values: Iterable[Any]) -> Ints:
    ids = values if isinstance(values, np.ndarray) else np.fromiter(values, float)
    if not are_ids(ids):
        raise ValueError(f"an id is not a whole number from 0 to {ID_LIMIT - 1}")
    return ids.astype(np.int64)
