"""Write a store for each subset of an annotation folder."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import find_sorted
from twinbench.core.progress import Advance, progress
from twinbench.formats.files import is_file
from twinbench.scorers.nlvd.annotations import (
    MAPS,
    UNSPLIT_FILE,
    MissingDataError,
    load_queries,
    load_regions,
    load_splits,
    source_files,
)
from twinbench.scorers.nlvd.column_file import ColumnFile, load_h5py, write_columns
from twinbench.scorers.nlvd.store import first_changed, stamp_of, store_path

Columns = dict[str, NDArray[Any]]

_SUBSETS = ("val", "test", "train")  # Smallest first, so that the bar shows before the long wait.
_FIELDS = ("x", "y", "width", "height", "phrase_id")
_LIMIT = 2**32
_RECORDS_AT_ONCE = 50_000


def pack(folder: Path) -> list[Path]:
    """Pack each of val, test and train that the folder has files for, and return the stores."""
    sources = {subset: source_files(folder, subset) for subset in _SUBSETS}
    sources = {subset: files for subset, files in sources.items() if _is_offered(subset, files)}
    if not sources:
        raise MissingDataError(
            "nlvd:missingData",
            f"{folder} has no region file to pack, such as train_region_description.json. Name the"
            " folder that holds the annotation files, such as annotations/vg_v1.",
        )
    load_h5py()  # Refuses before the long read, not after it.
    sizes = {subset: files["regions"].stat().st_size for subset, files in sources.items()}
    with progress("Packing annotations", sum(sizes.values())) as advance:
        for subset, files in sources.items():
            _pack_subset(folder, subset, files, _scaled(advance, sizes[subset]))
    return [store_path(folder, subset) for subset in sources]


def _is_offered(subset: str, files: dict[str, Path]) -> bool:
    if "regions" not in files:
        return False
    unsplit = files["regions"].name.lower().startswith(UNSPLIT_FILE)
    return not unsplit or subset in load_splits(files["regions"].parent)


def _scaled(advance: Advance, size: int) -> Advance:
    return lambda amount=1: advance(amount * size)


def _pack_subset(folder: Path, subset: str, files: dict[str, Path], advance: Advance) -> None:
    """Write one store; `advance` counts from 0 to 1."""
    path = store_path(folder, subset)
    _refuse_to_lose_content(path, files)
    stamps = [stamp_of(role, file) for role, file in files.items()]
    advance(0.05)
    content = load_regions(folder, subset)
    advance(0.45)
    source = files["regions"]
    fields = _plain_fields(content["rid2r"])
    columns = _list_columns("im2rid", content["im2rid"], source)
    columns |= _region_columns(content["rid2r"], fields, columns["im2rid_ids"], source, advance)
    columns |= _phrase_columns(content["tid2p"], source)
    advance(0.1)
    for level in (1, 2):
        if (name := f"level{level}") in files:
            columns |= _list_columns(name, load_queries(folder, level), files[name])
    columns["splits"] = _json_column(load_splits(folder) if "splits" in files else {})
    columns["outline"] = _json_column(content | dict.fromkeys(MAPS))
    if changed := first_changed(files, stamps):
        raise InputError("nlvd:pack", f"{changed} changed while it was packed. Pack again.")
    header = {"subset": subset, "sources": stamps, "plain_record": dict.fromkeys(fields, 0)}
    write_columns(path, header, columns)
    advance(0.1)


def _refuse_to_lose_content(path: Path, files: dict[str, Path]) -> None:
    try:
        stamps = ColumnFile(path).header["sources"] if is_file(path) else []
    except InputError:
        return  # Packing again is the remedy for a store that cannot be read.
    for stamp in stamps:
        if stamp["role"] not in files:
            raise InputError(
                "nlvd:pack",
                f"{path} holds the content of {stamp['name']}, which the folder no longer has, so"
                " packing again would lose it. Put that file back, or delete the store first.",
            )


def _list_columns(name: str, lists: Mapping[str, list[int]], source: Path) -> Columns:
    return {
        f"{name}_keys": _keys(lists, source),
        f"{name}_bounds": _bounds(lists.values(), source),
        f"{name}_ids": _ids([*chain.from_iterable(lists.values())], source),
    }


def _plain_fields(rid2r: Mapping[str, Any]) -> tuple[str, ...]:
    """Return the usual fields of a record, in their order, if they can be columns."""
    shapes = Counter(map(tuple, islice(rid2r.values(), 1000)))
    fields = shapes.most_common(1)[0][0] if shapes else _FIELDS
    # MATLAB rewrites other names, and may merge two of them.
    portable = all(re.fullmatch(r"[a-z]\w{0,62}", field, re.ASCII) for field in fields)
    return fields if portable and set(fields) >= set(_FIELDS) else _FIELDS


def _region_columns(
    rid2r: Mapping[str, Any],
    fields: tuple[str, ...],
    listed: NDArray[Any],
    source: Path,
    advance: Advance,
) -> Columns:
    """Give a row to each id in im2rid, so that an image's rows adjoin, then to unlisted records."""
    keys, records = _keys(rid2r, source), list(rid2r.values())
    by_id = np.argsort(keys)
    places = np.append(by_id, -1)[find_sorted(listed, keys[by_id])]
    unlisted = np.flatnonzero(np.bincount(places + 1, minlength=keys.size + 1)[1:] == 0)
    places = np.concatenate([places, unlisted])

    # The last row serves the place -1.
    table, is_odd = np.zeros((keys.size + 1, len(fields)), "<i4"), np.zeros(keys.size + 1, bool)
    for start in range(0, keys.size, _RECORDS_AT_ONCE):
        batch = records[start : start + _RECORDS_AT_ONCE]
        values = _plain_values(batch, fields)
        if values is None:
            rows = [_plain_values([record], fields) for record in batch]
            is_odd[start : start + len(batch)] = [row is None for row in rows]
            values = [*chain.from_iterable(row or [0] * len(fields) for row in rows)]
        table[start : start + len(batch)] = np.reshape(values, (len(batch), -1))
        advance(0.3 * len(batch) / keys.size)

    odd_rows = np.flatnonzero(is_odd[places])
    texts = [json.dumps(records[place]).encode() + b"," for place in places[odd_rows].tolist()]
    return {
        "im2rid_ids": np.concatenate([listed, keys[unlisted]]).astype("<u4"),
        "region_places": places.astype("<i4"),
        **{f"field{k}": table[places, k] for k in range(len(fields))},
        "odd_rows": odd_rows.astype("<u4"),
        **_text_columns("odd", texts, source),
    }


