"""From each table's scores to the metrics, and to the tables that explain them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.groups import Floats, Ints, expand, starts_of
from twinbench.core.options import Options
from twinbench.engine.nine_functions import Quirks
from twinbench.kit.html_cells import Cells, lay_out
from twinbench.kit.html_tables import Pairs
from twinbench.kit.items import NOISE, largest_first

OUTCOMES = (
    "correct",
    "missing",
    "no table",
    "wrong rows and columns",
    "wrong rows",
    "wrong columns",
    "wrong spans",
    "text only",
    "markup only",
)
_DRAWN_TABLES, _DRAWN_CELLS = 12, 500
_SLOT_WIDTH, _SLOT_HEIGHT = 60, 20


@dataclass(frozen=True)
class Scores:
    """The values of each pair. The `listed` ones are metrics by table, and the first one ranks."""

    pairs: Pairs
    roots: Ints
    values: dict[str, Floats]
    listed: tuple[str, ...]
    reads_text: bool = True

    @cached_property
    def cells(self) -> Cells:
        return lay_out(self.pairs.markup, self.roots)

    @cached_property
    def outcome(self) -> Ints:
        """The first of `OUTCOMES` that describes each pair."""
        cells, total = self.cells, len(self.roots)
        rows, columns = (cells.shape[0::2] != cells.shape[1::2]).T
        count = cells.count.reshape(-1, 2)
        pair, a = expand(starts_of(cells.count)[0::2], count.min(axis=1))
        b = a + count[pair, 0]
        moved = ((cells.place[a] != cells.place[b]) | (cells.spans[a] != cells.spans[b])).any(
            axis=1
        )
        length, start = cells.text_count, cells.text_start
        retyped = length[a] != length[b]
        # Cells that nest share their text, which is compared only once.
        begin = start[a] + pair * cells.text.size
        is_outer = begin >= np.maximum.accumulate(np.append(0, begin + length[a]))[:-1]
        owner, index = expand(start[a], length[a] * (is_outer & ~retyped))
        retyped[owner[cells.text[index] != cells.text[index + (start[b] - start[a])[owner]]]] = True
        tests = [
            np.all([self.values[key] > 1 - NOISE for key in self.listed], axis=0),
            ~self.pairs.answered,
            (self.roots < 0).any(axis=1),
            rows & columns,
            rows,
            columns,
            (count[:, 0] != count[:, 1]) | (np.bincount(pair, moved, total) > 0),
            (np.bincount(pair, retyped, total) > 0) & self.reads_text,
            np.ones(total, bool),
        ]
        return np.asarray(np.argmax(tests, axis=0))


def reduce(items: Scores, options: Options, quirks: Quirks) -> dict[str, float]:
    """Return the means over the true tables, and then each table's own scores."""
    names = items.pairs.names
    metrics = {key: float(values.mean()) for key, values in items.values.items()}
    listed = {key: items.values[key].tolist() for key in items.values if key in items.listed}
    each = {f"{name}/{key}": listed[key][k] for k, name in enumerate(names) for key in listed}
    return metrics | {"n_gt": len(names)} | each


def resampler(
    table: Callable[[str], Table], keys: list[str], options: Options, quirks: Quirks
) -> Callable[[Floats], Floats]:
    """Return the weighted means over the tables."""
    values = np.column_stack([table("units")[key] for key in keys])
    return lambda weights: weights @ values / weights.sum(axis=1, keepdims=True)


def report(items: Scores, options: Options, quirks: Quirks) -> Tables:
    """Offer the tables of every benchmark, and the scores of simple and of complex tables."""
    names, ranked = items.pairs.names, items.values[items.listed[0]]

    def listing() -> Table:
        shape = items.cells.shape.reshape(-1, 4).T
        sizes = zip(("gt_rows", "gt_columns", "pred_rows", "pred_columns"), shape, strict=True)
        outcome = [OUTCOMES[k] for k in items.outcome]
        first = {"item": names, "score": np.clip(ranked, 0, 1), "outcome": outcome}
        return first | items.values | dict(sizes)

    def curves() -> Table:
        x = np.arange(101) / 100
        shares = [(items.values[key] > x[:, None] - NOISE).mean(axis=1) for key in items.listed]
        curve = [key for key in items.listed for _ in x]
        return {"curve": curve, "x": np.tile(x, len(shares)), "y": np.concatenate(shares)}

    def errors() -> Table:
        def sums(values: Floats | None) -> Floats:
            return np.asarray(np.bincount(items.outcome, values, len(OUTCOMES))[1:])

        lost = {f"{key}_lost": sums(1 - items.values[key]) / len(names) for key in items.listed}
        return {"error": list(OUTCOMES[1:]), "count": sums(None)} | lost

    def kinds() -> Table:
        spanning = items.cells.table[items.cells.spans.max(axis=1) > 1]
        is_complex = np.isin(2 * np.arange(len(names)), spanning)
        groups = {"simple": ~is_complex, "complex": is_complex}
        groups = {name: rows for name, rows in groups.items() if rows.any()}
        means = {
            k: np.array([items.values[k][g].mean() for g in groups.values()]) for k in items.listed
        }
        return {"kind": list(groups), "n_gt": np.sum(list(groups.values()), axis=1)} | means

    return {
        "units": lambda: {"unit": names} | items.values,
        "items": listing,
        "curves": curves,
        "errors": errors,
        "kinds": kinds,
        "worst": lambda: _drawings(items)[0],
        "shapes": lambda: _drawings(items)[1],
    }


def _drawings(items: Scores) -> tuple[Table, Table]:
    """Draw the worst pairs' grids side by side, with the truth on the left."""
    cells, ranked = items.cells, items.values[items.listed[0]]
    pair = np.array(largest_first(-ranked))
    pair = pair[items.outcome[pair] > 0][:_DRAWN_TABLES]
    names, shape = [items.pairs.names[k] for k in pair], cells.shape.reshape(-1, 4)[pair]
    worst = {
        "item": names,
        "caption": [
            "{}: {} by {} true, {} by {} predicted".format(OUTCOMES[k], *sizes)
            for k, sizes in zip(items.outcome[pair], shape, strict=True)
        ],
        "picture": [""] * pair.size,
        "width": _SLOT_WIDTH * (shape[:, 1] + 1 + shape[:, 3]),
        "height": _SLOT_HEIGHT * np.maximum(shape[:, 0::2].max(axis=1), 1),
    }
    table = (2 * pair[:, None] + [0, 1]).ravel()
    drawn, cell = expand(
        starts_of(cells.count)[table], np.minimum(cells.count[table], _DRAWN_CELLS)
    )
    (top, left), (height, width) = cells.place[cell].T, cells.spans[cell].T
    left = left + drawn % 2 * (shape[drawn // 2, 1] + 1)
    corner = np.repeat(drawn, 4)
    shapes = {
        "item": [names[k] for k in corner // 2],
        "shape": np.repeat(np.arange(cell.size) + 1, 4),
        "role": [("truth", "prediction")[k] for k in corner % 2],
        "kind": ["polygon"] * corner.size,
        "x": _SLOT_WIDTH * (left[:, None] + width[:, None] * [0, 1, 1, 0]).ravel(),
        "y": _SLOT_HEIGHT * (top[:, None] + height[:, None] * [0, 0, 1, 1]).ravel(),
    }
    return worst, shapes
