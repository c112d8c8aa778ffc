"""Markdown's pipe tables, wherever they stand in a text."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from twinbench.core.groups import Ints
from twinbench.formats.characters import decode, trim, white_space
from twinbench.formats.stretches import find

_BLANKS = "[" + white_space().replace("\n", "") + "]*+"
_BAR = r"(?<!\\)\|"
_LINE = rf"(?=[^\n]*?{_BAR})[^\n]*+"
_DASHES = rf"{_BLANKS}:?-++:?{_BLANKS}"
_RULE = rf"(?=[^\n|]*+\|){_BLANKS}\|?{_DASHES}(?:\|{_DASHES})*+\|?{_BLANKS}(?![^\n])"
_TAG_REST = r"(?![A-Za-z0-9_:.-])[^<>\n]*+>"
_INLINE = (
    (rf"(?i)</?(?:br|p|div|li){_TAG_REST}", " "),
    (rf"(?i)</?(?:b|i|u|s|em|strong|sup|sub|span|code|a|img){_TAG_REST}", ""),
    (r"\*\*(?! )([^*\n]++)(?<! )\*\*", r"\1"),
    (r"(?m)^([*_`])((?:(?!\1)[^\n])++)\1$", r"\2"),
    (r"\\([!-/:-@\[-`{-~])", r"\1"),
)


def find_pipe_tables(text: str) -> Ints:
    """Return the stretch of each table: a line with a bar, a rule, and the next lines with one."""
    return find(text if "|" in text else "", rf"^{_LINE}\n{_RULE}(?:\n{_LINE})*+")


def read_rows(tables: Sequence[str]) -> tuple[Ints, Ints, list[str]]:
    """Return each row's table and number of cells, and all cells, trimmed but with their markup."""
    row_table, counts, texts = [], [], []
    for table, text in enumerate(tables):
        head, _, *body = trim(text.split("\n"))
        rows = [re.split(_BAR, re.sub(rf"^\||{_BAR}\Z", "", line)) for line in (head, *body)]
        for row in rows if any(trim(rows[0])) else rows[1:]:
            row_table.append(table)
            counts.append(len(row))
            texts += row
    return np.array(row_table, np.int64), np.array(counts, np.int64), trim(texts)


def plain_texts(cells: Sequence[str]) -> list[str]:
    """Return the cells without their images, tags, emphasis and escapes."""
    lines = without_images("\n".join(cells))
    for pattern, replacement in _INLINE:
        lines = re.sub(pattern, replacement, lines, flags=re.ASCII)
    return decode(lines.split("\n")[: len(cells)])


def without_images(text: str) -> str:
    """Delete each ``![..](..)`` that lies within a line."""
    # Where one is not closed, the rest of the line is kept without a search from each other one.
    return re.sub(r"!\[(?>.*?\]\()[^)\n]*+\)|(!\[.*)", r"\1", text)
