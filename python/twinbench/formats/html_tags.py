"""Split many HTML texts, however sloppy, into their characters and their tags."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.formats.characters import code_points, decode, entity_texts
from twinbench.kernels.backends import choose
from twinbench.kernels.markup import COMMENT, FLAGS, INSIDE_TAG, NAME_END, split

_EMPTY = ("br", "hr", "img", "col", "meta", "link", "base")
_TEXT_ONLY = ("style", "script", "title")  # Up to its end tag, such an element has no markup.
_LARGEST_SPAN = 1e9

_TAG = re.compile(rf"<(/?)([\w:.-]+)({INSIDE_TAG}>?)", FLAGS)
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""", FLAGS)
_PAGE = re.compile(
    rf"\s*+<(?:html|!doctype)|(?:\s++|<(?:{COMMENT}|[!?][^>]*+>|html{INSIDE_TAG}>))*+"
    rf"<(?:head|meta|link|base|title|style|script){NAME_END}",
    FLAGS | re.IGNORECASE,
)


@dataclass(frozen=True)
class Tags:
    """The start and end tags of all texts, in order and as they are written."""

    document: Ints
    start: Ints  # its place in its own text, once each line ends in LF
    stop: Ints
    place: Ints  # how many of the scan's characters come before it
    kind: Ints  # its place in the scan's `written`
    name: Ints
    is_end: Bools
    is_empty: Bools  # like <br>, it is a whole element with no content
    spans: Floats  # (tags, 2): rowspan and colspan; NaN if not an integer


@dataclass(frozen=True)
class Scan:
    """The texts' code points end to end, with entities decoded, and the tags among them."""

    characters: NDArray[np.int32]
    tags: Tags
    names: list[str]  # sorted
    written: list[str]  # the different pieces of markup
    document_end: Ints  # for each document, as are the next two
    has_other_entity: Bools
    is_page: Bools  # it starts with <html or <!doctype, or with a tag of a page's head


class _Meaning(NamedTuple):
    """What a piece of markup stands for."""

    written: str
    name: str = ""  # Only a tag has one.
    text: str = ""  # the characters that it leaves in the document
    is_end: bool = False
    is_empty: bool = False
    spans: tuple[float, float] = (1.0, 1.0)
    is_unknown: bool = False


_NOTHING = _Meaning("")


def scan(texts: Sequence[str], keeps_comments: bool, backend: str | None = None) -> Scan:
    """Read each text as a document of its own. A comment that is kept is an empty tag ``!--``.

    Markup that repeats is interpreted once.
    """
    lines = [t.replace("\r\n", "\n").replace("\r", "\n") if "\r" in t else t for t in texts]
    pieces = split(lines, _TEXT_ONLY, choose(backend, 1))
    # The last stands for no piece, and keeps the columns from being empty.
    meanings = [*(_meaning(markup, keeps_comments) for markup in pieces.distinct), _NOTHING]
    written, words, left, is_end, is_empty, spans, is_unknown = zip(*meanings, strict=True)
    names = sorted(set(words) - {""})
    places = {name: k for k, name in enumerate(names)}
    name = np.array([places.get(word, -1) for word in words])

    characters, document_end = pieces.characters, pieces.document_end
    if np.count_nonzero(is_high := characters >= 0xD800):
        characters[is_high & (characters < 0xE000)] = 0xFFFD  # halves of surrogate pairs
    document, start, place, kind = pieces.document, pieces.start, pieces.place, pieces.kind
    has_other_entity = np.zeros(len(texts), bool)
    if any(is_unknown):
        has_other_entity[document[np.array(is_unknown)[kind]]] = True
    if any(left):
        width = np.array([*map(len, left)])[kind]
        added = code_points(["".join([left[k] for k in kind[width > 0].tolist()])])[0]
        characters = _inserted(characters, place.repeat(width), added)
        place = place + width.cumsum() - width
        document_end = document_end + np.bincount(document.repeat(width), None, len(texts)).cumsum()
    if not all(words[:-1]):
        rows = (name >= 0)[kind].nonzero()[0]
        document, start, place, kind = document[rows], start[rows], place[rows], kind[rows]

    stop = start + np.array([*map(len, written)])[kind]
    columns = name[kind], np.array(is_end)[kind], np.array(is_empty)[kind]
    return Scan(
        characters=characters,
        tags=Tags(document, start, stop, place, kind, *columns, np.array(spans).take(kind, axis=0)),
        names=names,
        written=list(written[:-1]),
        document_end=document_end,
        has_other_entity=has_other_entity,
        is_page=np.array([bool(_PAGE.match(text)) for text in texts], bool),
    )


def attributes_of(tag: str) -> dict[str, str]:
    """Return a written tag's decoded values by name, in lower case. Of repeats the first counts."""
    inside = re.sub(r"^</?[\w:.-]+|/?>\Z", "", tag, flags=FLAGS)
    found: dict[str, str] = {}
    for name, *value in _ATTRIBUTE.findall(inside):
        found.setdefault(name.lower(), "".join(value))
    return dict(zip(found, decode([*found.values()]), strict=True)) if "&" in tag else found


def _inserted(
    characters: NDArray[np.int32], places: Ints, added: NDArray[np.int32]
) -> NDArray[np.int32]:
    """As np.insert for sorted places, without the checks that a small call would feel."""
    result = np.zeros(characters.size + added.size, np.int32) - 1
    result[places + np.arange(added.size)] = added
    result[result < 0] = characters
    return result


@lru_cache(64)  # A training loop meets the same few tags in each call.
def _meaning(markup: str, keeps_comments: bool) -> _Meaning:
    if markup.startswith("&"):
        (text,) = entity_texts([markup])
        return _Meaning(markup, text=text or markup, is_unknown=not text)
    if not (tag := _TAG.match(markup)):
        is_kept = keeps_comments and markup.startswith("<!--")
        return _Meaning(markup, "!--" if is_kept else "", is_empty=True)
    written, name, is_end = tag[0], tag[2].lower(), bool(tag[1])
    is_empty = not is_end and (written.endswith("/>") or name in _EMPTY)
    given = attributes_of(written) if "span" in written.lower() else {}
    spans = _span(given.get("rowspan")), _span(given.get("colspan"))
    return _Meaning(written, name, markup[tag.end() :], is_end, is_empty, spans)


def _span(value: str | None) -> float:
    if value is None:
        return 1.0
    if not re.fullmatch(r"\s*[+-]?\d+\s*", value, re.ASCII):
        return math.nan
    return max(-_LARGEST_SPAN, min(float(value), _LARGEST_SPAN))
