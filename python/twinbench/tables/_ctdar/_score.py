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
from twinbench.tables._ctdar._inputs import Results
from twinbench.tables._ctdar._layout import Layout
from twinbench.tables._ctdar._match import map_cells, match_tables, skip_tables
from twinbench.tables._ctdar._relations import Relations, find_relations

_RULES = catalog.entry("ctdar").data
THRESHOLDS: list[float] = _RULES["thresholds"]


@dataclass(frozen=True)
class Data:
    """Both inputs as columns."""

    pages: list[str]
    truth: Layout
    results: Results

    @property
    def found_page(self) -> Ints:
        """The true page of each predicted table."""
        return self.results.page[self.results.layout.table_page]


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
