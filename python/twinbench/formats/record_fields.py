"""Keys of records that hold a list of any length, scored boxes, a label or an object."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, starts_of
from twinbench.formats.records import RecordList, Texts

_NO_ID = 2**53  # Ids are smaller than this.


def number_lists(records: RecordList, key: str) -> tuple[Floats, Ints]:
    """Return the lists' numbers end to end, with NaN for other values, and each record's count.

    A value that is no list is a list of one, as MATLAB's jsonencode writes that. Null is empty.
    """
    given = records.column(key)
    members, counts = given.members()
    values, is_lone = members.numbers(), ~given.are_lists() & ~given.are_null()
    if is_lone.any():
        values = np.insert(values, starts_of(counts)[is_lone], given.numbers()[is_lone])
    return values, counts + is_lone


def id_lists(records: RecordList, key: str) -> tuple[Ints, Ints]:
    """Return `number_lists` of whole numbers, which each record needs. A faulty one fits no id."""
    values, counts = number_lists(records, key)
    is_id = (np.abs(values) < _NO_ID) & (values == np.trunc(values))
    wanted = f"{key} to be a list of whole numbers"
    records.require(records.has(key), wanted)
    records.require(is_id, wanted, np.repeat(np.arange(counts.size), counts))
    return np.where(is_id, values, _NO_ID).astype(np.int64), counts


def scored_boxes(records: RecordList) -> tuple[Ints, Floats, Floats, Bools]:
    """Read the lists ``boxes`` and ``scores``, with NaN for what is absent or of the wrong shape.

    Returns:
        Each box's record, (m, 4) numbers and score, and marks on the records that have as many
        scores as boxes.
    """
    values, lengths, record = records.unchecked_lists("boxes")
    numbers = np.full((record.size, 4), np.nan)
    numbers[lengths == 4] = values[np.repeat(lengths == 4, lengths)].reshape(-1, 4)
    given, counts = number_lists(records, "scores")
    fits = counts == np.bincount(record, minlength=records.count)
    scores = np.full(record.size, np.nan)
    scores[fits[record]] = given[np.repeat(fits, counts)]
    return record, numbers, scores, fits


def first_label(records: RecordList, keys: list[str]) -> Texts:
    """Return as text the first of the `keys` that each record has; empty if that is no label."""
    found, is_open = np.full(records.count, "", object), np.ones(records.count, bool)
    for key in keys:
        if (is_here := is_open & records.has(key)).any():
            texts, place = records.labels(key)
            found[is_here] = np.array([*texts, ""], object)[place[is_here]]
            is_open &= ~is_here
    return found


def are_texts(records: RecordList, key: str) -> Bools:
    """Mark the records that have text under `key`, even if it is empty."""
    return records.column(key).texts()[1] >= 0


def inner_texts(records: RecordList, key: str, inner_key: str) -> list[str]:
    """Return the text under `inner_key` of each record's object under `key`, or empty text."""
    texts, place = records.column(key).field(inner_key).texts()
    return [*np.array([*texts, ""], object)[place]]
