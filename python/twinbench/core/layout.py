"""Lay metrics out as plain text."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from twinbench.core.grammar import counted
from twinbench.core.notes import Note

Metrics = Mapping[str, float | None]

TABLE_FORMATS = ["text", "csv", "markdown", "latex"]
MOST_DECIMALS = 15

_MOST_GRID_ROWS = 100


def metrics_text(columns: Mapping[str, Metrics]) -> str:
    """Return a list of metrics with a column for each protocol, then the grids.

    Keys of the form ``row/column`` make a grid where two or more rows have the same columns.
    """
    keys = list(dict.fromkeys(key for metrics in columns.values() for key in metrics))
    grids = _grids(keys)
    in_grid = {f"{row}/{name}" for names, rows in grids.items() for row in rows for name in names}
    listed = [[key, *_cells(columns, key)] for key in keys if key not in in_grid]
    blocks = [aligned([["metric", *columns], *listed])] if listed else []
    blocks += [_grid_text(columns, names, rows) for names, rows in grids.items()]
    return "\n\n".join(blocks)


def number_text(value: float | None) -> str:
    """Return a metric as tables show it: whole, or with six decimals; a dash if it is undefined."""
    # The last bits depend on the order of a sum, and must not decide how a value looks.
    return "-" if value is None else f"{value:z.6f}".removesuffix(".000000")


def signed_text(change: float | None) -> str:
    """Return a change as tables show it: with its sign, or 0 if it would round to nothing."""
    return "-" if change is None else "0" if abs(change) < 5e-7 else f"{change:+.6f}"


def interval_text(ends: Sequence[float | None]) -> str:
    """Return an interval as tables show it."""
    return "-" if ends[0] is None else f"{ends[0]:z.6f} to {ends[1]:z.6f}"


def resampling_text(how: Mapping[str, Any]) -> str:
    """Return the line that says how intervals were made."""
    drawn = f"{counted(how['resamples'], 'resample')} of {counted(how['units'], how['unit'])}"
    return f"{100 * how['confidence']:.15g}% intervals from {drawn}, seed {how['seed']}"


def intervals_text(
    columns: Mapping[str, Mapping[str, Sequence[float | None]]], how: Mapping[str, Any]
) -> str:
    """Return the headline metrics' intervals, with a column for each protocol."""
    keys = next(iter(columns.values()))
    rows = [[key, *(interval_text(ends[key]) for ends in columns.values())] for key in keys]
    return f"{aligned([['interval', *columns], *rows])}\n{resampling_text(how)}"


def table_text(table: Mapping[str, Any]) -> str:
    """Return the first rows of one of a report's tables."""

    def cell(value: Any) -> str:
        if isinstance(value, str):
            return value
        return number_text(float(value) if math.isfinite(value) else None)

    rows = list(zip(*table.values(), strict=True))
    text = aligned([list(table), *([*map(cell, row)] for row in rows[:_MOST_GRID_ROWS])])
    return text + _and_more(len(rows))


def aligned(cells: Sequence[Sequence[str]]) -> str:
    """Return rows of text with the first column flush left and the others flush right."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells
    )


def _grids(keys: list[str]) -> dict[tuple[str, ...], list[str]]:
    names_of_row: dict[str, list[str]] = {}
    for key in keys:
        row, _, name = key.rpartition("/")
        if row:
            names_of_row.setdefault(row, []).append(name)
    grids: dict[tuple[str, ...], list[str]] = {}
    for row, names in names_of_row.items():
        grids.setdefault(tuple(names), []).append(row)
    return {names: rows for names, rows in grids.items() if len(rows) > 1}


def _grid_text(columns: Mapping[str, Metrics], names: tuple[str, ...], rows: list[str]) -> str:
    lines = [["", *names]]
    for row in rows[:_MOST_GRID_ROWS]:
        by_protocol = list(zip(*(_cells(columns, f"{row}/{name}") for name in names), strict=True))
        if len(set(by_protocol)) == 1:
            lines.append([row, *by_protocol[0]])
        else:
            labelled = zip(columns, by_protocol, strict=True)
            lines += [[f"{row} {protocol}", *cells] for protocol, cells in labelled]
    return aligned(lines) + _and_more(len(rows))


def _and_more(row_count: int) -> str:
    hidden = row_count - _MOST_GRID_ROWS
    return f"\nand {counted(hidden, 'more row')}" if hidden > 0 else ""


def _cells(columns: Mapping[str, Metrics], key: str) -> list[str]:
    return [number_text(metrics.get(key)) for metrics in columns.values()]


def print_notes(notes: Iterable[Note], label: str = "note") -> None:
    """Print notes to standard error, after the results that they remark on."""
    sys.stdout.flush()
    for note in notes:
        print(f"{label} {note.code}: {note.message}", file=sys.stderr)
