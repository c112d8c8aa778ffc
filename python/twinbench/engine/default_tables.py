"""The tables that every benchmark has without code of its own."""

from __future__ import annotations

from functools import partial
from typing import Any

from twinbench.core.contract import Scored, Tables, built, by_unit, scored_items
from twinbench.kit.rates import share_curves


def tables(scored: Scored[Any]) -> Tables:
    """Return the builders of units, items and curves."""
    return {
        "units": partial(by_unit, scored),
        "items": partial(scored_items, scored),
        "curves": lambda: share_curves({"score": built(scored.score)}),
    }
