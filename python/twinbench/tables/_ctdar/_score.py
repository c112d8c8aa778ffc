"""Count each page's true, predicted and correct tables or relations."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench import _catalog
from twinbench._evaluate import Quirks
from twinbench._groups import Bools, Ints
from twinbench._notes import Notes
from twinbench._options import Options
from twinbench.tables._ctdar._inputs import Results
from twinbench.tables._ctdar._layout import Layout
from twinbench.tables._ctdar._match import map_cells, match_tables, skip_tables
from twinbench.tables._ctdar._relations import Relations, find_relations
from twinbench.tables._overlaps import close_pairs

_RULES = _catalog.entry("ctdar").data
THRESHOLDS: list[float] = _RULES["thresholds"]


@dataclass(frozen=True)
class Data:
    """Both inputs as columns."""

    pages: list[str]
    truth: Layout
    results: Results


@dataclass(frozen=True)
class PageCounts:
    """What each page adds to the totals; `correct` has a column for each threshold."""

    page: list[str]
    missing: Bools
    unreadable: Bools
    n_gt: Ints
    n_pred: Ints
    correct: Ints


def score(data: Data, options: Options, quirks: Quirks, notes: Notes) -> PageCounts:
    """Match tables and, on tracks B1 and B2, compare the relations of their cells."""
    truth, found, size = data.truth, data.results.layout, len(data.pages)
    found_page = data.results.page[found.table_page]
    note_layout(truth, notes)
    note_layout(found, notes)
    count = _count_tables if options["track"] == "A" else _count_relations
    true_tables, found_tables, hit_tables = count(truth, found, found_page, quirks, notes)
    n_gt = np.bincount(truth.table_page[true_tables], minlength=size)

    missing = missing_pages(data.pages, data.results, notes)
    unreadable = np.isin(np.arange(size), data.results.page[list(data.results.malformed)])
    notes.add("unreadable-counts-tables", unreadable.sum() * (options["track"] != "A"))
    if "missing-files-halved" in quirks:
        n_gt[np.flatnonzero(missing)[::2]] = 0
    if "unreadable-counts-tables" in quirks:
        n_gt[unreadable] = np.bincount(truth.table_page, minlength=size)[unreadable]
    n_pred = np.bincount(found_page[found_tables], minlength=size)
    correct = [np.bincount(found_page[tables], minlength=size) for tables in hit_tables]
    return PageCounts(data.pages, missing, unreadable, n_gt, n_pred, np.column_stack(correct))


def note_layout(layout: Layout, notes: Notes) -> None:
    """Note the outlines and cells that the protocols read differently."""
    for outlines in (layout.tables, layout.cells):
        lost = outlines.area(True) < outlines.area(False) * (1 - 1e-9)
        notes.add("self-crossing-lobe", lost.sum())
    notes.add("negative-index-wraps", layout.has_negative_index().sum())


def missing_pages(pages: list[str], results: Results, notes: Notes) -> Bools:
    """Mark and note the pages that have no result."""
    missing = ~np.isin(np.arange(len(pages)), results.page)
    notes.add("missing-files-halved", missing.sum(), total=len(pages), page=pages[missing.argmax()])
    return missing


def _count_tables(
    truth: Layout, found: Layout, found_page: Ints, quirks: Quirks, notes: Notes
) -> tuple[Ints, Ints, list[Ints]]:
    """Return the table of each true item, of each predicted one, and of each correct one."""
    lobe, size = "self-crossing-lobe" in quirks, truth.table_page.size
    pairs = close_pairs(
        truth.tables, truth.table_page, found.tables, found_page, min(THRESHOLDS), lobe
    )
    partners = match_tables(pairs, size, THRESHOLDS, quirks, notes)
    return np.arange(size), np.arange(found_page.size), [hit[hit >= 0] for hit in partners.T]


def _count_relations(
    truth: Layout, found: Layout, found_page: Ints, quirks: Quirks, notes: Notes
) -> tuple[Ints, Ints, list[Ints]]:
    """As `_count_tables`, where the items are relations."""
    lobe, least = "self-crossing-lobe" in quirks, _RULES["table_threshold"]
    pairs = close_pairs(truth.tables, truth.table_page, found.tables, found_page, least, lobe)
    partner = match_tables(pairs, truth.table_page.size, [least], quirks, notes)[:, 0]
    partner = skip_tables(pairs, partner, truth.table_page, quirks, notes)
    group = partner[truth.cell_table]
    pairs = close_pairs(truth.cells, group, found.cells, found.cell_table, min(THRESHOLDS), lobe)
    mapped = map_cells(pairs, truth, found, THRESHOLDS, quirks, notes)

    true, given = (find_relations(one, "negative-index-wraps" in quirks) for one in (truth, found))
    given_table = found.cell_table[given.first]
    hits = [given_table[_confirmed(given, true, cells, len(found.spans))] for cells in mapped.T]
    return truth.cell_table[true.first], given_table, hits


def _confirmed(given: Relations, true: Relations, mapped: Ints, cell_count: int) -> Bools:
    """Mark the predicted relations that a true one maps to."""
    first, second = mapped[true.first], mapped[true.second]
    wanted = ((first * cell_count + second) * 2 + true.vertical)[(first >= 0) & (second >= 0)]
    return np.isin((given.first * cell_count + given.second) * 2 + given.vertical, wanted)
