"""From the scores of pairs of HTML tables to the metrics, and to the tables that explain them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from twinbench.core.contract import Metrics, Scored, Sums, Table, Tables, scored_items
from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.kit import html_causes
from twinbench.kit.html_cells import Cells, lay_out
from twinbench.kit.html_tables import Data
from twinbench.kit.items import NOISE
from twinbench.kit.rates import share_curves
from twinbench.kit.table_causes import Judge

_OUTCOMES = (
    "correct",
    "missing",
    "no table",
    "wrong rows and columns",
    "wrong rows",
    "wrong columns",
    "wrong spans",
    "text only",
    "markup only",
)


@dataclass(frozen=True)
class Detail:
    """The pairs, and the table element of each side that was scored, or -1."""

    data: Data
    roots: Ints
    is_whole: bool = False  # whether the cells outside that element were scored too
    joins_rows: bool = False  # whether a cell in no row joined the latest

    @cached_property
    def cells(self) -> Cells:
        """The cells of those tables."""
        data = self.data
        return lay_out(data.markup, data.listed, self.roots, self.is_whole, self.joins_rows)


def means(sums: Sums, keys: Sequence[str]) -> Metrics:
    """Return the means of these parts over the true tables, and the number of those."""
    return {**{key: sums[key] / sums["count"] for key in keys}, "n_gt": sums["count"]}


def by_name(scored: Scored[Detail], keys: Sequence[str]) -> Metrics:
    """Return each table's own value of these parts, as ``NAME/key``."""
    values = {key: scored.parts[key].tolist() for key in keys}
    names = scored.detail.data.names
    return {f"{name}/{key}": values[key][k] for k, name in enumerate(names) for key in keys}


def tables(
    scored: Scored[Detail], keys: Sequence[str], reads_text: bool, judge_of: Callable[[Ints], Judge]
) -> Tables:
    """Return the builders of the tables that explain the parts `keys`, of which the first ranks.

    `reads_text` says whether the cells' texts bear on the scores. ``judge_of(roots)`` scores and
    mends the tables below any two roots for each pair.
    """
    detail, scores = scored.detail, {key: scored.parts[key] for key in keys}
    outcome = cache(partial(_outcomes, detail, scores, reads_text))
    return {
        "items": lambda: _item_table(scored, outcome()),
        "curves": partial(share_curves, scores),
        "errors": lambda: _error_table(scores, outcome()),
        "kinds": lambda: _kind_table(scores, detail.cells),
        **html_causes.tables(detail.data, detail.roots, scores, judge_of),
    }


def _outcomes(detail: Detail, scores: dict[str, Floats], reads_text: bool) -> Ints:
    """Return the first of `_OUTCOMES` that describes each pair."""
    cells, total = detail.cells, len(detail.roots)
    rows_differ, columns_differ = (cells.shape[0::2] != cells.shape[1::2]).T
    # Each true cell a is compared with the predicted cell b that has its place in reading order.
    count = cells.count.reshape(-1, 2)
    pair, a = expand(starts_of(cells.count)[0::2], count[:, 0] * (count[:, 0] == count[:, 1]))
    order = np.lexsort((cells.place[:, 1], cells.place[:, 0], cells.table))
    b = order[np.argsort(order)[a] + count[pair, 0]]
    is_moved = ((cells.place[a] != cells.place[b]) | (cells.spans[a] != cells.spans[b])).any(axis=1)
    fits = [
        np.all([values > 1 - NOISE for values in scores.values()], axis=0),
        ~detail.data.answered,
        (detail.roots < 0).any(axis=1),
        rows_differ & columns_differ,
        rows_differ,
        columns_differ,
        (count[:, 0] != count[:, 1]) | (np.bincount(pair, is_moved, total) > 0),
        (np.bincount(pair, _texts_differ(cells, pair, a, b), total) > 0) & reads_text,
        np.ones(total, bool),
    ]
    return np.asarray(np.argmax(fits, axis=0))


def _texts_differ(cells: Cells, pair: Ints, a: Ints, b: Ints) -> Bools:
    start, length = cells.text_start[a], cells.text_count[a]
    differs: Bools = length != cells.text_count[b]
    # Cells that nest share their text, which is compared only once, for the outermost.
    begin = start + pair * cells.text.size
    is_outer = begin >= np.maximum.accumulate(np.append(0, begin + length))[:-1]
    owner, index = expand(start, length * (is_outer & ~differs))
    shift = cells.text_start[b] - start
    differs[owner[cells.text[index] != cells.text[index + shift[owner]]]] = True
    return differs


def _item_table(scored: Scored[Detail], outcome: Ints) -> Table:
    items = scored_items(scored)
    first = {"item": items.pop("item"), "score": items.pop("score")}
    names = "gt_rows", "gt_columns", "pred_rows", "pred_columns"
    sizes = dict(zip(names, scored.detail.cells.shape.reshape(-1, 4).T.copy(), strict=True))
    return first | {"outcome": [_OUTCOMES[k] for k in outcome]} | items | sizes


def _error_table(scores: dict[str, Floats], outcome: Ints) -> Table:
    def by_error(values: Floats | None) -> Floats:
        return np.asarray(np.bincount(outcome, values, len(_OUTCOMES))[1:])

    lost = {f"{key}_lost": by_error(1 - values) / outcome.size for key, values in scores.items()}
    return {"error": list(_OUTCOMES[1:]), "count": by_error(None)} | lost


def _kind_table(scores: dict[str, Floats], cells: Cells) -> Table:
    """A pair is complex if its true table has a spanning cell."""
    spanning = cells.table[cells.spans.max(axis=1) > 1]
    is_complex = np.isin(np.arange(0, cells.count.size, 2), spanning)
    kinds = {"simple": ~is_complex, "complex": is_complex}
    kinds = {name: rows for name, rows in kinds.items() if rows.any()}
    content: Table = {"kind": list(kinds), "n_gt": np.sum(list(kinds.values()), axis=1)}
    for key, values in scores.items():
        content[key] = np.array([values[rows].mean() for rows in kinds.values()])
    return content
