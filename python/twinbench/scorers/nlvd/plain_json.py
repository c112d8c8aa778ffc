"""Scan the usual JSON annotations straight into columns, with no object for an id or a region.

Whatever is unusual in the least is left to `annotations`, which mends it or says what is wrong.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from twinbench.core.groups import Floats, Ints, opens_run
from twinbench.core.run import Run
from twinbench.formats.json_columns import Scanned, scan_numbered
from twinbench.scorers.nlvd.annotations import UNSPLIT_FILE, source_files
from twinbench.scorers.nlvd.ids import are_ids
from twinbench.scorers.nlvd.truth import REGION_FIELDS, Columns, FlatLists


def scan_annotations(folder: Path, run: Run) -> Columns | None:
    """Return the subset's regions and the level's queries, or None for the general loaders."""
    files, level = source_files(folder, run.options["subset"]), run.options["level"]
    if "regions" not in files or files["regions"].name.lower().startswith(UNSPLIT_FILE):
        return None
    if not (columns := _region_columns(scan_numbered(files["regions"], run))) or not level:
        return columns
    path = files.get(f"level{level}")
    document = scan_numbered(path, run) if path else None
    queries = _flat_lists(document) if document else None
    return replace(columns, queries=queries) if queries else None


def _region_columns(document: Scanned | None) -> Columns | None:
    if document is None:
        return None
    im2rid = _flat_lists(document.field("im2rid"))
    region_ids, regions = document.field("rid2r").numbered()
    records = np.column_stack([regions.field(name).numbers() for name in REGION_FIELDS])
    text_ids, phrases = document.field("tid2p").numbered()
    are_sound = _are_keys(region_ids) and np.isfinite(records).all() and are_ids(records[:, 0])
    if not (im2rid and are_sound and _are_keys(text_ids)):
        return None
    by_id = partial(_phrases_by_id, text_ids.astype(np.int64), *phrases.texts())
    return Columns(im2rid, region_ids.astype(np.int64), records, None, by_id)


def _flat_lists(column: Scanned) -> FlatLists | None:
    keys, lists = column.numbered()
    members, counts = lists.members()
    ids = members.numbers()
    if _are_keys(keys) and lists.are_lists().all() and are_ids(ids):
        return keys.astype(np.int64), counts, ids.astype(np.int64)
    return None


def _are_keys(ids: Floats) -> bool:
    """Tell whether there are any ids, and none of them twice."""
    return bool(ids.size and are_ids(ids) and opens_run(np.sort(ids)).all())


def _phrases_by_id(ids: Ints, texts: list[str], places: Ints) -> dict[int, str]:
    phrases = map([*texts, ""].__getitem__, places.tolist())
    return dict(zip(ids.tolist(), phrases, strict=True))
