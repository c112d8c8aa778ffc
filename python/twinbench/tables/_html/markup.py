"""Read many HTML texts, however sloppy, into one stream of tokens and columns of elements."""

from __future__ import annotations

import math
import re
import sys
from array import array
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from twinbench._groups import Bools, Floats, Ints
from twinbench._progress import progress

FIRST_TAG = sys.maxunicode + 1

_MARKUP = re.compile(
    r"""(</?[A-Za-z](?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+>?"""
    r"|<!--.*?(?:-->|\Z)|<![^>]*+>?|&#?\w++;)",
    re.ASCII | re.DOTALL,
)
_TAG = re.compile(r"<(/?)([\w:.-]+)(.*?)(/>|>|)\Z", re.ASCII | re.DOTALL)
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""", re.ASCII)
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'", "nbsp": "\xa0"}
_EMPTY = ("br", "hr", "img", "col", "meta")
_CELLS = ("td", "th")
_ROW_GROUPS = (*_CELLS, "tr", "thead", "tbody", "tfoot")
_CLOSES = {"td": _CELLS, "th": _CELLS, "tr": (*_CELLS, "tr"), "body": ("head",)}
_CLOSES |= {"tbody": _ROW_GROUPS, "tfoot": _ROW_GROUPS}
_LARGEST_SPAN = 1e9
_TEXT, _ENTITY, _END, _START, _WHOLE = range(5)


@dataclass(frozen=True)
class Markup:
    """The texts end to end, with every element closed. Elements are in document order.

    A token is a code point, or ``FIRST_TAG + 2 * name`` for a start tag and one more for its end.
    """

    tokens: NDArray[np.int32]
    names: list[str]
    document: Ints
    name: Ints
    open: Ints  # the places of its two tags among the tokens
    close: Ints
    spans: Floats  # (elements, 2): rowspan and colspan; NaN if not an integer
    has_other_entity: Bools  # for each document

    def named(self, *names: str) -> Bools:
        """Mark the elements that have one of these names."""
        return np.array([name in names for name in self.names], bool)[self.name]

    def enclosed(self, outer: Bools) -> Bools:
        """Mark the elements that lie inside any of the marked ones."""
        closed = np.searchsorted(np.sort(self.close[outer]), self.open)
        return np.asarray(np.cumsum(outer) - outer > closed)

    def first(self, marked: Bools) -> Ints:
        """Return each document's first marked element, or -1."""
        found = np.full(self.has_other_entity.size, -1)
        documents, place = np.unique(self.document[marked], return_index=True)
        found[documents] = np.flatnonzero(marked)[place]
        return found

    def sizes(self, roots: Ints) -> Ints:
        """Count each root with the elements inside it; -1 has none."""
        sizes, found = np.zeros_like(roots), roots >= 0
        sizes[found] = np.searchsorted(self.open, self.close[roots[found]]) - roots[found]
        return sizes


def parse(texts: list[str]) -> Markup:
    """Read each text as a document of its own."""
    meaning = cache(_meaning)
    names: dict[str, int] = {}
    streams, opens, closes, name_ids = [], array("q"), array("q"), array("q")
    spans, counts, has_other_entity = array("d"), [], np.zeros(len(texts), bool)
    place = 0
    with progress("Reading HTML", len(texts)) as advance:
        for document, text in enumerate(texts):
            parts = _MARKUP.split(text)
            stream, first = [parts[0]], len(opens)
            place += len(parts[0])
            stack: list[tuple[str, int]] = []
            open_count: dict[str, int] = {}
            for markup, after in zip(parts[1::2], parts[2::2], strict=True):
                kind, word, closed, span = meaning(markup)
                if kind <= _ENTITY:
                    after = word + after
                    has_other_entity[document] |= kind == _ENTITY
                elif kind == _END:
                    inner = "" if open_count.get(word) else word
                    while inner != word:
                        inner, element = stack.pop()
                        open_count[inner] -= 1
                        closes[element] = place
                        stream.append(" ")
                        place += 1
                else:
                    while stack and stack[-1][0] in closed:
                        inner, element = stack.pop()
                        open_count[inner] -= 1
                        closes[element] = place
                        stream.append(" ")
                        place += 1
                    if kind == _START:
                        stack.append((word, len(opens)))
                        open_count[word] = open_count.get(word, 0) + 1
                    opens.append(place)
                    closes.append(place + 1)
                    name_ids.append(names.setdefault(word, len(names)))
                    spans.extend(span)
                    # A blank holds the place of each tag.
                    after = (" " if kind == _START else "  ") + after
                stream.append(after)
                place += len(after)
            for _, element in reversed(stack):
                closes[element] = place
                place += 1
            streams.append("".join(stream) + " " * len(stack))
            counts.append(len(opens) - first)
            advance()
    tokens = np.frombuffer("".join(streams).encode("utf-32-le", "surrogatepass"), "<i4").copy()
    tokens[(tokens >= 0xD800) & (tokens < 0xE000)] = 0xFFFD  # half a surrogate pair
    name, start, end = (np.array(column, np.int64) for column in (name_ids, opens, closes))
    tokens[start], tokens[end] = FIRST_TAG + 2 * name, FIRST_TAG + 2 * name + 1
    owner, sizes = np.repeat(np.arange(len(texts)), counts), np.reshape(spans, (-1, 2))
    return Markup(tokens, list(names), owner, name, start, end, sizes, has_other_entity)


def _meaning(markup: str) -> tuple[int, str, tuple[str, ...], tuple[float, ...]]:
    """Return the kind, the tag's name or the text, what a start tag closes, and its spans."""
    if markup[0] == "&":
        character = _character(markup[1:-1])
        return _TEXT if character else _ENTITY, character or markup, (), ()
    if not (tag := _TAG.match(markup)):
        return _TEXT, "", (), ()
    name = tag[2].lower()
    kind = _END if tag[1] else _WHOLE if tag[4] == "/>" or name in _EMPTY else _START
    given = {key.lower(): "".join(value) for key, *value in _ATTRIBUTE.findall(tag[3])[::-1]}
    spans = tuple(_span(given.get(key, "1")) for key in ("rowspan", "colspan"))
    return kind, name, _CLOSES.get(name, ()), spans


def _character(entity: str) -> str:
    if number := re.fullmatch(r"#(?:([0-9]{1,8})|[xX]([0-9a-fA-F]{1,8}))", entity):
        code = int(number[1]) if number[1] else int(number[2], 16)
        return chr(code) if 0 < code < FIRST_TAG else ""
    return _ENTITIES.get(entity, "")


def _span(value: str) -> float:
    if not re.fullmatch(r"\s*[+-]?\d+\s*", value, re.ASCII):
        return math.nan
    return max(-_LARGEST_SPAN, min(float(value), _LARGEST_SPAN))
