"""Read both sides, and keep the detections that belong to a pair."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted
from twinbench.core.run import Run, Source
from twinbench.formats.box_lists import are_usable
from twinbench.formats.coco import rows_of
from twinbench.kit import box_options
from twinbench.scorers.omnilabel.mixups import note_mixups
from twinbench.scorers.omnilabel.results import Results, read_results
from twinbench.scorers.omnilabel.truth import Truth, pairs_of, truth_of


@dataclass(frozen=True)
class Data:
    """The truth, and each detection's pair, box (x, y, width, height) and score.

    In a check without labels there is no truth, and so no detection.
    """

    truth: Truth | None
    pair: Ints
    box: Floats
    score: Floats
    answered: Bools


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read OmniLabel's JSON, or its content in memory."""
    return truth_of(gt, run)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read the prediction, and find each detection's pair."""
    truth, results = run.truth(), read_results(pred, run)
    records, record = results.records, results.record
    run.note("no-detections", not record.size and records.sound.all())
    if truth is None:
        answered = np.ones(np.unique(results.image_id[results.has_image]).size, bool)
        return Data(None, record[:0], results.numbers[:0], results.score[:0], answered)

    image = np.where(results.has_image, find_sorted(results.image_id, truth.image_id), -1)
    answered = np.bincount(image + 1, minlength=truth.image_id.size + 1)[1:] > 0
    run.note("unanswered-images", ~answered & answered.any(), truth.image_id)
    image, label = image[record], rows_of(results.label_id, truth.labels.id)
    pair = pairs_of(image, label, truth.labels.id.size, truth.pairs)
    _note_strays(results, image, pair, run)

    written = box_options.written_boxes(
        results.numbers, results.usual_format, records, record, truth.size, image, run
    )
    box = box_options.as_sized(written)
    if not (is_usable := are_usable(box)).all():
        is_known_bad = np.isnan(results.numbers[:, 0]) | (image < 0)
        records.require(is_usable | is_known_bad, box_options.WITHIN_LIMIT, record)
        box[~is_usable] = np.nan
    run.note("empty-boxes", (box[:, 2] <= 0) | (box[:, 3] <= 0))
    note_mixups(results, written, box, image, pair, truth, run)
    kept = slice(None) if (pair >= 0).all() else pair >= 0
    return Data(truth, pair[kept], box[kept], results.score[kept], answered)


def fingerprint(data: Data) -> list[Part]:
    """Return the images, the labels, their pairs, and the true boxes in hundredths of a pixel."""
    truth = data.truth
    assert truth is not None
    labels, true = truth.labels, truth.boxes
    flags = true.is_crowd + 2 * true.is_zero + 4 * true.is_repeat
    asked = [truth.image_id, labels.id, labels.kind, truth.pairs]
    return [*asked, truth.mentions, true.pair, flags, 100 * true.box]


def _note_strays(results: Results, image: Ints, pair: Ints, run: Run) -> None:
    record, is_sound = results.record, results.records.sound

    def name(row: int) -> str:
        return f"image {results.image_id[record[row]]} with description {results.label_id[row]}"

    is_stray = is_sound[record] & (pair < 0)
    if (pair < 0).all() and (pair.size or not is_sound.all()):
        first = f"; the first is for {name(int(np.argmax(is_stray)))}" if is_stray.any() else ""
        message = (
            f"No detection is for an image of the ground truth and its label space{first}. Each"
            " needs an image_id and description_ids: the ground truth's ids, as numbers without"
            " quotes. A check lists any faulty records."
        )
        raise InputError("omnilabel:noMatch", message)
    run.note("unknown-images", is_stray & (image < 0), name)
    run.note("outside-label-space", is_stray & (image >= 0), name)
