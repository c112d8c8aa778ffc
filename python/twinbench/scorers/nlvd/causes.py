"""Why accuracy or gAP is lost, and the table of errors by kind."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Floats, Ints, expand, is_first, starts_of
from twinbench.core.options import value_text
from twinbench.core.run import Run
from twinbench.kernels.backends import both
from twinbench.kit.boxes import iou as box_iou
from twinbench.kit.causes import Cause, Losses
from twinbench.scorers.nlvd.breakdown import (
    BACKGROUND,
    DUPLICATE,
    OTHER_PHRASE,
    POOR,
    Faults,
    Matches,
    coordinates,
    is_empty,
    wrong_kinds,
)
from twinbench.scorers.nlvd.mending import Mend, Ranking, mended_ap
from twinbench.scorers.nlvd.scoring import Localizations

_KIND_NAMES = {
    POOR: "loose box",
    OTHER_PHRASE: "another described object",
    BACKGROUND: "box elsewhere",
    DUPLICATE: "duplicate box",
}
_ACCURACY_IOU = 0.5
# Far more than are drawn, as one query may have many of the worst boxes.
_MOST_ROWS = 500


def leads_with_accuracy(run: Run) -> bool:
    """Say whether acc@0.5, the first headline, is among the metrics."""
    options = run.options
    return (
        not options["level"]
        and _ACCURACY_IOU in options["acc_thresholds"]
        and 1 in options["ranks"]
    )


def accuracy_losses(matches: Matches, localizations: Localizations, run: Run) -> Losses:
    """Give each query whose first box misses one cause. Mending that makes the query a hit."""
    first_hit = localizations.first_hit[:, [*run.options["acc_thresholds"]].index(_ACCURACY_IOU)]
    weight, query_count = localizations.weight, first_hit.size
    can_hit = np.bincount(matches.copy_entry, ~is_empty(matches)) > 0
    has_box = matches.box_count > 0
    missed = np.flatnonzero((first_hit > 1) & can_hit & has_box)
    first = starts_of(matches.box_count)[missed]
    first = first[np.argsort(-matches.score[first], kind="stable")]
    missed = matches.box_entry[first]

    # Localization merges no true boxes, and its own IoU may be that of the quirk top-edge.
    copy_count = np.bincount(matches.copy_entry)
    owner, copy = expand(starts_of(copy_count)[missed], copy_count[missed])
    true, iou = matches.truth.boxes[matches.copy_truth[copy]], np.zeros(missed.size)
    np.maximum.at(iou, owner, box_iou(coordinates(matches, first)[owner], true, inclusive=True))
    fits = iou >= _ACCURACY_IOU
    is_low = ~fits & np.isfinite(first_hit[missed])
    unfit = ~fits & ~is_low
    kind = wrong_kinds(matches, first[unfit], iou[unfit], _ACCURACY_IOU, run)
    score = weight[first_hit == 1].sum() / weight.sum()

    def of_queries(name: str, marked: Bools) -> Cause:
        mended = score + weight[marked].sum() / weight.sum()
        return Cause(name, int(marked.sum()), query_count, mended, np.flatnonzero(marked))

    def of_boxes(name: str, boxes: Ints, out_of: int = int(has_box.sum())) -> Cause:
        mended = score + weight[matches.box_entry[boxes]].sum() / weight.sum()
        return Cause(name, boxes.size, out_of, mended, boxes)

    causes = [
        of_queries("no answer", can_hit & ~has_box),
        of_boxes("right box ranked low", first[is_low], query_count),
        *(of_boxes(name, first[unfit][kind == k]) for k, name in _KIND_NAMES.items()),
        of_queries("empty true box", ~can_hit),
        of_boxes("top edge", first[fits]),
    ]
    return Losses(f"acc@{value_text(_ACCURACY_IOU)}", score, causes)


def detection_losses(matches: Matches, faults: Faults, ranking: Ranking) -> Losses:
    """Give each wrong box, and each true box that is charged to none, one cause of lost gAP."""
    detections, correct, entry = matches.detections, matches.correct, matches.box_entry
    box_total, query_count = int(detections.phrase_box_count.sum()), matches.text.size
    is_dummy = (matches.first_row < 0).repeat(matches.box_count) & ~correct

    def gap(mend: Mend) -> float:
        return float(mended_ap(ranking, mend)[0])

    def of_kind(kind: int) -> Cause:
        own = (faults.kind == kind) & ~faults.is_outranking & ~is_dummy
        moved = own & faults.is_charged
        # A box that leaves a true box unfound costs more than one that is only in the way.
        ranked = ranking.order[own[ranking.order]]
        rows = np.append(ranked[moved[ranked]][:_MOST_ROWS], ranked[:_MOST_ROWS])
        mended = gap(Mend(correct | moved, own & ~moved))
        return Cause(_KIND_NAMES[kind], ranked.size, box_total, mended, rows[is_first(entry[rows])])

    def of_true_boxes(name: str, counts: Ints, dropped: Bools | None) -> Cause:
        rows, share = np.flatnonzero(counts), counts.sum() / ranking.positives[0]
        # They are left out. Found by boxes that outrank all others, they would outweigh any cause.
        mended = gap(Mend(correct, dropped)) / (1 - share) if correct.any() else share
        rows = rows[np.argsort(matches.first_row[rows] >= 0, kind="stable")]
        return Cause(name, rows.size, query_count, mended, rows)

    # The outranked box takes the score of its leader, which is as if it took that one's place.
    raised, passed = correct.copy(), faults.is_outranking.copy()
    raised[faults.leaders], raised[faults.outranked] = True, False
    passed[faults.leaders], passed[faults.outranked] = False, True
    leaders = faults.leaders[np.argsort(-matches.score[faults.leaders], kind="stable")]
    # A dummy box that happens to touch its true box is charged with it, and is still no answer.
    unanswered = faults.unanswered + np.bincount(
        entry[is_dummy & faults.is_charged], minlength=query_count
    )
    causes = [
        of_true_boxes("no answer", unanswered, is_dummy),
        Cause(
            "right box ranked low", leaders.size, query_count, gap(Mend(raised, passed)), leaders
        ),
        *map(of_kind, _KIND_NAMES),
        Cause(
            "box for an absent phrase",
            box_total - entry.size,
            box_total,
            gap(Mend(correct, drops_negatives=True)),
            _boldest_negatives(matches),
        ),
        of_true_boxes("empty true box", faults.empty, None),
    ]
    return Losses(f"gAP@{value_text(matches.threshold)}", gap(Mend(correct)), causes)


def error_table(
    matches: Matches, faults: Faults, ranked: tuple[Ranking, Ranking], run: Run
) -> Table:
    """Return each kind's count, and the gAP and mAP that mending it alone regains."""
    detections, unmended = matches.detections, Mend(matches.correct)
    positives = detections.phrase_positives
    phrase_count = int(np.count_nonzero((positives > 0) | run.has("map-denominator")))

    def dropping(kind: int) -> tuple[int, Mend]:
        own = faults.kind == kind
        moved = own & faults.is_charged & (kind == POOR)
        return int(np.count_nonzero(own)), Mend(matches.correct | moved, own & ~moved)

    negatives = int(detections.phrase_box_count.sum()) - faults.kind.size
    errors = {
        "poor localization": dropping(POOR),
        "duplicate": dropping(DUPLICATE),
        "another phrase's region": dropping(OTHER_PHRASE),
        "negative image": (negatives, replace(unmended, drops_negatives=True)),
        "background": dropping(BACKGROUND),
        "missed": (int(faults.missed.sum()), replace(unmended, added=faults.missed)),
    }

    def gains(ranking: Ranking, group_count: int) -> Floats:
        mends = [unmended, *(mend for _, mend in errors.values())]
        aps = np.array([mended_ap(ranking, mend).sum() / group_count for mend in mends])
        return np.asarray(aps[1:] - aps[0])

    in_gap, in_map = both(
        lambda: gains(ranked[0], 1), lambda: gains(ranked[1], phrase_count), run.options["threads"]
    )
    return {
        "error": [*errors],
        "count": np.array([count for count, _ in errors.values()], np.int64),
        "gAP_regained": in_gap,
        "mAP_regained": in_map,
        "threshold": np.full(len(errors), matches.threshold),
    }


def _boldest_negatives(matches: Matches) -> Ints:
    """Return the detections' entries for the results' bold lines, the highest score first."""
    detections, results = matches.detections, matches.detections.results
    place = np.zeros(results.scores.size, np.uint8)
    place[results.bold_start] = np.arange(1, results.bold_start.size + 1)
    entry_place = place.take(detections.entry_score_start)
    rows = np.flatnonzero(entry_place > 0)
    # An empty line starts where the next does, and a line with a bad id may now be positive.
    rows = rows[(detections.entry_box_count[rows] > 0) & (detections.entry_positives[rows] == 0)]
    return np.asarray(rows[np.argsort(entry_place[rows])])
