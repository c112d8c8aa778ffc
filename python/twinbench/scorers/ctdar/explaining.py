"""The tables behind cTDaR's scores."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from twinbench.core.contract import Scored, Table, Tables, scored_items
from twinbench.core.groups import Bools, Ints
from twinbench.core.run import Run
from twinbench.kit import causes
from twinbench.kit.verdicts import (
    DIRECTIONS,
    RELATION_ERRORS,
    Verdicts,
    count_verdicts,
    error_table,
    judge,
    threshold_curves,
)
from twinbench.scorers.ctdar.causes import blame_pages, find_losses
from twinbench.scorers.ctdar.cell_causes import outline_shares
from twinbench.scorers.ctdar.drawing import draw_page
from twinbench.scorers.ctdar.layout import Layout
from twinbench.scorers.ctdar.reading import Data
from twinbench.scorers.ctdar.relations import Relations, shared_relations
from twinbench.scorers.ctdar.scoring import THRESHOLDS, Compared, Detail, count_pages, table_pairs

_CURVE_THRESHOLDS = np.arange(25, 51) / 50
_LEAST_IOU = 1e-6


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables that replace or join the default ones."""
    data, compared = scored.detail.data, scored.detail.compared
    judged = cache(partial(_judged, data, run))
    verdicts = cache(lambda: count_verdicts(judged(), len(data.pages)))
    blame = cache(lambda: blame_pages(scored.detail, judged(), run))

    def items() -> Table:
        return scored_items(scored) | {name: column.copy() for name, column in verdicts().items()}

    def errors() -> Table:
        if compared is None:
            return error_table(verdicts())
        totals = compared.truth.first.size, compared.pred.first.size
        return error_table(verdicts(), _relation_table(data, compared), totals)

    return {
        "items": items,
        "curves": partial(_curve_table, data, run),
        "errors": errors,
        "pages": partial(_page_table, scored.detail),
        **({"relations": partial(_relation_table, data, compared)} if compared else {}),
        **causes.tables(
            lambda: find_losses(scored.detail, blame(), run),
            lambda page, name: draw_page(scored, blame(), page, name),
        ),
    }


def _judged(data: Data, run: Run) -> Verdicts:
    pairs = table_pairs(data, _LEAST_IOU, run.aside())
    sides = data.truth.tables, data.truth.table_page, data.pred.tables, data.pred_page
    return judge(outline_shares(*sides, pairs, run))


def _curve_table(data: Data, run: Run) -> Table:
    fine = count_pages(data, _CURVE_THRESHOLDS.tolist(), run.aside())
    totals = fine.n_gt.sum(), fine.n_pred.sum()
    return threshold_curves(_CURVE_THRESHOLDS, fine.correct.sum(axis=0), *totals)


def _page_table(detail: Detail) -> Table:
    data = detail.data
    result = np.select([data.answered, data.unreadable], ["read", "unreadable"], "missing")
    return {
        "threshold": np.repeat(THRESHOLDS, len(data.pages)),
        "page": data.pages * len(THRESHOLDS),
        "result": result.tolist() * len(THRESHOLDS),
        "n_gt": np.tile(detail.n_gt, len(THRESHOLDS)),
        "n_pred": np.tile(detail.n_pred, len(THRESHOLDS)),
        "correct": detail.correct.T.ravel(),
    }


def _relation_table(data: Data, compared: Compared) -> Table:
    def listed(kind: int, layout: Layout, page: Ints, of: Relations, wrong: Bools) -> Ints:
        first, second = of.first[wrong], of.second[wrong]
        table = layout.cell_table[first]
        number = table - np.searchsorted(page, page[table]) + 1
        place = page[table], np.full(table.size, kind), number, of.vertical[wrong]
        return np.column_stack([*place, layout.spans[first, :2], layout.spans[second, :2]])

    is_found, is_correct = shared_relations(compared.truth, compared.pred, compared.mapped[:, 0])
    missed = listed(0, data.truth, data.truth.table_page, compared.truth, ~is_found)
    false = listed(1, data.pred, data.pred_page, compared.pred, ~is_correct)
    rows = np.vstack([missed, false])
    page, kind, number, vertical, *cells = rows[np.lexsort(rows.T[::-1])].T
    return {
        "page": [data.pages[k] for k in page],
        "kind": [RELATION_ERRORS[k] for k in kind],
        "table": number,
        "direction": [DIRECTIONS[k] for k in vertical],
        **dict(zip(("first_row", "first_col", "second_row", "second_col"), cells, strict=True)),
    }
