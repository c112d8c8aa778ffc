"""OTSL, the tokens in which docling's DocTags and several models write a table."""

from __future__ import annotations

import re

import numpy as np

from twinbench.core.groups import Bools, Ints, place_in_run
from twinbench.formats.raw_cells import RawCells, of_table
from twinbench.formats.stretches import find

_FILLED = "fcel|ecel|ched|rhed|srow"
_TOKENS = f"{_FILLED}|lcel|ucel|xcel|nl"


def find_starts(text: str) -> Ints:
    """Return each place at which a table could start."""
    return find(text, f"<(?:{_FILLED})>")[:, 0]


def find_ends(text: str) -> Ints:
    """Return each place at which a table ends."""
    return find(text, rf"</otsl>|<nl>(?! *+\n? *+<(?:{_TOKENS})>)")[:, 1]


def read_otsl(text: str) -> RawCells:
    """Return the cells of one table. A token that continues a span is an empty cell under it."""
    parts = re.split(f"<({_TOKENS})>", re.sub(r"<loc_[0-9]++>|</otsl>", "", text))
    token = np.array(parts[1::2], str)
    cell = np.flatnonzero(token != "nl")
    row, token = np.cumsum(token == "nl")[cell], token[cell]
    column = place_in_run(row)
    downwards, rightwards = column * len(parts) + row, row * len(parts) + column
    plain = np.column_stack([_run(token == "ucel", downwards), _run(token == "lcel", rightwards)])
    crossed = np.column_stack([_run(token == "xcel", key) for key in (downwards, rightwards)])
    is_filled = np.isin(token, _FILLED.split("|"))
    spans = 1 + np.where(crossed.all(axis=1, keepdims=True), crossed, plain) * is_filled[:, None]
    texts = np.where(is_filled, np.array(parts[2::2], object)[cell], "").tolist()
    return of_table(np.column_stack([row, column]), spans, texts)


def _run(marked: Bools, key: Ints) -> Ints:
    """Count the marked cells that follow each cell. Neighbours' keys differ by 1."""
    order = np.argsort(key)
    continues = marked[order] & (np.diff(key[order], prepend=key[order[:1]]) == 1)
    group = np.cumsum(~continues)
    run = np.empty_like(key)
    run[order] = place_in_run(group[::-1])[::-1]
    return run
