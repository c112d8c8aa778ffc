"""Merge near-duplicate truth, match and rank the boxes, and find their AP."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import (
    Bools,
    Floats,
    Ints,
    expand,
    first_largest,
    is_first,
    opens_run,
    place_in_run,
    stable_order,
    starts_of,
)
from twinbench.core.run import Run
from twinbench.kernels.backends import choose
from twinbench.kernels.places import Places, find_places
from twinbench.kit.boxes import iou as box_iou
from twinbench.kit.rates import envelope
from twinbench.scorers.nlvd.entries import Entries
from twinbench.scorers.nlvd.results import Results
from twinbench.scorers.nlvd.truth import Truth

_MERGE_IOU = 0.9

# A report keeps millions of entries, so their columns are no wider than they need to be.
Narrow = NDArray[np.uint32]


@dataclass(frozen=True)
class Overlaps:
    """The positive entries in block order, and how their boxes meet their copies of true boxes.

    An entry's boxes are in the order that they are matched.
    """

    line: Ints
    image_index: Ints
    text: Ints
    box_count: Ints
    copy_count: Ints
    top_iou: Floats  # the first box's largest, even with a copy that merging removes
    copy_truth: Ints
    alive: Bools
    box_position: Narrow  # from 0, within the line
    copy: Narrow  # the live one that the box overlaps most
    iou: Floats
    correct: Bools  # (boxes, thresholds)


@dataclass(frozen=True)
class Detections:
    """The phrases in string order, the entries phrase by phrase, and the places of the hits.

    A hit is a box that is correct at some threshold. AP needs the places of no other boxes, so
    those have no rows here; an entry's boxes are ``box_count`` scores from ``score_start`` on.
    Entry by entry, the boxes are in the order that breaks ties.
    """

    results: Results
    overlaps: Overlaps
    phrase_text: Ints
    phrase_positives: Ints
    phrase_box_count: Ints
    entry_image: Narrow
    entry_phrase: Narrow
    entry_positives: Narrow
    entry_score_start: Ints
    entry_box_count: Narrow
    hit_entry: Ints
    hit_position: Ints  # from 0, within the line
    hit_correct: Bools  # (hits, thresholds)
    overall: Places
    in_phrase: Places


@dataclass(frozen=True)
class Matched:
    """As much of the entries as ranking needs, in their order, so that the rest can be freed."""

    overlaps: Overlaps
    text: Ints
    image: Narrow
    score_start: Ints
    box_count: Ints
    live_entry: Ints  # of each true box that merging leaves
    hit_entry: Ints
    hit_position: Ints
    hit_correct: Bools


def find_hits(entries: Entries, truth: Truth, run: Run) -> Matched:
    """Mark the true positives at each threshold."""
    overlaps = _match(entries, truth, run)
    hit = np.flatnonzero(reduce(np.logical_or, overlaps.correct.T))
    return Matched(
        overlaps=overlaps,
        text=entries.text,
        image=truth.images.astype(np.uint32)[entries.image_index],
        score_start=entries.score_start,
        box_count=entries.box_count,
        live_entry=entries.copy_entry[overlaps.alive],
        hit_entry=entries.box_entry[hit],
        hit_position=entries.box_position[hit],
        hit_correct=overlaps.correct[hit],
    )


def detect(matched: Matched, results: Results, run: Run) -> Detections:
    """List the entries phrase by phrase, and find the hits' places among all boxes."""
    texts, phrase, order = by_phrase(matched.text)
    new_index = np.empty(order.size, np.uint32)
    new_index[order] = np.arange(order.size, dtype=np.uint32)
    live_entry = new_index[matched.live_entry]
    positives = np.bincount(phrase[live_entry], minlength=texts.size)
    run.note("map-denominator", np.sum(positives == 0), total=texts.size)
    entry_positives = np.bincount(live_entry, minlength=order.size).astype(np.uint32)

    box_count, hit_entry = matched.box_count.take(order), new_index[matched.hit_entry]
    # Sorting a line by score keeps equal scores in order, so places may go by the line as written.
    marks = np.cumsum(box_count)[hit_entry] - box_count[hit_entry] + matched.hit_position
    hit = np.argsort(marks)
    image, score_start = matched.image.take(order), matched.score_start.take(order)
    del order, new_index  # What follows takes their memory.
    choice = choose(run.options["backend"], run.options["threads"])
    places = find_places(results.scores, score_start, box_count, phrase, marks[hit], choice)
    run.note("tied-scores", np.sum(places[0].equal > 1))
    return Detections(
        results=results,
        overlaps=matched.overlaps,
        phrase_text=texts,
        phrase_positives=positives,
        phrase_box_count=np.add.reduceat(box_count, np.flatnonzero(opens_run(phrase))),
        entry_image=image,
        entry_phrase=phrase.astype(np.uint32),
        entry_positives=entry_positives,
        entry_score_start=score_start,
        entry_box_count=box_count.astype(np.uint32),
        hit_entry=hit_entry[hit].astype(np.int64),
        hit_position=matched.hit_position[hit],
        hit_correct=matched.hit_correct[hit],
        overall=places[0],
        in_phrase=places[1],
    )


