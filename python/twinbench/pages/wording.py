"""Numbers and names as a page shows them."""

from __future__ import annotations

import math

UNDEFINED = "\N{EN DASH}"


def number(value: float | None, decimals: int = 4) -> str:
    """Return a value with a fixed number of decimals, or a dash if it is undefined."""
    if value is None or math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    return f"{value:z.{decimals}f}" if abs(value) < 1e12 else f"{value:.3e}"


def signed(change: float | None) -> str:
    """Return a change with its sign. One too small for four decimals still shows that it is one."""
    if change is None:
        return UNDEFINED
    if abs(change) < 1e-9:
        return "0"
    return f"{change:+.4f}" if abs(change) >= 5e-5 else f"{change:+.1e}"


def clipped(text: str, most: int = 200) -> str:
    """Return text of at most `most` characters. The middle goes, as names differ at their ends."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}…{text[-(most // 2 - 1) :]}"
