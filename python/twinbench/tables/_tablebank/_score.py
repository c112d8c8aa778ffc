"""The `score` step: keep, correct and pair the detections of each subset."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core import catalog
from twinbench.core.groups import Bools, Floats, Ints, first_largest
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.kit.boxes import area as box_area
from twinbench.kit.boxes import iou as box_iou
from twinbench.kit.boxes import overlap as box_overlap
from twinbench.kit.matching import greedy_match, pairs_within
from twinbench.tables._tablebank._areas import covered_areas
from twinbench.tables._tablebank._coco import Truth
from twinbench.tables._tablebank._correction import correct
from twinbench.tables._tablebank._read import Subset, pages_without_tables
from twinbench.tables._tablebank._truth import Labels


@dataclass(frozen=True)
class Pairs:
    """A row for each scored detection, then for each table that none is paired with.

    The side that a row lacks is NaN. `of_detected` and `of_true` are the overlap's share of each.
    """

    page: Ints
    score: Floats
    detected: Floats
    true: Floats
    iou: Floats
    of_detected: Floats
    of_true: Floats


@dataclass(frozen=True)
class Scored:
    """One subset's results. `areas` has each page's detected, true and shared pixels as rows.

    `page`, `box` and `score` are the kept, corrected detections, also on pages that do not count.
    """

    name: str
    image_id: Ints
    labels: Labels
    page: Ints
    box: Floats
    score: Floats
    counted: Bools
    areas: Floats
    pairs: Pairs


def score(data: list[Subset], options: Options, quirks: Quirks, run: Run) -> list[Scored]:
    """Score each subset as a run of its own."""
    run.note("no-line-correction", "unbounded-snap" in quirks and not options["line_correction"])
    return [_score_subset(subset, options, quirks, run) for subset in data]


def _score_subset(subset: Subset, options: Options, quirks: Quirks, run: Run) -> Scored:
    labels, truth = subset.labels, subset.labels.truth
    kept = _confident(subset.score, options["min_score"], quirks, run)
    page, box, scores = subset.page[kept], subset.box[kept], subset.score[kept]
    run.note("no-detections", not page.size)

    lines = labels.given_lines
    if options["line_source"] == "images":
        needed = np.flatnonzero(np.bincount(page)).tolist()
        lines = labels.lines_in_images(needed, "hough-lines" in quirks, options["threads"])
        run.note("hough-lines", len(needed) - lines.unreadable.size)
    if lines is not None:
        box = correct(page, box, lines, quirks, run)

    unreadable = np.zeros(0, np.int64) if lines is None else lines.unreadable
    counted = _counted_pages(truth, page, unreadable, quirks, run)
    areas = covered_areas(page, np.trunc(box), truth.page, np.trunc(truth.box), counted.size)
    rows, tables = counted[page], counted[truth.page]
    pairs = _pair(
        page[rows], box[rows], scores[rows], truth.page[tables], truth.box[tables], quirks, run
    )
    return Scored(labels.name, truth.image_id, labels, page, box, scores, counted, areas, pairs)


def _confident(scores: Floats, min_score: float | None, quirks: Quirks, run: Run) -> Bools:
    if min_score is not None:
        return scores >= min_score
    confident: Bools = scores >= catalog.entry("tablebank").data["min_score"]
    run.note("no-score-threshold", (~confident).sum())
    return confident | ("no-score-threshold" in quirks)


def _counted_pages(
    truth: Truth, detected_page: Ints, unreadable: Ints, quirks: Quirks, run: Run
) -> Bools:
    count = truth.image_id.size
    has_detection = np.bincount(detected_page, minlength=count) > 0
    counted = np.ones(count, bool)

    lost = np.sort(unreadable[has_detection[unreadable]])
    if lost.size:
        run.note("unreadable-image-skipped", lost.size, image=truth.image_id[lost[0]])
    counted[lost] = "unreadable-image-skipped" not in quirks

    empty = pages_without_tables(truth, detected_page[counted[detected_page]], run)
    if empty.size:
        counted[empty[0] :] &= "empty-page-abort" not in quirks
    return counted


def _pair(
    page: Ints,
    box: Floats,
    scores: Floats,
    true_page: Ints,
    true_box: Floats,
    quirks: Quirks,
    run: Run,
) -> Pairs:
    detected, true = np.trunc(box), np.trunc(true_box)
    left, right = pairs_within(page, true_page)
    nearest, best = np.full((2, page.size), -1)
    chosen = _by_nearest_corner(left, box[left], true_box[right])
    nearest[left[chosen]] = right[chosen]
    chosen = _one_to_one(left, right, detected[left], true[right])
    best[left[chosen]] = right[chosen]
    run.note("nearest-corner", (nearest != best).sum())
    table = nearest if "nearest-corner" in quirks else best

    missed = np.flatnonzero(np.bincount(table[table >= 0], minlength=true_page.size) == 0)
    run.note("misses-are-free", missed.size)
    # Index -1 takes the row of NaN that stands for no box.
    true = np.vstack([true, np.full(4, np.nan)])[np.concatenate([table, missed])]
    detected = np.vstack([detected, np.full((missed.size, 4), np.nan)])
    shared = box_overlap(detected, true, inclusive=True)
    of_detected, of_true = (
        np.divide(
            shared, box_area(boxes, inclusive=True), out=np.zeros(shared.size), where=shared > 0
        )
        for boxes in (detected, true)
    )
    run.note("swapped-precision-recall", (of_detected != of_true).sum())
    return Pairs(
        page=np.concatenate([page, true_page[missed]]),
        score=np.concatenate([scores, np.full(missed.size, np.nan)]),
        detected=detected,
        true=true,
        iou=box_iou(detected, true, inclusive=True),
        of_detected=of_detected,
        of_true=of_true,
    )


def _by_nearest_corner(left: Ints, detected: Floats, true: Floats) -> Ints:
    across, down = (detected[:, :2] - true[:, :2]).T
    return first_largest(left, -np.sqrt(across * across + down * down))


def _one_to_one(left: Ints, right: Ints, detected: Floats, true: Floats) -> Ints:
    iou = box_iou(detected, true, inclusive=True)
    rows = np.flatnonzero(iou > 0)
    # Ties go by coordinates, so that the order of the files cannot change a score.
    rows = rows[np.lexsort(np.column_stack([-iou[rows], true[rows], detected[rows]]).T[::-1])]
    return rows[greedy_match(left[rows], right[rows])]
