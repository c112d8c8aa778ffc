"""Read the true tables, and their predictions. These are TEDS's files, or lists of cells."""

from __future__ import annotations

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.groups import find_sorted
from twinbench.core.run import Run, Source
from twinbench.kit import html_notes, html_tables

Truth = html_tables.Truth
Data = html_tables.Data


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read the true tables' texts."""
    return html_tables.read_truth(gt, for_grids=True, run=run)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Pair the texts by name and parse them."""
    data = html_tables.read_pairs(pred, for_grids=True, run=run)
    html_notes.note_reading(data, reads_text=True, run=run)
    return data


def fingerprint(data: Data) -> list[Part]:
    """Return the names, and each true table's text, tags and spans.

    Any other tables and rows of the true texts follow, since the published tool scores those too.
    Last come the places and boxes of the true cells that are listed.
    """
    markup = data.markup
    parts = markup.outermost(markup.named("table", "tr", "td", "th"))
    parts = parts[np.isin(markup.document[parts], data.as_xml[:, 0])]
    firsts = html_tables.first_tables(markup, data.as_html[:, 0])
    others = parts[find_sorted(parts, firsts[firsts >= 0]) < 0]
    more = html_tables.table_parts(markup, others) if others.size else []
    listed = data.listed
    if (is_true := np.isin(markup.document[listed.element], data.as_html[:, 0])).any():
        more += [listed.place[is_true], listed.spans[is_true], listed.boxes[is_true] * 1000]
    return [*html_tables.fingerprint(data), *more]
