"""Pair the cells of true and predicted grids, name what differs, and mend one kind of fault.

Pair k has the true table 2k and the predicted 2k + 1. A text may hold the tokens of tags.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Ints, expand, find_rows, is_first, place_in_run, starts_of
from twinbench.formats.characters import texts_of, white_space
from twinbench.formats.html import FIRST_TAG
from twinbench.kernels.backends import Choice
from twinbench.kit.grid_lines import Lines, pair_lines
from twinbench.kit.html_cells import Cells, make_cells
from twinbench.kit.matching import pairs_within

KINDS = (
    "empty rows or columns",
    "missing rows or columns",
    "extra rows or columns",
    "spans",
    "shifted cells",
    "header markup",
    "tags in cells",
    "white space",
    "cell text",
)
EMPTY, MISSING, EXTRA, SPANS, SHIFTED, HEADER, TAGS, SPACE, TEXT = range(1, len(KINDS) + 1)
LARGEST_SUM = 2_147_483_647

_MOST_LINES = 2**26  # More than there can be, so that two places make one key.


@dataclass(frozen=True)
class Faults:
    """A kind is a place in `KINDS`, from 1, or 0 for no fault."""

    cells: Cells
    lines: tuple[Lines, Lines]  # the rows and the columns
    line_kind: tuple[Ints, Ints]  # 0 for those that both tables have
    partner: Ints  # the other table's cell that covers the same paired lines, or -1
    kind: Ints  # of each cell
    has: Bools  # (pairs, kinds)


def gathered(cells: Cells, tables: Ints, into: Ints, total: int) -> Cells:
    """Copy `tables` into `total` new ones, in order. Several in one go below each other."""
    tables, into = tables[tables >= 0], into[tables >= 0]
    owner, cell = expand(starts_of(cells.count)[tables], cells.count[tables])
    height, place, spans = cells.shape[tables, 0], cells.place[cell], cells.spans[cell]
    is_last = place[:, 0] < 0
    place[is_last, 0], spans[is_last, 0] = height[owner[is_last]] - 1, 1
    top = starts_of(height)
    place[:, 0] += (top - top[np.arange(top.size) - place_in_run(into)])[owner]
    return _copied(cells, cell, into[owner], place, spans, total)


def text_sums(cells: Cells) -> tuple[Cells, Ints]:
    """Return the cells without white space and tags, and three checksums for each.

    They are of that text, of the same with its tags, and of the whole text. An empty one has 0.
    """
    owner, index = expand(cells.text_start, cells.text_count)
    codes, total = cells.text[index], cells.table.size
    is_solid = ~np.isin(codes, [*map(ord, white_space())])
    is_letter = is_solid & (codes < FIRST_TAG)
    sums = [_checksums(owner[kept], codes[kept], total) for kept in (is_letter, is_solid, np.s_[:])]
    count = np.bincount(owner[is_letter], minlength=total)
    plain = replace(cells, text=codes[is_letter], text_start=starts_of(count), text_count=count)
    return plain, np.column_stack(sums)


def find_faults(cells: Cells, reads_text: bool, choice: Choice) -> Faults:
    """Unless it `reads_text`, texts only help to pair the lines, and none is a fault."""
    plain, sums = text_sums(cells)
    # Where text costs nothing, any two lines are better paired than left over.
    rows, columns = (pair_lines(plain, k, 100 if reads_text else 10_000, choice) for k in (0, 1))

    extent = np.column_stack([*_paired_extent(rows), *_paired_extent(columns)])
    size = extent[:, 1::2] - extent[:, 0::2]
    partner = _partners(extent, size.all(axis=1), cells.table % 2 == 1)
    kind = np.select([*(sums != sums[partner]).T], [TEXT, TAGS, SPACE], 0) * (partner >= 0)
    is_alone = (partner < 0) & size.all(axis=1)
    kind = _with_layout_faults(kind, is_alone, extent[:, 0], size, sums[:, 0], cells.table % 2 == 1)
    kind *= reads_text | (kind < TAGS)

    # In a table that has no text at all, a line is not called empty for having none.
    count = plain.text_count
    is_filled = (count > 0) | (np.bincount(cells.table, count, cells.count.size) == 0)[cells.table]
    line_kind = [
        _line_kinds(lines, size[:, k] == 0, is_filled, kind)
        for k, lines in enumerate([rows, columns])
    ]
    for k, lines in ((1, columns), (0, rows)):  # A cell in two such lines goes with its row.
        is_inside = size[:, k] == 0
        kind[is_inside] = line_kind[k][lines.start[is_inside]]
    kind = _with_joined_texts(kind, plain, partner, extent, (rows, columns))
    has = np.zeros((cells.count.size // 2, len(KINDS) + 1), bool)
    has[cells.table // 2, kind] = has[rows.pair, line_kind[0]] = True
    has[columns.pair, line_kind[1]] = True
    return Faults(cells, (rows, columns), (line_kind[0], line_kind[1]), partner, kind, has[:, 1:])


def mended_lines(faults: Faults, kind: int, axis: int) -> Bools:
    """Mark the lines that the prediction has once this kind is mended."""
    return np.asarray((faults.lines[axis].own[:, 1] >= 0) != (faults.line_kind[axis] == kind))


def mend(faults: Faults, kind: int, pairs: Bools) -> tuple[Cells, Ints]:
    """Return the marked pairs with this kind put right, and the cell that each one copies.

    The predicted cells and lines of the kind go, and the true ones come. A cell that stays grows or
    shrinks with the lines. The other pairs have no cells.
    """
    cells = faults.cells
    is_pred, is_wanted = cells.table % 2 == 1, pairs[cells.table // 2]
    cell = np.flatnonzero(is_wanted & (is_pred != (faults.kind == kind)))
    other = np.where(faults.partner[cell] >= 0, faults.partner[cell], cell)
    place, spans = np.zeros((2, cell.size, 2), np.int64)
    for axis, lines in enumerate(faults.lines):
        before = np.append(0, np.cumsum(mended_lines(faults, kind, axis)))
        start = before[np.minimum(lines.start[cell], lines.start[other])]
        spans[:, axis] = before[np.maximum(lines.stop[cell], lines.stop[other])] - start
        place[:, axis] = start - before[np.searchsorted(lines.pair, cells.table[cell] // 2)]

    true, kept = np.flatnonzero(is_wanted & ~is_pred), spans.all(axis=1)
    table = np.append(cells.table[true], cells.table[cell[kept]] | 1)
    place = np.vstack([cells.place[true], place[kept]])
    spans = np.vstack([cells.spans[true], spans[kept]])
    order = np.lexsort((place[:, 1], place[:, 0], table))
    cell = np.append(true, cell[kept])[order]
    return _copied(cells, cell, table[order], place[order], spans[order], cells.count.size), cell


def _copied(cells: Cells, cell: Ints, table: Ints, place: Ints, spans: Ints, total: int) -> Cells:
    made = make_cells(table, place, spans, cells.text, cells.text_count[cell], total)
    return replace(made, text_start=cells.text_start[cell])


def _checksums(owner: Ints, codes: NDArray[np.int32], total: int) -> Ints:
    """Return a number that tells each text from others, all but surely."""
    scrambled = (place_in_run(owner) + 1) * 48_271 % 1_048_573
    weights = scrambled * scrambled % 999_983 + 1
    return np.bincount(owner, weights * codes % LARGEST_SUM, total).astype(np.int64) % LARGEST_SUM


def _paired_extent(lines: Lines) -> tuple[Ints, Ints]:
    """Return where each cell starts and stops, if only the paired lines are counted."""
    before = np.append(0, np.cumsum(lines.own.min(axis=1) >= 0))
    return before[lines.start], before[lines.stop]


def _partners(extent: Ints, is_placed: Bools, is_pred: Bools) -> Ints:
    true, pred = np.flatnonzero(is_placed & ~is_pred), np.flatnonzero(is_placed & is_pred)
    corner = extent[:, 0] * _MOST_LINES + extent[:, 2]
    # Of cells that overlap from one corner, only the first can have a partner.
    true, pred = true[is_first(corner[true])], pred[is_first(corner[pred])]
    found = find_rows(extent[pred], extent[true])
    kept = found >= 0
    partner = np.full(is_pred.size, -1)
    partner[pred[kept]], partner[true[found[kept]]] = true[found[kept]], pred[kept]
    return partner


def _with_layout_faults(
    kind: Ints, is_alone: Bools, row: Ints, size: Ints, letters: Ints, is_pred: Bools
) -> Ints:
    """Add the cells that have no partner, and the rows in which a text is in another column.

    All that differs in such a row is put down to the shift, or to a wrong span that can cause it.
    """
    is_spanning = is_alone & (size.max(axis=1) > 1)
    is_spanned = np.isin(row, expand(row[is_spanning], size[is_spanning, 0])[1])
    differs = (size[:, 0] > 0) & ((kind == TEXT) | is_alone | (size[:, 1] == 0))
    is_stray, key = differs & ~is_spanning & (letters > 0), row * LARGEST_SUM + letters
    shifted = row[is_stray & is_pred & np.isin(key, key[is_stray & ~is_pred])]
    is_misplaced = is_alone | (differs & np.isin(row, shifted))
    return np.where(is_misplaced, np.where(is_spanned, SPANS, SHIFTED), kind)


def _line_kinds(lines: Lines, is_inside: Bools, is_filled: Bools, kind: Ints) -> Ints:
    """Judge each unpaired line by the cells that start in it, and lie in no paired line."""
    total = lines.pair.size

    def holds(marked: Bools) -> Bools:
        return np.bincount(lines.start[is_inside & marked], minlength=total) > 0

    edges = [np.bincount(edge, minlength=total + 1) for edge in (lines.start, lines.stop)]
    is_covered = np.cumsum(edges[0] - edges[1])[:-1] > 0
    fits = [
        lines.own.min(axis=1) >= 0,
        holds(is_filled & (kind == 0)),
        holds(kind == SHIFTED),
        ~holds(kind == SPANS) & (holds(kind == 0) | ~is_covered),
    ]
    return np.select(
        fits, [0, np.where(lines.own[:, 0] >= 0, MISSING, EXTRA), SHIFTED, EMPTY], SPANS
    )


def _with_joined_texts(
    kind: Ints, plain: Cells, partner: Ints, extent: Ints, lines: tuple[Lines, Lines]
) -> Ints:
    """Put the text that a merged or split line changes down to that line, not to cell text.

    The joined cell holds the text of its partner, the *part*, and that of a *piece* beside the
    part in an unpaired line.
    """
    kind, count, side = kind.copy(), plain.text_count, plain.table % 2
    for axis in (0, 1):
        start, stop = extent[:, 2 * axis], extent[:, 2 * axis + 1]
        across = (2 * lines[1 - axis].start + side) * _MOST_LINES
        part = np.flatnonzero((kind == TEXT) & (count < count[partner]))
        piece = np.flatnonzero(np.isin(kind, [MISSING, EXTRA]) & (start == stop) & (count > 0))
        edges = np.append((across + start)[part], (across + stop)[part])
        edge, beside = pairs_within(edges, (across + start)[piece])
        part, piece = np.tile(part, 2)[edge], piece[beside]
        fits = count[part] + count[piece] <= count[partner[part]]
        part, piece = part[fits], piece[fits]

        cell, which = np.unique(np.concatenate([partner[part], part, piece]), return_inverse=True)
        texts = texts_of(plain.text[expand(plain.text_start[cell], count[cell])[1]], count[cell])
        trios = which.reshape(3, -1).T.tolist()
        holds = np.array([texts[a] in texts[k] and texts[b] in texts[k] for k, a, b in trios], bool)
        kind[part[holds]] = kind[partner[part[holds]]] = kind[piece[holds]]
    return kind
