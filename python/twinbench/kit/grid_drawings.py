"""Draw a true grid beside a predicted one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from twinbench.core.groups import Ints, expand, starts_of
from twinbench.formats.characters import code_points, texts_of
from twinbench.formats.html import FIRST_TAG
from twinbench.kit.drawings import Drawing, Grid
from twinbench.kit.grid_faults import EXTRA, MISSING, SPANS, TEXT, Faults
from twinbench.kit.html_cells import Cells

_MOST_CELLS = 1500
_ROWS_ABOVE = 2
_WITHOUT_END = ("br", "hr", "img")
_WORDS = ("", "empty", "missing", "extra", "span", "moved", "markup", "text", "text", "text")


def grids_of(faults: Faults, kind: int, names: Sequence[str]) -> Drawing:
    """Draw the only pair of `faults`; a large one from its first fault of this `kind`.

    `names` are those of the tags in the texts. The caption is empty, or a sentence to append.
    """
    cells, shown = faults.cells, faults.kind.copy()
    for lines, line_kind in zip(faults.lines, faults.line_kind, strict=True):
        # A span that reaches too far has its partner all the same.
        before = np.append(0, np.cumsum(line_kind == SPANS))
        shown[(before[lines.stop] > before[lines.start]) & (shown == 0)] = SPANS
    # A cell that a merged line was joined to is there on both sides.
    shown[np.isin(shown, [MISSING, EXTRA]) & (faults.partner >= 0)] = TEXT
    row, is_cut = faults.lines[0].start, bool(cells.count.max() > _MOST_CELLS)
    top = row[shown == kind].min() - _ROWS_ABOVE if is_cut and kind and kind in shown else 0
    sides = [np.flatnonzero((cells.table == k) & (row >= top)) for k in (0, 1)]
    sides = [own[np.argsort(row[own], kind="stable")[:_MOST_CELLS]] for own in sides]
    number = np.full(row.size + 1, -1)
    number[sides[0]], number[sides[1]] = (np.arange(own.size) for own in sides)
    grids = [
        Grid(
            role,
            cells.place[own],
            cells.spans[own],
            _texts(cells, own, names),
            number[faults.partner[own]],
            [_WORDS[k] for k in shown[own]],
        )
        for role, own in zip(("truth", "prediction"), sides, strict=True)
        if own.size
    ]
    return Drawing(
        [], f" At most {_MOST_CELLS} cells of each table are shown." * is_cut, grids=grids
    )


def _texts(cells: Cells, own: Ints, names: Sequence[str]) -> list[str]:
    """Return these cells' texts, with their tags written out."""
    owner, index = expand(cells.text_start[own], cells.text_count[own])
    tokens = cells.text[index]
    tags = [tag for n in names for tag in (f"<{n}>", "" if n in _WITHOUT_END else f"</{n}>")]
    codes, counts = code_points(tags)
    source, width, is_tag = (
        np.arange(index.size),
        np.ones(index.size, np.int64),
        tokens >= FIRST_TAG,
    )
    tag = tokens[is_tag] - FIRST_TAG
    source[is_tag], width[is_tag] = index.size + starts_of(counts)[tag], counts[tag]
    written = np.append(tokens, codes)[expand(source, width)[1]]
    return texts_of(written, np.bincount(owner, width, own.size).astype(np.int64))
