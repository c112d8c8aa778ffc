"""Trace wrong adjacency relations back to faults of cells.

The true and the predicted cells form one list here, and a cell's `partner` is the place in it of
the other side's cell that stands for it, or -1. A *fault* is a place in `cause_names()`.
"""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Bools, Ints, find_rows

_NAMES = (
    "empty rows or columns",
    "extra rows or columns",
    "missing rows or columns",
    "split or merged cells",
    "extra cells",
    "missing cells",
    "spans",
    "shifted cells",
)


def cause_names() -> tuple[str, ...]:
    """Return the causes. A relation with two takes the earlier; a sound cell has the last."""
    return _NAMES


def fault_of(name: str) -> int:
    """Return the number that stands for a cause."""
    return _NAMES.index(name)


def find_faults(table: Ints, spans: Ints, partner: Ints, is_true: Bools, is_alone: Bools) -> Ints:
    """Return the fault of each cell that shows in the grids, whatever its outline.

    Args:
        table: The table of each cell; the two sides share no number.
        spans: (n, 4) inclusive start row, start column, end row and end column.
        is_alone: Marks the cells for which the other side has nothing. One that has no partner
            and is not alone is part of a split or a merger.
    """
    fault = np.full(table.size, fault_of("shifted cells"))
    extent = spans[:, 2:] - spans[:, :2]
    fault[(extent != extent[partner]).any(axis=1)] = fault_of("spans")
    fault[partner < 0] = fault_of("split or merged cells")
    fault[is_alone] = np.where(is_true, fault_of("missing cells"), fault_of("extra cells"))[
        is_alone
    ]
    for axis in (0, 1):
        lines = np.column_stack([table, spans[:, axis]])
        in_lone_line = find_rows(lines, np.unique(lines[~is_alone], axis=0)) < 0
        fault[in_lone_line & is_true] = fault_of("missing rows or columns")
        fault[in_lone_line & ~is_true] = fault_of("extra rows or columns")
    return fault


def blame_relations(first: Ints, second: Ints, vertical: Ints, partner: Ints, fault: Ints) -> Ints:
    """Return the fault behind each of the wrong relations of both sides.

    It is that of one of its two cells. If they are sound, it is that of a wrong relation that
    takes its place, as an extra cell between two true neighbours costs them their relation.
    """
    own = np.minimum(fault[first], fault[second])
    nearby = own
    for cell in (first, second):
        end = 2 * np.maximum(cell, partner[cell]) + vertical
        earliest = np.full(2 * fault.size, len(_NAMES))
        np.minimum.at(earliest, end, own)
        nearby = np.minimum(nearby, earliest[end])
    # An extra row or column also stretches the cells that span it.
    return np.where(own < fault_of("spans"), own, nearby)
