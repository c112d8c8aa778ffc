"""Read a prediction of JSON records as the lines of a result file."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from functools import partial

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, expand, find_sorted, opens_run
from twinbench.core.run import Run, Source
from twinbench.formats.box_lists import are_usable
from twinbench.formats.files import is_file, is_path
from twinbench.formats.record_fields import scored_boxes
from twinbench.formats.record_files import read_list
from twinbench.formats.records import RecordList
from twinbench.formats.text import read_chunks
from twinbench.kit import box_options
from twinbench.kit.box_options import Written
from twinbench.scorers.nlvd.batches import NO_ID, Batch, rows_in_table, wrong_rows
from twinbench.scorers.nlvd.ids import ID_LIMIT, id_marks
from twinbench.scorers.nlvd.mixups import image_sizes
from twinbench.scorers.nlvd.results import SAMPLED_LINES
from twinbench.scorers.nlvd.truth import Truth

_AN_ID = f"that is a whole number from 0 to {ID_LIMIT - 1}"
_OPENING_BYTES = 4096
_STEPS_IN_A_PIXEL = 1e6
_CHANGES = "swapped-axes sizes-as-corners corners-as-sizes box-format flipped-y box-scale"


def are_records(pred: Source) -> bool:
    """Tell records from a result file by how the text opens, and else by the file's name."""
    if not is_path(pred):
        listed = pred if isinstance(pred, list | tuple) else ()
        return any(isinstance(one, Mapping) and "text_id" in one for one in listed)
    name, opening = os.fspath(pred).lower(), b""
    # A pipe can be read only once, and MATLAB would unpack a large result file twice.
    if is_file(pred) and not name.endswith(".txt.gz"):
        opening = next(read_chunks(pred, may_cut=True), b"")[:_OPENING_BYTES]
    if re.match(rb'\s*(\[\s*)?\{\s*"', opening):
        return True
    has_header = re.search(rb"(^|\n)[0-9]+[ \t]*:", opening)
    return not has_header and name.endswith((".json", ".jsonl", ".json.gz", ".jsonl.gz"))


def record_batch(pred: Source, truth: Truth | None, run: Run) -> Batch:
    """Return a block for each image and its lines, both in the order of their first records.

    A record with ``boxes`` is a line, as level 0 may ask a text id several times. The records of
    one query that have a single ``bbox`` make a line together.
    """
    name = os.fspath(pred) if is_path(pred) else "The list in memory"
    items = read_list(pred, run, True) if is_path(pred) else pred
    records = RecordList(items, name, "record", "nlvd:record", run, True)
    image, text = _ids(records, name)
    block, is_list = _first_alike(image), records.has("boxes")
    is_pooled = ~is_list & (text != NO_ID)
    line = _first_alike(np.where(is_pooled, block * ID_LIMIT + text, -1 - np.arange(text.size)))

    record, numbers, scores = _boxes(records, is_list, run)
    order = np.lexsort([line[record], block[record]])
    record, numbers, scores = record[order], numbers[order], scores[order]
    no_sizes, unsized = np.zeros((1, 2)), np.zeros_like(record)
    written = box_options.written_boxes(numbers, "xyxy", records, record, no_sizes, unsized, run)
    rows = _file_rows(written, scores, records, record)

    leaders = np.unique(line)
    leaders = leaders[np.argsort(block[leaders], kind="stable")]
    count = np.bincount(line[record], minlength=line.size)[leaders]
    if truth is not None:
        query = find_sorted(image, truth.images) * ID_LIMIT + np.maximum(text, 0)
        query[text == NO_ID] = -1
        _note_single_lines(query[leaders], truth, run)
        first = np.flatnonzero(opens_run(line[record]) & ~np.isnan(numbers[:, 0]))
        _note_mixup(written, first, query[record[first]], records, record, truth, run)

    headers = np.flatnonzero(opens_run(block[leaders]))
    is_header = np.insert(np.zeros(leaders.size, bool), headers, True)
    ids = np.insert(text[leaders], headers, image[leaders[headers]])
    count = np.insert(count, headers, 0)
    return Batch(is_header, ids, count, rows[:, 4], partial(rows_in_table, rows, count))


