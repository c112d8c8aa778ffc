"""A true and a predicted table as rows of HTML cells, with what differs marked."""

from __future__ import annotations

import html
from dataclasses import dataclass, replace

import numpy as np
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Ints
from twinbench.pages.wording import clipped

_ROLES = ("truth", "prediction")
_GRID_BYTES = 45_000
_CELL_MARKUP, _PIECE_MARKUP = 30, len("<mark></mark>")
_MOST_CELLS = 2000
_MOST_PIECES = 40
_LONGEST_PIECE = 160
_LONGEST_COMPARED = 5000
# In a table of more rows, those far from any difference are folded away.
_MOST_UNFOLDED = 14
_SHORTEST_FOLD = 3

Pieces = list[tuple[str, bool]]
"""A text in parts, each with whether it differs."""


@dataclass(frozen=True)
class Cell:
    """What one <td> holds. `pieces` is None where the table has a hole."""

    pieces: Pieces | None
    fault: str = ""
    rows: int = 1
    columns: int = 1


@dataclass(frozen=True)
class Grid:
    """One side. A row is its cells, or the number of rows that are folded away in its place."""

    role: str
    rows: list[list[Cell] | int]
    width: int
    faults: list[str]  # each once
    left_out: int  # the last rows, which did not fit


@dataclass(frozen=True)
class _Side:
    """`start` and `end` are (n, 2). They count only the lines on which some cell has an edge."""

    start: Ints
    end: Ints
    partner: Ints  # from 0, or -1
    text: list[str]
    fault: list[str]


def of_item(cells: Table, item: str) -> list[Grid]:
    """Return both sides of one item of the table ``drawn_cells``, or none if it has no cells."""
    own = [k for k, name in enumerate(cells.get("item", ())) if name == item]
    if not own:
        return []
    sides = [_side(cells, [k for k in own if cells["role"][k] == role]) for role in _ROLES]
    near = [_near_faults(side) for side in sides]
    grids = []
    for role, side, other, is_near, other_is_near in zip(
        _ROLES, sides, sides[::-1], near, near[::-1], strict=True
    ):
        # A row that one side lacks shows as a gap between the rows that stand around it.
        facing = other.partner[other_is_near[other.start[:, 0]]]
        is_shown = is_near.copy()
        is_shown[side.start[facing[(facing >= 0) & (facing < len(side.text))], 0]] = True
        grids.append(_grid(role, side, other, is_shown))
    return grids


def _side(cells: Table, rows: list[int]) -> _Side:
    rows = rows[:_MOST_CELLS]
    names = ("row", "column", "rows", "columns", "partner")
    numbers = np.column_stack([np.asarray(cells[name])[rows] for name in names]).astype(np.int64)
    edges = np.vstack([numbers[:, :2], numbers[:, :2] + numbers[:, 2:4].clip(1)])
    lines = np.column_stack([np.unique(axis, return_inverse=True)[1] for axis in edges.T])
    text, fault = ([cells[name][k] for k in rows] for name in ("text", "fault"))
    return _Side(lines[: len(rows)], lines[len(rows) :], numbers[:, 4] - 1, text, fault)


def _near_faults(side: _Side) -> Bools:
    is_near = np.zeros(side.end[:, 0].max(initial=0), bool)
    for cell in np.flatnonzero([bool(fault) for fault in side.fault]):
        is_near[max(side.start[cell, 0] - 1, 0) : side.end[cell, 0] + 1] = True
    return is_near


def _grid(role: str, side: _Side, other: _Side, is_shown: Bools) -> Grid:
    height, width = side.end.max(axis=0, initial=0).tolist()
    laid_out = _laid_out(side, other, height, width)
    is_shown[: height if height <= _MOST_UNFOLDED else 1] = True
    for start, end in zip(side.start[:, 0], side.end[:, 0], strict=True):
        is_shown[start:end] |= end - start > 1  # A fold cannot cut through a cell.
    rows: list[list[Cell] | int] = []
    room, row = _GRID_BYTES, 0
    while row < height:
        folded = int(np.argmax(np.append(is_shown[row:], True)))
        if folded >= _SHORTEST_FOLD:
            rows.append(folded)
            row += folded
            continue
        room -= sum(map(_size, laid_out[row]))
        if room < 0:
            break
        rows.append(laid_out[row])
        row += 1
    return Grid(role, rows, width, [*dict.fromkeys(filter(None, side.fault))], height - row)


