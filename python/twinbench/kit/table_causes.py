"""Weigh each kind of fault in pairs of tables, by scoring them anew with that kind mended."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, batches
from twinbench.formats.characters import code_points, texts_of
from twinbench.formats.html import Markup
from twinbench.kernels.backends import Choice
from twinbench.kit import grid_faults, markup_faults, teds_pairs
from twinbench.kit.drawings import Drawing
from twinbench.kit.grid_drawings import grids_of
from twinbench.kit.grid_faults import EXTRA, HEADER, KINDS, Faults
from twinbench.kit.html_cells import Cells
from twinbench.kit.items import NOISE
from twinbench.kit.table_pairs import is_past
from twinbench.kit.teds_pairs import Trees

OTHER = "other differences"

_BATCH_SIZE = 1 << 16
_MOST_QUOTED = 1000


@dataclass(frozen=True)
class Judge:
    """What a benchmark makes of (n, 2) pairs of its tables. A table may be -1 only in `draw`."""

    sizes: Ints  # of each table, in cells or elements
    score: Callable[[Ints], Floats]  # NaN for a pair that is past a limit
    mended: Callable[[Ints], Floats]  # (n, kinds): its score without each kind that it has, or NaN
    draw: Callable[[Ints, str], tuple[Drawing, Faults]]  # of one pair, for a cause


def of_grids(cells: Cells, score: Callable[[Cells, Ints], Floats], choice: Choice) -> Judge:
    """Return the judge of a benchmark that scores grids, by ``score(cells, pairs)``."""

    def examine(pairs: Ints) -> Faults:
        chosen = grid_faults.gathered(cells, pairs.ravel(), np.arange(pairs.size), pairs.size)
        return grid_faults.find_faults(chosen, True, choice)

    def mended(pairs: Ints) -> Floats:
        faults, own = examine(pairs), np.arange(pairs.size).reshape(-1, 2)
        return _each_kind(
            faults, lambda k, has: score(grid_faults.mend(faults, k, has)[0], own[has])
        )

    def draw(pair: Ints, cause: str) -> tuple[Drawing, Faults]:
        faults = examine(pair)
        return grids_of(faults, _kind(cause), []), faults

    return Judge(cells.count, partial(score, cells), mended, draw)


def of_markup(
    markup: Markup,
    roots: Ints,
    score: Callable[[Markup, Ints], Floats],
    reads_text: bool,
    tells_th: bool,
    choice: Choice,
) -> Judge:
    """Return the judge of one that scores the trees below `roots`, by ``score(markup, roots)``."""

    def examine(pairs: Ints) -> tuple[Faults, markup_faults.Layout, Bools]:
        own = np.append(roots, -1)[pairs]
        return markup_faults.find_faults(markup, own, reads_text, tells_th, choice)

    def mended(pairs: Ints) -> Floats:
        faults, layout, _ = examine(pairs)
        return _each_kind(faults, lambda k, has: score(*markup_faults.mend(faults, layout, k, has)))

    def draw(pair: Ints, cause: str) -> tuple[Drawing, Faults]:
        faults, layout, differs = examine(pair[None])
        if _kind(cause) != HEADER:
            return grids_of(faults, _kind(cause), markup.names), faults
        sides = enumerate(["true markup", "predicted markup"])
        facts = {label: markup_faults.outline(faults, layout, k) for k, label in sides}
        marked = replace(faults, kind=np.where(differs, HEADER, faults.kind))
        return replace(grids_of(marked, HEADER, markup.names), facts=facts), faults

    return Judge(markup.sizes(roots), lambda pairs: score(markup, roots[pairs]), mended, draw)


def mended_scores(judge: Judge, pairs: Ints, is_wanted: Bools) -> Floats:
    """Return `Judge.mended` of the wanted pairs, and NaN for the rest, in little memory."""
    found, rows = np.full((len(pairs), len(KINDS)), np.nan), np.flatnonzero(is_wanted)
    for batch in batches(judge.sizes[pairs[rows]].sum(axis=1), _BATCH_SIZE):
        found[rows[batch]] = judge.mended(pairs[rows[batch]])
    return found


def teds_within(
    trees: Trees,
    pairs: Ints,
    reads_text: bool,
    counts_inline: bool,
    counts_root: bool,
    choice: Choice,
) -> Floats:
    """Return the TEDS of each pair that is within the limits, and NaN for any other."""
    rows = np.flatnonzero(~is_past(teds_pairs.limits(trees, pairs, reads_text)))
    teds, distance = (
        np.full(len(pairs), np.nan),
        teds_pairs.distances(trees, pairs[rows], reads_text, choice),
    )
    teds[rows] = teds_pairs.scores(trees, pairs[rows], distance, counts_inline, counts_root)
    return teds


def draw_pair(judge: Judge, pair: Ints, cause: str, score: float, mended: float) -> Drawing:
    """Draw two tables, and say what mending a cause does to their score."""
    drawing, faults = judge.draw(pair, cause)
    sizes = "True {} by {}, predicted {} by {}.".format(*faults.cells.shape.ravel().tolist())
    # With the noise added, both languages round a half alike.
    change = f"from {score + NOISE:.3f} to {mended + NOISE:.3f}"
    caption = f"{sizes} Mending {_amount(faults, _kind(cause))} takes this table {change}."
    return replace(drawing, caption=caption + drawing.caption)


def quoted(text: str) -> str:
    """Return the start of an answer, to show beside a drawing."""
    codes = code_points([text])[0][:_MOST_QUOTED]
    return texts_of(codes, np.array([codes.size]))[0]


def _kind(cause: str) -> int:
    return KINDS.index(cause) + 1 if cause in KINDS else 0


def _each_kind(faults: Faults, rescore: Callable[[int, Bools], Floats]) -> Floats:
    found = np.full(faults.has.shape, np.nan)
    for k in np.flatnonzero(faults.has.any(axis=0)).tolist():
        found[faults.has[:, k], k] = rescore(k + 1, faults.has[:, k])
    return found


def _amount(faults: Faults, kind: int) -> str:
    if kind in (0, HEADER):
        return "the markup" if kind else "that"
    rows, columns = (np.count_nonzero(kinds == kind) for kinds in faults.line_kind)
    cells = np.bincount(faults.cells.table[faults.kind == kind], minlength=1).max()
    counts = {"row": rows, "column": columns} if kind <= EXTRA or not cells else {"cell": cells}
    return " and ".join(f"{n} {noun}{'s' * int(n > 1)}" for noun, n in counts.items() if n)