def _ids(records: RecordList, name: str) -> tuple[Ints, Ints]:
    """A record without an image id is a line without a text id, in the image of the one before."""
    image, text = records.unchecked_ids("image_id"), records.unchecked_ids("text_id")
    has_image, has_text = id_marks(image), id_marks(text)
    records.require(has_image, f"an image_id {_AN_ID}")
    records.require(has_text, f"a text_id {_AN_ID}")
    if not records.sound.any():
        message = f"{name} has no record with an image_id and a text_id that are whole numbers."
        raise InputError("nlvd:noMatch", message)
    lender = np.maximum.accumulate(np.where(has_image, np.arange(image.size), has_image.argmax()))
    return image[lender].astype(np.int64), np.where(records.sound, text, NO_ID).astype(np.int64)


def _first_alike(keys: Ints) -> Ints:
    """Return for each row the first with its key."""
    _, first, place = np.unique(keys, return_index=True, return_inverse=True)
    return first[place]


def _boxes(records: RecordList, is_list: Bools, run: Run) -> tuple[Ints, Floats, Floats]:
    """Return each box's record, its numbers and its score. A bad box has NaN for its numbers."""
    owner, listed, scores, _ = scored_boxes(records)
    record = np.append(owner, np.flatnonzero(~is_list))
    numbers = np.vstack([listed, records.unchecked_matrix("bbox", 4)[~is_list]])
    scores = np.append(scores, records.unchecked_numbers("score")[~is_list])
    has_score = np.where(is_list, records.has("scores"), records.has("score"))[record]
    is_usable = are_usable(numbers)
    run.note("no-scores", is_usable & ~has_score)
    scores[is_usable & ~has_score] = 1
    records.require(is_usable, "boxes, or one bbox, of four finite numbers within 1e9", record)
    records.require(np.isfinite(scores), "one finite score for each box", record)
    numbers[~(is_usable & np.isfinite(scores))] = np.nan
    return record, numbers, scores


def _file_rows(written: Written, scores: Floats, records: RecordList, record: Ints) -> Floats:
    """Turn edges counted from 0 into the 1-based first and last pixels between them."""
    corners = box_options.as_corners(written)
    is_usable = are_usable(corners)
    records.require(is_usable, box_options.WITHIN_LIMIT, record)
    corners[~is_usable] = 0
    # Six decimals undo the noise of scaling, which would decide an IoU that is on a threshold.
    corners = np.floor((corners + np.array([1, 1, 0, 0])) * _STEPS_IN_A_PIXEL + 0.5)
    rows = np.column_stack([corners[:, [1, 0, 3, 2]] / _STEPS_IN_A_PIXEL, scores])
    rows[~is_usable] = wrong_rows(scores[~is_usable])
    return rows


def _note_single_lines(query: Ints, truth: Truth, run: Run) -> None:
    asked_again = query[np.isin(query, truth.repeats)]
    run.note("unrepeated-queries", np.unique(asked_again, return_counts=True)[1] == 1)


def _note_mixup(
    written: Written,
    first: Ints,
    query: Ints,
    records: RecordList,
    record: Ints,
    truth: Truth,
    run: Run,
) -> None:
    """Judge the `first` box of each positive query's line."""
    place = find_sorted(query, truth.positive)
    kept = np.flatnonzero(place >= 0)[:SAMPLED_LINES]
    first, place, image = first[kept], place[kept], query[kept] // ID_LIMIT
    box, row = expand(truth.box_start[place], truth.box_count[place])
    stated = records.unchecked_matrix("image_size", 2)[record[first]]
    sizes = np.where(stated > 0, stated, image_sizes(truth, image))
    true = truth.boxes[row][:, [1, 0, 3, 2]] - np.array([1, 1, 0, 0])
    sample, codes = (
        box_options.rows_of(written, first),
        dict.fromkeys(_CHANGES.split(), "box-options"),
    )
    sides = np.arange(first.size), true, box, sizes[box], image[box]
    box_options.note_mixup(sample, *sides, (), codes, run)
