"""Why a system loses points on ICDAR 2013. Each cause is mended in the results and scored anew."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from twinbench.core.contract import Scored, Sums
from twinbench.core.groups import Bools, Ints
from twinbench.core.run import Run
from twinbench.kit.causes import Cause, Losses
from twinbench.kit.grid_faults import KINDS, mend
from twinbench.kit.matching import pairs_within
from twinbench.kit.rates import f1
from twinbench.kit.region_causes import Standing, quirk_cause, table_causes, worst_units
from twinbench.scorers.icdar13.blame import Blame, Compared
from twinbench.scorers.icdar13.layout import Layout
from twinbench.scorers.icdar13.scoring import Detail, score

_COSTLY_QUIRKS = ("first-come-matching", "tie-removes-wrong", "rotated-page-box")


def find_losses(scored: Scored[Detail], blame: Blame, run: Run) -> Losses:
    """Return the causes that lower f1."""
    data, tables, current = scored.detail.data, blame.tables, _standing(scored.parts)

    def mend_tables(name: str) -> Standing:
        truth, pred, both = tables.truth == name, tables.pred == name, blame.both
        if name == "wrong pages":
            both = replace(both, page=both.page.copy())
            both.page[blame.pred_row[tables.partner[truth]]] = both.page[blame.true_row[truth]]
        documents = np.r_[tables.true_unit[truth], tables.pred_unit[pred]]
        is_replaced = name != "wrong pages"
        added, dropped = blame.true_row[truth & is_replaced], blame.pred_row[pred & is_replaced]
        return _rescored(scored, both, added, dropped, documents, run)

    quirks = quirk_cause(
        _COSTLY_QUIRKS, current, lambda other: _standing(score(data, other).parts), run
    )
    found = [quirks, *table_causes(tables, current, mend_tables)]
    if compared := blame.compared:
        for kind in np.flatnonzero(compared.faults.has.any(axis=0)).tolist():
            pairs = compared.faults.has[:, kind]
            documents = tables.true_unit[compared.truth[pairs]]
            both = _with_mended_cells(blame, compared, kind + 1, pairs)
            mended = _rescored(scored, both, documents[:0], documents[:0], documents, run)
            rows = worst_units(documents, current.loss - mended.loss)
            found.append(Cause(KINDS[kind], documents.size, tables.truth.size, mended.score, rows))

    sizes = scored.detail.shares.true_size
    is_void = (
        np.bincount(scored.detail.shares.true_unit, sizes, len(data.truth.variants))[
            scored.detail.variant
        ]
        == 0
    )
    rest = _standing({name: part[~is_void] for name, part in scored.parts.items()})
    found.append(
        Cause(
            "nothing to find", int(is_void.sum()), is_void.size, rest.score, np.flatnonzero(is_void)
        )
    )
    return Losses("f1", current.score, found)


def _standing(rates: Sums) -> Standing:
    precision, recall = (
        rates[name].sum() / max(rates[name].size, 1) for name in ("precision", "recall")
    )
    return Standing(float(f1(precision, recall)), 1 - rates["f1"])


def _with_mended_cells(blame: Blame, compared: Compared, kind: int, pairs: Bools) -> Layout:
    """Return both sides' tables, with one kind of fault put right in the results of `pairs`."""
    cells, source = mend(compared.faults, kind, pairs)
    rows, both = blame.pred_row[blame.tables.partner[compared.truth]], blame.both
    new, kept = cells.table % 2 == 1, np.flatnonzero(~np.isin(both.cell_table, rows[pairs]))
    spans = np.hstack([cells.place, cells.place + cells.spans - 1])
    return replace(
        both,
        cell_table=np.r_[both.cell_table[kept], rows[cells.table[new] // 2]],
        cell_span=np.vstack([both.cell_span[kept], spans[new]]),
        cell_text=[both.cell_text[k] for k in kept] + [compared.grids.text[k] for k in source[new]],
    )


def _rescored(
    scored: Scored[Detail], both: Layout, added: Ints, dropped: Ints, documents: Ints, run: Run
) -> Standing:
    """Score these documents again, with some true rows of `both` among the results."""
    data = scored.detail.data
    truth, is_touched = data.truth, np.isin(np.arange(data.answered.size), documents)
    document = np.r_[truth.document[truth.layout.file], data.pred.file]
    is_true = np.arange(document.size) < truth.layout.file.size
    rows = np.r_[np.setdiff1d(np.flatnonzero(is_touched[document] & ~is_true), dropped), added]
    rows = rows[np.argsort(document[rows], kind="stable")]
    again = replace(
        data,
        truth=replace(truth, layout=_chosen(both, np.flatnonzero(is_touched[document] & is_true))),
        pred=replace(_chosen(both, rows), file=document[rows]),
        answered=data.answered | is_touched,
        is_set_aside=data.is_set_aside & ~is_touched,
    )
    rates = score(again, run.aside()).parts
    return _standing(
        {name: np.where(is_touched, rates[name], part) for name, part in scored.parts.items()}
    )


def _chosen(layout: Layout, rows: Ints) -> Layout:
    table, cell = pairs_within(rows, layout.cell_table)
    corners = layout.corners[rows] if layout.corners.size else layout.corners
    cells = table, layout.cell_span[cell], [layout.cell_text[k] for k in cell]
    return Layout([], layout.file[rows], layout.page[rows], corners, *cells)
