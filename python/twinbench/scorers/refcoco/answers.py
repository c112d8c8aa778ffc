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
_PLAIN = re.compile(rf"[^\[(\n]*+\[++({_ON_LINE},{_ON_LINE},{_ON_LINE},{_ON_LINE})\]")
_ANY = re.compile(rf"[\[(]({_PAIR})(?:,|[\])]\s*+,\s*+[\[(])({_PAIR})[\])]", re.ASCII)
_NO_BOX = "nan,nan,nan,nan"


def find_boxes(texts: list[str]) -> tuple[Floats, Floats]:
    """Return the (n, 4) numbers that the rules brackets and any find; NaN where there is no box."""
    # Most answers have a box on their first line, and nothing that could make the rules differ.
    plain = [
        match[1] if match and "</think>" not in text else _NO_BOX
        for text, match in zip(texts, map(_PLAIN.match, texts), strict=True)
    ]
    by_brackets = _numbers(plain)
    by_any = by_brackets.copy()
    rows = np.flatnonzero(np.isnan(by_any[:, 0]))
    others = [texts[row] for row in rows]
    by_brackets[rows] = _numbers([_first_box(_BRACKETS, text) for text in others])
    by_any[rows] = _numbers([_first_box(_ANY, text.rpartition("</think>")[2]) for text in others])
    return by_brackets, by_any


def _first_box(rule: re.Pattern[str], text: str) -> str:
    match = rule.search(text)
    return f"{match[1]},{match[2]}" if match and match[1] else _NO_BOX


def _numbers(found: list[str]) -> Floats:
    numbers = np.fromstring(",".join(found), sep=",").reshape(-1, 4)
    numbers[~np.isfinite(numbers).all(axis=1)] = np.nan
    return numbers