def by_phrase(text: Ints) -> tuple[Ints, Ints, Ints]:
    """Sort ids stably as text (10, 100, 2, 9).

    Return the distinct ids, each sorted row's place among those, and the order of the rows.
    """
    by_number = stable_order(text)
    start = np.flatnonzero(opens_run(np.sort(text.astype(np.uint32))))
    distinct, count = text[by_number[start]], np.diff(start, append=text.size)
    as_text = np.argsort(distinct.astype("S10"))
    start, count = start[as_text], count[as_text]
    row = np.repeat(start - starts_of(count), count)
    row += np.arange(row.size)
    return distinct[as_text], np.repeat(np.arange(count.size), count), by_number.take(row)


def average_precisions(detections: Detections, run: Run) -> tuple[Floats, Floats]:
    """Return gAP and mAP at each threshold."""
    positives = detections.phrase_positives
    global_ap = _ap_by_group(
        np.zeros(detections.hit_entry.size, np.int64),
        detections.overall,
        detections.hit_correct,
        detections.phrase_box_count.sum(keepdims=True),
        positives.sum(keepdims=True),
        run,
    )
    phrase_count = positives.size if run.has("map-denominator") else np.count_nonzero(positives)
    return global_ap[0], phrase_ap(detections, run).sum(axis=0) / phrase_count


def phrase_ap(detections: Detections, run: Run) -> Floats:
    """Return AP as phrases by thresholds."""
    return _ap_by_group(
        detections.entry_phrase[detections.hit_entry].astype(np.int64),
        detections.in_phrase,
        detections.hit_correct,
        detections.phrase_box_count,
        detections.phrase_positives,
        run,
    )


def curve(detections: Detections, column: int, phrase: int | None = None) -> tuple[Floats, Floats]:
    """Return the precision and the recall after each box, at the threshold in `column`.

    It ranks all boxes or, if given, those of the `phrase` with this index.
    """
    hits, places, phrases = detections.hit_correct[:, column], detections.overall, slice(None)
    if phrase is not None:
        hits = hits & (detections.entry_phrase[detections.hit_entry] == phrase)
        places, phrases = detections.in_phrase, slice(phrase, phrase + 1)
    box_count = detections.phrase_box_count[phrases].sum()
    found = np.cumsum(np.bincount(places.rank[hits], minlength=box_count))
    return found / np.arange(1, found.size + 1), found / detections.phrase_positives[phrases].sum()


def boxes_taken(places: Places, run: Run) -> Ints:
    """Return how many of its group's boxes the curve has taken at the point that counts a hit."""
    return places.rank + 1 if run.has("tied-scores") else places.larger + places.equal


def _match(entries: Entries, truth: Truth, run: Run) -> Overlaps:
    """Give each box the true box that it overlaps most, of those that merging leaves.

    It is correct if their IoU is over the threshold and no earlier box was correct on that one.
    """
    by_predictions, by_order = _merged_both_ways(entries, truth)
    run.note("merge-truth", np.unique(entries.copy_entry[by_predictions != by_order]).size)
    alive = by_predictions if run.has("merge-truth") else by_order

    best = _best_pairs(entries, np.flatnonzero(alive[entries.pair_copy]))
    copy, iou = entries.pair_copy.astype(np.uint32)[best], entries.pair_iou[best]
    correct = np.zeros((iou.size, len(run.options["ap_thresholds"])), bool)
    for marks, threshold in zip(correct.T, run.options["ap_thresholds"], strict=True):
        claims = np.flatnonzero(iou > threshold)
        marks[claims[is_first(copy[claims])]] = True

    positive = entries.copy_entry[opens_run(entries.copy_entry)]
    box_count, copy_count = entries.box_count[positive], entries.truth_count[positive]
    owner, first_pairs = expand(starts_of(box_count * copy_count), copy_count * (box_count > 0))
    top_iou = np.zeros(positive.size)
    np.maximum.at(top_iou, owner, entries.pair_iou[first_pairs])
    return Overlaps(
        line=entries.line[positive],
        image_index=entries.image_index[positive],
        text=entries.text[positive],
        box_count=box_count,
        copy_count=copy_count,
        top_iou=top_iou,
        copy_truth=entries.copy_truth,
        alive=alive,
        box_position=entries.box_position.astype(np.uint32),
        copy=copy,
        iou=iou,
        correct=correct,
    )


