"""Rank items by their scores, and line up the `items` tables of two reports."""

from __future__ import annotations

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Floats

# Differences below this come from the order of a sum, and would differ between the languages.
NOISE = 1e-9


def side_by_side(a: Table, b: Table, fields: list[str]) -> tuple[list[str], Floats, Floats]:
    """Return the items of either table and, for each table, their row counts and column sums.

    An item may be absent, or have several rows, since a quirk can drop or repeat it.
    """
    names = list(dict.fromkeys([*a["item"], *b["item"]]))
    place = {name: k for k, name in enumerate(names)}

    def sums(table: Table) -> Floats:
        index = np.array([place[name] for name in table["item"]], np.int64)
        values = [np.ones(index.size), *(np.asarray(table[name], float) for name in fields)]
        finite = (np.where(np.isfinite(column), column, -1) for column in values)
        return np.column_stack([np.bincount(index, column, len(names)) for column in finite])

    return names, sums(a), sums(b)


def largest_first(values: Floats) -> list[int]:
    """Return the places of values from the largest down, in their own order where they tie."""
    return [*map(int, np.argsort(-np.floor(values / NOISE + 0.5), kind="stable"))]
