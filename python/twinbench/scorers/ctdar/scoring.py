"""Count each page's true, predicted and correct tables or relations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core import catalog
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.kit.overlaps import Overlaps, close_pairs
from twinbench.scorers.ctdar.explaining import report, resampler
from twinbench.scorers.ctdar.layout import Layout
from twinbench.scorers.ctdar.matching import map_cells, match_tables, skip_tables
from twinbench.scorers.ctdar.mixups import note_mixups
from twinbench.scorers.ctdar.reading import (
    Data,
    Results,
    _note_emptiness,
    fingerprint,
    read,
    read_results,
    read_truth,
    reads_cells,
)
from twinbench.scorers.ctdar.relations import Relations, find_relations

_RULES = catalog.entry("ctdar").data
THRESHOLDS: list[float] = _RULES["thresholds"]

__all__ = [
    "check",
    "coverage",
    "fingerprint",
    "read",
    "read_truth",
    "reduce",
    "report",
    "resampler",
    "score",
]


@dataclass(frozen=True)
class Compared:
    """Both sides' relations, and the predicted cell or -1 of each true one, by threshold."""

    true: Relations
    given: Relations
    mapped: Ints
    cell_count: int

    def correct(self, column: int) -> Bools:
        """Mark the predicted relations that a true one maps to."""
        wanted, given = self._keys(column)
        return np.isin(given, wanted)

    def found(self, column: int) -> Bools:
        """Mark the true relations that map to a predicted one."""
        return np.isin(*self._keys(column))

    def _keys(self, column: int) -> tuple[Ints, Ints]:
        first, second = (self.mapped[cell, column] for cell in (self.true.first, self.true.second))
        wanted = (first * self.cell_count + second) * 2 + self.true.vertical
        given = (self.given.first * self.cell_count + self.given.second) * 2 + self.given.vertical
        return np.where((first >= 0) & (second >= 0), wanted, -1), given


@dataclass(frozen=True)
class PageCounts:
    """What each page adds to the totals; `correct` has a column for each threshold."""

    data: Data
    compared: Compared | None
    missing: Bools
    unreadable: Bools
    n_gt: Ints
    n_pred: Ints
    correct: Ints


def score(
    data: Data, options: Options, quirks: Quirks, run: Run, thresholds: list[float] = THRESHOLDS
) -> PageCounts:
    """Match tables and, on tracks B1 and B2, compare the relations of their cells."""
    truth, found, size = data.truth, data.results.layout, len(data.pages)
    found_page, compared = data.found_page, None
    note_layout(truth, run)
    note_layout(found, run)
    if options["track"] == "A":
        true_tables, found_tables = np.arange(truth.table_page.size), np.arange(found_page.size)
        hit_tables = [hit[hit >= 0] for hit in _partners(data, thresholds, quirks, run).T]
    else:
        compared = _compare_relations(data, thresholds, quirks, run)
        true_tables = truth.cell_table[compared.true.first]
        found_tables = found.cell_table[compared.given.first]
        hit_tables = [found_tables[compared.correct(k)] for k in range(len(thresholds))]
    n_gt = np.bincount(truth.table_page[true_tables], minlength=size)

    missing = missing_pages(data.pages, data.results, run)
    unreadable = np.isin(np.arange(size), data.results.page[list(data.results.malformed)])
    run.note("unreadable-counts-tables", unreadable.sum() * (options["track"] != "A"))
    if "missing-files-halved" in quirks:
        n_gt[np.flatnonzero(missing)[::2]] = 0
    if "unreadable-counts-tables" in quirks:
        n_gt[unreadable] = np.bincount(truth.table_page, minlength=size)[unreadable]
    n_pred = np.bincount(found_page[found_tables], minlength=size)
    correct = [np.bincount(found_page[tables], minlength=size) for tables in hit_tables]
    return PageCounts(data, compared, missing, unreadable, n_gt, n_pred, np.column_stack(correct))


