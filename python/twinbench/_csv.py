"""CSV for spreadsheets, in which users' text stays text."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from twinbench._options import value_text

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """Return rows as CSV, with all text quoted and an empty cell for None or NaN."""
    return "".join(",".join(map(_cell, row)) + "\n" for row in rows)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        # Quotes alone do not stop a spreadsheet from running a cell as a formula.
        guard = "'" if value.lstrip(" ").startswith(_FORMULA_STARTS) else ""
        return '"' + guard + value.replace('"', '""') + '"'
    if value is None or math.isnan(value):
        return ""
    return value_text(float(value)).replace("inf", "Inf")
