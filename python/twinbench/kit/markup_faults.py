"""Find the faults of tables whose tags are scored too, and mend one kind in their markup.

A table's *frame* is its elements that are neither rows nor cells nor inside those, such as thead.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Ints, expand, opens_run, starts_of
from twinbench.formats.html import FIRST_TAG, Markup
from twinbench.kernels.backends import Choice
from twinbench.kit import grid_faults
from twinbench.kit.grid_faults import HEADER, Faults
from twinbench.kit.html_cells import Cells, free_columns, make_cells

_MOST_OUTLINED = 30


@dataclass(frozen=True)
class Layout:
    """The elements of the cells, rows and frames of pairs of tables."""

    markup: Markup
    roots: Ints  # for each table, or -1
    cell: Ints
    row: Ints  # what opens each: a tr, a cell that is in no tr, or -1 if only a span reaches it
    group: Ints  # for each row: the last tag of the frame before it, as a token, or 0
    frame: Ints
    frame_table: Ints


def find_faults(
    markup: Markup, roots: Ints, reads_text: bool, tells_th: bool, choice: Choice
) -> tuple[Faults, Layout, Bools]:
    """Compare the tables below the (pairs, 2) `roots`, and mark the cells whose markup differs.

    That is a cell in another group of rows than its partner or, if it `tells_th`, of another name.
    """
    cells, layout = _lay_out(markup, roots.ravel())
    faults = grid_faults.find_faults(cells, reads_text, choice)
    rows, name = faults.lines[0], markup.name[layout.cell]
    is_tr = np.append(markup.named("tr"), False)[layout.row]
    style = np.append(2 * layout.group + is_tr, 0)[rows.own]
    row_differs = (style[:, 0] != style[:, 1]) & (style.min(axis=1) > 0)
    is_renamed = (faults.partner >= 0) & (name != name[faults.partner]) & tells_th
    differs = row_differs[rows.start] | is_renamed
    frames = np.bincount(layout.frame_table, minlength=roots.size)
    faults.has[:, HEADER - 1] = frames[0::2] != frames[1::2]
    faults.has[cells.table[differs] // 2, HEADER - 1] = True
    return faults, layout, differs


def mend(faults: Faults, layout: Layout, kind: int, pairs: Bools) -> tuple[Markup, Ints]:
    """Return the marked pairs with this kind put right, as new markup, and their two roots in it.

    The new tokens are pieces of the old, in the order of four keys: the table, the place in the
    frame, the row, and the place in the row.
    """
    markup, rows, side = layout.markup, faults.lines[0], int(kind != HEADER)
    anchor, opener = _anchors(faults, layout, side)
    is_tr = np.append(markup.named("tr"), False)[opener]
    line = np.flatnonzero(grid_faults.mended_lines(faults, kind, 0) & pairs[rows.pair] & is_tr)
    is_kept = (layout.frame_table % 2 == side) & pairs[layout.frame_table // 2]
    frame, frame_table = layout.frame[is_kept], layout.frame_table[is_kept] | 1

    cells, copied = grid_faults.mend(faults, kind, pairs)
    is_pred = cells.table % 2 == 1
    copied, table = copied[is_pred], cells.table[is_pred]
    kept = np.flatnonzero(grid_faults.mended_lines(faults, kind, 0))
    row = kept[np.searchsorted(rows.pair[kept], table // 2) + cells.place[is_pred, 0]]
    takes_partner = (faults.cells.table[copied] % 2 != side) & (faults.partner[copied] >= 0)
    content = layout.cell[copied]
    tag = np.where(takes_partner, layout.cell[faults.partner[copied]], content)

    true = 2 * np.flatnonzero(pairs)
    start, stop, root = markup.open, markup.close, layout.roots[true]
    in_row, last = 3 * np.arange(table.size) + 1, 3 * table.size + rows.pair.size + 1
    parts: list[tuple[Ints | int, ...]] = [
        (true, 0, 0, 0, start[root], stop[root] + 1 - start[root]),
        (frame_table, start[frame], last, 0, start[frame], 1),
        (frame_table, stop[frame], last, 0, stop[frame], 1),
        (2 * rows.pair[line] + 1, anchor[line], line, 0, start[opener[line]], 1),
        (2 * rows.pair[line] + 1, anchor[line], line, last, stop[opener[line]], 1),
        (table, anchor[row], row, in_row, start[tag], 1),
        (
            table,
            anchor[row],
            row,
            in_row + 1,
            start[content] + 1,
            stop[content] - start[content] - 1,
        ),
        (table, anchor[row], row, in_row + 2, stop[tag], 1),
    ]
    pieces = np.hstack([np.array(np.broadcast_arrays(*part)) for part in parts])
    order = np.lexsort(pieces[3::-1])
    made, piece = _pieced_together(markup, pieces[4, order], pieces[5, order])
    # The start tags of the cells are the third part from the end.
    cell = order[piece] - (order.size - 3 * table.size)
    is_cell = (cell >= 0) & (cell < table.size)
    spans = cells.spans[is_pred]
    written = np.where(spans == faults.cells.spans[copied], markup.spans[content], spans)
    made.spans[is_cell] = written[cell[is_cell]]
    return made, np.flatnonzero(opens_run(pieces[0, order[piece]])).reshape(-1, 2)


def outline(faults: Faults, layout: Layout, table: int) -> str:
    """Return the tags of a table's frame with the numbers of rows between, and of its th cells."""
    markup, frame = layout.markup, layout.frame[layout.frame_table == table]
    places = np.sort(np.append(markup.open[frame], markup.close[frame]))[:_MOST_OUTLINED]
    height = faults.cells.shape[:, 0]
    row = layout.row[np.arange(height.size).repeat(height) == table]
    between = np.diff(np.searchsorted(markup.open[row[row >= 0]], places), prepend=0).tolist()
    words = []
    for count, token in zip(between, (markup.tokens[places] - FIRST_TAG).tolist(), strict=True):
        words += [f"{count} tr"] * (count > 0) + [
            f"<{'/' * (token % 2)}{markup.names[token // 2]}>"
        ]
    heads = np.count_nonzero(markup.named("th")[layout.cell[faults.cells.table == table]])
    return " ".join(words) + f", with {heads} th" * bool(heads)