def weighted_f1(correct: NDArray[Any], n_gt: Any, n_pred: Any) -> Floats:
    """Return wavg_f1 for each row of counts; the last axis of `correct` is the threshold."""
    # Weights in tenths add up exactly, so that a perfect result gets exactly 1.
    weights = np.round(10 * np.array(THRESHOLDS))
    return np.asarray(2 * (correct @ weights) / (weights.sum() * np.maximum(n_gt + n_pred, 1)))


def note_layout(layout: Layout, run: Run) -> None:
    """Note the outlines and cells that the protocols read differently."""
    for outlines in (layout.tables, layout.cells):
        lost = outlines.area(True) < outlines.area(False) * (1 - 1e-9)
        run.note("self-crossing-lobe", lost.sum())
    run.note("negative-index-wraps", layout.has_negative_index().sum())


def missing_pages(pages: list[str], results: Results, run: Run) -> Bools:
    """Mark and note the pages that have no result."""
    missing = ~np.isin(np.arange(len(pages)), results.page)
    run.note("missing-files-halved", missing.sum(), total=len(pages), page=pages[missing.argmax()])
    return missing


def _partners(data: Data, thresholds: list[float], quirks: Quirks, run: Run) -> Ints:
    pairs = _table_pairs(data, min(thresholds), quirks)
    return match_tables(pairs, data.truth.table_page.size, thresholds, quirks, run)


def _compare_relations(data: Data, thresholds: list[float], quirks: Quirks, run: Run) -> Compared:
    truth, found, least = data.truth, data.results.layout, _RULES["table_threshold"]
    pairs = _table_pairs(data, least, quirks)
    partner = match_tables(pairs, truth.table_page.size, [least], quirks, run)[:, 0]
    partner = skip_tables(pairs, partner, truth.table_page, quirks, run)
    group, lobe = partner[truth.cell_table], "self-crossing-lobe" in quirks
    pairs = close_pairs(truth.cells, group, found.cells, found.cell_table, min(thresholds), lobe)
    mapped = map_cells(pairs, truth, found, thresholds, quirks, run)
    true, given = (find_relations(one, "negative-index-wraps" in quirks) for one in (truth, found))
    return Compared(true, given, mapped, len(found.spans))


def _table_pairs(data: Data, least: float, quirks: Quirks) -> Overlaps:
    truth, found, lobe = data.truth, data.results.layout, "self-crossing-lobe" in quirks
    return close_pairs(truth.tables, truth.table_page, found.tables, data.found_page, least, lobe)


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many pages have a well-formed result, and how many pages there are."""
    with_cells = reads_cells(options)
    truth = None if gt is None else read_truth(gt, options, run.for_truth())
    results = read_results(pred, truth.pages if truth else None, with_cells, run)
    for error in results.malformed.values():
        run.refuse_error(error)
    if truth:
        missing_pages(truth.pages, results, run)
    _note_emptiness(results.layout, "prediction", with_cells, run)
    note_mixups(results, truth, run)
    note_layout(results.layout, run)
    # Only laying the cells out shows whether their spans are within the limits.
    find_relations(results.layout, wrap=True)
    return results.page.size - len(results.malformed), len(truth.pages) if truth else None


def coverage(data: Data) -> tuple[int, int]:
    """Return how many pages have a well-formed result, and how many pages there are."""
    return data.results.page.size - len(data.results.malformed), len(data.pages)


def reduce(items: PageCounts, options: Options, quirks: Quirks) -> dict[str, float]:
    """Sum the counts over pages; a ratio with nothing below the line is 0."""
    n_gt, n_pred, correct = items.n_gt.sum(), items.n_pred.sum(), items.correct.sum(axis=0)
    precision, recall = correct / max(n_pred, 1), correct / max(n_gt, 1)
    f1 = 2 * precision * recall / np.where(correct > 0, precision + recall, 1)
    metrics = {"wavg_f1": float(weighted_f1(correct, n_gt, n_pred))}
    columns = {"precision": precision, "recall": recall, "f1": f1, "correct": correct}
    for name, values in columns.items():
        metrics |= {f"{name}@{t}": value for t, value in zip(THRESHOLDS, values, strict=True)}
    return metrics | {"n_gt": n_gt, "n_pred": n_pred}
