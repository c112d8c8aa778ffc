"""Find the box in a model's text answer."""

from __future__ import annotations

import re

import numpy as np

from twinbench.core.groups import Floats

# Every repeat is possessive, and no attempt passes a line's end or a third opening bracket, so a
# search takes linear time.
_DIGITS = r"[-+]?+(?:[0-9]++(?:\.[0-9]*+)?+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
_ON_LINE = rf"[ \t\r\f\v]*+{_DIGITS}[ \t\r\f\v]*+"
_PAIR = rf"\s*+{_DIGITS}\s*+,\s*+{_DIGITS}\s*+"
_NOT_NUMBERS = r"(?:[^,\n]*+,){3}[^\]\n]*+\]"
_BRACKETS = re.compile(
    rf"^[^\[\n]*+\[++(?:({_ON_LINE},{_ON_LINE}),({_ON_LINE},{_ON_LINE})\]|{_NOT_NUMBERS})", re.M
)
_ANY = re.compile(rf"[\[(]({_PAIR})(?:,|[\])]\s*+,\s*+[\[(])({_PAIR})[\])]", re.ASCII)


def find_boxes(texts: list[str]) -> tuple[Floats, Floats]:
    """Return the (n, 4) numbers that the rules brackets and any find; NaN where there is no box."""
    found = [*map(_BRACKETS.search, texts)]
    by_brackets = _numbers(found)
    # Most answers have a box on their first line and nothing that could make the rules differ.
    unsure = [
        row
        for row, (text, match) in enumerate(zip(texts, found, strict=True))
        if not (match and match[1]) or match.start() or "(" in text or "</think>" in text
    ]
    by_any = by_brackets.copy()
    by_any[unsure] = _numbers([_ANY.search(texts[row].rpartition("</think>")[2]) for row in unsure])
    return by_brackets, by_any


def _numbers(matches: list[re.Match[str] | None]) -> Floats:
    found = [f"{m[1]},{m[2]}" if m and m[1] else "nan,nan,nan,nan" for m in matches]
    numbers = np.fromstring(",".join(found), sep=",").reshape(-1, 4)
    numbers[~np.isfinite(numbers).all(axis=1)] = np.nan
    return numbers
