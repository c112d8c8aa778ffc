"""The annotations of one subset and level, as columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any

import numpy as np

from twinbench.core.groups import Floats, Ints, find_sorted, opens_run, starts_of
from twinbench.scorers.nlvd.ids import ID_LIMIT, are_ids
from twinbench.scorers.nlvd.store import Store

_REGION_FIELDS = ("phrase_id", "y", "x", "height", "width")

# A map of id lists as its keys, the length of each list, and the lists end to end.
_FlatLists = tuple[Ints, Ints, Ints]

Phrases = Callable[[], dict[str, str]]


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


def from_map(tid2p: Any) -> Phrases:
    """Return a loader of the phrases by text id. Scoring needs none, so any may be absent."""
    pairs = tid2p if isinstance(tid2p, Mapping) else {}
    texts = [*map(str, pairs), *[text if isinstance(text, str) else "" for text in pairs.values()]]
    return partial(_split, "".join(texts), np.fromiter(map(len, texts), np.int64, len(texts)))


def from_columns(ids: Ints, bounds: Ints, utf8: bytes) -> Phrases:
    """Return a loader of phrases that lie end to end, as in a store."""
    return partial(_decoded, ids, bounds, utf8)


def _split(joined: str, lengths: Ints) -> dict[str, str]:
    texts = [joined[start:stop] for start, stop in pairwise([0, *np.cumsum(lengths).tolist()])]
    return dict(zip(texts[: len(texts) // 2], texts[len(texts) // 2 :], strict=True))


def _decoded(ids: Ints, bounds: Ints, utf8: bytes) -> dict[str, str]:
    return {
        str(key): utf8[start:stop].decode(errors="surrogatepass")
        for key, (start, stop) in zip(ids.tolist(), pairwise(bounds.tolist()), strict=True)
    }
