"""What is wrong with each box of the positive queries, at one threshold."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from twinbench.core.contract import Table
from twinbench.core.groups import (
    Bools,
    Floats,
    Ints,
    find_sorted,
    first_largest,
    is_first,
    opens_run,
    place_in_run,
)
from twinbench.core.run import Run
from twinbench.kernels.backends import choose
from twinbench.kernels.rivals import Boxes, largest_iou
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
    detections, condensed = detail.detections, _condensed(detail)
    entries = entries_again(condensed, run)
    alive, best, correct = match(entries, detail.truth, [threshold], run.aside())
    positive = np.flatnonzero(entries.truth_count)
    line, box_count = entries.line[positive], entries.box_count[positive]
    is_read = (line >= 0) & (box_count > 0)
    first_row, listed = np.full((2, positive.size), -1)
    first_row[is_read] = first_boxes(condensed.detections.results, line[is_read])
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


def _condensed(detail: Detail) -> Detail:
    """Return inputs that have the same positive entries, and far fewer negative ones.

    Adjacent lines of a block that are known to be negative become one, with all their scores. No
    negative query is asked, so none is added for lack of a line.
    """
    truth, results = detail.truth, detail.detections.results
    may_be_positive = results.line_box_count == 0
    may_be_positive[results.located_line] = True
    opens = may_be_positive | opens_run(results.line_block, may_be_positive)
    first = np.flatnonzero(opens)
    results = replace(
        results,
        line_block=results.line_block[first],
        line_text=results.line_text[first],
        line_box_count=np.add.reduceat(results.line_box_count, first),
        line_is_unsorted=results.line_is_unsorted[first],
        located_line=np.searchsorted(first, results.located_line),
    )
    truth = replace(truth, asked=truth.positive[find_sorted(truth.positive, truth.asked) >= 0])
    return replace(detail, truth=truth, detections=replace(detail.detections, results=results))
