"""Draw the part of a document that shows a cause: a page of regions, or two grids."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from twinbench.core.contract import Scored
from twinbench.core.grammar import counted
from twinbench.core.groups import Bools, Ints
from twinbench.core.run import Run
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.grid_drawings import grids_of
from twinbench.kit.grid_faults import KINDS, gathered
from twinbench.kit.region_causes import box_layers, describe, in_focus
from twinbench.scorers.icdar13.blame import Blame
from twinbench.scorers.icdar13.grids import as_given, compare_grids, make_grids
from twinbench.scorers.icdar13.layout import displayed_size
from twinbench.scorers.icdar13.scoring import Detail


def draw_document(
    scored: Scored[Detail], blame: Blame, document: int, name: str, run: Run
) -> Drawing:
    """Draw around the table with this cause that has the most wrong characters or relations."""
    detail, tables = scored.detail, blame.tables
    rows = np.r_[blame.true_row, blame.pred_row]
    is_own = np.r_[tables.true_unit, tables.pred_unit] == document
    has_cause = is_own & (np.r_[tables.truth, tables.pred] == name)
    if blame.compared and name in KINDS:
        has_cause[blame.compared.truth] = blame.compared.faults.has[:, KINDS.index(name)]
        has_cause &= is_own
    # A quirk marks no table, but it acts on the true ones.
    choices = has_cause, is_own & (np.arange(rows.size) < tables.truth.size), is_own
    chosen = np.flatnonzero(next(filter(np.any, choices), is_own))
    wrong = _wrong(detail)[rows]
    worst = chosen[np.argsort(-wrong[chosen], kind="stable")[:1]]
    page = int(blame.both.page[rows[worst]].max()) if worst.size else 1
    is_here = is_own & (blame.both.page[rows] == page)
    if run.options["task"] == "reg":
        drawing = _draw_page(scored, blame, document, name, page, is_here)
    else:
        is_shown = has_cause & is_here & (name in ("split tables", "merged tables"))
        is_shown[worst] = True
        drawing = _draw_grids(detail, blame, is_shown, name, run)
        own = tables.true_unit == document, tables.pred_unit == document
        opening = describe(tables, *own, "", np.asarray(scored.score)[document])
        figures = f" Wrong relations: {wrong[worst].sum()}." * bool(is_shown.sum() == 1)
        drawing = replace(drawing, caption=opening + drawing.caption + figures)
    return replace(drawing, item=detail.data.truth.documents[document])


def _wrong(detail: Detail) -> Ints:
    """Return the missed and false items of the match that each true or predicted table is in."""
    outcomes, count = detail.outcomes, detail.data.truth.layout.file.size
    wrong = np.zeros(count + detail.data.pred.file.size, np.int64)
    lost = outcomes["gt"] + outcomes["detected"] - 2 * outcomes["correct"]
    for rows, offset in ((outcomes["truth"], 0), (outcomes["pred"], count)):
        wrong[rows[rows >= 0] + offset] = lost[rows >= 0]
    return wrong


def _draw_page(
    scored: Scored[Detail], blame: Blame, document: int, name: str, number: int, is_here: Bools
) -> Drawing:
    tables, page = blame.tables, scored.detail.data.truth.pages[document][number - 1]
    width, height = displayed_size([page])[0]
    truth, pred = np.split(is_here, [tables.truth.size])
    glyphs = np.column_stack([page.x, height - page.y])
    layers = [Layer("context", "points", glyphs, np.zeros(page.x.size, np.int64), is_faint=True)]
    sides = ("truth", "prediction"), (blame.true_row[truth], blame.pred_row[pred])
    for role, rows, marks in zip(
        *sides, in_focus(tables.truth[truth], tables.pred[pred], name), strict=True
    ):
        boxes = blame.both.box[rows] * [1, -1, 1, -1] + [0, height, 0, height]
        layers += box_layers(role, boxes, marks, [""] * rows.size)
    caption = (
        f"Page {number}. {describe(tables, truth, pred, name, np.asarray(scored.score)[document])}"
    )
    if not pred.any() and (elsewhere := (tables.pred_unit == document).sum()):
        caption += f" Other pages have {counted(elsewhere, 'predicted region')}."
    return Drawing(layers, caption, size=(width, height))


def _draw_grids(detail: Detail, blame: Blame, is_shown: Bools, name: str, run: Run) -> Drawing:
    """Set the marked tables and their partners side by side; several go below each other."""
    partner = blame.tables.partner
    truth, pred = np.split(is_shown, [partner.size])
    truth = truth | np.isin(partner, np.flatnonzero(pred))
    pred = pred | np.isin(np.arange(pred.size), partner[truth])
    true_rows, pred_rows = blame.true_row[truth], blame.pred_row[pred]
    grids = make_grids(blame.both, np.r_[true_rows, pred_rows], run)
    side = np.repeat([0, 1], [true_rows.size, pred_rows.size])
    faults = compare_grids(gathered(grids.cells, np.arange(side.size), side, 2), run)
    faults = replace(faults, cells=gathered(as_given(grids), np.arange(side.size), side, 2))
    drawing = grids_of(faults, KINDS.index(name) + 1 if name in KINDS else 0, [])
    numbers = np.r_[detail.data.truth.layout.number, detail.data.pred.number]

    def called(noun: str, rows: Ints) -> str:
        if not rows.size:
            return f"no {noun}"
        listed = ", ".join(map(str, numbers[rows]))
        return f"{noun}{'s' * (rows.size > 1)} {listed} (page {max(blame.both.page[rows[0]], 0)})"

    caption = f" Shown: {called('true table', true_rows)} and {called('result', pred_rows)}."
    return replace(drawing, caption=caption + drawing.caption)
