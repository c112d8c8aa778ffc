"""The AP that is left when some boxes are dropped, made correct or added.

No mend changes the order of the boxes that stay. So the positive entries' boxes are sorted once,
the far more numerous others are only counted, and each mend takes two running sums.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import (
    Bools,
    Floats,
    Ints,
    find_sorted,
    opens_run,
    place_in_run,
    stable_order,
    starts_of,
)
from twinbench.core.run import Run
from twinbench.kernels.backends import both, choose
from twinbench.kernels.places import find_places
from twinbench.kit.rates import envelope
from twinbench.scorers.nlvd.breakdown import Faults, Matches
from twinbench.scorers.nlvd.detection import boxes_taken


@dataclass(frozen=True)
class Ranking:
    """The positive entries' boxes by falling score, in one group or with a group for each phrase.

    The marks are the boxes that are correct or that a mend makes so, in the same order.
    """

    order: Ints
    entry_group: Ints
    positives: Ints  # of each group
    marks: Ints
    mark_group: Ints
    # The part of the order that the curve has taken at the point that counts a mark.
    begin: Ints
    end: Ints
    negatives: Ints  # how many boxes of negative queries it has taken there


@dataclass(frozen=True)
class Mend:
    """A change to the boxes. Those of the positive entries that are not dropped keep their rank."""

    correct: Bools
    dropped: Bools | None = None
    added: Ints | None = None  # for each entry, correct boxes that outrank all others
    drops_negatives: bool = False


def rankings(matches: Matches, faults: Faults, run: Run) -> tuple[Ranking, Ranking]:
    """Return the ranking behind gAP, and that behind mAP."""
    detections, entry = matches.detections, matches.box_entry
    # The detections list the boxes in the order that breaks ties.
    by_list, list_start = np.argsort(matches.listed), np.empty_like(matches.listed)
    list_start[by_list] = starts_of(matches.box_count[by_list])
    listed = np.empty_like(entry)
    listed[list_start[entry] + matches.box_position] = np.arange(entry.size)
    is_marked = matches.correct | faults.is_charged
    is_marked[faults.leaders] = True
    marks = listed[is_marked[listed]]
    mark_of = np.empty(entry.size, np.int32)
    mark_of[marks] = np.arange(marks.size)
    phrase = detections.entry_phrase[matches.listed].astype(np.int64)

    def orders() -> tuple[Ints, Ints]:
        order = listed[_falling_order(matches.score[listed])]
        return order, order[stable_order(phrase.repeat(matches.box_count)[order])]

    def ranking(order: Ints, entry_group: Ints, positives: Ints, taken: Ints) -> Ranking:
        place = np.flatnonzero(is_marked[order])
        ranked = order[place]
        group = entry_group[entry[ranked]]
        sizes = np.bincount(entry_group, matches.box_count, positives.size).astype(np.int64)
        begin, end = starts_of(sizes), place + 1
        if not run.has("tied-scores"):
            is_cut = np.append(opens_run(matches.score[order]), True)
            is_cut[begin] = True
            cuts = np.flatnonzero(is_cut)
            end = cuts[np.searchsorted(cuts, end)]
        negatives = taken[mark_of[ranked]] - (end - begin[group])
        return Ranking(order, entry_group, positives, ranked, group, begin[group], end, negatives)

    sorts, taken = both(orders, lambda: _taken(matches, marks, run), run.options["threads"])
    positives = detections.phrase_positives
    return (
        ranking(sorts[0], 0 * phrase, positives.sum(keepdims=True), taken[0]),
        ranking(sorts[1], phrase, positives, taken[1]),
    )


def mended_ap(ranking: Ranking, mend: Mend) -> Floats:
    """Return the AP of each group."""
    hits = np.flatnonzero(mend.correct[ranking.marks])
    group, begin, end = ranking.mark_group[hits], ranking.begin[hits], ranking.end[hits]
    taken = end - begin + (0 if mend.drops_negatives else ranking.negatives[hits])
    if mend.dropped is not None:
        dropped = np.zeros(ranking.order.size + 1, np.int32)
        dropped[1:] = mend.dropped.take(ranking.order)
        np.cumsum(dropped, out=dropped)
        taken -= dropped[end] - dropped[begin]
    added = np.zeros(ranking.positives.size)
    if mend.added is not None:
        added += np.bincount(ranking.entry_group, mend.added, added.size)
    # Hits that share a point of the curve all get the precision of the last, through the envelope.
    precision = (place_in_run(group) + 1 + added[group]) / (taken + added[group])
    raised = envelope(precision, group if added.size > 1 else None)
    area = added + np.bincount(group, raised, added.size)
    return np.asarray(area / np.maximum(ranking.positives, 1))


def _falling_order(scores: Floats) -> Ints:
    """Return the stable order. Sorting the ties afterwards is quicker than a stable sort."""
    order = np.argsort(-scores)
    packed: Ints = np.cumsum(opens_run(scores[order]), dtype=np.int64)
    packed <<= 32
    packed |= order
    packed.sort()
    packed &= 2**32 - 1
    return packed


def _taken(matches: Matches, marks: Ints, run: Run) -> Ints:
    """Return a row for how many of all boxes each mark's point counts, and one for its phrase's."""
    detections = matches.detections
    count, phrase = (
        column.astype(np.int64) for column in (detections.entry_box_count, detections.entry_phrase)
    )
    start = starts_of(count)
    place = start[matches.listed[matches.box_entry[marks]]] + matches.box_position[marks]
    # Scoring has placed the hits, and fewer marks are quicker to place.
    hit = find_sorted(place, start[detections.hit_entry] + detections.hit_position)
    runs = detections.results.scores, detections.entry_score_start, count, phrase
    choice = choose(run.options["backend"], run.options["threads"])
    found = find_places(*runs, place[hit < 0], choice)
    taken = np.empty((2, marks.size), np.int64)
    for row, old, new in zip(taken, (detections.overall, detections.in_phrase), found, strict=True):
        row[hit >= 0], row[hit < 0] = boxes_taken(old, run)[hit[hit >= 0]], boxes_taken(new, run)
    return taken
