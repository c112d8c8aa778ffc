"""The tables behind ICDAR 2013's scores, and resampling by document."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.groups import Floats
from twinbench.core.options import Options
from twinbench.engine.nine_functions import Quirks
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.matching import greedy_match
from twinbench.kit.verdicts import count_verdicts, drawing_tables, error_table, threshold_curves
from twinbench.scorers.icdar13 import layout
from twinbench.scorers.icdar13.relations import normal_texts
from twinbench.scorers.icdar13.scoring import SIZES, Items, harmonic_mean, rates

_CURVE_STEPS = 100
_CELL_WIDTH, _CELL_HEIGHT = 40, 20


def report(items: Items, options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the tables."""
    names = items.data.truth.documents

    def documents() -> Table:
        reading = [items.data.truth.readings[k] for k in items.reading]
        return {"document": list(names), "reading": reading, **rates(items.counts), **items.counts}

    def tables() -> Table:
        return {**items.tables, "document": [names[k] for k in items.tables["document"]]}

    @cache
    def verdicts() -> Table:
        by_reading = count_verdicts(items.shares, len(items.data.truth.readings))
        return {name: column[items.reading] for name, column in by_reading.items()}

    def item_table() -> Table:
        scores = {"item": list(names), "score": rates(items.counts)["f1"]}
        columns = {name: items.counts[name] for name in SIZES} | verdicts()
        return scores | {name: column.copy() for name, column in columns.items()}

    def errors() -> Table:
        totals = items.tables["gt"].sum(), items.tables["detected"].sum()
        return error_table(
            verdicts(), items.relations() if items.relations else None, tuple(totals)
        )

    draw = _draw_page if options["task"] == "reg" else partial(_draw_grids, options=options)
    return {
        "documents": documents,
        "tables": tables,
        **({"relations": items.relations} if items.relations else {}),
        "units": lambda: {"unit": list(names), **rates(items.counts)},
        "items": item_table,
        "curves": partial(_curves, items),
        "errors": errors,
        **drawing_tables(item_table, partial(draw, items)),
    }


def resampler(
    table: Callable[[str], Table], keys: list[str], options: Options, quirks: Quirks
) -> Callable[[Floats], Floats]:
    """Return the weighted means of precision and recall, and their harmonic mean."""
    units = table("units")

    def score(weights: Floats) -> Floats:
        means = {key: weights @ units[key] / weights.sum(axis=1) for key in ("precision", "recall")}
        means["f1"] = harmonic_mean(means["precision"], means["recall"])
        return np.column_stack([means[key] for key in keys])

    return score


def _curves(items: Items) -> Table:
    shares, (pair, iou) = items.shares, items.shares.best_first()
    true, found = (np.isin(unit, items.reading) for unit in (shares.true_unit, shares.found_unit))
    matched = iou[greedy_match(shares.left[pair], shares.right[pair]) & true[shares.left[pair]]]
    thresholds = np.arange(1, _CURVE_STEPS + 1) / _CURVE_STEPS
    correct = matched.size - np.searchsorted(matched[::-1], thresholds)
    return threshold_curves(thresholds, correct, true.sum(), found.sum())


def _rows_of(items: Items, document: int) -> Table:
    """Return a document's rows of `items.tables`, with the items that each has wrong."""
    mine = items.tables["document"] == document
    rows = {name: column[mine] for name, column in items.tables.items()}
    return rows | {"wrong": rows["gt"] + rows["detected"] - 2 * rows["correct"]}


def _draw_page(items: Items, document: int) -> Drawing:
    rows, data = _rows_of(items, document), items.data
    number = int(np.bincount(rows["page"], rows["wrong"], 2)[1:].argmax()) + 1
    page = data.truth.pages[document][number - 1]
    width, height = (page.height, page.width) if page.rotate % 180 else (page.width, page.height)

    def regions(role: str, tables: layout.Tables, file: int) -> Layer:
        mine = (tables.file == file) & (tables.page == number) & ~np.isnan(tables.box[:, 0])
        return Layer.of_boxes(role, tables.box[mine] * [1, -1, 1, -1] + [0, height, 0, height])

    glyphs = np.column_stack([page.x, height - page.y])
    layers = [
        Layer("context", "points", glyphs, np.zeros(page.x.size, np.int64)),
        regions("truth", data.truth.tables, items.reading[document]),
        regions("prediction", data.results, document),
    ]
    remark = f"Page {number} has the most wrong characters."
    return Drawing(layers, remark, size=(width, height))


def _draw_grids(items: Items, document: int, options: Options) -> Drawing:
    rows, data = _rows_of(items, document), items.data
    worst = rows["wrong"].argmax() if rows["wrong"].size else None
    truth, result = (0, 0) if worst is None else (rows["truth"][worst], rows["result"][worst])
    left = _grid(data.truth.tables, items.reading[document], truth, options)
    right = _grid(data.results, document, result, options)
    right[:, ::2] += left[:, 2].max(initial=0)
    remark = (
        f"Left: {f'true table {truth}' if truth else 'no true table'}."
        f" Right: {f'result {result}' if result else 'no result'}."
    )
    return Drawing([Layer.of_boxes("truth", left), Layer.of_boxes("prediction", right)], remark)


def _grid(tables: layout.Tables, file: int, number: int, options: Options) -> Floats:
    """Return a box for each cell with text. Only the order of rows and columns is kept."""
    cell = np.flatnonzero(((tables.file == file) & (tables.number == number))[tables.cell_table])
    texts = normal_texts([tables.cell_text[k] for k in cell], options["ignore_chars"])
    spans = tables.cell_span[cell[np.array(list(map(bool, texts)), bool)]]
    spans = spans[(spans[:, 2:] >= spans[:, :2]).all(axis=1)]
    boxes = np.zeros(spans.shape)
    for axis, step in enumerate((_CELL_WIDTH, _CELL_HEIGHT)):
        edges = spans[:, 1 - axis :: 2] + [0, 1]
        boxes[:, axis::2] = step * (np.searchsorted(np.unique(edges), edges) + 1)
    return boxes
