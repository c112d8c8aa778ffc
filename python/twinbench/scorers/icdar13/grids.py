"""Tables as the grids that the kit compares cell by cell."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.groups import Ints, expand, place_in_run, starts_of
from twinbench.core.run import Run
from twinbench.formats.characters import code_points
from twinbench.kernels.backends import choose
from twinbench.kit.grid_faults import Faults, find_faults
from twinbench.kit.html_cells import Cells, make_cells
from twinbench.kit.matching import pairs_within
from twinbench.scorers.icdar13.layout import Layout
from twinbench.scorers.icdar13.relations import normal_texts

# An index may be in the billions, so long gaps and spans are shortened.
_LONGEST_STEP = 16
_MOST_FILLED_SLOTS = 50_000
_BLANKS = re.compile(r"\s+", re.ASCII)


@dataclass(frozen=True)
class Grids:
    """`cells` have the texts as they are compared; `text`, as they were given."""

    cells: Cells
    text: list[str]


def joined(truth: Layout, pred: Layout) -> Layout:
    """Return the true tables followed by the predicted ones, each with its own side's file."""
    return Layout(
        [],
        np.r_[truth.file, pred.file],
        np.r_[truth.page, pred.page],
        np.vstack([truth.corners, pred.corners]),
        np.r_[truth.cell_table, pred.cell_table + truth.file.size],
        np.vstack([truth.cell_span, pred.cell_span]),
        truth.cell_text + pred.cell_text,
    )


def make_grids(layout: Layout, tables: Ints, run: Run) -> Grids:
    """Lay these tables out from row and column 0, with an empty cell in each blank slot."""
    table, cell = pairs_within(tables, layout.cell_table)
    spans = layout.cell_span[cell]
    words = np.array(
        normal_texts([layout.cell_text[k] for k in cell], run.options["ignore_chars"]), object
    )
    exists = (words != "") & (spans[:, 2:] >= spans[:, :2]).all(axis=1)
    table, cell, spans = table[exists], cell[exists], spans[exists]
    edges = np.column_stack([_shortened(table, spans[:, k], spans[:, k + 2] + 1) for k in (0, 1)])
    place, extent = edges[:, ::2], edges[:, 1::2] - edges[:, ::2]
    bare = make_cells(table, place, extent, np.zeros(0, np.int32), 0 * table, tables.size)
    blank_table, blank_place = _blank_slots(bare)

    table, place = np.r_[table, blank_table], np.vstack([place, blank_place])
    order = np.lexsort((place[:, 1], place[:, 0], table))
    extent, blanks = np.vstack([extent, np.ones_like(blank_place)]), [""] * blank_table.size
    compared, given = [*words[exists], *blanks], [layout.cell_text[k] for k in cell] + blanks
    texts = code_points([compared[k] for k in order])
    cells = make_cells(table[order], place[order], extent[order], *texts, tables.size)
    return Grids(cells, [given[k] for k in order])


def compare_grids(cells: Cells, run: Run) -> Faults:
    """Find what differs between the first table and the second, the next two, and so on."""
    return find_faults(cells, True, choose(run.options["backend"], run.options["threads"]))


def as_given(grids: Grids) -> Cells:
    """Return the cells with the texts that were given, less the XML's indents and line ends."""
    codes, counts = code_points([_BLANKS.sub(" ", text).strip(" ") for text in grids.text])
    return replace(grids.cells, text=codes, text_start=starts_of(counts), text_count=counts)


def _shortened(table: Ints, start: Ints, stop: Ints) -> Ints:
    """Return the (n, 2) start and stop of each range, counted from its table's first."""
    edges = np.column_stack([np.tile(table, 2), np.r_[start, stop]])
    distinct, which = np.unique(edges, axis=0, return_inverse=True)
    reach = np.cumsum(np.clip(np.diff(distinct[:, 1], prepend=0), 0, _LONGEST_STEP))
    first = np.arange(reach.size) - place_in_run(distinct[:, 0])
    return np.asarray((reach - reach[first])[which.ravel()].reshape(2, -1).T)


def _blank_slots(cells: Cells) -> tuple[Ints, Ints]:
    """Return the table and the place of each slot that no cell covers."""
    width, is_filled = cells.shape[:, 1], cells.slots <= _MOST_FILLED_SLOTS
    sizes = cells.shape[:, 0] * width * is_filled
    table, slot = expand(0 * sizes, sizes)
    cell, step = expand(0 * cells.table, cells.spans.prod(axis=1) * is_filled[cells.table])
    row, column = cells.place[cell].T + np.divmod(step, cells.spans[cell, 1])
    is_blank, owner = np.ones(table.size, bool), cells.table[cell]
    is_blank[starts_of(sizes)[owner] + row * width[owner] + column] = False
    return table[is_blank], np.column_stack(np.divmod(slot, width[table]))[is_blank]
