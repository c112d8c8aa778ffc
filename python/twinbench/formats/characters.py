"""Entities, Unicode's compatible forms and white space, for many texts at once.

The tables ship with twinbench, so that no score depends on the language or its version.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Ints
from twinbench.core.paths import SHARED

_REPLACEMENT = "\ufffd"
_WHITE_SPACE = (
    "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    "\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)
_WHITE_RUN = re.compile(f"[{_WHITE_SPACE}]+")
_ENTITY = re.compile(r"&#?\w++;", re.ASCII)
_NUMBER = re.compile(r"&#(?:([0-9]+)|[xX]([0-9a-fA-F]+));")
_MOST_DIGITS = 8  # With this many, a number is past the last code point.


def decode(texts: Sequence[str]) -> list[str]:
    """Replace ``&#65;``, ``&#x41;`` and HTML5's names that end in ``;``, in one pass."""
    return [_ENTITY.sub(lambda found: _entity_text(found[0]) or found[0], text) for text in texts]


def entity_texts(entities: Sequence[str]) -> list[str]:
    """Return what each entity, such as ``&amp;``, stands for; nothing if it is unknown."""
    return [*map(_entity_text, entities)]


def fold(texts: Sequence[str]) -> list[str]:
    """Return NFKC of Unicode 14, but Hangul jamo stay apart and accents keep their order."""
    return [text if text.isascii() else _folded(text) for text in texts]


def white_space() -> str:
    """Return the characters that count as white space."""
    return _WHITE_SPACE


def single_spaced(texts: Sequence[str]) -> list[str]:
    """Make each run of white space one space."""
    # The space is the only white space that Python calls printable.
    return [t if t.isprintable() and "  " not in t else _WHITE_RUN.sub(" ", t) for t in texts]


def trim(texts: Sequence[str]) -> list[str]:
    """Drop the white space at both ends."""
    return [text.strip(_WHITE_SPACE) for text in texts]


def tidy(texts: Sequence[str]) -> list[str]:
    """Make each run of white space one space, and drop those at both ends."""
    # Without an argument, split takes the same characters for white space as `white_space`.
    return [" ".join(text.split()) for text in texts]


def code_points(texts: Sequence[str]) -> tuple[NDArray[np.int32], Ints]:
    """Return the texts' code points end to end, and how many each has.

    Half a surrogate pair becomes U+FFFD.
    """
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<i4").copy()
    codes[(codes >= 0xD800) & (codes < 0xE000)] = ord(_REPLACEMENT)
    return codes, np.fromiter(map(len, texts), np.int64, len(texts))


def texts_of(codes: NDArray[np.int32], counts: Ints) -> list[str]:
    """Undo `code_points`."""
    joined = codes.astype("<i4").tobytes().decode("utf-32-le")
    return [joined[start:stop] for start, stop in pairwise([0, *np.cumsum(counts).tolist()])]


def _entity_text(entity: str) -> str:
    if not entity.startswith("&#"):
        return _entities().get(entity[1:-1], "")
    if not (number := _NUMBER.fullmatch(entity)):
        return ""
    digits = (number[1] or number[2]).lstrip("0")[:_MOST_DIGITS]
    code = int("0" + digits, 10 if number[1] else 16)
    is_character = 0 < code <= sys.maxunicode and not 0xD800 <= code < 0xE000
    return chr(code) if is_character else _REPLACEMENT


def _folded(text: str) -> str:
    return _accented().sub(_composed, text.translate(_folds()))


def _composed(found: re.Match[str]) -> str:
    letters = [found[0][0]]
    for accent in found[0][1:]:
        letters[-1:] = _compositions().get(letters[-1] + accent, letters[-1] + accent)
    return "".join(letters)


@cache
def _accented() -> re.Pattern[str]:
    """Find a character, and those after it that can be the second of a pair."""
    return re.compile(f".[{''.join(sorted({pair[1] for pair in _compositions()}))}]+", re.DOTALL)


@cache
def _entities() -> dict[str, str]:
    return {name: (chr(a) + chr(b)).rstrip("\0") for name, a, b in _table("entities")}


@cache
def _folds() -> dict[int, str]:
    return {code: "".join(map(chr, form)) for code, *form in _table("folds")}


@cache
def _compositions() -> dict[str, str]:
    return {chr(a) + chr(b): chr(code) for a, b, code in _table("compositions")}


def _table(name: str) -> Any:
    """Read one of the tables that tools/make_characters.py writes."""
    return json.loads((SHARED / "catalog" / "characters" / f"{name}.json").read_bytes())
