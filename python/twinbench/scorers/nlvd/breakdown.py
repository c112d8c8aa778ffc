"""Why boxes are wrong at one threshold, and the AP that mending each kind of error regains."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Floats, Ints, expand, is_first, place_in_run, starts_of
from twinbench.core.run import Run
from twinbench.kernels.backends import choose
from twinbench.kernels.places import find_places
from twinbench.kit.boxes import area as box_area
from twinbench.scorers.nlvd.detection import Detections, average_precisions, by_phrase, match
from twinbench.scorers.nlvd.entries import Entries
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.results import Results, first_boxes
from twinbench.scorers.nlvd.scoring import Detail, entries_again
from twinbench.scorers.nlvd.truth import Truth

ERRORS = (
    "poor localization",
    "duplicate",
    "another phrase's region",
    "negative image",
    "background",
    "missed",
)
POOR, DUPLICATE, OTHER_PHRASE, NEGATIVE, BACKGROUND, MISSED = range(len(ERRORS))
CORRECT = -1

_LEAST_POOR_IOU = 0.1
_TOP_SCORE = float(np.finfo(float).max)


@dataclass(frozen=True)
class Matches:
    """How the boxes of the positive entries meet their own true boxes, at one threshold."""

    truth: Truth
    results: Results
    entries: Entries
    threshold: float
    alive: Bools  # of each copy of a true box
    copy: Ints  # of each box: the live copy that it overlaps most
    iou: Floats
    correct: Bools


def matches_at(detail: Detail, threshold: float, run: Run) -> Matches:
    """Match the boxes again, since scoring keeps only the hits."""
    truth, entries = detail.truth, entries_again(detail, run)
    alive, best, correct = match(entries, truth, [threshold], run.aside())
    copy, iou = entries.pair_copy[best], entries.pair_iou[best]
    results = detail.detections.results
    return Matches(truth, results, entries, threshold, alive, copy, iou, correct[:, 0])


def coordinates(matches: Matches, boxes: Ints) -> Floats:
    """Return the coordinates of some of the positive entries' boxes; zeros for a dummy box."""
    entries, results = matches.entries, matches.results
    line, rows = entries.line[entries.box_entry[boxes]], np.zeros((boxes.size, 4))
    read = line >= 0
    first = first_boxes(results, line[read])
    rows[read] = results.boxes[first + entries.box_position[boxes[read]]]
    return rows


def causes(matches: Matches, boxes: Ints) -> Ints:
    """Return the kind of error of each of these boxes, or CORRECT."""
    iou = matches.iou[boxes]
    tests = [matches.correct[boxes], iou > matches.threshold, iou >= _LEAST_POOR_IOU]
    cause = np.select(tests, [CORRECT, DUPLICATE, POOR], BACKGROUND)
    elsewhere = np.flatnonzero(cause == BACKGROUND)
    cause[elsewhere[_on_other_phrase(matches, boxes[elsewhere])]] = OTHER_PHRASE
    return cause


def error_table(matches: Matches, detections: Detections, run: Run) -> Table:
    """Return each kind's count, and the gain from mending it alone."""
    entries = matches.entries
    cause = causes(matches, np.arange(matches.iou.size))
    unfound = matches.alive.copy()
    unfound[matches.copy[matches.correct]] = False
    mendable = np.flatnonzero((cause == POOR) & unfound[matches.copy])
    mendable = mendable[is_first(matches.copy[mendable])]
    unfound[matches.copy[mendable]] = False

    # All boxes are listed as in `detections`, and each entry ends with a spare for each missed true
    # box. A box with the lowest score is as good as absent.
    new_index = np.argsort(by_phrase(entries.text)[2])
    missed_entry = new_index[entries.copy_entry[unfound]]
    box_count, phrase = (
        detections.entry_box_count.astype(np.int64),
        detections.entry_phrase.astype(np.int64),
    )
    count = box_count + np.bincount(missed_entry, minlength=box_count.size)
    start = starts_of(count)
    spare = (start + box_count)[missed_entry] + place_in_run(missed_entry)
    place = start[new_index[entries.box_entry]] + entries.box_position
    scores = detections.results.scores.take(
        expand(detections.entry_score_start, count)[1], mode="clip"
    )
    scores[spare] = -_TOP_SCORE
    detections = replace(detections, phrase_box_count=np.bincount(phrase, count).astype(np.int64))
    choice = choose(run.options["backend"], run.options["threads"])

    def aps_mending(kind: int) -> Floats:
        values, hits = scores.copy(), place[matches.correct]
        if kind == NEGATIVE:
            values[np.repeat(detections.entry_positives == 0, count)] = -_TOP_SCORE
        elif kind == MISSED:
            values[spare], hits = _TOP_SCORE, np.append(hits, spare)
        elif kind != CORRECT:
            values[place[cause == kind]] = -_TOP_SCORE
        if kind == POOR:
            moved = place[mendable]
            values[moved], hits = scores[moved], np.append(hits, moved)
        hits.sort()
        overall, in_phrase = find_places(values, start, count, phrase, hits, choice)
        mended = replace(
            detections,
            hit_entry=np.searchsorted(start, hits, "right") - 1,
            hit_correct=np.ones((hits.size, 1), bool),
            overall=overall,
            in_phrase=in_phrase,
        )
        return np.concatenate(average_precisions(mended, run))

    counts = np.bincount(cause[cause != CORRECT], minlength=len(ERRORS))
    counts[NEGATIVE], counts[MISSED] = box_count[detections.entry_positives == 0].sum(), spare.size
    gains, unmended = np.zeros((len(ERRORS), 2)), aps_mending(CORRECT)
    for kind in np.flatnonzero(counts).tolist():
        gains[kind] = aps_mending(kind) - unmended
    return {
        "error": list(ERRORS),
        "count": counts,
        "gAP_regained": gains[:, 0],
        "mAP_regained": gains[:, 1],
        "threshold": np.full(len(ERRORS), matches.threshold),
    }


def _on_other_phrase(matches: Matches, boxes: Ints) -> Bools:
    """Mark the boxes that would be correct for another phrase of their image."""
    truth, entry = matches.truth, matches.entries.box_entry[boxes]
    image, text = matches.entries.image_index[entry], matches.entries.text[entry]
    predicted = coordinates(matches, boxes)
    true_image, true_text = np.divmod(np.repeat(truth.positive, truth.box_count), ID_LIMIT)
    order, edges = np.argsort(image, kind="stable"), np.arange(truth.images.size + 1)
    first, true_first = np.searchsorted(image[order], edges), np.searchsorted(true_image, edges)
    marked = np.zeros(boxes.size, bool)
    for k in np.unique(image).tolist():
        rows, true = order[first[k] : first[k + 1]], slice(true_first[k], true_first[k + 1])
        fits = _all_ious(predicted[rows], truth.boxes[true]) > matches.threshold
        marked[rows] = (fits & (text[rows, None] != true_text[true])).any(axis=1)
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
