"""The adjacency relations between the cells of each table."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Ints, expand, find_sorted, opens_run
from twinbench.core.run import Run
from twinbench.kit.budgets import over_budget
from twinbench.kit.spans import Bands, covers_too_much, expand_spans, too_much_message
from twinbench.scorers.ctdar.layout import Layout

_MOST_EXTRA_PAIRS = limit("extra_neighbours", "ctdar")
"""How many pairs of cells may face each other in one direction, beyond one for each slot."""


@dataclass(frozen=True)
class Relations:
    """Distinct triples: cell `second` follows cell `first` along a row, or down a column."""

    first: Ints
    second: Ints
    vertical: Ints


def find_relations(layout: Layout, wrap: bool, run: Run) -> tuple[Relations, Bools]:
    """Return the relations of all tables, and mark the cells that have no place in a grid.

    With `wrap`, index -1 is a table's last. A table past a limit is set aside with all its cells.
    """
    cell, spans = _wrapped(layout) if wrap else (np.arange(len(layout.spans)), layout.spans)
    table = layout.cell_table[cell]
    is_too_wide = covers_too_much(table, spans, layout.table_page.size)
    run.set_aside("tables:spans", is_too_wide, lambda k: too_much_message(layout.place_of(k)))
    kept = np.flatnonzero(~is_too_wide[table])
    slots = expand_spans(table[kept], spans[kept])
    cell = cell[kept[slots.cell]]

    across, crowded_across = _neighbours(layout, cell, slots.row, slots.col, slots.cols)
    down, crowded_down = _neighbours(layout, cell, slots.col, slots.row, slots.rows)
    is_crowded = crowded_across | crowded_down
    reason = "too many cells share the same rows and columns. Check their indices."
    run.set_aside("tables:spans", is_crowded, lambda k: f"{layout.place_of(k)}: {reason}")
    is_unplaced = layout.is_unplaced | (is_too_wide | is_crowded)[layout.cell_table]

    first, second = np.divmod(np.concatenate([across, down]), max(len(layout.spans), 1))
    vertical, placed = np.repeat([0, 1], [across.size, down.size]), ~is_unplaced[first]
    return Relations(first[placed], second[placed], vertical[placed]), is_unplaced


def blanks_between(layout: Layout, first: Ints, second: Ints, vertical: Ints) -> Ints:
    """Return how many blank columns, or rows where `vertical`, lie between neighbouring cells."""
    return np.maximum(layout.spans[second, 1 - vertical] - layout.spans[first, 3 - vertical] - 1, 0)


def shared_relations(truth: Relations, pred: Relations, mapped: Ints) -> tuple[Bools, Bools]:
    """Mark the true relations that map to a predicted one, and the predicted ones that they map to.

    `mapped` has the predicted cell of each true one, or -1.
    """
    base = 2 + max(cells.max(initial=0) for cells in (mapped, pred.first, pred.second))

    def keys(first: Ints, second: Ints, vertical: Ints) -> Ints:
        return np.asarray(((first + 1) * base + second + 1) * 2 + vertical)

    wanted = keys(mapped[truth.first], mapped[truth.second], truth.vertical)
    given = keys(pred.first, pred.second, pred.vertical)
    return find_sorted(wanted, np.sort(given)) >= 0, find_sorted(given, np.sort(wanted)) >= 0


def _wrapped(layout: Layout) -> tuple[Ints, Ints]:
    """Split each range at 0, and move its negative part to the end of the table."""
    cell, spans = np.arange(len(layout.spans)), layout.spans
    if not layout.has_negative_index().any():
        return cell, spans
    sizes = layout.grid_sizes()
    for axis in (0, 1):
        negative = np.flatnonzero(spans[:, axis] < 0)
        moved, spans = spans[negative], spans.copy()
        moved[:, axis + 2] = np.minimum(moved[:, axis + 2], -1)
        moved[:, axis::2] += sizes[cell[negative], axis, None]
        spans[negative, axis] = 0
        cell, spans = np.concatenate([cell, cell[negative]]), np.vstack([spans, moved])
    return cell, spans


def _neighbours(
    layout: Layout, cell: Ints, line: Ints, band: Ints, bands: Bands
) -> tuple[Ints, Bools]:
    """Return ``first * cells + second`` for the cells that follow each other along the lines.

    The tables that would take their number past the limit are left out, and marked.

    The rule: in a line (a row, or a column), every cell of a slot is related to every cell of the
    next slot that is not blank. The exception is two cells with the same four indices in slots
    that touch, so a spanning cell is not its own neighbour. `relations` in tests/naive/ctdar.py
    does this with loops. The arguments have an entry for each cell in each slot.
    """
    order = np.lexsort((band, line))
    cell, line, band = cell[order], line[order], band[order]
    opens = opens_run(line, band)
    slot, start = np.cumsum(opens) - 1, np.flatnonzero(opens)
    size = np.diff(start, append=cell.size)

    # Entries face the next slot of their line. In a band over one position wide they also face
    # their own slot, which matters only where cells overlap.
    follows = np.roll(~opens_run(line[start]), -1)
    own = size * ((size > 1) & (bands.stop - bands.start > 1)[band[start]])
    counts = (own + np.roll(size, -1) * follows)[slot]
    table = layout.cell_table[cell]
    extra = np.bincount(table, counts - 1, layout.table_page.size)
    is_crowded = over_budget(extra, _MOST_EXTRA_PAIRS)
    a, b = expand((start + size - own)[slot], counts * ~is_crowded[table])
    touch = bands.start[band[b]] <= bands.stop[band[a]]
    a, b = cell[a], cell[b]
    for index in layout.spans.T:
        touch &= index[a] == index[b]
    pairs = np.sort((a * len(layout.spans) + b)[~touch])
    return pairs[opens_run(pairs)], is_crowded
