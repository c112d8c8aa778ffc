"""Curves, spreads and intervals as SVG coordinates."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Floats

MOST_PANELS = 36

# The style sheet has this many pairs of colour and dash. More curves get a panel each.
_STYLES = 6
_MOST_POINTS = 300
_MOST_DOTS = 12
_SIDE = 1000
_MOST_SPREADS = 24
_PERCENTILES = ("p10", "p25", "median", "p75", "p90")


@dataclass(frozen=True)
class Line:
    """One curve as paths in a square of 1,000 units; `dots` marks the points of a short one."""

    name: str
    style: int
    path: str
    dots: str


@dataclass(frozen=True)
class Curves:
    """Panels that share their axes. Each is a title, or "", and its lines."""

    panels: list[tuple[str, list[Line]]]
    legend: dict[str, int]  # each line's style, by name
    ticks: list[tuple[float, str]]  # places along x in percent, and their labels
    left_out: int


@dataclass(frozen=True)
class Spread:
    """Signed values. `places` has their five percentiles in percent of the width, with 0 at 50."""

    name: str
    unit: str
    median: float
    places: list[float]


def of_report(table: Table) -> Curves | None:
    """Return a report's curves in one panel or, if they are too many to tell apart, in one each."""
    curves = _by_name(table)
    if len(curves) <= _STYLES:
        return _drawn({"": curves}, list(curves))
    return _drawn({name: {"": points} for name, points in curves.items()}, [""])


def of_sides(tables: Mapping[str, Table]) -> Curves | None:
    """Return a panel for each curve, with a line for each side that has it."""
    panels: dict[str, dict[str, Floats]] = {}
    for side, table in tables.items():
        for name, points in _by_name(table).items():
            panels.setdefault(name, {})[side] = points
    return _drawn(panels, list(tables))


def whiskers(differences: Mapping[str, Mapping[str, Any]]) -> dict[str, list[float]]:
    """Return the low end, difference and high end of each metric in percent, with 0 at 50."""
    found = {
        key: [d["interval"][0], d["delta"], d["interval"][1]] for key, d in differences.items()
    }
    found = {key: values for key, values in found.items() if None not in values}
    reach = max([1e-6, *(abs(value) for values in found.values() for value in values)])
    return {key: [round(50 + 46 * v / reach, 1) for v in values] for key, values in found.items()}


def spreads(table: Table) -> list[Spread]:
    """Return a row for each of a table's defined spreads. Those of one unit share their scale."""
    values = np.column_stack([table[name] for name in _PERCENTILES]).astype(float)
    rows = np.flatnonzero(np.isfinite(values).all(axis=1))[:_MOST_SPREADS].tolist()
    names, units = next(iter(table.values())), table["unit"]

    def places(row: int) -> list[float]:
        reach = np.abs(values[[k for k in rows if units[k] == units[row]]]).max()
        return [round(50 + 48 * value / max(reach, 1e-3), 1) for value in values[row].tolist()]

    return [Spread(names[k], units[k], values[k, 2], places(k)) for k in rows]


def _by_name(table: Table) -> dict[str, Floats]:
    if not table:
        return {}
    points = np.column_stack([table["x"], table["y"]]).astype(float)
    rows: dict[str, list[int]] = {}
    for k in np.flatnonzero(np.isfinite(points).all(axis=1)).tolist():
        rows.setdefault(table["curve"][k], []).append(k)
    return {name: points[each] for name, each in rows.items()}


def _drawn(panels: Mapping[str, Mapping[str, Floats]], names: list[str]) -> Curves | None:
    shown = list(panels.items())[:MOST_PANELS]
    xs = [points[:, 0] for _, curves in shown for points in curves.values()]
    if not xs:
        return None
    ticks = _round_ticks(min(map(np.min, xs)), max(map(np.max, xs)))
    low, span = ticks[0], ticks[-1] - ticks[0]
    styles = {name: k for k, name in enumerate(names)}

    def line(name: str, points: Floats) -> Line:
        kept = np.linspace(0, len(points) - 1, min(len(points), _MOST_POINTS)).round().astype(int)
        x, y = points[kept].T
        places = np.column_stack([(x - low) / span, 1 - y.clip(0, 1)]) * _SIDE
        pairs = [f"{a} {b}" for a, b in places.round().astype(int).tolist()]
        dots = "".join(f"M{pair}h0" for pair in pairs) if len(pairs) <= _MOST_DOTS else ""
        return Line(name, styles[name], "M" + " ".join(pairs), dots)

    return Curves(
        [(title, [line(*curve) for curve in curves.items()]) for title, curves in shown],
        {name: style for name, style in styles.items() if name},
        [(round(100 * (tick - low) / span, 2), f"{tick:zg}") for tick in ticks],
        len(panels) - len(shown),
    )


def _round_ticks(low: float, high: float) -> list[float]:
    """Return at most seven round values that enclose a range."""
    if high - low < 1e-9:
        low, high = min(low, 0), max(high, 1)
    rough = (high - low) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * k for k in (1, 2, 5, 10) if power * k >= rough * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [k * step for k in range(first, last + 1)]
