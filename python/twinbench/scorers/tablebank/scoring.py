"""Keep, correct and pair the detections of each subset, and sum them by page."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.rates import f1, ratio
from twinbench.scorers.tablebank.coco import Labels
from twinbench.scorers.tablebank.correction import correct
from twinbench.scorers.tablebank.lines import Lines
from twinbench.scorers.tablebank.overlaps import Pairs, covered_areas, pair_up
from twinbench.scorers.tablebank.reading import ALL_SUBSETS, Data, Subset
from twinbench.scorers.tablebank.results import Detections


@dataclass(frozen=True)
class Outcome:
    """One subset's results. Its pages are in file order."""

    subset: Subset
    pred: Detections  # those that were kept, corrected, also on pages that do not count
    set_aside: Ints  # each page's detections that earn nothing, but count
    counted: Bools  # the pages that the protocol does not drop
    areas: Floats  # each page's detected, true and shared pixels
    pairs: Pairs
    item: Ints  # each page's row in `Scored`
    given: Detections  # as they were read
    is_kept: Bools  # of each of those
    unreadable: Ints  # the pages whose image could not be read
    whole_box: Floats  # around each true outline, whatever the protocol


Detail = list[Outcome]


def score(data: Data, run: Run) -> Scored[Detail]:
    """Score each subset by itself. A page's own score is its F1, or 1 if it has no box at all."""
    run.note("no-line-correction", run.has("unbounded-snap") and not run.options["line_correction"])
    detail, page_count = [], 0
    for subset, pred in zip(data.subsets, data.preds, strict=True):
        detail.append(_score_subset(subset, pred, page_count, run))
        page_count += subset.truth.image_id.size
    return score_pages(detail, run)


def score_pages(detail: Detail, run: Run) -> Scored[Detail]:
    """Sum the pairs of all subsets by page."""
    page_count = sum(one.item.size for one in detail)
    parts = _page_parts(detail, page_count, run)
    has_box = np.zeros(page_count, bool)
    for one in detail:
        has_box[one.item[one.pred.page]] = has_box[one.item[one.subset.truth.page]] = True
        has_box[one.item[one.set_aside > 0]] = True
    page_score = np.where(has_box, reduce(parts, run)["f1"], 1)
    return Scored(item=partial(_page_names, detail), score=page_score, parts=parts, detail=detail)


