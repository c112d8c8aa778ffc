"""Notes on detections that were probably written in another convention."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints, place_in_run
from twinbench.core.run import Run
from twinbench.kit import box_options
from twinbench.kit.average_precision import close_pairs
from twinbench.kit.box_options import Written
from twinbench.kit.boxes import corners
from twinbench.kit.mixups import Hits, best_reading
from twinbench.scorers.omnilabel.results import Results
from twinbench.scorers.omnilabel.truth import Truth

_MOST_BOXES = 2000
_MOST_ON_AN_IMAGE = 100  # which keeps the overlaps few


def note_mixups(
    results: Results, written: Written, box: Floats, image: Ints, pair: Ints, truth: Truth, run: Run
) -> None:
    """Judge the sound detections of known images that have the highest scores."""
    rows, score = np.flatnonzero((image >= 0) & ~np.isnan(box[:, 0])), results.score
    if rows.size > _MOST_BOXES:
        rows = rows[score[rows] >= np.partition(score[rows], -_MOST_BOXES)[-_MOST_BOXES]]
    rows = rows[np.argsort(-score[rows], kind="stable")[:_MOST_BOXES]]
    true, true_image = truth.boxes, truth.boxes.pair // truth.labels.id.size

    asked, kept = rows[pair[rows] >= 0], ~true.is_crowd
    true_side = corners(true.box[kept]), true.pair[kept], truth.size[true_image[kept]]
    sample = box_options.rows_of(written, asked)
    box_options.note_mixup(sample, pair[asked], *true_side, true_image[kept], (), {}, run)

    rows = rows[np.argsort(image[rows], kind="stable")]
    rows = rows[place_in_run(image[rows]) < _MOST_ON_AN_IMAGE]
    close = close_pairs(image[rows], box[rows], true_image, true.box, true.is_crowd)
    _note_numbering(results.label_id[rows[close.pred]], close.true, truth, run)


def _note_numbering(given: Ints, true_row: Ints, truth: Truth, run: Run) -> None:
    """Try other ways to number the labels, on the detections and truths that overlap."""
    pair = truth.boxes.pair[true_row]
    label = pair % truth.labels.id.size
    place = np.searchsorted(truth.pairs, pair) - np.searchsorted(truth.pairs, pair - label)
    own = truth.labels.id[label]

    def hits(numbered: Ints) -> int:
        return np.unique(true_row[given == numbered]).size

    numberings = own - 1, own + 1, place, place + 1, label, label + 1
    readings = zip(run.entry.data["numberings"], numberings, strict=True)
    if best := best_reading(readings, lambda numbered: Hits(hits(numbered), hits(own), 0)):
        run.note("renumbered-labels", best[1].other, numbering=best[0], given=best[1].given)
