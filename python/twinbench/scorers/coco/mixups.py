"""Notes on detections that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.formats.coco import rows_of
from twinbench.kit import box_options
from twinbench.kit.average_precision import close_pairs
from twinbench.kit.box_mixups import find_reading
from twinbench.kit.box_notes import note_reading
from twinbench.kit.boxes import corners
from twinbench.kit.mixups import reads_better
from twinbench.scorers.coco.results import Results

_MOST_BOXES = 2000
_MOST_ON_AN_IMAGE = 100  # which keeps the pairs few
_CODES = {"shifted-items": "shifted-ids"}
_SHIFTS = (1, -1)


def note_mixups(results: Results, image: Ints, score: Floats, run: Run) -> None:
    """Judge the sound detections of known images that have the highest scores."""
    rows = np.flatnonzero((image >= 0) & ~np.isnan(results.box[:, 0]))
    if rows.size > _MOST_BOXES:
        rows = rows[score[rows] >= np.partition(score[rows], -_MOST_BOXES)[-_MOST_BOXES]]
    rows = rows[np.argsort(-score[rows], kind="stable")[:_MOST_BOXES]]
    truth, true = results.truth, results.truth.annotations
    kept = np.flatnonzero((true.image >= 0) & ~true.is_crowd)
    true_image, true_box = true.image[kept], true.box[kept]

    written, sizes = box_options.rows_of(results.written, rows), truth.images.size[true_image]
    sides = image[rows], corners(true_box), true_image
    if results.takes_options:
        box_options.note_mixup(written, *sides, sizes, None, _SHIFTS, _CODES, run)
    elif found := find_reading(written.numbers, *sides, written.box_format, sizes, None, _SHIFTS):
        note_reading(found, written.box_format, _CODES, run)

    rows = rows[np.argsort(image[rows], kind="stable")]
    rows = rows[np.bincount(image[rows])[image[rows]] <= _MOST_ON_AN_IMAGE]
    pairs = close_pairs(image[rows], results.box[rows], true_image, true_box, true.is_crowd[kept])
    _note_numbering(results, results.given.label[rows[pairs.pred]], kept[pairs.true], run)


def _note_numbering(results: Results, label: Ints, true_row: Ints, run: Run) -> None:
    """Try other ways to number the categories, on the pairs of boxes that overlap."""
    truth, labels = results.truth, results.given.labels
    is_number = [label.isascii() and label.isdecimal() and len(label) < 16 for label in labels]
    numbers = [int(label) if is_so else -2 for label, is_so in zip(labels, is_number, strict=True)]
    number, wanted = np.array([*numbers, -2], np.int64)[label], truth.annotations.category[true_row]

    def hits(category: Ints) -> int:
        return int(np.count_nonzero(np.bincount(true_row[(category == wanted) & (wanted >= 0)])))

    given = hits(results.category_row[label])
    categories = (
        *(rows_of(number + shift, truth.categories.id) for shift in (0, 1, -1)),
        number,
        number - 1,
    )
    counts = [*map(hits, categories)]
    if reads_better(max(counts), given):
        numbering = run.entry.data["numberings"][np.argmax(counts)]
        run.note("renumbered-categories", max(counts), numbering=numbering, given=given)
