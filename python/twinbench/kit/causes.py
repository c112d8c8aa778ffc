"""Why a system loses points: each cause, with the score that mending it alone would give."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.groups import Ints
from twinbench.kit import drawings
from twinbench.kit.drawings import Drawing
from twinbench.kit.items import NOISE, largest_first

_MOST_DRAWN = 12
_MOST_OF_A_CAUSE = 4
_LEADING = 3  # These causes get a turn ahead, or many small ones would take most drawings.


@dataclass(frozen=True)
class Cause:
    """One kind of error. The catalog entry's ``explain.causes`` says what each name means."""

    name: str
    count: int  # of the things that have it, such as boxes or cells
    out_of: int
    mended: float  # the metric, were this cause alone put right
    rows: Ints  # what to draw for it, worst first


@dataclass(frozen=True)
class Losses:
    """The causes that lower one metric. Of two that regain the same, the earlier comes first."""

    metric: str
    score: float
    causes: list[Cause]


def tables(find: Callable[[], Losses], draw: Callable[[int, str], Drawing]) -> Tables:
    """Return the builders of causes and of the drawings' tables.

    ``draw(row, name)`` draws one of a cause's rows. Nothing is found or drawn until a table is
    asked for.
    """
    losses = cache(find)
    return {
        "causes": lambda: _cause_table(losses()),
        **drawings.tables(lambda: _worst_of_each(_ranked(losses()), draw)),
    }


def _regained(losses: Losses, cause: Cause) -> float:
    gain = cause.mended - losses.score
    return gain if abs(gain) >= NOISE else 0.0  # also where the metric is undefined


def _ranked(losses: Losses) -> list[Cause]:
    present = [cause for cause in losses.causes if cause.count]
    return [present[k] for k in largest_first(np.array([_regained(losses, c) for c in present]))]


def _cause_table(losses: Losses) -> Table:
    ranked = _ranked(losses)
    return {
        "cause": [cause.name for cause in ranked],
        "count": np.array([cause.count for cause in ranked], np.int64),
        "out_of": np.array([cause.out_of for cause in ranked], np.int64),
        "metric": [losses.metric] * len(ranked),
        "mended": np.array([cause.mended for cause in ranked], float),
        "regained": np.array([_regained(losses, cause) for cause in ranked], float),
    }


def _worst_of_each(
    ranked: list[Cause], draw: Callable[[int, str], Drawing]
) -> list[tuple[str, Drawing]]:
    """The causes take turns to add their worst item that is not yet drawn."""
    waiting = [iter(cause.rows[:_MOST_DRAWN].tolist()) for cause in ranked]
    drawn: dict[str, tuple[int, Drawing]] = {}
    places = [*range(len(ranked))]
    for place in places[:_LEADING] + places * (_MOST_OF_A_CAUSE - 1) + places[_LEADING:]:
        if len(drawn) == _MOST_DRAWN:
            break
        for row in waiting[place]:
            drawing = draw(row, ranked[place].name)
            if drawing.item not in drawn:
                drawn[drawing.item] = place, drawing
                break
    by_cause = sorted(drawn.values(), key=lambda one: one[0])
    return [(ranked[place].name, drawing) for place, drawing in by_cause]
