"""Detection: merge near-duplicate truth, match the boxes, and rank them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from twinbench._boxes import pixel_iou
from twinbench._evaluate import Quirks
from twinbench._groups import (
    Bools,
    Floats,
    Ints,
    expand,
    first_largest,
    is_first,
    opens_run,
    starts_of,
)
from twinbench._notes import Notes
from twinbench.nlvd._entries import Entries
from twinbench.nlvd._truth import Truth

_MERGE_IOU = 0.9


@dataclass(frozen=True)
class Detections:
    """The phrases in string order, and all boxes by falling score."""

    phrase_text: Ints
    phrase_positives: Ints
    box_phrase: Ints
    box_score: Floats
    box_correct: Bools  # (boxes, thresholds)


def detect(
    entries: Entries, truth: Truth, thresholds: Sequence[float], quirks: Quirks, notes: Notes
) -> Detections:
    """Mark the true positives at each threshold."""
    by_predictions, by_order = _merged_both_ways(entries, truth)
    notes.add("merge-truth", np.unique(entries.copy_entry[by_predictions != by_order]).size)
    alive = by_predictions if "merge-truth" in quirks else by_order

    best = _best_pairs(entries, np.flatnonzero(alive[entries.pair_copy]))
    correct = np.zeros((entries.scores.size, len(thresholds)), bool)
    for column, threshold in enumerate(thresholds):
        claims = best[entries.pair_iou[best] > threshold]
        correct[entries.pair_box[claims[is_first(entries.pair_copy[claims])]], column] = True

    texts, entry_phrase = _in_string_order(entries.text)
    positives = np.bincount(entry_phrase[entries.copy_entry[alive]], minlength=texts.size)
    notes.add("map-denominator", np.sum(positives == 0), total=texts.size)

    by_phrase = np.argsort(entry_phrase, kind="stable")
    entry, box = expand(starts_of(entries.box_count)[by_phrase], entries.box_count[by_phrase])
    ranking = np.argsort(-entries.scores[box], kind="stable")
    scores, correct = entries.scores[box[ranking]], correct[box[ranking]]
    opens = opens_run(scores)
    is_tied = ~opens | np.append(~opens[1:], False)[: opens.size]
    notes.add("tied-scores", np.sum(is_tied & correct.any(axis=1)))
    return Detections(texts, positives, entry_phrase[by_phrase][entry[ranking]], scores, correct)


def _in_string_order(text: Ints) -> tuple[Ints, Ints]:
    """Return the distinct ids ordered as text (10, 100, 2, 9), and each id's place among them."""
    distinct, place = np.unique(text, return_inverse=True)
    order = np.argsort(distinct.astype(str))
    return distinct[order], np.argsort(order)[place]


def _best_pairs(entries: Entries, pairs: Ints) -> Ints:
    return pairs[first_largest(entries.pair_box[pairs], entries.pair_iou[pairs])]


def _merged_both_ways(entries: Entries, truth: Truth) -> tuple[Bools, Bools]:
    """Return the copies left alive when the predictions choose, and when their own order does."""
    entry = entries.copy_entry
    a, b = expand(starts_of(entries.truth_count)[entry], entries.truth_count[entry])
    a, b = a[a != b], b[a != b]
    true = truth.boxes[entries.copy_truth]
    near = pixel_iou(true[a], true[b]) > _MERGE_IOU
    a, b = a[near], b[near]
    pairs = np.flatnonzero(np.isin(entry[entries.pair_copy], entry[a]))

    def best_of_each_box(alive: Bools) -> Ints:
        return entries.pair_copy[_best_pairs(entries, pairs[alive[entries.pair_copy[pairs]]])]

    return _merge(entry, a, b, best_of_each_box), _merge(entry, a, b, np.flatnonzero)


def _merge(copy_entry: Ints, a: Ints, b: Ints, visited: Callable[[Bools], Ints]) -> Bools:
    """Let each visited copy kill its near-duplicates, which the pairs (a, b) list both ways.

    A visit to a copy with no live duplicate changes nothing, then or later. So each round jumps
    to the first visit that matters in every entry at once, in place of a loop over boxes.
    """
    alive = np.ones(copy_entry.size, bool)
    while True:
        has_duplicate = np.zeros(alive.size, bool)
        has_duplicate[a[alive[a] & alive[b]]] = True
        killers = visited(alive)
        killers = killers[has_duplicate[killers]]
        if not killers.size:
            return alive
        alive[b[np.isin(a, killers[opens_run(copy_entry[killers])])]] = False
