"""Give each table of ICDAR 2013 its causes."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.grid_faults import Faults
from twinbench.kit.matching import greedy_match, pairs_within
from twinbench.kit.region_causes import blame_tables
from twinbench.kit.verdicts import Shares, Verdicts, judge
from twinbench.scorers.icdar13.grids import Grids, compare_grids, joined, make_grids
from twinbench.scorers.icdar13.layout import Layout
from twinbench.scorers.icdar13.relations import normal_texts
from twinbench.scorers.icdar13.scoring import Detail

_MOSTLY = 0.5


@dataclass(frozen=True)
class Compared:
    """For str, the true tables that differ from their partners, and how."""

    truth: Ints
    grids: Grids
    faults: Faults


@dataclass(frozen=True)
class Blame:
    """The tables that are scored in each document's better variant.

    `true_row` and `pred_row` are their rows in `both`, which holds both sides' layouts.
    """

    tables: Verdicts
    both: Layout
    true_row: Ints
    pred_row: Ints
    compared: Compared | None = None


def blame_documents(detail: Detail, run: Run) -> Blame:
    """Judge regions by their glyphs; for str, pair the tables and compare their cells."""
    data, shares = detail.data, detail.shares
    is_true, is_pred = (
        np.isin(unit, detail.variant) for unit in (shares.true_unit, shares.pred_unit)
    )
    pairs, document = is_true[shares.left], data.truth.document
    shares = Shares(
        document[shares.true_unit[is_true]],
        shares.true_size[is_true],
        document[shares.pred_unit[is_pred]],
        shares.pred_size[is_pred],
        (np.cumsum(is_true) - 1)[shares.left[pairs]],
        (np.cumsum(is_pred) - 1)[shares.right[pairs]],
        shares.shared[pairs],
    )
    tables = blame_tables(judge(shares), True)
    is_lost = ~data.answered | data.is_set_aside
    tables.truth[is_lost[tables.true_unit]] = "no usable result"
    tables.pred[is_lost[tables.pred_unit]] = "no usable result"
    rows = detail.true_row[is_true], detail.pred_row[is_pred] + data.truth.layout.file.size
    blame = Blame(tables, joined(data.truth.layout, data.pred), *rows)
    if run.options["task"] == "str":
        blame = _with_cells(blame, shares, run)
    # A table with nothing in it costs nothing.
    blame.tables.truth[(shares.true_size == 0) & (blame.tables.truth == "missed tables")] = ""
    blame.tables.pred[(shares.pred_size == 0) & (blame.tables.pred == "spurious tables")] = ""
    return blame


def _with_cells(blame: Blame, shares: Shares, run: Run) -> Blame:
    """Pair tables by their relations and the rest by their words: bad structure is no miss."""
    truth, pred, partner = blame.tables.truth, blame.tables.pred, np.full(blame.true_row.size, -1)
    for words, name in ((truth, "missed tables"), (pred, "spurious tables")):
        words[~np.isin(words, ["split tables", "merged tables", "no usable result"])] = name
    pair = shares.best_first()[0]
    pair = pair[
        (truth[shares.left[pair]] == "missed tables")
        & (pred[shares.right[pair]] == "spurious tables")
    ]
    pair = pair[greedy_match(shares.left[pair], shares.right[pair])]
    left, right, shared = shares.left[pair], shares.right[pair], np.zeros(truth.size)
    partner[left], shared[left], truth[left], pred[right] = right, shares.shared[pair], "", ""

    left, right, share, is_near = _leftover_pairs(blame, run)
    counts = np.bincount(blame.both.cell_table, minlength=blame.both.file.size)
    is_alike = (share > 0) | (counts[blame.true_row[left]] == counts[blame.pred_row[right]])
    partner[left] = right
    for name, chosen in (("", is_near & is_alike), ("wrong pages", ~is_near)):
        truth[left[chosen]] = pred[right[chosen]] = name

    left = np.flatnonzero(truth == "")
    left = left[shared[left] < np.maximum(shares.true_size[left], shares.pred_size[partner[left]])]
    compared = None
    if left.size:
        rows = np.column_stack([blame.true_row[left], blame.pred_row[partner[left]]]).ravel()
        grids = make_grids(blame.both, rows, run)
        compared = Compared(left, grids, compare_grids(grids.cells, run))
        left = left[~compared.faults.has.any(axis=1)]
        truth[left] = pred[partner[left]] = "other differences"
    return replace(blame, tables=replace(blame.tables, partner=partner), compared=compared)


def _leftover_pairs(blame: Blame, run: Run) -> tuple[Ints, Ints, Floats, Bools]:
    """Pair a missed table with a spurious one on its page, or with one that has most of its words.

    Also return the share of its distinct words that the other has, and whether they share a page.
    """
    tables, both = blame.tables, blame.both
    missed = np.flatnonzero(tables.truth == "missed tables")
    spurious = np.flatnonzero(tables.pred == "spurious tables")
    left, right = pairs_within(tables.true_unit[missed], tables.pred_unit[spurious])
    left, right = missed[left], spurious[right]
    true_row, pred_row = blame.true_row[left], blame.pred_row[right]
    cells = np.flatnonzero(np.isin(both.cell_table, np.r_[true_row, pred_row]))
    texts = normal_texts([both.cell_text[k] for k in cells], run.options["ignore_chars"])
    words: list[set[str]] = [set() for _ in both.file]
    for table, text in zip(both.cell_table[cells], texts, strict=True):
        words[table] |= {text} - {""}
    share = np.array(
        [
            len(words[a] & words[b]) / max(len(words[a]), 1)
            for a, b in zip(true_row, pred_row, strict=True)
        ]
    )
    is_near = (both.page[true_row] == both.page[pred_row]) | run.options["across_pages"]
    order = np.lexsort((~is_near, -share))
    order = order[is_near[order] | (share[order] >= _MOSTLY)]
    order = order[greedy_match(left[order], right[order])]
    return left[order], right[order], share[order], is_near[order]