def _laid_out(side: _Side, other: _Side, height: int, width: int) -> list[list[Cell]]:
    """Return the cells that start in each row. HTML has no holes, and no cell upon another."""
    owner = np.full((height, width), -1, np.int16)
    cells: dict[int, Cell] = {}
    for k, ((top, left), (bottom, right)) in enumerate(zip(side.start, side.end, strict=True)):
        pieces = _pieces(side, other, k)
        if (first := int(owner[top, left])) >= 0:
            joined = [*(cells[first].pieces or ()), (" | ", False), *pieces][:_MOST_PIECES]
            fault = cells[first].fault or side.fault[k]
            cells[first] = replace(cells[first], pieces=joined, fault=fault)
            continue
        if (owner[top:bottom, left:right] >= 0).any():
            bottom, right = top + 1, left + 1
        owner[top:bottom, left:right] = k
        cells[k] = Cell(pieces, side.fault[k], int(bottom - top), int(right - left))
    rows: list[list[Cell]] = [[] for _ in range(height)]
    for row, owners in enumerate(owner):
        starts = np.flatnonzero(np.diff(owners, prepend=-2)).tolist()
        for start, end in zip(starts, [*starts[1:], width], strict=True):
            if owners[start] < 0:
                rows[row].append(Cell(None, columns=end - start))
            elif side.start[owners[start], 0] == row:
                rows[row].append(cells[int(owners[start])])
    return rows


def _pieces(side: _Side, other: _Side, cell: int) -> Pieces:
    text, partner = side.text[cell], side.partner[cell]
    if not side.fault[cell] or not 0 <= partner < len(other.text):
        return [(clipped(text, _LONGEST_PIECE), False)]
    return [
        (clipped(piece, _LONGEST_PIECE), differs)
        for piece, differs in _compared(text, other.text[partner])
    ]


def _compared(own: str, facing: str) -> Pieces:
    """Cut a text where it differs from another. An empty piece stands for what only that has."""
    if own == facing:
        return [(own, False)]
    short, long = sorted([own, facing], key=len)
    # The fewest edits would as soon scatter a text over the longer one that holds it whole.
    if short and short in long:
        before, _, after = long.partition(short)
        ends = [[(end if own == long else "", True)] * bool(end) for end in (before, after)]
        return [*ends[0], (short, False), *ends[1]]
    pieces: Pieces = []
    head = Prefix.similarity(own, facing)
    differing = len(long) - head - Postfix.similarity(own[head:], facing[head:])
    for step in Levenshtein.opcodes(own, facing) if differing <= _LONGEST_COMPARED else ():
        piece, differs = own[step.src_start : step.src_end], step.tag != "equal"
        if pieces and pieces[-1][1] == differs:
            piece = pieces.pop()[0] + piece
        pieces.append((piece, differs))
    # Unrelated texts have letters in common by chance, which would only hide the difference.
    shared = sum(len(piece) for piece, differs in pieces if not differs)
    is_clear = 0 < len(pieces) <= _MOST_PIECES and shared >= len(short) / 2
    return pieces if is_clear else [(own, True)]


def _size(cell: Cell) -> int:
    texts = [cell.fault, cell.fault, *(text for text, _ in cell.pieces or ())]
    marks = sum(differs for _, differs in cell.pieces or ())
    size = len(html.escape("".join(texts)).encode(errors="replace"))
    return size + _CELL_MARKUP * (1 + bool(cell.fault)) + marks * _PIECE_MARKUP
