"""The tables behind ICDAR 2013's scores."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from twinbench.core.contract import Scored, Table, Tables
from twinbench.core.groups import Floats
from twinbench.core.run import Run
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.matching import greedy_match
from twinbench.kit.verdicts import count_verdicts, drawing_tables, error_table, threshold_curves
from twinbench.scorers.icdar13.layout import Layout, displayed_size
from twinbench.scorers.icdar13.relations import normal_texts
from twinbench.scorers.icdar13.scoring import SIZES, Counts, Detail

_CURVE_STEPS = 100
_CELL_WIDTH, _CELL_HEIGHT = 40, 20


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables that replace or join the default ones."""
    detail, truth = scored.detail, scored.detail.data.truth
    outcomes, differences = detail.outcomes, detail.measure.differences
    relations = partial(differences, outcomes["truth"], outcomes["pred"]) if differences else None
    verdicts = cache(partial(_verdicts, detail))

    def documents() -> Table:
        variants = [truth.variants[k] for k in detail.variant]
        names = {"document": truth.documents, "reading": variants}
        return _copied({**names, **scored.parts, **detail.counts})

    def items() -> Table:
        sizes = {name: detail.counts[name] for name in SIZES}
        return _copied({"item": truth.documents, "score": scored.score, **sizes, **verdicts()})

    def errors() -> Table:
        totals = outcomes["gt"].sum(), outcomes["detected"].sum()
        return error_table(verdicts(), relations() if relations else None, totals)

    return {
        "documents": documents,
        "tables": partial(_outcome_table, detail, run),
        **({"relations": relations} if relations else {}),
        "items": items,
        "curves": partial(_curve_table, detail),
        "errors": errors,
        **drawing_tables(items, partial(_draw, detail, run)),
    }


def _copied(table: Table) -> Table:
    return {name: column.copy() for name, column in table.items()}


def _verdicts(detail: Detail) -> Table:
    by_variant = count_verdicts(detail.shares, len(detail.data.truth.variants))
    return {name: column[detail.variant] for name, column in by_variant.items()}


def _places(detail: Detail) -> Counts:
    """Return each outcome's page, and the places of its two tables in their files, or 0."""
    truth, pred = detail.data.truth.layout, detail.data.pred
    true_row, pred_row = detail.outcomes["truth"], detail.outcomes["pred"]
    # The appended 0 is what -1, no table, picks.
    page = np.where(true_row >= 0, np.r_[truth.page, 0][true_row], np.r_[pred.page, 0][pred_row])
    return {
        "page": np.maximum(page, 0),
        "truth": np.r_[truth.number, 0][true_row],
        "result": np.r_[pred.number, 0][pred_row],
    }


def _outcome_table(detail: Detail, run: Run) -> Table:
    flags = ("complete", "pure") if run.options["task"] == "reg" else ("counted",)
    return {
        "document": [detail.data.truth.documents[k] for k in detail.outcomes["document"]],
        **_places(detail),
        **{name: detail.outcomes[name].copy() for name in SIZES + flags},
    }


def _curve_table(detail: Detail) -> Table:
    shares, (pair, iou) = detail.shares, detail.shares.best_first()
    is_true = np.isin(shares.true_unit, detail.variant)
    is_pred = np.isin(shares.pred_unit, detail.variant)
    matched = iou[greedy_match(shares.left[pair], shares.right[pair]) & is_true[shares.left[pair]]]
    thresholds = np.arange(1, _CURVE_STEPS + 1) / _CURVE_STEPS
    correct = matched.size - np.searchsorted(matched[::-1], thresholds)
    return threshold_curves(thresholds, correct, is_true.sum(), is_pred.sum())


def _draw(detail: Detail, run: Run, document: int) -> Drawing:
    """Draw a document's worst page of regions, or the grids of its worst pair of tables."""
    outcomes = detail.outcomes
    wrong = outcomes["gt"] + outcomes["detected"] - 2 * outcomes["correct"]
    columns = _places(detail) | {"wrong": wrong}
    mine = {name: column[outcomes["document"] == document] for name, column in columns.items()}
    if run.options["task"] == "reg":
        return _draw_page(detail, document, mine)
    return _draw_grids(detail, document, mine, run)


def _draw_page(detail: Detail, document: int, mine: Counts) -> Drawing:
    number = int(np.bincount(mine["page"], mine["wrong"], 2)[1:].argmax()) + 1
    page = detail.data.truth.pages[document][number - 1]
    width, height = displayed_size([page])[0]

    def regions(role: str, layout: Layout, file: int) -> Layer:
        chosen = (layout.file == file) & (layout.page == number) & ~np.isnan(layout.box[:, 0])
        return Layer.of_boxes(role, layout.box[chosen] * [1, -1, 1, -1] + [0, height, 0, height])

    glyphs = np.column_stack([page.x, height - page.y])
    layers = [
        Layer("context", "points", glyphs, np.zeros(page.x.size, np.int64)),
        regions("truth", detail.data.truth.layout, detail.variant[document]),
        regions("prediction", detail.data.pred, document),
    ]
    return Drawing(layers, f"Page {number} has the most wrong characters.", size=(width, height))


def _draw_grids(detail: Detail, document: int, mine: Counts, run: Run) -> Drawing:
    worst = mine["wrong"].argmax() if mine["wrong"].size else None
    truth, pred = (0, 0) if worst is None else (mine["truth"][worst], mine["result"][worst])
    left = _cell_boxes(detail.data.truth.layout, detail.variant[document], truth, run)
    right = _cell_boxes(detail.data.pred, document, pred, run)
    right[:, ::2] += left[:, 2].max(initial=0)
    caption = (
        f"Left: {f'true table {truth}' if truth else 'no true table'}."
        f" Right: {f'result {pred}' if pred else 'no result'}."
    )
    return Drawing([Layer.of_boxes("truth", left), Layer.of_boxes("prediction", right)], caption)


def _cell_boxes(layout: Layout, file: int, number: int, run: Run) -> Floats:
    """Return a box for each cell with text. Only the order of rows and columns is kept."""
    cell = np.flatnonzero(((layout.file == file) & (layout.number == number))[layout.cell_table])
    texts = normal_texts([layout.cell_text[k] for k in cell], run.options["ignore_chars"])
    spans = layout.cell_span[cell[np.array(list(map(bool, texts)), bool)]]
    spans = spans[(spans[:, 2:] >= spans[:, :2]).all(axis=1)]
    boxes = np.zeros(spans.shape)
    for axis, step in enumerate((_CELL_WIDTH, _CELL_HEIGHT)):
        edges = spans[:, 1 - axis :: 2] + [0, 1]
        boxes[:, axis::2] = step * (np.searchsorted(np.unique(edges), edges) + 1)
    return boxes
