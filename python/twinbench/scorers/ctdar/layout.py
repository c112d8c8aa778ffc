"""The tables and cells of many pages, as validated columns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.polygons import Outlines

Shapes = tuple[Floats, Ints]
"""Points that lie end to end, and how many each outline has."""

NO_SPAN = (0, 0, -1, -1)
"""Occupies nothing: what a check goes on with in place of a faulty span."""


@dataclass(frozen=True)
class Layout:
    """Tables by page and cells by table, each in document order. `sources` names each page."""

    sources: list[str]
    table_page: Ints
    tables: Outlines
    cell_table: Ints
    cells: Outlines
    spans: Ints

    def has_negative_index(self) -> Bools:
        """Mark the cells that occupy a row or column before 0."""
        start, end = self.spans[:, :2], self.spans[:, 2:]
        return np.asarray((start < 0).any(axis=1) & (end >= start).all(axis=1))

    def grid_sizes(self) -> Ints:
        """Return the (n, 2) numbers of rows and columns of each cell's table, at least 1."""
        sizes = np.ones((self.table_page.size, 2), np.int64)
        np.maximum.at(sizes, self.cell_table, np.maximum(self.spans[:, :2], self.spans[:, 2:]) + 1)
        return sizes[self.cell_table]


def make_layout(
    sources: list[str],
    table_page: Ints,
    tables: Shapes,
    cell_table: Ints,
    cells: Shapes,
    spans: Ints,
    run: Run,
) -> Layout:
    """Join the columns; refuse an index that the published tool cannot place."""
    layout = Layout(
        sources,
        table_page,
        Outlines(*tables, partial(_source, sources, table_page)),
        cell_table,
        Outlines(*cells, partial(_source, sources, table_page[cell_table])),
        spans,
    )

    def message_of(k: int) -> str:
        return (
            f"{layout.cells.source_of(k)}: the cell at row {spans[k, 0]}, column {spans[k, 1]}"
            " lies before the table even when counted back from its end. Number rows and"
            " columns from 0."
        )

    if (negative := layout.has_negative_index()).any():
        faulty = negative & (spans[:, :2] + layout.grid_sizes() < 0).any(axis=1)
        run.refuse("ctdar:index", faulty, message_of)
        spans[faulty] = NO_SPAN
    return layout


def _source(sources: list[str], page: Ints, item: int) -> str:
    return sources[int(page[item])]