def _lay_out(markup: Markup, roots: Ints) -> tuple[Cells, Layout]:
    """Place the cells, whose texts keep their tags. As in TEDS, a nested table is such text."""
    table, element = expand(roots, markup.sizes(roots))
    is_cell, is_tr = markup.named("td", "th")[element], markup.named("tr")[element]
    end = markup.close[element] + table * markup.tokens.size
    kept = np.maximum.accumulate(end * is_cell) <= end
    is_loose = (is_cell & (np.maximum.accumulate(end * is_tr) < end))[kept]
    table, element, is_cell, is_tr = table[kept], element[kept], is_cell[kept], is_tr[kept]
    opens = is_tr | (is_loose & opens_run(is_loose))
    heights = np.bincount(table[opens], minlength=roots.size)
    row = np.cumsum(opens) - 1 - starts_of(heights)[table]

    cell, owner = element[is_cell], table[is_cell]
    spans = np.fmax(markup.spans[cell], 1).astype(np.int64)
    covered = np.bincount(owner, spans[:, 0] * spans[:, 1], roots.size)
    spans[covered[owner] > limit("grid_slots")] = 1
    place = np.column_stack([row[is_cell], free_columns(owner, row[is_cell] + 1, spans)])
    start = markup.open[cell] + 1
    cells = make_cells(owner, place, spans, markup.tokens, markup.close[cell] - start, roots.size)
    cells.shape[:, 0] = np.maximum(cells.shape[:, 0], heights)

    frame, frame_table = element[~is_cell & ~is_tr], table[~is_cell & ~is_tr]
    tags = np.sort(np.append(markup.open[frame], markup.close[frame]))
    line = starts_of(cells.shape[:, 0])[table[opens]] + row[opens]
    opener, group = (
        np.full(cells.shape[:, 0].sum(), -1),
        np.zeros(cells.shape[:, 0].sum(), np.int64),
    )
    opener[line] = element[opens]
    group[line] = markup.tokens[tags[np.searchsorted(tags, markup.open[element[opens]]) - 1]]
    layout = Layout(markup, roots, cell, opener, group, frame, frame_table)
    return replace(cells, text_start=start), layout


def _anchors(faults: Faults, layout: Layout, side: int) -> tuple[Ints, Ints]:
    """Return where each row goes among the tokens of this side's frame, and what opens it.

    A row that the side lacks joins the one above, unless only the one below is of its group.
    """
    rows, markup = faults.lines[0], layout.markup
    own = np.where(rows.own[:, side] >= 0, rows.own[:, side], rows.own[:, 1 - side])
    opener, group = layout.row[own], layout.group[own]
    placed = np.flatnonzero((rows.own[:, side] >= 0) & (opener >= 0))
    line, placed = np.arange(own.size), np.append(placed, -1)
    above = placed[np.searchsorted(placed[:-1], line, "right") - 1]
    below = placed[np.searchsorted(placed[:-1], line)]
    has_above, has_below = ((k >= 0) & (rows.pair[k] == rows.pair) for k in (above, below))
    goes_below = has_below & (~has_above | ((group[above] != group) & (group[below] == group)))
    beside = markup.open[opener[np.where(goes_below, below, above)]]
    end = markup.close[layout.roots[2 * rows.pair + side]]
    return np.where(has_above | has_below, beside, end), opener


def _pieced_together(markup: Markup, start: Ints, count: Ints) -> tuple[Markup, Ints]:
    """Return the markup that these ranges of tokens make, and the range of each element.

    Its elements have only what a tree needs: their names, spans and places.
    """
    piece, source = expand(start, count)
    tokens = markup.tokens[source]
    tags = np.flatnonzero(tokens >= FIRST_TAG)
    is_end = (tokens[tags] - FIRST_TAG) % 2
    # At any one depth, start tags and their end tags take turns.
    both = tags[np.argsort(np.cumsum(1 - 2 * is_end) + is_end, kind="stable")].reshape(-1, 2)
    opens, closes = both[np.argsort(both[:, 0])].T.copy()
    element = np.searchsorted(markup.open, source[opens])
    columns = {"name": markup.name[element], "spans": markup.spans[element]}
    return replace(markup, tokens=tokens, open=opens, close=closes, **columns), piece[opens]