def _plain_values(records: list[dict[str, Any]], fields: tuple[str, ...]) -> list[int] | None:
    """Return the values of the records end to end, if the columns would give all back exactly."""
    if set(map(tuple, records)) != {fields}:
        return None
    values = [*chain.from_iterable(map(itemgetter(*fields), records))]
    fits = set(map(type, values)) == {int} and min(values) >= -(2**31) and max(values) < 2**31
    return values if fits else None


def _phrase_columns(tid2p: Mapping[str, Any], source: Path) -> Columns:
    keys, phrases = _keys(tid2p, source), list(tid2p.values())
    if not set(map(type, phrases)) <= {str}:
        key = next(key for key, phrase in tid2p.items() if not isinstance(phrase, str))
        raise InputError("nlvd:pack", f"{source}: the phrase of text id {key} must be text.")
    places = np.argsort(keys)
    texts = [phrases[place].encode(errors="surrogatepass") for place in places.tolist()]
    return {
        "phrase_ids": keys[places],
        "phrase_places": places.astype("<u4"),
        **_text_columns("phrase", texts, source),
    }


def _text_columns(name: str, texts: list[bytes], source: Path) -> Columns:
    joined = np.frombuffer(b"".join(texts), np.uint8)
    return {f"{name}_bounds": _bounds(texts, source), f"{name}_text": joined}


def _json_column(content: object) -> NDArray[Any]:
    return np.frombuffer(json.dumps(content).encode(), np.uint8)


def _bounds(lists: Collection[Any], source: Path) -> NDArray[Any]:
    bounds = np.cumsum([0, *map(len, lists)])
    if bounds[-1] >= _LIMIT:
        raise InputError("nlvd:pack", f"{source} has over 4 GiB of text or ids, a store's limit.")
    return bounds.astype("<u4")


def _keys(records: Mapping[str, Any], source: Path) -> NDArray[Any]:
    is_id = re.compile(r"0|[1-9][0-9]{0,9}").fullmatch
    if not all(map(is_id, records)):
        raise _bad_id(next(key for key in records if not is_id(key)), source)
    return _ids([*map(int, records)], source)


def _ids(ids: list[int], source: Path) -> NDArray[Any]:
    for extreme in (min(ids, default=0), max(ids, default=0)):
        if not 0 <= extreme < _LIMIT:
            raise _bad_id(extreme, source)
    return np.array(ids, "<u4")


def _bad_id(given: object, source: Path) -> InputError:
    message = f"{source}: the id {given!r} must be in plain digits, from 0 to {_LIMIT - 1}."
    return InputError("nlvd:pack", message)
