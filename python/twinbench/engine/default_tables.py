"""The tables that every benchmark has without code of its own."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from twinbench.core.contract import Scored, Table, Tables, built, by_unit
from twinbench.kit.rates import share_curves


def tables(scored: Scored[Any]) -> Tables:
    """Return the builders of units, items and curves."""
    return {
        "units": partial(by_unit, scored),
        "items": partial(_items, scored),
        "curves": lambda: share_curves({"score": built(scored.score)}),
    }


def _items(scored: Scored[Any]) -> Table:
    parts = {name: part.copy() for name, part in scored.parts.items()}
    return {
        "item": list(built(scored.item)),
        "score": np.array(built(scored.score), float),
        **parts,
    }
