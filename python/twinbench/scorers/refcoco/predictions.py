"""Read one prediction's records into columns of boxes."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.core.groups import Bools, Floats, Ints, opens_run
from twinbench.core.run import Run, Source
from twinbench.formats import records as record_lists
from twinbench.formats.files import is_path
from twinbench.formats.record_fields import are_texts, first_label, scored_boxes
from twinbench.formats.record_files import read_list
from twinbench.formats.records import RecordList, Texts
from twinbench.kit import box_options
from twinbench.scorers.refcoco.answers import find_boxes
from twinbench.scorers.refcoco.truth import Expressions

_BOX_KEYS = ("bbox", "box", "pred_bbox")


@dataclass(frozen=True)
class Boxes:
    """A row for each usable box, by expression and then in file order. NaN is what is absent."""

    item: Ints  # the expression's row
    by_brackets: Floats  # the four numbers; only an answer's can differ between the rules
    by_any: Floats
    score: Floats
    own_format: Ints  # a place in box_options.FORMATS, or -1 for the option's
    size: Floats
    frame: Floats
    answer: Texts  # the text that the numbers were sought in, or empty


def read_prediction(
    pred: Source, truth: Expressions | None, run: Run
) -> tuple[Boxes, Bools, Bools]:
    """Return the boxes, and mark the expressions that are answered and those that are set aside.

    Without `truth`, each id that is given counts as an expression.
    """
    name = os.fspath(pred) if is_path(pred) else "The list in memory"
    records = _open(pred, name, run)
    item, count = _line_up(records, name, truth, run)
    record, by_brackets, by_any, score, answers = _boxes(records, run)
    own_format = _own_formats(records)[record]

    sizes = np.full((count, 2), np.nan) if truth is None else truth.size
    has_box = ~np.isnan(by_brackets[:, 0]) | ~np.isnan(by_any[:, 0])
    is_scored = has_box & records.sound[record] & (truth is not None)
    image = np.where(is_scored, item[record], -1)
    # This sets aside the records that lack a size that box_scale needs.
    box_options.written_boxes(by_any, "xyxy", records, record, sizes, image, run)

    known = np.flatnonzero((item[record] >= 0) & records.sound[record])
    has_scores = np.bincount(item[record[known]], ~np.isnan(score[known]), count) > 0
    holds = ~np.isnan(score[known]) | ~has_scores[item[record[known]]]
    records.require(holds, "a score, as other boxes of its expression have one", record[known])

    # Dropping a bad record alone could move a better box of its expression to the front.
    answered = np.bincount(item[item >= 0], minlength=count) > 0
    is_spoilt = np.bincount(item[(item >= 0) & ~records.sound], minlength=count) > 0
    kept = known[~is_spoilt[item[record[known]]]]
    kept = kept[np.argsort(item[record[kept]], kind="stable")]
    record = record[kept]
    is_later = opens_run(record) & ~opens_run(item[record])
    run.note("repeated-ids", is_later & np.isnan(score[kept]), record + 1)

    stated, frame = (
        box_options.known_sizes(records.unchecked_matrix(key, 2))[record]
        for key in ("image_size", "frame")
    )
    size = sizes[item[record]]
    size = np.where(np.isnan(size), stated, size)
    numbers = by_brackets[kept], by_any[kept]
    boxes = Boxes(
        item[record], *numbers, score[kept], own_format[kept], size, frame, answers[record]
    )
    return boxes, answered, is_spoilt


def _open(pred: Source, name: str, run: Run) -> RecordList:
    if is_path(pred):
        return RecordList(read_list(pred, run, True), name, "record", "refcoco:record", run, True)
    if isinstance(pred, Mapping):
        pred = {key: {"answer": one} if isinstance(one, str) else one for key, one in pred.items()}
    return record_lists.read(pred, "record", run, True)


def _line_up(
    records: RecordList, name: str, truth: Expressions | None, run: Run
) -> tuple[Ints, int]:
    """Return each record's expression or -1, and the number of expressions."""
    if records.count and not (records.has("id") | records.has("image_id")).any():
        if truth is None:
            return np.arange(records.count), records.count
        if records.count != truth.id.size:
            has, needs = counted(records.count, "record"), counted(truth.id.size, "expression")
            message = (
                f"{name} has {has} for {needs}. Records without an id pair with the ground truth by"
                " position, so give one for each expression, or give each an id."
            )
            raise InputError("refcoco:count", message)
        return np.argsort(truth.position), records.count

    ids = first_label(records, ["id", "image_id"])
    records.require(ids != "", "an id that is text or a whole number, as others have one")
    wanted = [*dict.fromkeys(ids[ids != ""])] if truth is None else truth.id.tolist()
    rows = record_lists.line_up(ids.tolist(), wanted, run, "unknown-ids", sound=records.sound)
    return rows, len(wanted)


def _boxes(records: RecordList, run: Run) -> tuple[Ints, Floats, Floats, Floats, Texts]:
    """Return each box's record, its numbers under both rules and its score, in file order.

    Last comes each record's answer, where that is what was read.
    """
    is_open = ~records.has("boxes")
    parts = [_ranked_boxes(records, ~is_open)]
    for key in _BOX_KEYS:
        if (rows := np.flatnonzero(is_open & records.has(key))).size:
            numbers = records.unchecked_matrix(key, 4)[rows]
            holds = np.asarray(np.isfinite(numbers).all(axis=1))
            records.require(holds, f"a {key} of 4 finite numbers", rows)
            score = records.unchecked_numbers("score")[rows]
            holds = np.isfinite(score) | ~records.has("score")[rows]
            records.require(holds, "a score that is a finite number", rows)
            parts.append((rows, numbers, numbers, score))
            is_open[rows] = False

    has_answer = records.has("answer")
    run.note("unread-answers", has_answer & ~is_open)
    records.require(~is_open | has_answer, "one of the keys boxes, bbox, box, pred_bbox and answer")
    records.require(~is_open | are_texts(records, "answer"), "an answer that is text")
    rows = np.flatnonzero(is_open & has_answer)
    answers = np.array(records.unchecked_texts("answer"), object)
    answers[~is_open] = ""
    parts.append((rows, *find_boxes(answers[rows].tolist()), np.full(rows.size, np.nan)))

    record, by_brackets, by_any, score = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(record, kind="stable")
    return record[order], by_brackets[order], by_any[order], score[order], answers


def _ranked_boxes(records: RecordList, has_boxes: Bools) -> tuple[Ints, Floats, Floats, Floats]:
    record, numbers, score, fits = scored_boxes(records)
    wanted = "boxes to be a list of lists, each 4 finite numbers"
    records.require(np.asarray(np.isfinite(numbers).all(axis=1)), wanted, record)
    fits[record[~np.isfinite(score)]] = False
    wanted = "scores with a finite number for each of its boxes"
    records.require(fits | records.are_empty("scores") | ~has_boxes, wanted)
    return record, numbers, numbers, score


def _own_formats(records: RecordList) -> Ints:
    names, own = first_label(records, ["format"]), np.full(records.count, -1)
    for place, box_format in enumerate(box_options.FORMATS):
        own[names == box_format] = place
    wanted = f"its format to be one of {', '.join(box_options.FORMATS)}"
    records.require((own >= 0) | ~records.has("format"), wanted)
    return own
