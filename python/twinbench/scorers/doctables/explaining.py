"""The tables behind the scores of pages."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from twinbench.core.contract import Scored, Table, Tables, scored_items
from twinbench.core.groups import Floats, expand, place_in_run
from twinbench.core.run import Run
from twinbench.kit import causes
from twinbench.kit.items import NOISE
from twinbench.kit.rates import share_curves
from twinbench.scorers.doctables.causes import weigh
from twinbench.scorers.doctables.drawing import draw
from twinbench.scorers.doctables.scoring import Detail

_OUTCOMES = (
    "correct",
    "page not answered",
    "missed",
    "too large",
    "invented",
    "wrong rows and columns",
    "wrong rows",
    "wrong columns",
    "wrong spans or tags",
    "wrong text or markup",
)


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables. Those by page leave out the pages that do not count."""
    detail, counted = scored.detail, np.flatnonzero(scored.parts["counted"])
    judged = cache(partial(_judged, detail))
    weighed = cache(lambda: weigh(scored, judged(), run))

    def items() -> Table:
        content = scored_items(scored)
        numbers = {
            key: content[key][counted] for key in ("score", "teds", "teds_s", "n_gt", "n_pred")
        }
        return {"item": [content["item"][k] for k in counted]} | numbers

    return {
        "items": items,
        "curves": lambda: share_curves(
            {key: scored.parts[key][counted] for key in ("teds", "teds_s")}
        ),
        "errors": lambda: _error_table(judged(), counted.size),
        "tables": lambda: _table_table(detail, judged()),
        **causes.tables(
            lambda: weighed().losses, lambda row, name: draw(detail, judged(), weighed(), row, name)
        ),
    }


def _judged(detail: Detail) -> Table:
    """Return a row for each true table, and for each predicted one without a match, by page."""
    found, matches = detail.found, detail.matches
    true_count, pairs = found.counts[:, 0].sum(), found.pairs[matches.rows]
    extra = np.setdiff1d(np.arange(true_count, found.page.size), pairs[:, 1])
    unread = expand(found.unread, found.unread)[0]
    page = np.concatenate([found.page[:true_count], found.page[extra], unread])
    tables, (teds, teds_s) = np.full((page.size, 2), -1), np.zeros((2, page.size))
    tables[:true_count, 0], tables[true_count : true_count + extra.size, 1] = (
        range(true_count),
        extra,
    )
    tables[pairs[:, 0], 1], teds[pairs[:, 0]], teds_s[pairs[:, 0]] = (
        pairs[:, 1],
        matches.teds,
        matches.teds_s,
    )

    has_true, has_pred = tables.T >= 0
    sizes = np.vstack([found.cells.shape, [0, 0]])[tables].reshape(-1, 4)
    rows_differ, columns_differ = (sizes[:, :2] != sizes[:, 2:]).T
    fits = [
        teds > 1 - NOISE,
        ~detail.data.answered[page],
        has_true & ~has_pred,
        ~has_true & ~has_pred,
        ~has_true,
        rows_differ & columns_differ,
        rows_differ,
        columns_differ,
        teds_s < 1 - NOISE,
        np.ones(page.size, bool),
    ]
    sides = np.column_stack([has_true, has_pred | ~has_true])
    lost: Floats = (1 - teds) * (detail.shares[page] * sides).sum(axis=1)
    columns = {"page": page, "tables": tables, "sizes": sizes, "outcome": np.argmax(fits, axis=0)}
    columns |= {"teds": teds, "teds_s": teds_s, "lost": lost}
    return {name: column[np.argsort(page, kind="stable")] for name, column in columns.items()}


def _table_table(detail: Detail, judged: Table) -> Table:
    true_count, page = detail.found.counts[:, 0].sum(), detail.found.page
    number = np.concatenate(
        [place_in_run(page[:true_count]), place_in_run(page[true_count:]), [-1]]
    )
    sizes = "gt_rows", "gt_columns", "pred_rows", "pred_columns"
    return {
        "page": [detail.data.truth.names[k] for k in judged["page"]],
        **dict(zip(("gt_table", "pred_table"), number[judged["tables"]].T + 1, strict=True)),
        "outcome": [_OUTCOMES[k] for k in judged["outcome"]],
        **{key: judged[key].copy() for key in ("teds", "teds_s")},
        **dict(zip(sizes, judged["sizes"].T.copy(), strict=True)),
    }


def _error_table(judged: Table, pages: int) -> Table:
    count, lost = (
        np.bincount(judged["outcome"], w, len(_OUTCOMES)) for w in (None, judged["lost"])
    )
    return {"error": list(_OUTCOMES[1:]), "count": count[1:], "teds_lost": lost[1:] / pages}
