"""Count each page's true, predicted and correct tables or relations."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core import catalog
from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.overlaps import Overlaps, close_pairs
from twinbench.kit.rates import f1, ratio
from twinbench.scorers.ctdar.layout import Layout
from twinbench.scorers.ctdar.matching import map_cells, match_tables, skip_tables
from twinbench.scorers.ctdar.reading import Data
from twinbench.scorers.ctdar.relations import (
    Relations,
    blanks_between,
    find_relations,
    shared_relations,
)

_RULES = catalog.entry("ctdar").data
THRESHOLDS: list[float] = _RULES["thresholds"]
_CORRECT = [f"correct_{round(100 * threshold)}" for threshold in THRESHOLDS]


@dataclass(frozen=True)
class Compared:
    """Both sides' relations, and each true cell's predicted cell or -1 at each threshold."""

    truth: Relations
    pred: Relations
    mapped: Ints
    is_unplaced: Bools  # of each predicted cell


@dataclass(frozen=True)
class Detail:
    """Each page's tables, or on tracks B1 and B2 its relations; `correct` is by threshold."""

    data: Data
    compared: Compared | None
    n_gt: Ints
    n_pred: Ints
    correct: Ints


def score(data: Data, run: Run) -> Scored[Detail]:
    """Score each page. One with no table on either side is right."""
    _note_layout(data.truth, run)
    _note_layout(data.pred, run)
    _note_missing(data, run)
    run.note("unreadable-counts-tables", data.malformed & (run.options["track"] != "A"))
    detail = count_pages(data, THRESHOLDS, run)
    parts = {"n_gt": detail.n_gt, "n_pred": detail.n_pred}
    parts |= dict(zip(_CORRECT, detail.correct.T, strict=True))
    tables = _per_page(data.truth.table_page, data) + _per_page(data.pred_page, data)
    page_score = np.where(tables > 0, _weighted_f1(parts), 1)
    return Scored(item=data.pages, score=page_score, parts=parts, detail=detail)


def reduce(sums: Sums, run: Run) -> Metrics:
    """Return the competition's ranking score, then the rates and counts at each threshold."""
    correct = [sums[name] for name in _CORRECT]
    precision = [ratio(count, sums["n_pred"]) for count in correct]
    recall = [ratio(count, sums["n_gt"]) for count in correct]
    rates = {"precision": precision, "recall": recall, "f1": list(map(f1, precision, recall))}
    metrics = {"wavg_f1": _weighted_f1(sums)}
    for name, columns in (*rates.items(), ("correct", correct)):
        metrics |= {f"{name}@{t}": column for t, column in zip(THRESHOLDS, columns, strict=True)}
    return metrics | {"n_gt": sums["n_gt"], "n_pred": sums["n_pred"]}


def check(data: Data, run: Run) -> None:
    """Note the missing pages, what the protocols read differently, and what is past a limit."""
    _note_missing(data, run)
    _note_layout(data.pred, run)
    # Only pairing the outlines and laying the cells out shows whether they are within the limits.
    if run.has_labels and run.options["track"] == "A":
        table_pairs(data, min(THRESHOLDS), run)
    elif run.has_labels:
        _cell_pairs(data, min(THRESHOLDS), run, run.aside())
    find_relations(data.pred, True, run)


def count_pages(data: Data, thresholds: list[float], run: Run) -> Detail:
    """Match tables and, on tracks B1 and B2, compare the relations of their cells."""
    true_page, pred_page, compared = data.truth.table_page, data.pred_page, None
    if run.options["track"] == "A":
        pairs = table_pairs(data, min(thresholds), run)
        partners = match_tables(pairs, true_page.size, thresholds, run)
        hits = [partner[partner >= 0] for partner in partners.T]
    else:
        compared = _compare_relations(data, thresholds, run)
        true_page = true_page[data.truth.cell_table[compared.truth.first]]
        # A cell that was set aside counts as one false relation, so that its loss is no gain.
        cells = np.r_[compared.pred.first, np.flatnonzero(compared.is_unplaced)]
        pred_page = pred_page[data.pred.cell_table[cells]]
        shared = [shared_relations(compared.truth, compared.pred, m) for m in compared.mapped.T]
        hits = [np.flatnonzero(is_correct) for _, is_correct in shared]
        _note_blanks(data, compared, shared[0][0], run)

    n_gt = _per_page(true_page, data)
    if run.has("missing-files-halved"):
        n_gt[np.flatnonzero(_is_missing(data))[::2]] = 0
    if run.has("unreadable-counts-tables"):
        n_gt[data.malformed] = _per_page(data.truth.table_page, data)[data.malformed]
    correct = np.column_stack([_per_page(pred_page[rows], data) for rows in hits])
    return Detail(data, compared, n_gt, _per_page(pred_page, data), correct)