def _best_pairs(entries: Entries, pairs: Ints) -> Ints:
    """Return each box's best among these pairs. Most boxes have only one, which needs no search."""
    is_best = opens_run(entries.pair_box[pairs])
    has_rival = ~is_best
    has_rival[:-1] |= ~is_best[1:]
    rivals = np.flatnonzero(has_rival)
    contested = pairs[rivals]
    is_best[rivals] = False
    is_best[rivals[first_largest(entries.pair_box[contested], entries.pair_iou[contested])]] = True
    return pairs[is_best]


def _merged_both_ways(entries: Entries, truth: Truth) -> tuple[Bools, Bools]:
    """Return the copies left alive when the predictions choose, and when their own order does."""
    entry = entries.copy_entry
    a, b = expand(np.arange(entry.size) - place_in_run(entry), entries.truth_count[entry])
    a, b = a[a != b], b[a != b]
    true = truth.boxes[entries.copy_truth]
    near = box_iou(true[a], true[b], inclusive=True) > _MERGE_IOU
    a, b = a[near], b[near]
    pairs = np.flatnonzero(np.isin(entry, entry[a])[entries.pair_copy])

    def best_of_each_box(alive: Bools) -> Ints:
        return entries.pair_copy[_best_pairs(entries, pairs[alive[entries.pair_copy[pairs]]])]

    return _merge(entry, a, b, best_of_each_box), _merge(entry, a, b, np.flatnonzero)


def _merge(copy_entry: Ints, a: Ints, b: Ints, choices: Callable[[Bools], Ints]) -> Bools:
    """Mark the true boxes that remain once near-duplicates, the pairs (a, b), have merged.

    The rule for one entry: choose true boxes one after another. A chosen box stays, and removes
    every other whose IoU with it is over 0.9. Under published, each predicted box in line order
    chooses the remaining true box that it overlaps most. Under strict, each remaining true box is
    chosen in the order of the annotations. `merged` in tests/naive/nlvd.py is that loop.

    Here ``choices(alive)`` lists what would be chosen if nothing more were removed. A choice of a
    box with no remaining duplicate changes nothing, so each round skips to the first choice that
    does, in all entries at once.
    """
    alive = np.ones(copy_entry.size, bool)
    while True:
        has_duplicate = np.zeros(alive.size, bool)
        has_duplicate[a[alive[a] & alive[b]]] = True
        chosen = choices(alive)
        chosen = chosen[has_duplicate[chosen]]
        if not chosen.size:
            return alive
        first_chosen = chosen[opens_run(copy_entry[chosen])]
        alive[b[np.isin(a, first_chosen)]] = False


def _ap_by_group(
    group: Ints, places: Places, correct: Bools, box_count: Ints, positives: Ints, run: Run
) -> Floats:
    """Return AP as groups by thresholds, from each hit's place in its group.

    Recall rises only at correct boxes, and precision peaks only there, so no other point of the
    curve needs to be built. `average_precision` in tests/naive/nlvd.py builds them all.
    """
    taken = boxes_taken(places, run)
    group_start = starts_of(box_count)[group]
    position = group_start + places.rank
    order = np.argsort(position)
    ap = np.zeros((positives.size, correct.shape[1]))
    for column in range(correct.shape[1]):
        hits = order[correct[order, column]]
        ranked, start = position[hits], group_start[hits]
        found = np.searchsorted(ranked, start + taken[hits]) - np.searchsorted(ranked, start)
        raised = envelope(found / taken[hits], group[hits])
        ap[:, column] = np.bincount(group[hits], raised, positives.size)
    return ap / np.maximum(positives, 1)[:, None]
