"""Why pairs of HTML tables lose points, in TEDS or GriTS."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from twinbench.core.contract import Tables
from twinbench.core.groups import Floats, Ints
from twinbench.kit import causes
from twinbench.kit.causes import Cause, Losses
from twinbench.kit.drawings import Drawing
from twinbench.kit.grid_faults import KINDS
from twinbench.kit.html_tables import Data, first_tables
from twinbench.kit.items import NOISE, largest_first
from twinbench.kit.table_causes import OTHER, Judge, draw_pair, mended_scores, quoted

_NAMES = ("no table", "table not read", *KINDS, OTHER)


@dataclass(frozen=True)
class _Weighed:
    judge: Judge
    mended: Floats  # (pairs, names): a pair's score without that cause, or NaN if it has none


def tables(
    data: Data, roots: Ints, scores: dict[str, Floats], judge_of: Callable[[Ints], Judge]
) -> Tables:
    """Return the builders of the causes of the first of the `scores`, and of their drawings."""
    metric, score = next(iter(scores.items()))
    weighed = cache(partial(_weigh, data, roots, scores, judge_of))

    def cause(place: int) -> Cause:
        gains = weighed().mended[:, place] - score
        rows = np.flatnonzero(~np.isnan(gains))
        mended = float(score.sum() + gains[rows].sum()) / score.size
        return Cause(_NAMES[place], rows.size, score.size, mended, rows[largest_first(gains[rows])])

    return causes.tables(
        lambda: Losses(metric, float(score.mean()), [*map(cause, range(len(_NAMES)))]),
        lambda pair, name: _draw(data, weighed(), score, pair, name),
    )


def _weigh(
    data: Data, roots: Ints, scores: dict[str, Floats], judge_of: Callable[[Ints], Judge]
) -> _Weighed:
    columns, pairs = np.array([*scores.values()]), np.arange(roots.size).reshape(-1, 2)
    is_wrong, is_unscored = (columns < 1 - NOISE).any(axis=0), (roots < 0).any(axis=1)
    # What scores nothing is tried once more, as the protocol strict reads it.
    anywhere = first_tables(data.markup, data.as_markdown)
    is_retried = (columns == 0).all(axis=0) & (anywhere != roots).any(axis=1)
    judge = judge_of(np.where(is_retried[:, None], anywhere, roots))
    is_retried &= (anywhere >= 0).all(axis=1)
    if_read = np.full(len(roots), np.nan)
    if is_retried.any():
        if_read[is_retried] = judge.score(pairs[is_retried])
    is_absent = (is_unscored | is_retried) & np.isnan(if_read)
    by_kind = mended_scores(judge, pairs, is_wrong & ~is_unscored & ~is_retried)
    mended = np.column_stack([np.where(is_absent, 1, np.nan), if_read, by_kind])
    is_other = is_wrong & np.isnan(mended).all(axis=1)
    return _Weighed(judge, np.column_stack([mended, np.where(is_other, 1, np.nan)]))


def _draw(data: Data, weighed: _Weighed, score: Floats, pair: int, name: str) -> Drawing:
    place, judge = _NAMES.index(name), weighed.judge
    if place == 0:
        drawing = judge.draw(np.array([2 * pair, -1]), name)[0]
        why = "The answer has no table, or one too large to compare."
        if not data.answered[pair]:
            why = "There is no usable answer."
        if not drawing.grids:
            why = "The truth has no cells."
        drawing = replace(drawing, caption=why + drawing.caption)
    else:
        both = 2 * pair + np.arange(2)
        drawing = draw_pair(judge, both, name, score[pair], weighed.mended[pair, place])
    if place <= 1 and data.texts[2 * pair + 1]:
        drawing = replace(drawing, facts={"answer": quoted(data.texts[2 * pair + 1])})
    return replace(drawing, item=data.names[pair])
