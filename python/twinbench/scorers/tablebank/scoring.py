"""Keep, correct and pair the detections of each subset, and sum them by page."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core import catalog
from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.scorers.tablebank.coco import Truth
from twinbench.scorers.tablebank.correction import correct
from twinbench.scorers.tablebank.overlaps import (
    Pairs,
    _pair,
    covered_areas,
)
from twinbench.scorers.tablebank.reading import ALL_SUBSETS, Labels, Subset, pages_without_tables

SUMS = ("precision_sum", "recall_sum", "precision_count", "recall_count")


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


def reduce(items: list[Scored], options: Options, quirks: Quirks) -> dict[str, float]:
    """Return the metrics of all pages together and, if there are several, of each subset."""
    rows = subset_rows(items, quirks)
    if len(items) == 1:
        return rows[items[0].name]
    named = {f"{name}/{key}": value for name, row in rows.items() for key, value in row.items()}
    return rows[ALL_SUBSETS] | named


def subset_rows(items: list[Scored], quirks: Quirks) -> dict[str, dict[str, float]]:
    """Return the metrics of each subset and, if there are several, of all together."""
    rows = {subset.name: _metrics([subset], quirks) for subset in items}
    return rows | {ALL_SUBSETS: _metrics(items, quirks)} if len(items) > 1 else rows


def page_sums(subset: Scored, quirks: Quirks) -> Table:
    """Return what each page adds above and below the line of precision, and of recall."""
    pairs = subset.pairs
    detections = np.isfinite(pairs.detected[:, 0])
    # A table that several detections share is counted once for each, so recall stays within 1.
    tables = detections if "misses-are-free" in quirks else np.isfinite(pairs.true[:, 0])
    parts = pairs.of_detected, pairs.of_true, detections, tables
    if "swapped-precision-recall" in quirks:
        parts = pairs.of_true, pairs.of_detected, tables, detections
    sums = (np.bincount(pairs.page, part, subset.image_id.size) for part in parts)
    return dict(zip(SUMS, sums, strict=True))


def rates(sums: Table) -> Table:
    """Return precision, recall and F1 from columns or totals of `page_sums`."""
    precision = sums["precision_sum"] / np.maximum(sums["precision_count"], 1)
    recall = sums["recall_sum"] / np.maximum(sums["recall_count"], 1)
    f1 = 2 * precision * recall / np.where(precision + recall > 0, precision + recall, 1)
    return {"precision": precision, "recall": recall, "f1": f1}


def _metrics(subsets: list[Scored], quirks: Quirks) -> dict[str, float]:
    pairs, parts = [one.pairs for one in subsets], [page_sums(one, quirks) for one in subsets]
    detections = sum(int(np.isfinite(part.detected[:, 0]).sum()) for part in pairs)
    detected, true, shared = np.sum([subset.areas.sum(axis=1) for subset in subsets], axis=0)
    return {
        **rates({name: sum(part[name].sum() for part in parts) for name in SUMS}),
        "mean_iou": _ratio(sum(part.iou.sum() for part in pairs), detections),
        "n_pred": detections,
        "area_precision": _ratio(shared, detected),
        "area_recall": _ratio(shared, true),
        "area_f1": _ratio(2 * shared, detected + true),
    }


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
