"""The tables behind ICDAR 2013's scores."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from twinbench.core.contract import Scored, Table, Tables
from twinbench.core.run import Run
from twinbench.kit import causes
from twinbench.kit.matching import greedy_match
from twinbench.kit.verdicts import count_verdicts, error_table, judge, threshold_curves
from twinbench.scorers.icdar13.blame import blame_documents
from twinbench.scorers.icdar13.causes import find_losses
from twinbench.scorers.icdar13.drawing import draw_document
from twinbench.scorers.icdar13.scoring import SIZES, Counts, Detail

_CURVE_STEPS = 100


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables that replace or join the default ones."""
    detail, truth = scored.detail, scored.detail.data.truth
    outcomes, differences = detail.outcomes, detail.measure.differences
    relations = partial(differences, outcomes["truth"], outcomes["pred"]) if differences else None
    verdicts = cache(partial(_verdicts, detail))
    blame = cache(partial(blame_documents, detail, run))

    def documents() -> Table:
        variants = [truth.variants[k] for k in detail.variant]
        names = {"document": truth.documents, "reading": variants}
        return _copied({**names, **scored.parts, **detail.counts})

    def items() -> Table:
        sizes = {name: detail.counts[name] for name in SIZES}
        return _copied({"item": truth.documents, "score": scored.score, **sizes, **verdicts()})

    def errors() -> Table:
        totals = outcomes["gt"].sum(), outcomes["detected"].sum()
        return error_table(verdicts(), relations() if relations else None, totals)

    return {
        "documents": documents,
        "tables": partial(_outcome_table, detail, run),
        **({"relations": relations} if relations else {}),
        "items": items,
        "curves": partial(_curve_table, detail),
        "errors": errors,
        **causes.tables(
            lambda: find_losses(scored, blame(), run),
            lambda document, name: draw_document(scored, blame(), document, name, run),
        ),
    }


def _copied(table: Table) -> Table:
    return {name: column.copy() for name, column in table.items()}


def _verdicts(detail: Detail) -> Table:
    by_variant = count_verdicts(judge(detail.shares), len(detail.data.truth.variants))
    return {name: column[detail.variant] for name, column in by_variant.items()}


def _places(detail: Detail) -> Counts:
    """Return each outcome's page, and the places of its two tables in their files, or 0."""
    truth, pred = detail.data.truth.layout, detail.data.pred
    true_row, pred_row = detail.outcomes["truth"], detail.outcomes["pred"]
    # The appended 0 is what -1, no table, picks.
    page = np.where(true_row >= 0, np.r_[truth.page, 0][true_row], np.r_[pred.page, 0][pred_row])
    return {
        "page": np.maximum(page, 0),
        "truth": np.r_[truth.number, 0][true_row],
        "result": np.r_[pred.number, 0][pred_row],
    }


def _outcome_table(detail: Detail, run: Run) -> Table:
    flags = ("complete", "pure") if run.options["task"] == "reg" else ("counted",)
    return {
        "document": [detail.data.truth.documents[k] for k in detail.outcomes["document"]],
        **_places(detail),
        **{name: detail.outcomes[name].copy() for name in SIZES + flags},
    }


def _curve_table(detail: Detail) -> Table:
    shares, (pair, iou) = detail.shares, detail.shares.best_first()
    is_true = np.isin(shares.true_unit, detail.variant)
    is_pred = np.isin(shares.pred_unit, detail.variant)
    matched = iou[greedy_match(shares.left[pair], shares.right[pair]) & is_true[shares.left[pair]]]
    thresholds = np.arange(1, _CURVE_STEPS + 1) / _CURVE_STEPS
    correct = matched.size - np.searchsorted(matched[::-1], thresholds)
    return threshold_curves(thresholds, correct, is_true.sum(), is_pred.sum())