def reduce(sums: Sums, run: Run) -> Metrics:
    """Return precision and recall, which are means of shares of area, and their F1."""
    precision = ratio(sums["precision_sum"], sums["precision_count"])
    recall = ratio(sums["recall_sum"], sums["recall_count"])
    return {"precision": precision, "recall": recall, "f1": f1(precision, recall)}


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return IoU and the area sums of all pages, then the metrics of each of several subsets."""
    metrics = _overlap_metrics(scored.detail)
    if len(scored.detail) > 1:
        for name, row in subset_metrics(scored, run).items():
            metrics |= {f"{name}/{key}": value for key, value in row.items()}
    return metrics


def check(data: Data, run: Run) -> None:
    """Note the pages at which the published script would stop."""
    for subset, pred in zip(data.subsets, data.preds, strict=True):
        _pages_without_tables(subset.truth, pred.page[pred.page >= 0], run)


def subset_metrics(scored: Scored[Detail], run: Run) -> dict[str, dict[str, float]]:
    """Return the metrics of each subset and, if there are several, of all together."""
    groups = {one.subset.name: [one] for one in scored.detail}
    if len(groups) > 1:
        groups[ALL_SUBSETS] = scored.detail
    metrics = {}
    for name, group in groups.items():
        rows = np.sort(np.concatenate([one.item for one in group]))
        sums = {key: part[rows].sum() for key, part in scored.parts.items()}
        rates = {key: float(value) for key, value in reduce(sums, run).items()}
        metrics[name] = rates | _overlap_metrics(group)
    return metrics


def pair_pages(
    truth: Labels, pred: Detections, aside_page: Ints, unreadable: Ints, run: Run
) -> tuple[Ints, Bools, Pairs]:
    """Return an outcome's set_aside, counted and pairs.

    `aside_page` has the page of each detection that was set aside, or -1.
    """
    counted = _counted_pages(truth, np.r_[pred.page, aside_page[aside_page >= 0]], unreadable, run)
    rows, tables = counted[pred.page], counted[truth.page]
    found = pred.page[rows], pred.box[rows], pred.score[rows]
    pairs = pair_up(*found, truth.page[tables], truth.box[tables], run)
    return _set_aside_by_page(aside_page, truth, counted), counted, pairs


def _score_subset(subset: Subset, given: Detections, first_item: int, run: Run) -> Outcome:
    truth = subset.truth
    run.note("outline-corners", (truth.box != truth.corner_box).any(axis=1))
    if run.has("outline-corners"):
        truth = replace(truth, box=truth.corner_box)
    kept, is_sound = _confident(given.score, run), np.isfinite(given.box[:, 0])
    run.note("no-detections", not kept.any())
    sound, detected_page = kept & is_sound, given.page[kept & (given.page >= 0)]
    page, box, scores = given.page[sound], given.box[sound], given.score[sound]

    unreadable = np.zeros(0, np.int64)
    if lines := _lines_of(subset, detected_page, run):
        box, unreadable = correct(page, box, lines, run), lines.unreadable
    pred = Detections(page, box, scores)
    set_aside, counted, pairs = pair_pages(
        truth, pred, given.page[kept & ~is_sound], unreadable, run
    )
    areas = covered_areas(page, np.trunc(box), truth.page, np.trunc(truth.box), counted.size)
    # Items go by image id, since ground truths with one signature may list pages in any order.
    item = first_item + np.argsort(np.argsort(truth.image_id))
    results = pred, set_aside, counted, areas, pairs, item
    return Outcome(
        replace(subset, truth=truth), *results, given, kept, unreadable, subset.truth.box
    )


def _confident(scores: Floats, run: Run) -> Bools:
    if (least := run.options["min_score"]) is not None:
        run.note("below-min-score", scores < least, least=least)
        return np.asarray(scores >= least)
    confident: Bools = scores >= run.entry.data["min_score"]
    run.note("no-score-threshold", ~confident)
    return confident | run.has("no-score-threshold")


def _lines_of(subset: Subset, detected_page: Ints, run: Run) -> Lines | None:
    """Return the lines to correct with, if any. Only pages with a detection are searched."""
    if subset.find_lines is None:
        return subset.given_lines
    pages = np.flatnonzero(np.bincount(detected_page)).tolist()
    lines, size = subset.find_lines(pages, run.has("hough-lines"))
    run.note("hough-lines", len(pages) - lines.unreadable.size)
    differs = (np.abs(size - subset.truth.size[pages]) > 1).any(axis=1)
    run.note("other-image-size", differs, subset.truth.image_id[pages])
    return lines


def _counted_pages(truth: Labels, detected_page: Ints, unreadable: Ints, run: Run) -> Bools:
    counted = np.ones(truth.image_id.size, bool)
    lost = np.sort(unreadable[np.isin(unreadable, detected_page)])
    run.note("unreadable-image-skipped", lost.size, truth.image_id[lost])
    if run.has("unreadable-image-skipped"):
        counted[lost] = False

    empty = _pages_without_tables(truth, detected_page[counted[detected_page]], run)
    if empty.size and run.has("empty-page-abort"):
        counted[empty[0] :] = False
    return counted


def _set_aside_by_page(page: Ints, truth: Labels, counted: Bools) -> Ints:
    """Count them on the pages that count. One that names no page goes to that with the least id."""
    least = np.argmin(np.where(counted, truth.image_id, np.inf))
    return np.bincount(np.where(page < 0, least, page), minlength=counted.size) * counted


def _pages_without_tables(truth: Labels, detected_page: Ints, run: Run) -> Ints:
    """Note and return the pages that have one of these detections, but no table."""
    count = truth.image_id.size
    detections, tables = (np.bincount(of, minlength=count) for of in (detected_page, truth.page))
    empty = np.flatnonzero((detections > 0) & (tables == 0))
    if empty.size:
        ids = truth.image_id[empty]
        run.note("empty-page-abort", empty.size, ids, page=empty[0] + 1, total=count)
    return empty


def _page_parts(detail: Detail, page_count: int, run: Run) -> Sums:
    """Return what each page adds to the numerators and denominators of precision and recall."""
    counted = np.zeros(page_count, bool)
    sums = np.zeros((page_count, 4))
    for one in detail:
        pairs = one.pairs
        has_boxes = np.isfinite([pairs.detected[:, 0], pairs.true_box[:, 0]])
        for k, column in enumerate((pairs.precision, pairs.recall, *has_boxes)):
            sums[one.item, k] = np.bincount(pairs.page, column, one.item.size)
        sums[one.item, 2] += one.set_aside
        counted[one.item] = one.counted
    if run.has("misses-are-free"):
        # A table that several detections share counts once for each, so recall stays within 1.
        sums[:, 3] = sums[:, 2]
    if run.has("swapped-precision-recall"):
        sums[:, [2, 3]] = sums[:, [3, 2]]
    names = ("precision_sum", "recall_sum", "precision_count", "recall_count")
    return {"counted": counted, **dict(zip(names, sums.T.copy(), strict=True))}


def _page_names(detail: Detail) -> list[str]:
    return [
        f"{one.subset.name}/{image_id}" if len(detail) > 1 else str(image_id)
        for one in detail
        for image_id in np.sort(one.subset.truth.image_id).tolist()
    ]


def _overlap_metrics(group: Detail) -> dict[str, float]:
    n_pred = sum(
        int(np.isfinite(one.pairs.detected[:, 0]).sum() + one.set_aside.sum()) for one in group
    )
    detected, true, shared = np.vstack([one.areas for one in group]).sum(axis=0)
    return {
        "mean_iou": float(ratio(sum(one.pairs.iou.sum() for one in group), n_pred)),
        "n_pred": n_pred,
        "area_precision": float(ratio(shared, detected)),
        "area_recall": float(ratio(shared, true)),
        "area_f1": float(ratio(2 * shared, detected + true)),
    }
