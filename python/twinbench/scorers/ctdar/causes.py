"""Why a system loses points on cTDaR."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, expand
from twinbench.core.run import Run
from twinbench.kit.causes import Cause, Losses
from twinbench.kit.matching import pairs_within
from twinbench.kit.polygons import Outlines
from twinbench.kit.region_causes import (
    Standing,
    blame_tables,
    quirk_cause,
    table_causes,
    without_quirks,
    worst_units,
)
from twinbench.kit.verdicts import Verdicts
from twinbench.scorers.ctdar.cell_causes import CellBlame, Mend, blame_cells
from twinbench.scorers.ctdar.layout import Layout
from twinbench.scorers.ctdar.matching import match_tables, skip_tables
from twinbench.scorers.ctdar.reading import Data
from twinbench.scorers.ctdar.scoring import THRESHOLDS, Detail, count_pages, table_pairs

_COSTLY_QUIRKS = ("first-match", "self-crossing-lobe", "negative-index-wraps")


@dataclass(frozen=True)
class Blame:
    """The causes of whole tables and, on tracks B1 and B2, those within matched ones."""

    tables: Verdicts
    cells: CellBlame | None


def blame_pages(detail: Detail, verdicts: Verdicts, run: Run) -> Blame:
    """On B1 and B2 a table's own verdict matters only if it has no match."""
    data, tables, cells = detail.data, blame_tables(verdicts, False), None
    if detail.compared:
        quiet, least = run.aside(), run.entry.data["table_threshold"]
        pairs = table_pairs(data, least, quiet)
        unskipped = match_tables(pairs, tables.truth.size, [least], quiet)[:, 0]
        match = skip_tables(pairs, unskipped, data.truth.table_page, quiet)
        for name, partner in (("skipped tables", unskipped), ("", match)):
            tables.truth[partner >= 0] = tables.pred[partner[partner >= 0]] = name
        cells = blame_cells(data, detail.compared, match, run)
    tables.truth[~data.answered[tables.true_unit]] = "no usable result"
    return Blame(tables, cells)


def find_losses(detail: Detail, blame: Blame, run: Run) -> Losses:
    """Score mended tables anew. For cells, count the relations that mending would change."""
    data, current = detail.data, _standing(detail)

    def score_under(other: Run) -> Standing:
        return _standing(count_pages(data, THRESHOLDS, other))

    def mend(name: str) -> Standing:
        # Only the pages with this cause are compared again.
        tables, is_touched = blame.tables, np.zeros(len(data.pages), bool)
        is_touched[tables.true_unit[tables.truth == name]] = True
        is_touched[tables.pred_unit[tables.pred == name]] = True
        under = without_quirks(["table-skip"] * (name == "skipped tables"), run)
        again = count_pages(_mended(data, tables, name, is_touched), THRESHOLDS, under)
        n_pred = np.where(is_touched, again.n_pred, detail.n_pred)
        correct = np.where(is_touched[:, None], again.correct, detail.correct)
        return _standing(replace(again, n_pred=n_pred, correct=correct))

    quirks = quirk_cause(_COSTLY_QUIRKS, current, score_under, run)
    found = [quirks, *table_causes(blame.tables, current, mend)]
    if blame.cells:
        found += [_cell_cause(detail, current, one) for one in blame.cells.mends]
    return Losses("wavg_f1", current.score, found)


def _standing(detail: Detail) -> Standing:
    """A page loses its missed and its false tables or relations, weighted as the thresholds are."""
    weights = np.round(10 * np.array(THRESHOLDS))
    hits: Floats = 2 * (detail.correct @ weights)
    whole = weights.sum() * (detail.n_gt + detail.n_pred)
    return Standing(float(hits.sum() / max(whole.sum(), 1)), whole - hits)


def _cell_cause(detail: Detail, current: Standing, mend: Mend) -> Cause:
    n_pred, correct = detail.n_pred.copy(), detail.correct.copy()
    np.add.at(n_pred, mend.page, mend.n_pred)
    np.add.at(correct, mend.page, mend.correct)
    mended = _standing(replace(detail, n_pred=n_pred, correct=correct))
    # A relation that overlaps too little is one predicted relation; others are of either side.
    total = detail.n_pred.sum()
    if detail.compared and mend.name != "cell overlap":
        total += detail.compared.truth.first.size
    rows = worst_units(mend.page, current.loss - mended.loss)
    return Cause(mend.name, mend.page.size, int(total), mended.score, rows)


def _mended(data: Data, tables: Verdicts, name: str, is_touched: Bools) -> Data:
    """Return the touched pages' predictions, with the true tables in the place of the cause's.

    A loose or tight table keeps its cells.
    """
    truth, pred, count = data.truth, data.pred, data.truth.table_page.size
    is_mended = name != "skipped tables"
    added = np.flatnonzero((tables.truth == name) & is_mended)
    kept = np.flatnonzero(is_touched[data.pred_page] & ~((tables.pred == name) & is_mended))
    outline = np.r_[kept + count, added]
    partner = tables.partner[added]
    owner = np.r_[kept + count, np.where(partner >= 0, partner + count, added)]
    page = np.r_[truth.table_page, data.pred_page][outline]
    order = np.argsort(page, kind="stable")
    table, cell = pairs_within(owner[order], np.r_[truth.cell_table, pred.cell_table + count])
    layout = Layout(
        data.pages,
        page[order],
        _chosen(truth.tables, pred.tables, outline[order]),
        table,
        _chosen(truth.cells, pred.cells, cell),
        np.vstack([truth.spans, pred.spans])[cell],
        np.r_[truth.is_unplaced, pred.is_unplaced][cell],
    )
    answered = data.answered | is_touched
    marks = answered, data.unreadable & ~answered, data.malformed & ~answered
    return Data(data.pages, truth, layout, page[order], *marks)


def _chosen(truth: Outlines, pred: Outlines, rows: Ints) -> Outlines:
    """Return some rows of the true outlines followed by the predicted ones."""
    start, count = (
        np.r_[truth.start, pred.start + len(truth.points)],
        np.r_[truth.count, pred.count],
    )
    points = np.vstack([truth.points, pred.points])[expand(start[rows], count[rows])[1]]
    return Outlines(points, count[rows], str)
