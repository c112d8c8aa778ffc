"""What is wrong with each box of the positive queries, at one threshold."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import (
    Bools,
    Floats,
    Ints,
    first_largest,
    is_first,
    place_in_run,
)
from twinbench.core.run import Run
from twinbench.kernels.backends import choose
from twinbench.kernels.rivals import Boxes, largest_iou
from twinbench.scorers.nlvd.detection import Detections, Narrow, by_phrase
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.results import first_boxes
from twinbench.scorers.nlvd.scoring import Detail
from twinbench.scorers.nlvd.truth import Truth

CORRECT, POOR, DUPLICATE, OTHER_PHRASE, BACKGROUND = range(5)

_LEAST_POOR_IOU = 0.1


@dataclass(frozen=True)
class Matches:
    """The `Overlaps` at one threshold, with each box's score and the way to its coordinates."""

    truth: Truth
    detections: Detections
    threshold: float
    image_index: Ints
    text: Ints
    listed: Ints  # each entry's place in the detections
    box_count: Ints
    first_row: Ints  # in the results' boxes, or -1 for an entry with a dummy box or none
    copy_entry: Ints
    copy_truth: Ints
    alive: Bools
    box_entry: Ints
    box_position: Narrow
    score: Floats
    copy: Narrow
    iou: Floats
    correct: Bools


@dataclass(frozen=True)
class Faults:
    """Each box's kind, and the wrong boxes that a mend would make correct.

    A true box that is not found is charged to one box at most: to the first poor one on it, else
    to the next of its entry's boxes that lie elsewhere.
    """

    kind: NDArray[np.int8]
    is_charged: Bools
    # The wrong boxes that outscore all correct ones, in an entry with no charged box.
    is_outranking: Bools
    leaders: Ints  # the highest outranking box of each entry that has any
    outranked: Ints  # the highest correct box of those entries
    # For each entry, how many true boxes have no correct or poor box. Then, of those, how many have
    # no area, and how many others are charged to no box.
    missed: Ints
    empty: Ints
    unanswered: Ints


def matches_at(detail: Detail, column: int, run: Run) -> Matches:
    """Return the matches at the threshold in `column`."""
    detections, overlaps = detail.detections, detail.detections.overlaps
    line, box_count = overlaps.line, overlaps.box_count
    is_read = (line >= 0) & (box_count > 0)
    first_row, listed = np.full((2, line.size), -1)
    first_row[is_read] = first_boxes(detections.results, line[is_read])
    listed[by_phrase(overlaps.text)[2]] = np.flatnonzero(detections.entry_positives > 0)
    place = detections.entry_score_start[listed].repeat(box_count)
    place += overlaps.box_position
    return Matches(
        truth=detail.truth,
        detections=detections,
        threshold=run.options["ap_thresholds"][column],
        image_index=overlaps.image_index,
        text=overlaps.text,
        listed=listed,
        box_count=box_count,
        first_row=first_row,
        copy_entry=np.arange(line.size).repeat(overlaps.copy_count),
        copy_truth=overlaps.copy_truth,
        alive=overlaps.alive,
        box_entry=np.arange(line.size).repeat(box_count),
        box_position=overlaps.box_position,
        score=detections.results.scores.take(place),
        copy=overlaps.copy,
        iou=overlaps.iou,
        correct=overlaps.correct[:, column].copy(),
    )


def coordinates(matches: Matches, boxes: Ints) -> Floats:
    """Return the coordinates of some of the boxes; zeros for a dummy box."""
    first, known = matches.first_row[matches.box_entry[boxes]], matches.detections.results.boxes
    if not len(known):
        return np.zeros((boxes.size, 4))
    rows = known.take(first + matches.box_position[boxes], axis=0)
    rows[first < 0] = 0
    return rows


def wrong_kinds(
    matches: Matches, boxes: Ints, iou: Floats, threshold: float, run: Run
) -> NDArray[np.int8]:
    """Return the kinds of `boxes` that fit none of their own true boxes, and have this `iou`."""
    kind = np.where(iou >= _LEAST_POOR_IOU, np.int8(POOR), np.int8(BACKGROUND))
    elsewhere = np.flatnonzero(kind == BACKGROUND)
    truth, boxes = matches.truth, boxes[elsewhere]
    entry = matches.box_entry[boxes]
    other = largest_iou(
        Boxes(coordinates(matches, boxes), matches.image_index[entry], matches.text[entry]),
        Boxes(truth.boxes, *np.divmod(np.repeat(truth.positive, truth.box_count), ID_LIMIT)),
        choose(run.options["backend"], run.options["threads"]),
    )
    kind[elsewhere[other > threshold]] = OTHER_PHRASE
    return kind


def is_empty(matches: Matches) -> Bools:
    """Mark the copies of true boxes that have no area, and so overlap nothing."""
    true = matches.truth.boxes
    return np.asarray(np.minimum(true[:, 2] - true[:, 0], true[:, 3] - true[:, 1]) <= -1)[
        matches.copy_truth
    ]


def faults_of(matches: Matches, run: Run) -> Faults:
    """Sort the boxes into kinds, and charge the true boxes that are not found to them."""
    entry, entry_count = matches.box_entry, matches.text.size
    kind = np.where(matches.correct, np.int8(CORRECT), np.int8(DUPLICATE))
    unfit = np.flatnonzero(matches.iou <= matches.threshold)
    kind[unfit] = wrong_kinds(matches, unfit, matches.iou[unfit], matches.threshold, run)
    is_read = (matches.first_row >= 0).repeat(matches.box_count)

    hits, unfound = np.flatnonzero(matches.correct), matches.alive.copy()
    unfound[matches.copy[hits]] = False
    poor = np.flatnonzero((kind == POOR) & unfound[matches.copy])
    poor = poor[is_first(matches.copy[poor])]
    unfound[matches.copy[poor]] = False
    missed = np.bincount(matches.copy_entry[unfound], minlength=entry_count)
    empty = np.bincount(matches.copy_entry[unfound & is_empty(matches)], minlength=entry_count)
    wanted = missed - empty
    stray = np.flatnonzero((kind >= OTHER_PHRASE) & is_read & (wanted > 0)[entry])
    stray = stray[place_in_run(entry[stray]) < wanted[entry[stray]]]
    is_charged = np.zeros(kind.size, bool)
    is_charged[poor] = is_charged[stray] = True

    best = hits[first_largest(entry[hits], matches.score[hits])]
    to_beat = np.full(entry_count, np.inf)
    to_beat[entry[best]] = matches.score[best]
    to_beat[entry[is_charged]] = np.inf
    is_outranking = matches.score > to_beat.repeat(matches.box_count)
    above = np.flatnonzero(is_outranking)
    leaders = above[first_largest(entry[above], matches.score[above])]
    return Faults(
        kind=kind,
        is_charged=is_charged,
        is_outranking=is_outranking,
        leaders=leaders,
        outranked=best[np.searchsorted(entry[best], entry[leaders])],
        missed=missed,
        empty=empty,
        unanswered=wanted - np.bincount(entry[stray], minlength=entry_count),
    )
