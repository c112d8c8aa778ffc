"""What is wrong with each box of the positive queries, at one threshold."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinbench.core.contract import Table
from twinbench.core.groups import (
    Bools,
    Floats,
    Ints,
    first_largest,
    is_first,
    place_in_run,
    stable_order,
)
from twinbench.core.run import Run
from twinbench.kit.boxes import area as box_area
from twinbench.scorers.nlvd.detection import Detections, by_phrase, match
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.results import first_boxes
from twinbench.scorers.nlvd.scoring import Detail, entries_again, item_columns
from twinbench.scorers.nlvd.truth import Truth

CORRECT, POOR, DUPLICATE, OTHER_PHRASE, BACKGROUND = range(5)

_LEAST_POOR_IOU = 0.1


@dataclass(frozen=True)
class Matches:
    """The positive entries in block order, and how their boxes meet their copies of true boxes.

    An entry's boxes are in the order that they are matched.
    """

    truth: Truth
    detections: Detections
    threshold: float
    items: Table  # each entry's name and score
    image_index: Ints
    text: Ints
    listed: Ints  # each entry's place in the detections
    box_count: Ints
    first_row: Ints  # in the results' boxes, or -1 for an entry with a dummy box or none
    copy_entry: Ints
    copy_truth: Ints
    alive: Bools
    box_entry: Ints
    box_position: Ints  # from 0, within the line
    score: Floats
    copy: Ints  # the live one that the box overlaps most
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


def matches_at(detail: Detail, threshold: float, run: Run) -> Matches:
    """Match the boxes again, since scoring keeps only the hits."""
    detections, entries = detail.detections, entries_again(detail, run)
    alive, best, correct = match(entries, detail.truth, [threshold], run.aside())
    positive = np.flatnonzero(entries.truth_count)
    line, box_count = entries.line[positive], entries.box_count[positive]
    is_read = (line >= 0) & (box_count > 0)
    first_row, listed = np.full((2, positive.size), -1)
    first_row[is_read] = first_boxes(detections.results, line[is_read])
    listed[by_phrase(entries.text[positive])[2]] = np.flatnonzero(detections.entry_positives)
    box_entry = np.arange(positive.size).repeat(box_count)
    score_start = entries.score_start[positive].repeat(box_count)
    return Matches(
        truth=detail.truth,
        detections=detections,
        threshold=threshold,
        items=item_columns(detail, entries),
        image_index=entries.image_index[positive],
        text=entries.text[positive],
        listed=listed,
        box_count=box_count,
        first_row=first_row,
        copy_entry=np.arange(positive.size).repeat(entries.truth_count[positive]),
        copy_truth=entries.copy_truth,
        alive=alive,
        box_entry=box_entry,
        box_position=entries.box_position,
        score=detections.results.scores[score_start + entries.box_position],
        copy=entries.pair_copy[best],
        iou=entries.pair_iou[best],
        correct=correct[:, 0],
    )


def coordinates(matches: Matches, boxes: Ints) -> Floats:
    """Return the coordinates of some of the boxes; zeros for a dummy box."""
    first, known = matches.first_row[matches.box_entry[boxes]], matches.detections.results.boxes
    if not len(known):
        return np.zeros((boxes.size, 4))
    rows = known.take(first + matches.box_position[boxes], axis=0)
    rows[first < 0] = 0
    return rows


def wrong_kinds(matches: Matches, boxes: Ints, iou: Floats, threshold: float) -> Ints:
    """Return the kinds of `boxes` that fit none of their own true boxes, and have this `iou`."""
    kind = np.where(iou >= _LEAST_POOR_IOU, POOR, BACKGROUND)
    elsewhere = np.flatnonzero(kind == BACKGROUND)
    kind[elsewhere[_on_other_phrase(matches, boxes[elsewhere], threshold)]] = OTHER_PHRASE
    return kind


def is_empty(matches: Matches) -> Bools:
    """Mark the copies of true boxes that have no area, and so overlap nothing."""
    true = matches.truth.boxes
    return np.asarray(np.minimum(true[:, 2] - true[:, 0], true[:, 3] - true[:, 1]) <= -1)[
        matches.copy_truth
    ]


def faults_of(matches: Matches) -> Faults:
    """Sort the boxes into kinds, and charge the true boxes that are not found to them."""
    entry, entry_count = matches.box_entry, matches.text.size
    kind = np.where(matches.correct, np.int8(CORRECT), np.int8(DUPLICATE))
    unfit = np.flatnonzero(matches.iou <= matches.threshold)
    kind[unfit] = wrong_kinds(matches, unfit, matches.iou[unfit], matches.threshold)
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


def _on_other_phrase(matches: Matches, boxes: Ints, threshold: float) -> Bools:
    """Mark the boxes that would be correct for another phrase of their image."""
    truth, entry = matches.truth, matches.box_entry[boxes]
    image, text = matches.image_index[entry], matches.text[entry]
    predicted = coordinates(matches, boxes)
    true_image, true_text = np.divmod(np.repeat(truth.positive, truth.box_count), ID_LIMIT)
    order, edges = stable_order(image), np.arange(truth.images.size + 1)
    first, true_first = np.searchsorted(image[order], edges), np.searchsorted(true_image, edges)
    marked = np.zeros(boxes.size, bool)
    for k in np.flatnonzero(np.diff(first)).tolist():
        rows, true = order[first[k] : first[k + 1]], slice(true_first[k], true_first[k + 1])
        fits = _all_ious(truth.boxes[true], predicted[rows]) > threshold
        marked[rows] = (fits & (true_text[true, None] != text[rows])).any(axis=0)
    return marked


def _all_ious(a: Floats, b: Floats) -> Floats:
    """Return the IoU of every pair, without listing the pairs; 0 or NaN where none meet."""
    with np.errstate(all="ignore"):
        height, width = (
            np.minimum(a[:, k + 2, None], b[:, k + 2]) - np.maximum(a[:, k, None], b[:, k]) + 1
            for k in (0, 1)
        )
        shared = np.maximum(height, 0) * np.maximum(width, 0)
        return np.asarray(
            shared / (box_area(a, inclusive=True)[:, None] + box_area(b, inclusive=True) - shared)
        )
