"""Split many HTML texts, however sloppy, into their characters and their tags."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.progress import progress
from twinbench.formats.characters import code_points, decode, entity_texts

_EMPTY = ("br", "hr", "img", "col", "meta", "link", "base")
_TEXT_ONLY = ("style", "script", "title")  # Up to its end tag, such an element has no markup.
_LARGEST_SPAN = 1e9

_FLAGS = re.ASCII | re.DOTALL
_NAME_END = r"(?![\w:.-])"
_INSIDE_TAG = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+"""
_COMMENT = r"!--.*?(?:-->|\Z)"
_WITH_TEXT = "|".join(
    rf"(?i:{name}){_NAME_END}{_INSIDE_TAG}(?<!/)>.*?(?=</(?i:{name}){_NAME_END}|\Z)"
    for name in _TEXT_ONLY
)
_COMMONEST = "/[a-z]++>|t[dr]>"  # Trying these first saves a quarter of the search's time.
_MARKUP = re.compile(
    rf"(<(?:{_COMMONEST}|{_WITH_TEXT}|/?[A-Za-z]{_INSIDE_TAG}>?|{_COMMENT}|[!?][^>]*+>?)"
    r"|&#?\w++;)",
    _FLAGS,
)
_TAG = re.compile(rf"<(/?)([\w:.-]+)({_INSIDE_TAG}>?)", _FLAGS)
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""", _FLAGS)
_PAGE = re.compile(
    rf"\s*+<(?:html|!doctype)|(?:\s++|<(?:{_COMMENT}|[!?][^>]*+>|html{_INSIDE_TAG}>))*+"
    rf"<(?:head|meta|link|base|title|style|script){_NAME_END}",
    _FLAGS | re.IGNORECASE,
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


def scan(texts: Sequence[str], keeps_comments: bool) -> Scan:
    """Read each text as a document of its own. A comment that is kept is an empty tag ``!--``.

    Markup that repeats is interpreted once.
    """
    known: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    kinds: list[int] = []
    lengths: list[int] = []
    plain, counts = [], []
    with progress("Reading HTML", len(texts)) as advance:
        for text in texts:
            if "\r" in text:
                text = text.replace("\r\n", "\n").replace("\r", "\n")
            # An empty piece of markup ends each document.
            parts = [*_MARKUP.split(text), ""]
            pieces = parts[::2]
            kinds += map(known.__getitem__, parts[1::2])
            lengths += map(len, pieces)
            plain.append("".join(pieces))
            counts.append(len(pieces))
            advance()
    kind, before = np.fromiter(kinds, np.int64), np.fromiter(lengths, np.int64).cumsum()
    document, last = np.repeat(np.arange(len(texts)), counts), np.flatnonzero(kind == 0)
    meanings = (_meaning(markup, keeps_comments) for markup in known)
    written, words, left, is_end, is_empty, spans, is_unknown = zip(*meanings, strict=True)
    names = sorted(set(words) - {""})
    places = {name: k for k, name in enumerate(names)}
    name = np.array([places.get(word, -1) for word in words])
    tag = np.flatnonzero((name >= 0)[kind])
    tag_kind, tag_document = kind[tag], document[tag]

    length = np.array([*map(len, known)])[kind]
    offset = before + np.cumsum(length) - length
    start = offset[tag] - np.append(0, offset[last])[tag_document]
    stop = start + np.array([*map(len, written)])[tag_kind]

    characters, width = code_points(plain)[0], np.array([*map(len, left)])[kind]
    if (leaving := np.flatnonzero(width)).size:
        added = code_points([left[k] for k in kind[leaving].tolist()])[0]
        characters = np.insert(characters, np.repeat(before[leaving], width[leaving]), added)
        before += np.cumsum(width) - width
    columns = (np.array(each).take(tag_kind, axis=0) for each in (name, is_end, is_empty, spans))
    return Scan(
        characters=characters,
        tags=Tags(tag_document, start, stop, before[tag], tag_kind, *columns),
        names=names,
        written=list(written),
        document_end=before[last],
        has_other_entity=np.bincount(document[np.array(is_unknown)[kind]], None, len(texts)) > 0,
        is_page=np.array([bool(_PAGE.match(text)) for text in texts], bool),
    )


def attributes_of(tag: str) -> dict[str, str]:
    """Return a written tag's decoded values by name, in lower case. Of repeats the first counts."""
    inside = re.sub(r"^</?[\w:.-]+|/?>\Z", "", tag, flags=_FLAGS)
    found: dict[str, str] = {}
    for name, *value in _ATTRIBUTE.findall(inside):
        found.setdefault(name.lower(), "".join(value))
    return dict(zip(found, decode([*found.values()]), strict=True)) if "&" in tag else found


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
