"""Find the tables of a text as OmniDocBench 1.5 does."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from twinbench.core.groups import Bools, Ints
from twinbench.formats.characters import trim
from twinbench.formats.pipe_tables import without_images
from twinbench.formats.stretches import cut_out, find, overwritten

_PIECE = r"\|.*?\|\n"


def tidied(text: str) -> str:
    """Delete images, and cut runs of spaces and of underscores to four."""
    return re.sub("_____+", "____", re.sub("     +", "    ", without_images(text)))


def find_html(text: str) -> tuple[str, Ints, int]:
    """Return the text without fences and LaTeX, its HTML tables, and its count of LaTeX ones."""
    text = re.sub(r"(?m)^```(?:markdown|html|latex)\n?", "", text)
    text = re.sub("</?(?:html|body)>", "", re.sub(r"(?m)```\n?$", "", text))
    floats = find(text, r"\\begin\{table\}.*?(?:\\end\{table\}|\Z)")
    floats = floats[[one.endswith(r"\end{table}") for one in cut_out(text, floats)]]
    text = overwritten(text, floats, " ")
    tabulars = _outermost(text, r"\\(?:begin|end)\{tabular\}", "e")
    text = overwritten(text, np.minimum(tabulars + np.array([0, 1]), len(text)), " ")
    return text, _outermost(text, "<table[^>]*+>?|</table>", "/"), len(floats) + len(tabulars)


def find_pieces(text: str) -> tuple[str, Ints, bool]:
    """Return the text without display maths, its pipe tables, and whether the tool may differ."""
    # An opener after the last closer is hidden, or each would start a search to the end.
    searched = text
    for opener, closer in ((r"\[", r"\]"), (r"\(", r"\)")):
        before, last, after = searched.rpartition(closer)
        searched = before + last + after.replace(opener, "  ")
    maths = find(searched, r"\$\$.*?\$\$|\\\[.*?\\\]|\$.*?\$|\\\(.*?\\\)")
    written = cut_out(text, maths)
    is_unsure = any(one.startswith(r"\[") and re.search(r"\$|\\\(", one) for one in written)
    is_display = [len(one) > 2 and one.startswith(("$$", r"\[")) for one in written]
    text = overwritten(text, maths[is_display], " ") + "\n"

    pieces = find(text[: text.rfind("|\n") + 2], _PIECE)
    if len(pieces) < 2:
        return text, pieces[:0], is_unsure
    is_unsure |= "<table" in text or any("<!--" in piece for piece in cut_out(text, pieces))
    bars_alone = overwritten(text, pieces - np.array([0, 1]), "|")
    is_unsure |= bool(re.search(r"(?m)^(?>[^\n|]*?(?::|---))[^\n|]*+\|\|", bars_alone))
    gaps = cut_out(text, np.column_stack([pieces[:-1, 1], pieces[1:, 0]]))
    is_apart = np.array([True, *("\n" in gap for gap in gaps), True])
    return text, np.column_stack([pieces[is_apart[:-1], 0], pieces[is_apart[1:], 1]]), is_unsure


def read_pieces(tables: Sequence[str]) -> tuple[Ints, Ints, list[str], Bools]:
    """Return what `pipe_tables.read_rows` does, and mark the rows that are a whole piece."""
    row_table, counts, texts, is_alone = [], [], [], []
    for table, text in enumerate(tables):
        for piece in re.findall(_PIECE, text, re.DOTALL):
            lines = piece.split("\n")[:-1]
            for line in (lines[0], *lines[2:]):
                cells = line.split("|")[1:-1]
                row_table.append(table)
                counts.append(len(cells))
                is_alone.append(len(lines) <= 2)
                texts += cells
    columns = np.array(row_table, np.int64), np.array(counts, np.int64)
    return *columns, trim(texts), np.array(is_alone, bool)


def _outermost(text: str, pattern: str, end_mark: str) -> Ints:
    """Pair each end, whose second character is `end_mark`, with the nearest open start."""
    open_starts: list[int] = []
    found: list[tuple[int, int]] = []
    for start, stop in find(text, pattern).tolist():
        if text[start + 1] != end_mark:
            open_starts.append(start)
        elif open_starts:
            first = open_starts.pop()
            while found and found[-1][0] > first:
                found.pop()
            found.append((first, stop))
    return np.array(found, np.int64).reshape(-1, 2)
