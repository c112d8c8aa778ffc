"""Split HTML texts into characters and tags."""

from __future__ import annotations

import math
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.progress import progress

_MARKUP = re.compile(
    r"""(</?[A-Za-z](?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>?"""
    r"|<!--.*?(?:-->|\Z)|<![^>]*+>?|&#?\w++;)",
    re.ASCII | re.DOTALL,
)
_TAG = re.compile(r"<(/?)([\w:.-]+)(.*?)(/>|>|)\Z", re.ASCII | re.DOTALL)
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""", re.ASCII)
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'", "nbsp": "\xa0"}
_EMPTY = ("br", "hr", "img", "col", "meta")
_LARGEST_SPAN = 1e9


@dataclass(frozen=True)
class Tags:
    """The tags of all texts, in order."""

    document: Ints
    place: Ints  # how many characters come before it, in the texts end to end
    name: Ints
    is_end: Bools
    is_whole: Bools  # it has no content
    spans: Floats


@dataclass(frozen=True)
class Scan:
    """The texts' code points end to end, with entities decoded, and the tags among them."""

    characters: NDArray[np.int32]
    tags: Tags
    names: list[str]
    document_end: Ints  # for each document, as is the next
    has_other_entity: Bools


def scan(texts: list[str]) -> Scan:
    """Scan each text as a document of its own. Markup that repeats is interpreted once."""
    known: dict[str, int] = defaultdict(count().__next__)
    kinds: list[int] = []
    lengths: list[int] = []
    plain, counts = [], []
    with progress("Reading HTML", len(texts)) as advance:
        for text in texts:
            # An empty comment marks the end of each document.
            *parts, last = _MARKUP.split(text)
            pieces = [*parts[::2], last]
            kinds += map(known.__getitem__, [*parts[1::2], "<!>"])
            lengths += map(len, pieces)
            plain.append("".join(pieces))
            counts.append(len(pieces))
            advance()
    kind, document = np.array(kinds), np.repeat(np.arange(len(texts)), counts)
    words, written, is_end, is_whole, spans = zip(*map(_meaning, known), strict=True)
    names = sorted(set(words) - {""})
    places = {name: k for k, name in enumerate(names)}
    name = np.array([places.get(word, -1) for word in words])[kind]

    width, before = np.array([*map(len, written)])[kind], np.cumsum(lengths)
    entities = np.flatnonzero(width)
    characters = _code_points("".join(plain))
    decoded = _code_points("".join(written[k] for k in kind[entities].tolist()))
    characters = np.insert(characters, np.repeat(before[entities], width[entities]), decoded)
    characters[(characters >= 0xD800) & (characters < 0xE000)] = 0xFFFD  # half a surrogate pair
    before += np.cumsum(width)

    tag = np.flatnonzero(name >= 0)
    columns = (np.array(column).take(kind[tag], axis=0) for column in (is_end, is_whole, spans))
    tags = Tags(document[tag], before[tag], name[tag], *columns)
    has_other_entity = np.bincount(document[width > 1], minlength=len(texts)) > 0
    return Scan(characters, tags, names, before[np.cumsum(counts) - 1], has_other_entity)


def _code_points(text: str) -> NDArray[np.int32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")


def _meaning(markup: str) -> tuple[str, str, bool, bool, list[float]]:
    """Return a tag's name, an entity's text, and a tag's `is_end`, `is_whole` and spans."""
    if not (tag := _TAG.match(markup)):
        text = (_character(markup[1:-1]) or markup) if markup[0] == "&" else ""
        return "", text, False, False, [1.0, 1.0]
    name, is_end = tag[2].lower(), bool(tag[1])
    given = {key.lower(): "".join(value) for key, *value in _ATTRIBUTE.findall(tag[3])[::-1]}
    spans = [_span(given.get(key, "1")) for key in ("rowspan", "colspan")]
    return name, "", is_end, not is_end and (tag[4] == "/>" or name in _EMPTY), spans


def _character(entity: str) -> str:
    if number := re.fullmatch(r"#(?:([0-9]{1,8})|[xX]([0-9a-fA-F]{1,8}))", entity):
        code = int(number[1]) if number[1] else int(number[2], 16)
        return chr(code) if 0 < code <= sys.maxunicode else ""
    return _ENTITIES.get(entity, "")


def _span(value: str) -> float:
    if not re.fullmatch(r"\s*[+-]?\d+\s*", value, re.ASCII):
        return math.nan
    return max(-_LARGEST_SPAN, min(float(value), _LARGEST_SPAN))
