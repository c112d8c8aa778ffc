"""Draw a page of cTDaR so that one cause stands out."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from twinbench.core.contract import Scored
from twinbench.core.grammar import counted
from twinbench.core.groups import Bools, expand
from twinbench.formats.files import find_file, is_file
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.polygons import Outlines
from twinbench.kit.region_causes import cut_to_three, describe, in_focus
from twinbench.scorers.ctdar.causes import Blame
from twinbench.scorers.ctdar.cell_causes import CellBlame, Mend
from twinbench.scorers.ctdar.scoring import Detail

_PICTURE_ENDINGS = (".jpg", ".jpeg", ".png", ".tif", ".tiff")


def draw_page(scored: Scored[Detail], blame: Blame, page: int, name: str) -> Drawing:
    """Draw all tables and cells of a page. Those that do not have the cause are faint."""
    data, tables = scored.detail.data, blame.tables
    here = data.truth.table_page == page, data.pred_page == page
    caption = describe(tables, *here, name, np.asarray(scored.score)[page])
    table_marks = [np.zeros(side.size, bool) for side in here]
    cell_marks = np.zeros(len(data.truth.spans) + len(data.pred.spans), bool)
    mend = (
        next((one for one in blame.cells.mends if one.name == name), None) if blame.cells else None
    )
    if blame.cells and mend:
        caption += _mark_cells(blame.cells, mend, page, cell_marks)
    else:
        focus = in_focus(tables.truth[here[0]], tables.pred[here[1]], name)
        table_marks[0][here[0]], table_marks[1][here[1]] = focus

    faint, strong = [], []
    sides = ("truth", "prediction"), (data.truth, data.pred), here, table_marks
    for role, layout, mine, marks, cells in zip(
        *sides, np.split(cell_marks, [len(data.truth.spans)]), strict=True
    ):
        faint += [_layer(role, layout.tables, mine & ~marks, True)]
        faint += [_layer(role, layout.cells, mine[layout.cell_table] & ~cells, True)]
        strong += [
            _layer(role, layout.tables, marks, False),
            _layer(role, layout.cells, cells, False),
        ]
    source = Path(data.truth.sources[page])
    endings = _PICTURE_ENDINGS if is_file(source) else ()
    pictures = (find_file(source.parent, data.pages[page] + ending) for ending in endings)
    return Drawing(
        faint + strong, caption, next(filter(None, pictures), None), item=data.pages[page]
    )


def _mark_cells(blame: CellBlame, mend: Mend, page: int, marks: Bools) -> str:
    """Mark the page's cells that show the cause, with their partners, and word their figures."""
    cells = mend.cells[blame.page[mend.cells] == page]
    partner = blame.partner[cells]
    marks[cells] = marks[partner[partner >= 0]] = True
    relations = counted((mend.page == page).sum(), "relation")
    if mend.name != "cell overlap":
        return f" {mend.name.capitalize()}: {relations} missed or false."
    median = cut_to_three(float(np.median(blame.iou[cells])))
    return f" Cell overlap: {relations} lost by {counted(cells.size, 'cell')}, median IoU {median}."


def _layer(role: str, outlines: Outlines, chosen: Bools, is_faint: bool) -> Layer:
    chosen = chosen & (outlines.count > 0)
    shape, point = expand(outlines.start[chosen], outlines.count[chosen])
    return Layer(role, "polygon", outlines.points[point], shape, is_faint=is_faint)
