"""Read detections into columns, from a COCO results list or from arrays by page."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.formats import box_lists
from twinbench.formats.coco import BBOX, Categories, are_chosen, census, find_images
from twinbench.formats.files import is_path
from twinbench.formats.json_columns import Parsed, read_columns
from twinbench.formats.records import RecordList, Texts
from twinbench.kit import box_options
from twinbench.scorers.tablebank.coco import Labels, Results, are_usable, refuse_as_unrelated

_CAUSE = "tablebank:results"
_NO_ID = 2**53  # For a file name that no page has. Every id is smaller.


@dataclass(frozen=True)
class Detections:
    """Detections in file order, each with the row of its page.

    One that was set aside has a box of NaN. It has the page -1 if it names none, and an infinite
    score if its own is of no use, so that no least score spares it.
    """

    page: Ints
    box: Floats
    score: Floats


@dataclass(frozen=True)
class Prediction:
    """What one results list holds."""

    record_count: int
    detections: Detections  # those that are scored
    results: Results  # the sound ones, also of unknown images, for the search for mix-ups
    pages: Ints  # the page of each record that names one, also with no box or another category
    other_ids: list[str]  # the distinct image ids of the other records
    uses_names: bool  # whether an image_id is a file's name


@dataclass(frozen=True)
class _Columns:
    """A row for each detection."""

    record: Ints
    values: Floats  # a box as written, and its score, with NaN for what is no number
    category: Texts
    is_chosen: Bools
    lacks_score: Bools


def read_results(pred: Any, truth: Labels | None, run: Run) -> Prediction:
    """Read a COCO results list, or ``{image_id: (boxes, scores)}`` in memory."""
    source = os.fspath(pred) if is_path(pred) else "The prediction"
    content = read_columns(pred, run) if is_path(pred) else Parsed([pred])
    if content.has_key("annotations"):
        message = (
            f"{source} has annotations, as ground truth does. Give a plain list of detections."
        )
        raise InputError(_CAUSE, message)
    is_by_page = box_lists.is_by_image(pred)
    items = box_lists.entries_of(pred) if is_by_page else content
    noun = "entry" if is_by_page else "detection"
    records = RecordList(items, source, noun, _CAUSE, run, set_aside=True, lone_key="image_id")
    run.note("collapsed-lists", is_path(pred) * records.collapsed_lists())

    page, name = _pages(records, source, truth, run)
    has_id = records.sound.copy()
    numbers = records.unchecked_ids("image_id")
    given_id = image_id = np.nan_to_num(numbers, nan=_NO_ID).astype(np.int64)
    if truth is not None:
        image_id = np.where(page >= 0, truth.image_id[page], given_id)

    chosen = truth.chosen if truth is not None else []
    found = (
        _from_pages(pred, records, chosen, run) if is_by_page else _from_records(records, chosen)
    )
    record, values = found.record, found.values
    is_sound = has_id[record] & are_sound(values)
    numbers = np.where(is_sound[:, None], values[:, :4], np.nan)
    sized_page = np.where(is_sound & found.is_chosen, page[record], -1)
    sizes = np.zeros((0, 2)) if truth is None else truth.size
    usual_format = "xyxy" if is_by_page else "xywh"
    written = box_options.written_boxes(
        numbers, usual_format, records, record, sizes, sized_page, run
    )
    box = box_options.as_corners(written)
    if written.box_scale != "pixels":
        box[~are_usable(box)] = np.nan
        records.require(are_usable(box) | (sized_page < 0), box_options.WITHIN_LIMIT, record)
    is_used = is_sound & found.is_chosen
    _note_categories(found.category[is_sound], found.is_chosen[is_sound], truth, run)
    _note_scores(values[is_used, 4], found.lacks_score[is_used], run)
    is_unknown = has_id & (page < 0)
    if truth is not None:
        run.note("unknown-images", is_used & is_unknown[record], lambda row: name[record[row]])

    # Detectors give single precision, which decides how 29.9999999 is truncated.
    box = box.astype(np.float32).astype(float)
    score = np.where(np.isfinite(values[:, 4]), values[:, 4], np.inf)
    scored = found.is_chosen & ~is_unknown[record]
    placed = is_used & ~np.isnan(box[:, 0])
    written = box_options.rows_of(written, placed)
    return Prediction(
        record_count=records.count,
        detections=Detections(page[record[scored]], box[scored], score[scored]),
        results=Results(image_id[record[placed]], box[placed], score[placed], written),
        pages=page[page >= 0],
        other_ids=sorted(set(name[is_unknown])),
        uses_names=bool((image_id != given_id).any()),
    )


def are_sound(values: Floats) -> Bools:
    """Mark the rows of a box and its score that can be scored."""
    return are_usable(values[:, :4]) & np.isfinite(values[:, 4])


def _pages(records: RecordList, source: str, truth: Labels | None, run: Run) -> tuple[Ints, Texts]:
    """Return each record's page, or -1, and for the latter its image_id as text."""
    page = np.full(records.count, -1)
    if truth is not None:
        page = find_images(records, truth.image_id, truth.file_name, run)
    name = records.spellings("image_id") if (page < 0).any() else np.full(page.size, "", object)
    records.require((page >= 0) | (name != ""), "an image_id that is a whole number or a file name")
    if truth is not None and records.sound.any() and (page < 0).all():
        refuse_as_unrelated(source, name[records.sound][0], truth)
    return page, name


def _from_records(records: RecordList, chosen: list[str]) -> _Columns:
    category = records.spellings("category_id")
    is_chosen = are_chosen(category, chosen) | (not chosen)
    sized, score = records.unchecked_matrix("bbox", 4), records.unchecked_numbers("score")
    lacks_score = np.isnan(score)
    if lacks_score.any():
        lacks_score = records.are_empty("score")
    score[lacks_score] = 1
    records.require(are_usable(sized) | ~is_chosen, BBOX)
    records.require(np.isfinite(score) | ~is_chosen, "a score that is a finite number")
    values = np.column_stack([sized, score])
    return _Columns(np.arange(records.count), values, category, is_chosen, lacks_score)


def _from_pages(
    pred: Mapping[Any, Any], entries: RecordList, chosen: list[str], run: Run
) -> _Columns:
    found = box_lists.stacked(pred, entries, run)
    category = found.labels.spellings("label")
    is_chosen = are_chosen(category, chosen) | (not chosen)
    is_faulty = ~are_sound(found.values) & is_chosen & entries.sound[found.entry]
    run.set_aside(_CAUSE, is_faulty, found.fault_of)
    return _Columns(found.entry, found.values, category, is_chosen, np.zeros(category.size, bool))


def _note_categories(category: Texts, is_chosen: Bools, truth: Labels | None, run: Run) -> None:
    kinds, mixture = census(category, Categories([], []) if truth is None else truth.categories)
    if not run.options["categories"]:
        run.note("several-categories", (kinds > 1) * category.size, mixture=mixture)
    elif truth is not None:
        run.note("no-category", category == "")
        run.note("other-categories", ~is_chosen)
        run.note("no-chosen-category", category.size * (not is_chosen.any()), mixture=mixture)


def _note_scores(score: Floats, lacks_score: Bools, run: Run) -> None:
    run.note("no-scores" if lacks_score.all() else "missing-scores", lacks_score)
    if run.options["min_score"] is None:
        run.note("score-range", (score < 0) | (score > 1))
