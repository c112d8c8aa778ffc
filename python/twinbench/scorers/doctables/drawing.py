"""Draw the tables of a page that one cause is about."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Ints
from twinbench.formats.characters import code_points
from twinbench.kit.drawings import Drawing
from twinbench.kit.grid_drawings import grids_of
from twinbench.kit.grid_faults import KINDS, find_faults, gathered
from twinbench.kit.table_causes import OTHER, draw_pair, quoted
from twinbench.scorers.doctables.causes import Weighed
from twinbench.scorers.doctables.page_items import Text
from twinbench.scorers.doctables.scoring import Detail

_CELLS_SOUGHT = 20
_SHORTEST_SOUGHT = 5


def draw(detail: Detail, judged: Table, weighed: Weighed, row: int, name: str) -> Drawing:
    """Draw one of the `judged` rows. The pieces of a table go below each other."""
    page, pair, teds = judged["page"][row], judged["tables"][row], judged["teds"][row]
    if name in KINDS:
        drawing = draw_pair(weighed.judge, pair, name, teds, weighed.mended[row, KINDS.index(name)])
    else:
        tables = np.sort(judged["tables"][np.append(row, np.flatnonzero(weighed.host == row))], 0)
        drawing = _whole_tables(detail, tables, weighed, page, name)
    if name == "missed tables" and (answer := _answer(detail, page, drawing)):
        drawing = replace(drawing, facts={"answer": quoted(answer)})
    return replace(drawing, item=detail.data.truth.names[page])


def _whole_tables(detail: Detail, tables: Ints, weighed: Weighed, page: int, name: str) -> Drawing:
    cells = gathered(detail.found.cells, tables.T.ravel(), np.arange(2).repeat(len(tables)), 2)
    drawing = grids_of(find_faults(cells, True, weighed.choice), 0, [])
    true, pred = detail.found.counts[page].tolist()
    counts = f"The page has {true} true and {pred + detail.found.unread[page]} predicted."
    caption = {
        "missed tables": f"No table answers this one. {counts}",
        "invented tables": f"This table answers no true one. {counts}",
        "split tables": f"One true table is predicted as {len(tables)}, stacked here.",
        "merged tables": f"{len(tables)} true tables, stacked here, are predicted as one.",
        OTHER: "The pair is too large to compare, or has an odd span or odd markup.",
    }[name]
    if not detail.data.answered[page]:
        caption = "The page has no usable answer."
    if tables.max() < 0:
        caption = "A predicted table is too large to read."
    return replace(drawing, caption=caption + drawing.caption)


def _answer(detail: Detail, page: int, drawing: Drawing) -> str:
    """Return the page's predicted text, from where a text of the missed table stands in it."""
    pred = detail.data.pred
    items = (pred.items[k] for k in np.flatnonzero(pred.page == page))
    answer = "".join(item.text for item in items if isinstance(item, Text))
    sought = [text.strip(" ") for grid in drawing.grids for text in grid.text[:_CELLS_SOUGHT]]
    lengths = code_points(sought)[1]
    places = (answer.find(sought[k]) for k in np.flatnonzero(lengths >= _SHORTEST_SOUGHT))
    return answer[next((place for place in places if place >= 0), 0) :]
