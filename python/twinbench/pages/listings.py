"""Tables as rows of text, cut to an allowance of rows and bytes."""

from __future__ import annotations

import html
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.layout import Metrics
from twinbench.pages.wording import clipped, number

MOST_ROWS = 1000

_CELL_MARKUP = len('<td class="text"></td>')


@dataclass(frozen=True)
class Listing:
    """What a page shows of one table."""

    headings: list[str]
    is_text: list[bool]
    rows: list[list[str]]
    total: int  # the rows of the whole table
    by_score: bool  # whether the rows start from the lowest score, not from the table's top


def of_metrics(columns: Mapping[str, Metrics], allowance: int) -> Listing | None:
    """Return every metric, with a column for each protocol or side."""
    keys = list(dict.fromkeys(key for metrics in columns.values() for key in metrics))
    values = {name: [metrics.get(key) for key in keys] for name, metrics in columns.items()}
    return of_table({"metric": keys, **values}, allowance, mixed=True)


def of_table(table: Table, allowance: int, mixed: bool = False) -> Listing | None:
    """Return as many rows as fit in `allowance` bytes, or None if the table has none.

    In a `mixed` table a column holds counts and fractions alike.
    """
    total = len(next(iter(table.values()), ()))
    if not total:
        return None
    by_score = "score" in table
    order = np.argsort(table["score"], kind="stable") if by_score else np.arange(total)
    chosen = order[:MOST_ROWS].tolist()
    is_text = [isinstance(column[0], str) for column in table.values()]
    columns = [
        [clipped(column[k]) for k in chosen] if text else _numbers(column, chosen, mixed)
        for column, text in zip(table.values(), is_text, strict=True)
    ]
    rows = [list(row) for row in zip(*columns, strict=True)]
    sizes = [sum(_size(cell) for cell in row) for row in rows]
    rows = rows[: np.searchsorted(np.cumsum(sizes), allowance)]
    return Listing([clipped(name) for name in table], is_text, rows, total, by_score)


def _size(cell: str) -> int:
    return len(html.escape(cell).encode(errors="replace")) + _CELL_MARKUP


def _numbers(column: Any, chosen: list[int], mixed: bool) -> list[str]:
    # By value and not by type, since MATLAB saves counts as doubles.
    if getattr(column, "dtype", None) == np.bool_:
        return ["yes" if column[k] else "no" for k in chosen]
    values = np.asarray(column, float)
    whole = ~np.isfinite(values) | (values == np.floor(values))
    if not mixed:
        whole[:] = whole.all()
    return [number(values[k], 0 if whole[k] else 4) for k in chosen]
