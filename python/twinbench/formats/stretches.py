"""Find, cut out and overwrite stretches of a text. A stretch is a row: its start and its stop."""

from __future__ import annotations

import re

import numpy as np

from twinbench.core.groups import Ints


def find(text: str, pattern: str) -> Ints:
    """Return the matches of a pattern. A dot matches a line end too, and ``^`` starts any line."""
    matches = re.finditer(pattern, text, re.DOTALL | re.MULTILINE)
    return np.array([match.span() for match in matches], np.int64).reshape(-1, 2)


def cut_out(text: str, found: Ints) -> list[str]:
    """Return the text of each stretch."""
    return [text[start:stop] for start, stop in found.tolist()]


def overwritten(text: str, found: Ints, filler: str) -> str:
    """Fill stretches, which are in order, with one character. All else stays in its place."""
    pieces, done = [], 0
    for start, stop in found.tolist():
        pieces += [text[done:start], filler * (stop - max(start, done))]
        done = stop
    return "".join([*pieces, text[done:]])


def deleted_between(text: str, opener: str, closer: str) -> str:
    """Delete from each `opener` to the next `closer`. Neither has a special character."""
    # An opener with no closer keeps the rest, so that the search is not repeated from every other.
    return re.sub(f"{opener}.*?{closer}|({opener}.*)", r"\1", text, flags=re.DOTALL)
