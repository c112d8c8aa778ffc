"""Both sides' tables in the shape in which they are compared, and the pairs that could match."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Ints
from twinbench.core.run import Run
from twinbench.formats.characters import code_points
from twinbench.formats.raw_cells import joined
from twinbench.kit import grits_pairs, teds_pairs
from twinbench.kit.assignment import list_pairs
from twinbench.kit.html_cells import Cells, lay_out, listed_cells, make_cells
from twinbench.kit.table_pairs import is_past
from twinbench.kit.teds_pairs import Trees
from twinbench.scorers.doctables.cleaning import clean
from twinbench.scorers.doctables.finding import find_tables
from twinbench.scorers.doctables.reading import Data


@dataclass(frozen=True)
class Candidates:
    """The true tables and then the predicted ones, each page after page."""

    page: Ints  # for each table, as are the next six
    written: list[str]
    cleaned: list[str]  # empty where grids are compared
    trees: Trees
    cells: Cells
    has_odd_span: Bools  # only where markup is compared, as is the next
    is_unusual: Bools  # the published tool may parse it otherwise
    counts: Ints  # (pages, 2): true and predicted tables
    unread: Ints  # for each page, as is the next: predicted tables that are past a limit
    is_unsure: Bools  # the published tool may find other tables
    pairs: Ints  # (pairs, 2): each true table with each predicted one of its page
    is_past: Bools  # for each pair: it is too large to compare


def find_candidates(data: Data, run: Run) -> Candidates:
    """Find the tables of both sides, and apply the limits."""
    truth, pred = find_tables(data.truth, False, run.for_truth()), find_tables(data.pred, True, run)
    names, page = data.truth.names, np.append(truth.page, pred.page)
    counts = np.column_stack([np.bincount(one.page, minlength=len(names)) for one in (truth, pred)])
    pairs = np.column_stack(list_pairs(counts)[1:]) + np.array([0, truth.page.size])
    written, tables = truth.written + pred.written, np.arange(page.size)

    if run.has("markup-compared"):
        cleaned, markup, is_unusual = clean(written)
        roots, is_cell = markup.first(markup.named("table"), tables), markup.named("td")
        trees = teds_pairs.trees_of_markup(markup, roots, is_cell)
        cells, limits = lay_out(markup, listed_cells(markup, []), roots, False, False), []
        has_odd_span = markup.holds(roots, is_cell & np.isnan(markup.spans.sum(axis=1)))
        is_judged = (tables >= truth.page.size) | (not run.is_check)
        run.note("odd-spans", has_odd_span & is_judged, lambda k: names[page[k]])
    else:
        grids = joined([truth.cells, pred.cells], [tables, tables[truth.page.size :]])
        cells = make_cells(
            grids.table, grids.place, grids.spans, *code_points(grids.texts), page.size
        )
        trees, limits = teds_pairs.trees_of_cells(cells), grits_pairs.limits(cells, pairs)
        cleaned, has_odd_span, is_unusual = [], *np.zeros((2, page.size), bool)

    is_too_large = is_past([*limits, *teds_pairs.limits(trees, pairs, True)])
    pages = page[np.unique(pairs[is_too_large, 1])]
    fault = (
        "has a table that is too large to compare with a true one: the pair is past the limit"
        " cell_pairs, character_pairs or tree_steps. Look for output that repeats itself."
    )
    run.set_aside(
        "limit:pair", pages.size, lambda k: f"The prediction for {names[pages[k]]} {fault}"
    )
    columns = page, written, cleaned, trees, cells, has_odd_span, is_unusual
    is_unsure = truth.is_unsure | pred.is_unsure
    return Candidates(*columns, counts, pred.unread, is_unsure, pairs, is_too_large)


def require_tables(found: Candidates, data: Data, run: Run) -> None:
    """Raise an error if there is nothing to take a mean of."""
    if not found.counts[:, 0].any():
        hint = "under the protocol strict, also OTSL and LaTeX"
        message = (
            f"The ground truth has no table. Texts are searched for HTML and pipe tables; {hint}."
        )
        raise InputError("doctables:noTruth", message)
    if run.has("missing-pages-skipped") and not found.counts[data.is_given, 0].any():
        message = (
            "The prediction answers no page that has a true table, and the protocol published"
            " scores only those. Check the pages' names, or use the protocol strict."
        )
        raise InputError("doctables:noMatch", message)
