"""GriTS's steps, as `evaluate` calls them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.groups import Floats, Ints, expand, starts_of
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.kernels.backends import Choice, choose
from twinbench.kernels.edits import POPULAR_FROM, align_grids, compare_sequences
from twinbench.kit.html_cells import Cells, lay_out
from twinbench.kit.html_scores import Scores, reduce, report, resampler
from twinbench.kit.html_tables import (
    Pairs,
    batches,
    blocks_of,
    coverage,
    fingerprint,
    read,
    read_truth,
)
from twinbench.kit.items import NOISE

__all__ = [
    "check",
    "coverage",
    "fingerprint",
    "read",
    "read_truth",
    "reduce",
    "report",
    "resampler",
    "score",
]

_MEASURES = ("union", "enclosing", "subsequence", "blocks", "unpopular_blocks")


@dataclass(frozen=True)
class _Grids:
    """The slots of some pairs' tables, by rows and table after table."""

    grids: Ints  # as `align_grids` takes them
    table: Ints
    place: Ints
    cell: Ints  # -1 in a slot that no cell fills


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many tables have a prediction, and how many there are."""
    pairs, _ = read(pred, gt, options, run)
    _cells(pairs, catalog.entry("grits").quirks_of("published"), run)
    answered, total = coverage(pairs)
    return answered, None if gt is None else total


def score(data: Pairs, options: Options, quirks: Quirks, run: Run) -> Scores:
    """Return each pair's GriTS, precision and recall, by topology and by content."""
    choice = choose(options["backend"], options["threads"])
    roots, cells = _cells(data, quirks, run)
    # Every measure is taken, so that the notes can count the tables that a quirk changes.
    parts = []
    for part in batches((cells.slots.astype(np.int64) + 1).reshape(-1, 2).prod(axis=1)):
        tables = slice(2 * part.start, 2 * part.stop)
        grids = _fill(cells, tables)
        parts.append([*_topology(cells, grids, choice), *_content(cells, tables, grids, choice)])
    sums = dict(zip(_MEASURES, np.hstack(parts), strict=True))
    for quirk, a, b in (
        ("enclosing-box-iou", "enclosing", "union"),
        ("blocks-not-lcs", "blocks", "subsequence"),
        ("popular-characters", "unpopular_blocks", "blocks"),
    ):
        data.note(run, quirk, np.abs(sums[a] - sums[b]) > NOISE)

    blocks = "unpopular_blocks" if "popular-characters" in quirks else "blocks"
    top = "enclosing" if "enclosing-box-iou" in quirks else "union"
    con = blocks if "blocks-not-lcs" in quirks else "subsequence"
    slots, is_scored = cells.shape.prod(axis=1).reshape(-1, 2).T, (roots >= 0).all(axis=1)
    values: dict[str, Floats] = {}
    for name, measure in (("top", top), ("con", con)):
        recall, precision = np.where(slots > 0, sums[measure] / np.maximum(slots, 1), 1) * is_scored
        grits = 2 * precision * recall / np.where(precision + recall > 0, precision + recall, 1)
        values |= {f"grits_{name}": grits, f"precision_{name}": precision, f"recall_{name}": recall}
    return Scores(data, roots, values, ("grits_con", "grits_top"))


def _cells(pairs: Pairs, quirks: Quirks, run: Run) -> tuple[Ints, Cells]:
    markup = pairs.markup
    roots = markup.first(markup.named("table"))[pairs.documents(quirks, run)]
    is_odd = markup.named("td", "th") & ~(markup.spans >= 1).all(axis=1)
    pairs.note(run, "odd-spans", pairs.holds(roots, is_odd))
    cells = lay_out(markup, roots)
    pairs.refuse(run, cells.slots.reshape(-1, 2).max(axis=1), "grid_slots", "grits")
    characters = np.bincount(cells.table, cells.text_count, roots.size).astype(float)
    pairs.refuse_large(run, cells.shape.prod(axis=1).reshape(-1, 2), characters.reshape(-1, 2))
    return roots, cells


