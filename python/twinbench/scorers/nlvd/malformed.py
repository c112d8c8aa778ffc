"""Read what can be read of malformed lines, so that a bad box costs that box alone.

Each line is cut into pieces: its id, what follows the colon, and each box. Every piece but the id
gets the label 0, which makes it a line that the scanner can judge by itself.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.kernels import scan
from twinbench.kernels.backends import Choice
from twinbench.scorers.nlvd.batches import NO_ID, wrong_rows
from twinbench.scorers.nlvd.ids import ID_LIMIT, id_marks

_MOST_BYTES = 1 << 20  # of one line, which could otherwise make tens of millions of pieces
_COORDINATES = re.compile(rb"\[[ \t,]*(?:[^][ \t,\n]+[ \t,]+){4}")
_MINUS_INFINITY = re.compile(rb"-inf(?:inity)?(?=[ \t,]*\])", re.IGNORECASE)


@dataclass(frozen=True)
class Salvage:
    """The lines' ids and boxes, with a wrong box for each bad one, and their faults in order."""

    ids: Ints
    box_count: Ints
    rows: Floats  # (n, 5), 1-based
    fractional_rows: int
    fault_line: Ints  # an index into the lines
    fault_is_id: Bools
    fault_text: Callable[[int], str]


def salvage(chunk: bytes, spans: Ints, choice: Choice) -> Salvage:
    """Read the malformed lines whose start and stop in `chunk` are the rows of `spans`."""
    lines = [chunk[start : stop - 1] for start, stop in spans.tolist()]
    text = b"\n".join([*map(_as_query_line, lines), b""])
    text = text.replace(b":", b":\n0:").replace(b"[", b"\n0:[")
    pieces = scan.scan_lines(text, 5, choice)
    is_id = np.frombuffer(text, np.uint8)[pieces.start] <= ord(" ")
    is_sound = (pieces.kind == scan.SOUND) & id_marks(pieces.label)
    line = np.cumsum(is_id) - 1
    ids = np.where(is_sound, pieces.label, NO_ID)[is_id].astype(np.int64)

    box = np.flatnonzero(~is_id & (~is_sound | (pieces.row_count > 0)))
    rows = wrong_rows(_scores(text, choice)[box])
    rows[is_sound[box]] = pieces.rows_of(box[is_sound[box]])
    faults = np.flatnonzero(~is_sound & (is_id | (ids[line] != NO_ID)))

    def fault_text(k: int) -> str:
        if is_id[faults[k]]:
            return _id_fault(lines[line[faults[k]]])
        start = pieces.start[faults[k]] + len(b"0:")
        return _box_fault(text[start : text.index(b"\n", start)])

    return Salvage(
        ids=ids,
        box_count=np.bincount(line[box], minlength=ids.size),
        rows=rows,
        fractional_rows=int(pieces.fractional_rows.sum()),
        fault_line=line[faults],
        fault_is_id=is_id[faults],
        fault_text=fault_text,
    )


def _as_query_line(line: bytes) -> bytes:
    """A malformed header becomes a line with no id and no boxes."""
    if line[0] > ord(" "):
        return b" ?"
    return line if len(line) <= _MOST_BYTES else line[:_MOST_BYTES] + b"?"


def _scores(text: bytes, choice: Choice) -> Floats:
    """Return each piece's score, whatever its coordinates are, or NaN."""
    plain = _MINUS_INFINITY.sub(b"-1e308", _COORDINATES.sub(b"[0 0 0 0 ", text))
    pieces = scan.scan_lines(plain, 5, choice)
    scores = np.full(pieces.start.size, np.nan)
    scores[pieces.row_count > 0] = pieces.last_numbers
    return scores


def _id_fault(line: bytes) -> str:
    wanted = (
        "an image header, such as '7:'. Query lines start with a tab or a space"
        if line[0] > ord(" ")
        else "a query line, such as '3: [y1, x1, y2, x2, score]'"
    )
    return f"'{_shown(line)}' is not {wanted}, and ids are whole numbers from 0 to {ID_LIMIT - 1}."


def _box_fault(piece: bytes) -> str:
    return (
        f"'{_shown(piece)}' is not a box, [y1, x1, y2, x2, score]. Each needs square brackets and"
        " five finite numbers, written with decimal points."
    )


def _shown(text: bytes) -> str:
    return re.sub(rb"[^\t -~]", b"?", text).strip()[:80].decode()
