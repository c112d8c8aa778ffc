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

_NO_SPAN = (0, 0, -1, -1)  # It occupies nothing.


@dataclass(frozen=True)
class Layout:
    """Tables by page and cells by table, each in document order. `sources` names each page.

    An outline that was set aside has no points, so it still counts but matches nothing. A cell
    whose span was set aside `is_unplaced`, and occupies nothing.
    """

    sources: list[str]
    table_page: Ints
    tables: Outlines
    cell_table: Ints
    cells: Outlines
    spans: Ints
    is_unplaced: Bools

    def place_of(self, table: int) -> str:
        """Name a table by its page, and its number there."""
        page = self.table_page[table]
        return f"{self.sources[page]}, table {table - np.searchsorted(self.table_page, page) + 1}"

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
    spans: Floats,
    run: Run,
) -> Layout:
    """Join the columns, and set aside an index that the published tool cannot place.

    A span that the reader has set aside is NaN.
    """
    is_unplaced = np.isnan(spans[:, 0])
    whole = np.where(is_unplaced[:, None], _NO_SPAN, spans).astype(np.int64)
    layout = Layout(
        sources,
        table_page,
        Outlines(*tables, partial(_source, sources, table_page)),
        cell_table,
        Outlines(*cells, partial(_source, sources, table_page[cell_table])),
        whole,
        is_unplaced,
    )

    def message_of(k: int) -> str:
        return (
            f"{layout.cells.source_of(k)}: the cell at row {whole[k, 0]}, column {whole[k, 1]}"
            " lies before the table even when counted back from its end. Number rows and"
            " columns from 0."
        )

    if (negative := layout.has_negative_index()).any():
        faulty = negative & (whole[:, :2] + layout.grid_sizes() < 0).any(axis=1)
        run.set_aside("ctdar:index", faulty, message_of)
        whole[faulty], is_unplaced[faulty] = _NO_SPAN, True
    return layout


def without_tangles(layout: Layout, run: Run) -> tuple[Layout, Bools]:
    """Set aside each page with an outline that is too tangled to measure, and mark those pages."""
    sides = layout.tables, layout.cells
    page = np.r_[layout.table_page, layout.table_page[layout.cell_table]]
    tangled = np.concatenate([side.count * np.isnan(side.area(False)) for side in sides])
    is_tangled = np.bincount(page, tangled, len(layout.sources)) > 0
    if not is_tangled.any():
        return layout, is_tangled

    def message_of(k: int) -> str:
        return (
            f"{layout.sources[k]}: an outline of {tangled[page == k].max()} points is too tangled"
            " to measure, so the page is unreadable. Check the order of its points, or simplify it."
        )

    run.set_aside("tables:outline", is_tangled, message_of)
    tables = ~is_tangled[layout.table_page]
    cells = tables[layout.cell_table]
    rest = make_layout(
        layout.sources,
        layout.table_page[tables],
        _chosen(layout.tables, tables),
        (np.cumsum(tables) - 1)[layout.cell_table[cells]],
        _chosen(layout.cells, cells),
        np.where(layout.is_unplaced[:, None], np.nan, layout.spans)[cells],
        run,
    )
    return rest, is_tangled


def _chosen(outlines: Outlines, marked: Bools) -> Shapes:
    return outlines.points[np.repeat(marked, outlines.count)], outlines.count[marked]


def _source(sources: list[str], page: Ints, item: int) -> str:
    return sources[int(page[item])]
