"""The annotations of one subset and level, as columns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise, repeat
from operator import itemgetter
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted, opens_run, starts_of
from twinbench.core.run import Run
from twinbench.scorers.nlvd.ids import ID_LIMIT, are_ids
from twinbench.scorers.nlvd.store import Store, number_table

REGION_FIELDS = ("phrase_id", "y", "x", "height", "width")

_PLAIN_ID = re.compile("0|[1-9][0-9]{0,9}")

# A map of id lists as its keys, the length of each list, and the lists end to end.
FlatLists = tuple[Ints, Ints, Ints]


@dataclass(frozen=True)
class Truth:
    """Sorted image ids and queries, and the true boxes of each positive query."""

    images: Ints
    asked: Ints
    repeats: Ints  # a query for each further time that it is asked, as for each region at level 0
    positive: Ints
    box_start: Ints
    box_count: Ints
    boxes: Floats  # (n, 4) as y1, x1, y2, x2; 1-based and inclusive, as in result files
    # The images as the dataset lists them. The published protocol breaks ties by file order.
    order: list[int]
    # Builds the phrases by text id from one piece of text. It holds no file, so it can be pickled.
    phrases: Callable[[], dict[int, str]] = dict
    picture_folder: str = ""


@dataclass(frozen=True)
class Columns:
    """The annotation files' maps as they were written, before regions are looked up."""

    im2rid: FlatLists
    region_ids: Ints
    records: Floats  # (regions, REGION_FIELDS)
    queries: FlatLists | None
    phrases: Callable[[], dict[int, str]]


def truth_of(content: Mapping[str, Any] | Columns | Store, source: str, run: Run) -> Truth:
    """Return the truth in a store, or in the annotation files' content. Errors name `source`."""
    subset = run.options["subset"]
    try:
        if isinstance(content, Store):
            truth = _from_store(content, run)
        else:
            columns = content if isinstance(content, Columns) else _columns(content, run)
            truth = _from_columns(columns, run)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else error
        message = f"{source} does not hold annotations in the vg_v1 layout: {fault}."
        raise InputError("nlvd:annotations", message) from None
    if not truth.positive.size:
        raise InputError("nlvd:noPositives", f"{source} has no region in the {subset} subset.")
    if isinstance(content, Store):
        return replace(truth, phrases=partial(_decoded, *content.phrase_columns()))
    return replace(truth, phrases=columns.phrases)


def asked_counts(truth: Truth) -> Ints:
    """Return how many queries each image is asked."""
    return np.diff(np.searchsorted(truth.asked, np.arange(truth.images.size + 1) * ID_LIMIT))


def listed_texts(truth: Truth, image: int) -> Ints:
    """Return the text ids that an image is asked, then each again as often as it is repeated."""
    index = find_sorted(np.array([image]), truth.images)[0]
    ends = [index * ID_LIMIT, (index + 1) * ID_LIMIT]
    own = [
        queries[slice(*np.searchsorted(queries, ends))] for queries in (truth.asked, truth.repeats)
    ]
    return np.concatenate(own) % ID_LIMIT


def phrases_of(truth: Truth, text_ids: Ints) -> list[str]:
    """Return the phrase of each text id. Scoring needs none, so any may be ""."""
    known = truth.phrases()
    return [*map(known.get, text_ids.tolist(), repeat(""))]


def query_names(truth: Truth, image_ids: Ints, text_ids: Ints) -> list[str]:
    """Return each query as "image/text phrase"."""
    columns = zip(image_ids.tolist(), text_ids.tolist(), phrases_of(truth, text_ids), strict=True)
    return [
        f"{image}/{text} {words}" if words else f"{image}/{text}" for image, text, words in columns
    ]


def _columns(content: Mapping[str, Any], run: Run) -> Columns:
    regions, level = _flat_lists(content["im2rid"]), run.options["level"]
    known_ids = _ids(content["rid2r"])
    records = [*map(itemgetter(*REGION_FIELDS), content["rid2r"].values())]
    table = _finite(number_table(records, len(REGION_FIELDS)))
    queries = _flat_lists(content[f"level{level}"]) if level else None
    phrases = partial(_split, *_joined(content.get("tid2p")))
    return Columns(regions, known_ids, table, queries, phrases)


def _from_columns(columns: Columns, run: Run) -> Truth:
    by_id = np.argsort(columns.region_ids)
    place = find_sorted(columns.im2rid[2], columns.region_ids[by_id])
    records = columns.records[by_id[place[place >= 0]]]
    return _truth(columns.im2rid, place >= 0, records, columns.queries, run)


def _from_store(store: Store, run: Run) -> Truth:
    regions, level = store.flat_lists("im2rid"), run.options["level"]
    table, has_record = store.region_table(REGION_FIELDS)
    known = has_record[: regions[2].size]
    queries = store.flat_lists(f"level{level}") if level else None
    return _truth(regions, known, _finite(table)[np.flatnonzero(known)], queries, run)


def _truth(
    regions: FlatLists, known: Bools, records: Floats, queries: FlatLists | None, run: Run
) -> Truth:
    """Group by query the `records` of the `known` ones among the images' regions."""
    order, counts, region_ids = regions
    run.note("absent-regions", ~known, region_ids)
    images = np.unique(order)
    query = find_sorted(np.repeat(order, counts)[known], images) * ID_LIMIT + _ids(records[:, 0])
    corner, size = records[:, 1:3], records[:, 3:5]
    boxes = np.hstack([corner + 1, corner + size])[np.argsort(query, kind="stable")]
    positive, box_count = np.unique(query, return_counts=True)
    if queries is not None:
        keys, counts, text_ids = queries
        unlisted = np.setxor1d(images, keys)
        run.note("unlisted-images", unlisted.size, unlisted)
        query = np.repeat(find_sorted(keys, images) * ID_LIMIT, counts)
        query += text_ids
    # np.unique would hash them, which is many times slower on millions of distinct values.
    query.sort()
    listed = query[np.searchsorted(query, 0) :]  # The queries of unknown images are negative.
    is_new = opens_run(listed)
    return Truth(
        images=images,
        asked=listed if is_new.all() else listed[is_new],
        repeats=listed[~is_new],
        positive=positive,
        box_start=starts_of(box_count),
        box_count=box_count,
        boxes=boxes,
        order=order.tolist(),
    )


def _flat_lists(lists: Mapping[Any, Any]) -> FlatLists:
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


def _joined(tid2p: Any) -> tuple[str, Ints]:
    """Return the text ids and then the phrases in one string, and the length of each."""
    pairs = tid2p if isinstance(tid2p, Mapping) else {}
    texts = [*map(str, pairs), *[text if isinstance(text, str) else "" for text in pairs.values()]]
    return "".join(texts), np.fromiter(map(len, texts), np.int64, len(texts))


def _split(joined: str, lengths: Ints) -> dict[int, str]:
    texts = [joined[start:stop] for start, stop in pairwise([0, *np.cumsum(lengths).tolist()])]
    pairs = zip(texts[: len(texts) // 2], texts[len(texts) // 2 :], strict=True)
    return {int(key): phrase for key, phrase in pairs if _PLAIN_ID.fullmatch(key)}


def _decoded(ids: Ints, bounds: Ints, utf8: bytes) -> dict[int, str]:
    return {
        key: utf8[start:stop].decode(errors="surrogatepass")
        for key, (start, stop) in zip(ids.tolist(), pairwise(bounds.tolist()), strict=True)
    }
