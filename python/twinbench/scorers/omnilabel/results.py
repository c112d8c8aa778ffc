"""Read a prediction, in either form, into a row for each box and label."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.formats import box_lists
from twinbench.formats.coco import BBOX
from twinbench.formats.files import is_path
from twinbench.formats.record_fields import id_lists, number_lists
from twinbench.formats.records import RecordList, read

_CAUSE = "omnilabel:record"


@dataclass(frozen=True)
class Results:
    """The records with their image ids, and their detections as they were given.

    A detection that is set aside stays as a false one, since leaving it out would raise the score:
    its `numbers` are NaN, and its `score` is infinite if its own is of no use.
    """

    records: RecordList
    image_id: Ints
    has_image: Bools
    usual_format: str
    record: Ints
    label_id: Ints
    numbers: Floats
    score: Floats


def read_results(pred: Any, run: Run) -> Results:
    """Read a list of records, or a model's arrays by image."""
    if is_by_image := box_lists.is_by_image(pred):
        records = RecordList(
            box_lists.entries_of(pred), "The prediction", "entry", _CAUSE, run, True
        )
    else:
        records = read(pred, "prediction", run, set_aside=True)
    image_id, has_image = records.ids("image_id"), records.sound.copy()
    if is_by_image:
        return Results(records, image_id, has_image, "xyxy", *_from_entries(pred, records, run))
    if is_path(pred):
        for key in ("description_ids", "scores"):
            run.note("collapsed-lists", ~np.isnan(records.unchecked_numbers(key)))
    return Results(records, image_id, has_image, "xywh", *_from_records(records, run))


def _from_records(records: RecordList, run: Run) -> tuple[Ints, Ints, Floats, Floats]:
    label_id, counts = id_lists(records, "description_ids")
    record, numbers = np.repeat(np.arange(counts.size), counts), records.unchecked_matrix("bbox", 4)
    records.require(box_lists.are_usable(numbers), BBOX)

    (given, lengths), has_scores = number_lists(records, "scores"), records.has("scores")
    fits = lengths == counts
    score = np.where(has_scores, np.inf, 1)[record]
    score[fits[record]] = given[np.repeat(fits, lengths)]
    records.require(fits | ~has_scores, "as many scores as description_ids")
    records.require(np.isfinite(score), "scores that are finite numbers", record)
    score[~np.isfinite(score)], numbers[~records.sound] = np.inf, np.nan
    lacks_score = (records.sound & ~has_scores)[record]
    run.note("missing-scores" if given.size else "no-scores", lacks_score)
    return record, label_id, numbers.take(record, axis=0), score


def _from_entries(pred: Any, entries: RecordList, run: Run) -> tuple[Ints, Ints, Floats, Floats]:
    found = box_lists.stacked(pred, entries, run)
    numbers, score = found.values[:, :4], found.values[:, 4]
    is_faulty = np.asarray(~np.isfinite(found.values).all(axis=1))
    run.set_aside(_CAUSE, is_faulty & entries.sound[found.entry], found.fault_of)
    numbers[is_faulty], score[~np.isfinite(score)] = np.nan, np.inf
    label_id = found.labels.unchecked_ids("label")
    kept = ~np.isnan(label_id)
    entries.require(kept | is_faulty, "labels: a description id for each box", found.entry)
    return found.entry[kept], label_id[kept].astype(np.int64), numbers[kept], score[kept]
