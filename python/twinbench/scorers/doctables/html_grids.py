"""Read the cells of HTML tables, whatever their markup, and write cells as HTML."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from twinbench.core.groups import Bools, Ints, expand, opens_run, place_in_run, starts_of
from twinbench.formats.characters import texts_of
from twinbench.formats.html_tags import scan
from twinbench.formats.raw_cells import RawCells, sound_spans
from twinbench.kit.html_cells import free_columns
from twinbench.scorers.doctables.grids import shapes, too_large


def read_html(tables: Sequence[str]) -> RawCells:
    """Return the cells of texts that are each one table. A nested table is text of its cell."""
    found = scan(tables, False)
    tags, total = found.tags, len(tables)

    def named(*names: str) -> Bools:
        return np.array([name in names for name in found.names], bool)[tags.name]

    step = named("table") * np.where(tags.is_end, -1, 1)
    before: Ints = np.cumsum(step) - step
    depth: Ints = before - before[np.arange(step.size) - place_in_run(tags.document)]
    is_nested = depth + (step > 0) > 1
    is_space = named("br", "p", "div", "li") | (is_nested & named("table", "tr", "td", "th"))
    characters = np.insert(found.characters, tags.place[is_space], ord(" "))
    place = tags.place + np.cumsum(is_space) - is_space
    table_end = found.document_end + np.bincount(tags.document[is_space], minlength=total).cumsum()

    # Any tag of the table's own structure ends a cell.
    is_part = named("table", "thead", "tbody", "tfoot", "tr", "td", "th") & ~is_nested
    part = np.flatnonzero(is_part)
    stop = np.minimum(np.append(place[part[1:]], characters.size), table_end[tags.document[part]])
    is_cell, is_row = (
        named(*names)[part] & ~tags.is_end[part] for names in (("td", "th"), ("tr",))
    )
    is_cell_end = named("td", "th")[part] & ~is_cell
    last_other = np.maximum.accumulate(np.arange(part.size) * ~is_cell_end)
    follows_in_row = np.roll((is_cell | is_row)[last_other], 1) & ~opens_run(tags.document[part])
    opens_row = is_row | (is_cell & ~follows_in_row)
    heights = np.bincount(tags.document[part[opens_row]], minlength=total)

    cell = part[is_cell]
    table = tags.document[cell]
    row = np.cumsum(opens_row)[is_cell] - 1 - starts_of(heights)[table]
    counts = (stop[is_cell] - place[cell]) * ~tags.is_empty[cell]
    texts = texts_of(characters[expand(place[cell], counts)[1]], counts)
    spans, is_odd = sound_spans(tags.spans[cell], heights[table] - row)
    cells = RawCells(table, np.column_stack([row, 0 * row]), spans, is_odd, texts)
    # A table that is past a limit even so is never built, and needs no search for columns.
    sound = np.where(too_large(cells, total, False)[table, None], 1, spans)
    column = free_columns(table, row, sound, stops_short=True)
    return replace(cells, place=np.column_stack([row, column]))


def write_grids(cells: RawCells, total: int) -> list[str]:
    """Return the shortest HTML of each of `total` grids."""
    heights = shapes(cells.table, cells.place + cells.spans, total)[:, 0]
    spans = [
        f' colspan="{wide}"' * (wide > 1) + f' rowspan="{high}"' * (high > 1)
        if high * wide > 1
        else ""
        for high, wide in cells.spans.tolist()
    ]
    texts = (t.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") for t in cells.texts)
    written = [f"<td{own}>{text}</td>" for own, text in zip(spans, texts, strict=True)]
    counts = np.bincount(starts_of(heights)[cells.table] + cells.place[:, 0], None, heights.sum())
    rows = _wrapped(written, counts, "<tr>", "</tr>")
    return _wrapped(rows, heights, "<table>", "</table>")


def write_pipes(heights: Ints, counts: Ints, texts: list[str]) -> list[str]:
    """Return pipe tables as OmniDocBench writes them, given their rows and those rows' cells."""
    written = [f'      <td colspan="1" rowspan="1">{text}</td>\n' for text in texts]
    rows = _wrapped(written, counts, "    <tr>\n", "    </tr>\n")
    bodies = _wrapped(rows, heights, "", "")
    return ['<table border="1" >\n' + (body or "\n") + "</table>" for body in bodies]


def _wrapped(pieces: list[str], counts: Ints, before: str, after: str) -> list[str]:
    ends = pairwise([0, *np.cumsum(counts).tolist()])
    return [before + "".join(pieces[start:stop]) + after for start, stop in ends]