def _fill(cells: Cells, tables: slice) -> _Grids:
    shape = cells.shape[tables]
    first, width = starts_of(shape.prod(axis=1)), shape[:, 1]
    table, index = expand(np.zeros_like(first), shape.prod(axis=1))
    own = np.arange(*np.searchsorted(cells.table, [tables.start, tables.stop]))
    cell, offset = expand(np.zeros_like(own), cells.spans[own].prod(axis=1))
    cell, owner = own[cell], cells.table[own[cell]] - tables.start
    row, column = cells.place[cell].T + np.divmod(offset, cells.spans[cell, 1])
    filling = np.full(table.size, -1)
    np.maximum.at(filling, first[owner] + row * width[owner] + column, cell)
    place = np.column_stack(np.divmod(index, width[table]))
    return _Grids(np.column_stack([first, shape]).reshape(-1, 6), table, place, filling)


def _topology(cells: Cells, grids: _Grids, choice: Choice) -> list[Floats]:
    """Item 0 of each table is the box of a plain cell; the slots of spanning cells follow."""
    slot = np.flatnonzero(grids.cell >= 0)
    slot = slot[cells.spans[grids.cell[slot]].max(axis=1) > 1]
    cell, table = grids.cell[slot], grids.table[slot]
    count = 1 + np.bincount(table, minlength=2 * len(grids.grids))
    item, index = np.zeros_like(grids.cell), np.arange(slot.size) + table + 1
    item[slot] = index - starts_of(count)[table]
    low, high = np.zeros((2, count.sum())), np.ones((2, count.sum()))
    low[:, index] = (cells.place[cell] - grids.place[slot]).T
    high[:, index] = low[:, index] + cells.spans[cell].T
    area, blocks = (high - low).prod(axis=0), blocks_of(count)

    by_union, by_enclosing = [], []
    for first_a, m, first_b, n in blocks.tolist():
        a, b = np.s_[..., first_a : first_a + m, None], np.s_[..., None, first_b : first_b + n]
        common = (np.minimum(high[a], high[b]) - np.maximum(low[a], low[b])).prod(axis=0)
        around = (np.maximum(high[a], high[b]) - np.minimum(low[a], low[b])).prod(axis=0)
        by_union.append((common / (area[a] + area[b] - common)).ravel())
        by_enclosing.append((common / around).ravel())
    rewards = map(np.concatenate, (by_union, by_enclosing))
    return [align_grids(item, grids.grids, blocks, reward, choice) for reward in rewards]


def _content(cells: Cells, tables: slice, grids: _Grids, choice: Choice) -> list[Floats]:
    """Item 0 of each table is the empty text; its cells follow."""
    first, count = starts_of(cells.count)[tables], cells.count[tables]
    item = np.where(grids.cell >= 0, grids.cell - first[grids.table] + 1, 0)
    table, cell = expand(first, count)
    start, length = np.zeros((2, cell.size + count.size), np.int64)
    index = np.arange(cell.size) + table + 1
    start[index], length[index] = cells.text_start[cell], cells.text_count[cell]
    blocks = blocks_of(count + 1)

    def aligned(measure: str, chosen: Any) -> Floats:
        rewards = compare_sequences(cells.text, start, length, blocks[chosen], measure, choice)
        return align_grids(item, grids.grids[chosen], blocks[chosen], rewards, choice)

    by_subsequence, by_blocks = aligned("subsequence", np.s_[:]), aligned("blocks", np.s_[:])
    long = np.unique(table[(length[index] >= POPULAR_FROM) & (table % 2 == 1)] // 2)
    by_unpopular = by_blocks.copy()
    by_unpopular[long] = aligned("unpopular_blocks", long)
    return [by_subsequence, by_blocks, by_unpopular]
