"""Why pages lose points: whole tables that are wrong, and the faults of the matched ones."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.contract import Scored, Table
from twinbench.core.groups import Bools, Floats, Ints, expand
from twinbench.core.run import Run
from twinbench.formats.characters import code_points, texts_of
from twinbench.formats.html import Markup, parse
from twinbench.formats.raw_cells import RawCells
from twinbench.kernels.backends import Choice, choose
from twinbench.kit import table_causes, teds_pairs
from twinbench.kit.causes import Cause, Losses
from twinbench.kit.grid_faults import KINDS
from twinbench.kit.html_cells import Cells, make_cells
from twinbench.kit.items import NOISE, largest_first
from twinbench.kit.table_causes import OTHER, Judge
from twinbench.scorers.doctables.candidates import Candidates
from twinbench.scorers.doctables.grids import fill
from twinbench.scorers.doctables.pieces import find_hosts
from twinbench.scorers.doctables.scoring import Detail


@dataclass(frozen=True)
class Weighed:
    """A row is a true table with its match, or a predicted one without any."""

    losses: Losses
    judge: Judge
    choice: Choice
    host: Ints  # for each row: the one that it is a piece of, or -1
    mended: Floats  # (rows, kinds): its TEDS without that kind of fault, or NaN if it has none


def weigh(scored: Scored[Detail], judged: Table, run: Run) -> Weighed:
    """Find the causes in the `judged` rows. Every mending keeps the matches as they are."""
    found, tables, teds = scored.detail.found, judged["tables"], judged["teds"]
    counted = scored.parts["counted"][judged["page"]] > 0
    has_true, has_pred = counted & (tables[:, 0] >= 0), tables[:, 1] >= 0
    split, merged = find_hosts(found, tables, 1), find_hosts(found, tables, 0)
    merged[np.isin(merged, split)] = -1
    host, rows = np.maximum(split, merged), np.arange(teds.size)
    is_split, is_merged = np.isin(rows, split), np.isin(rows, merged)
    is_missed, is_invented = has_true & ~has_pred & (host < 0), counted & ~has_true & (host < 0)

    choice = choose(run.options["backend"], run.options["threads"])
    is_wrong = has_true & has_pred & ~is_split & ~is_merged & (teds < 1 - NOISE)
    is_zeroed = np.isin(
        tables[:, 0] * 2**32 + tables[:, 1], found.pairs[found.is_past] @ [2**32, 1]
    )
    is_zeroed |= found.has_odd_span[tables].any(axis=1)
    judge = _judge(found, run, choice)
    mended = table_causes.mended_scores(judge, tables, is_wrong & ~is_zeroed)
    has = ~np.isnan(mended)
    if not run.has("root-not-counted"):
        mended = np.maximum(mended, 0)

    sides = 1 if run.has("invented-tables-free") else 2
    cause = partial(_cause, scored, judged, sides)
    none, whole, is_other = np.zeros(teds.size), 1 - teds, is_wrong & ~has.any(axis=1)
    is_swallowed = merged >= 0
    causes = [
        cause("missed tables", is_missed, whole * is_missed, none + is_missed),
        cause("invented tables", is_invented & (sides == 2), none, none - is_invented),
        cause("split tables", is_split, whole * is_split, none - (split >= 0)),
        cause("merged tables", is_merged, whole * (is_merged | is_swallowed), none + is_swallowed),
        *(
            cause(name, has[:, k], np.where(has[:, k], mended[:, k] - teds, 0), none)
            for k, name in enumerate(KINDS)
        ),
        cause(OTHER, is_other, whole * is_other, none),
    ]
    score = float(scored.parts["teds"].sum() / scored.parts["counted"].sum())
    return Weighed(Losses("teds", score, causes), judge, choice, host, mended)


def _cause(
    scored: Scored[Detail],
    judged: Table,
    sides: int,
    name: str,
    has: Bools,
    more_teds: Floats,
    more_tables: Floats,
) -> Cause:
    """Score the pages anew, when each row adds this much to their TEDS and predicted tables."""
    parts, page = scored.parts, judged["page"]
    gained, added = (
        np.bincount(page, more, parts["teds"].size) for more in (more_teds, more_tables)
    )
    tables = parts["n_gt"] + (sides - 1) * (parts["n_pred"] + added)
    teds = sides * (parts["teds_sum"] + gained) / np.maximum(tables, 1)
    rows = np.flatnonzero(has)
    rows = rows[largest_first(more_teds[rows])]
    rows = rows[largest_first((teds - parts["teds"])[page[rows]])]
    out_of = parts["n_pred" if name in ("invented tables", "merged tables") else "n_gt"].sum()
    return Cause(name, rows.size, int(out_of), float(teds.sum() / np.count_nonzero(tables)), rows)


def _judge(found: Candidates, run: Run, choice: Choice) -> Judge:
    divisor = run.has("inline-tags-counted"), not run.has("root-not-counted")

    def of_markup(markup: Markup, roots: Ints) -> Floats:
        trees = teds_pairs.trees_of_markup(markup, roots.ravel(), markup.named("td"))
        pairs = np.arange(roots.size).reshape(-1, 2)
        return table_causes.teds_within(trees, pairs, True, *divisor, choice)

    def of_cells(cells: Cells, pairs: Ints) -> Floats:
        trees = teds_pairs.trees_of_cells(_tiled(cells))
        return table_causes.teds_within(trees, pairs, True, *divisor, choice)

    if not run.has("markup-compared"):
        return table_causes.of_grids(found.cells, of_cells, choice)
    markup = parse(found.cleaned)
    roots = markup.first(markup.named("table"), np.arange(found.page.size))
    return table_causes.of_markup(markup, roots, of_markup, True, False, choice)


def _tiled(cells: Cells) -> Cells:
    """Fill the gaps of mended grids, as reading would. One that grew too large has no cells."""
    total = cells.count.size
    kept = np.flatnonzero(cells.slots[cells.table] <= limit("grid_slots"))
    count = cells.text_count[kept]
    texts = texts_of(cells.text[expand(cells.text_start[kept], count)[1]], count)
    is_odd = np.zeros(kept.size, bool)
    raw = RawCells(cells.table[kept], cells.place[kept], cells.spans[kept], is_odd, texts)
    raw = fill(raw, total, False)[0]
    return make_cells(raw.table, raw.place, raw.spans, *code_points(raw.texts), total)