def table_pairs(data: Data, least: float, run: Run) -> Overlaps:
    """Return the true and predicted tables of one page with an IoU of at least `least`."""
    truth, one_direction = data.truth, run.has("self-crossing-lobe")
    return close_pairs(
        truth.tables, truth.table_page, data.pred.tables, data.pred_page, least, one_direction, run
    )


def _cell_pairs(data: Data, least: float, run: Run, matching: Run) -> Overlaps:
    """Return the close cells of matched tables. The notes on that match go to `matching`."""
    truth, pred, threshold = data.truth, data.pred, _RULES["table_threshold"]
    pairs = table_pairs(data, threshold, run)
    partner = match_tables(pairs, truth.table_page.size, [threshold], matching)[:, 0]
    partner = skip_tables(pairs, partner, truth.table_page, matching)
    group, one_direction = partner[truth.cell_table], run.has("self-crossing-lobe")
    return close_pairs(truth.cells, group, pred.cells, pred.cell_table, least, one_direction, run)


def _compare_relations(data: Data, thresholds: list[float], run: Run) -> Compared:
    pairs, wrap = _cell_pairs(data, min(thresholds), run, run), run.has("negative-index-wraps")
    mapped = map_cells(pairs, data.truth, data.pred, thresholds, run)
    truth, _ = find_relations(data.truth, wrap, run.for_truth())
    pred, is_unplaced = find_relations(data.pred, wrap, run)
    return Compared(truth, pred, mapped, is_unplaced)


def _note_blanks(data: Data, compared: Compared, is_found: Bools, run: Run) -> None:
    """Note the relations found at the lowest threshold whose cells lie another distance apart."""
    first, second = compared.truth.first[is_found], compared.truth.second[is_found]
    vertical, mapped = compared.truth.vertical[is_found], compared.mapped[:, 0]
    true_blanks = blanks_between(data.truth, first, second, vertical)
    pred_blanks = blanks_between(data.pred, mapped[first], mapped[second], vertical)
    page = np.sort(data.truth.table_page[data.truth.cell_table[first[true_blanks != pred_blanks]]])
    run.note("other-blanks", page.size, lambda k: data.pages[page[k]], total=first.size)


def _weighted_f1(counts: Sums) -> Floats:
    """Return the mean of F1 over the thresholds, each weighted by itself."""
    # Weights in tenths add up exactly, so that a perfect result gets exactly 1.
    weights = np.round(10 * np.array(THRESHOLDS))
    correct = np.column_stack([counts[name] for name in _CORRECT])
    return ratio(2 * (correct @ weights), weights.sum() * (counts["n_gt"] + counts["n_pred"]))


def _per_page(page: Ints, data: Data) -> Ints:
    return np.bincount(page, minlength=len(data.pages))


def _is_missing(data: Data) -> Bools:
    return ~(data.answered | data.unreadable)


def _note_missing(data: Data, run: Run) -> None:
    run.note("missing-files-halved", _is_missing(data), data.pages, total=len(data.pages))


def _note_layout(layout: Layout, run: Run) -> None:
    for outlines in (layout.tables, layout.cells):
        run.note("self-crossing-lobe", outlines.area(True) < outlines.area(False) * (1 - 1e-9))
    run.note("negative-index-wraps", layout.has_negative_index())
    is_reversed = (layout.spans[:, 2] < layout.spans[:, 0]) | (
        layout.spans[:, 3] < layout.spans[:, 1]
    )
    run.note("reversed-spans", is_reversed & ~layout.is_unplaced, layout.cells.source_of)
