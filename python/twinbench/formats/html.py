"""Read many HTML texts, however sloppy, into one stream of tokens and columns of elements."""

from __future__ import annotations

import math
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints, opens_run
from twinbench.core.progress import progress

FIRST_TAG = sys.maxunicode + 1

# A start tag of each of these names ends an innermost open element of the names beside it.
_ENDED_BY = {
    "td": ("td", "th"),
    "th": ("td", "th"),
    "tr": ("td", "th", "tr"),
    "tbody": ("td", "th", "tr", "thead", "tbody", "tfoot"),
    "tfoot": ("td", "th", "tr", "thead", "tbody", "tfoot"),
    "body": ("head",),
}
# The same as a matrix, by a name's place in _GROUPS. The last place is for any other name.
_GROUPS = sorted(set(_ENDED_BY).union(*_ENDED_BY.values()))
_ENDS = np.array([[b in _ENDED_BY.get(a, ()) for b in [*_GROUPS, ""]] for a in [*_GROUPS, ""]])

_PAGE = re.compile(r"\s*<(html|!doctype)", re.IGNORECASE | re.ASCII)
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
class Markup:
    """The texts end to end, with every element closed. Elements are in document order.

    A token is a code point, or ``FIRST_TAG + 2 * name`` for a start tag and one more for its end.
    """

    tokens: NDArray[np.int32]
    names: list[str]  # sorted
    document: Ints
    name: Ints
    open: Ints  # the places of its two tags among the tokens
    close: Ints
    spans: Floats  # (elements, 2): rowspan and colspan; NaN if not an integer
    is_left_open: Bools  # only the end of the text closes it
    has_other_entity: Bools  # for each document, as is the next
    is_page: Bools  # it starts with <html or <!doctype

    def named(self, *names: str) -> Bools:
        """Mark the elements that have one of these names."""
        return np.array([name in names for name in self.names], bool)[self.name]

    def enclosed(self, outer: Bools) -> Bools:
        """Mark the elements that lie inside any of the marked ones."""
        closed = np.searchsorted(np.sort(self.close[outer]), self.open)
        return np.asarray(np.cumsum(outer) - outer > closed)

    def outermost(self, marked: Bools) -> Ints:
        """Return the marked elements that lie inside no other marked one."""
        elements = np.flatnonzero(marked)
        close = self.close[elements]
        return np.asarray(elements[close == np.maximum.accumulate(close)])

    def first(self, marked: Bools, documents: Ints) -> Ints:
        """Return the first marked element of each of the `documents`, or -1."""
        found = np.full(self.is_page.size, -1)
        elements = np.flatnonzero(marked)
        elements = elements[opens_run(self.document[elements])]
        found[self.document[elements]] = elements
        return found[documents]

    def sizes(self, roots: Ints) -> Ints:
        """Count each root with the elements inside it; -1 has none."""
        sizes, found = np.zeros_like(roots), roots >= 0
        sizes[found] = np.searchsorted(self.open, self.close[roots[found]]) - roots[found]
        return sizes

    def holds(self, roots: Ints, marked: Bools) -> Bools:
        """Mark the roots that are marked, or have a marked element inside them."""
        if not marked.any():
            return np.zeros(roots.shape, bool)
        before, first = np.append(0, np.cumsum(marked)), np.maximum(roots, 0)
        return np.asarray(before[first + self.sizes(roots)] > before[first])

    def keeping(self, kept: Bools) -> Markup:
        """Return the markup with only the `kept` tokens, which must include every tag."""
        place = np.cumsum(kept, dtype=np.int64) - 1
        return replace(
            self, tokens=self.tokens[kept], open=place[self.open], close=place[self.close]
        )


@dataclass(frozen=True)
class _Tags:
    """The tags of all texts, in order."""

    document: Ints
    place: Ints  # how many characters come before it, in the texts end to end
    name: Ints
    is_end: Bools
    is_empty: Bools  # like <br>, it is a whole element with no content
    spans: Floats


@dataclass(frozen=True)
class _Scan:
    """The texts' code points end to end, with entities decoded, and the tags among them."""

    characters: NDArray[np.int32]
    tags: _Tags
    names: list[str]
    document_end: Ints  # for each document, as is the next
    has_other_entity: Bools


def parse(texts: list[str]) -> Markup:
    """Read each text as a document of its own."""
    found = _scan(texts)
    tags, start = found.tags, np.flatnonzero(~found.tags.is_end)
    document, name = tags.document[start], tags.name[start]
    closer = _closers(tags, found.names)[start]

    # Every element gets a start token and an end token. To put these in order, tag k has 4 times:
    #   4k      if it is a document's first tag, what the document before left open ends
    #   4k + 1  the elements that it closes end
    #   4k + 2  its own element starts
    #   4k + 3  that element ends, if it is empty
    is_empty, is_left_open = closer == start, closer < 0
    after_last = np.searchsorted(tags.document, np.arange(len(texts)), "right")[document]
    end_time = np.where(is_left_open, 4 * after_last, 4 * closer + 1 + 2 * is_empty)
    # The ends are reversed, so that those of one time come from the inside out.
    order = np.argsort(np.append(end_time[::-1], 4 * start + 2), kind="stable")
    tags_before = np.empty_like(order)
    tags_before[order] = np.arange(order.size)
    characters_before = np.where(is_left_open, found.document_end[document], tags.place[closer])
    opens = tags_before[start.size :] + tags.place[start]
    closes = tags_before[: start.size][::-1] + characters_before

    tokens = np.zeros(found.characters.size + order.size, np.int32)
    tokens[opens], tokens[closes] = FIRST_TAG + 2 * name, FIRST_TAG + 2 * name + 1
    tokens[tokens == 0] = found.characters
    return Markup(
        tokens=tokens,
        names=found.names,
        document=document,
        name=name,
        open=opens,
        close=closes,
        spans=tags.spans.take(start, axis=0),
        is_left_open=is_left_open,
        has_other_entity=found.has_other_entity,
        is_page=np.array([bool(_PAGE.match(text)) for text in texts]),
    )


def _closers(tags: _Tags, names: list[str]) -> Ints:
    """Return the tag that ends each start tag's element, or -1 if the end of the text does.

    The rule, going through a document with a stack of the open elements:

    - A start tag ends the innermost element for as long as `_ENDED_BY` says so, and then opens its
      own. An empty element ends at once.
    - An end tag ends the nearest open element of its name, and all that are open inside that. If
      there is none, it is ignored.

    `nested_tags` in tests/naive/html_tables.py does just this. Here only sloppy documents need the
    stack. In a tidy one, each end tag ends the innermost element and no start tag ends any, so
    counting the tags gives the answer for all such documents at once.
    """
    group = np.array([_GROUPS.index(n) if n in _GROUPS else -1 for n in names], int)[tags.name]
    index = np.arange(group.size)
    closer = np.where(tags.is_empty, index, -1)

    # Suppose that all are tidy. Then the innermost element at a tag is the last one that started
    # one level further out, which a search by depth and then by place finds.
    is_start = ~tags.is_end & ~tags.is_empty
    step = is_start.astype(np.int64) - tags.is_end
    before = np.cumsum(step) - step
    depth = before - before[np.maximum.accumulate(index * opens_run(tags.document))]
    key = depth * index.size + index
    inside_starts = np.sort(key[is_start]) + index.size
    inner = np.append(0, inside_starts % max(index.size, 1))[np.searchsorted(inside_starts, key)]

    ends_another = tags.is_end & ((depth <= 0) | (tags.name[inner] != tags.name))
    start_ends_one = ~tags.is_end & (depth > 0) & _ENDS[group, group[inner]]
    sloppy = np.unique(tags.document[ends_another | start_ends_one])
    is_tidy_end = tags.is_end & ~np.isin(tags.document, sloppy) if sloppy.size else tags.is_end
    closer[inner[is_tidy_end]] = index[is_tidy_end]

    ends = _ENDS.tolist()
    for first, end in np.searchsorted(tags.document, sloppy[:, None] + [0, 1]).tolist():
        stack: list[tuple[int, int, int]] = []
        open_count: Counter[int] = Counter()
        columns = (c[first:end].tolist() for c in (index, tags.name, group, step))
        for k, name, own_group, change in zip(*columns, strict=True):
            seeks_start = change < 0 and open_count[name] > 0
            while seeks_start or (change >= 0 and stack and ends[own_group][stack[-1][2]]):
                element, inner_name, _ = stack.pop()
                closer[element] = k
                open_count[inner_name] -= 1
                seeks_start = seeks_start and inner_name != name
            if change > 0:
                stack.append((k, name, own_group))
                open_count[name] += 1
    return closer


def _scan(texts: list[str]) -> _Scan:
    """Split the texts into characters and tags. Markup that repeats is interpreted once."""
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
    kind, document = np.fromiter(kinds, np.int64), np.repeat(np.arange(len(texts)), counts)
    words, written, is_end, is_empty, spans = zip(*map(_meaning, known), strict=True)
    names = sorted(set(words) - {""})
    places = {name: k for k, name in enumerate(names)}
    name = np.array([places.get(word, -1) for word in words])[kind]

    width, before = np.array([*map(len, written)])[kind], np.fromiter(lengths, np.int64).cumsum()
    entities = np.flatnonzero(width)
    characters = _code_points("".join(plain)).copy()
    if entities.size:
        decoded = _code_points("".join(written[k] for k in kind[entities].tolist()))
        characters = np.insert(characters, np.repeat(before[entities], width[entities]), decoded)
        before += np.cumsum(width)
    characters[(characters >= 0xD800) & (characters < 0xE000)] = 0xFFFD  # half a surrogate pair

    tag = np.flatnonzero(name >= 0)
    columns = (np.array(column).take(kind[tag], axis=0) for column in (is_end, is_empty, spans))
    tags = _Tags(document[tag], before[tag], name[tag], *columns)
    has_other_entity = np.bincount(document[width > 1], minlength=len(texts)) > 0
    return _Scan(characters, tags, names, before[np.cumsum(counts) - 1], has_other_entity)


def _code_points(text: str) -> NDArray[np.int32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")


def _meaning(markup: str) -> tuple[str, str, bool, bool, list[float]]:
    """Return a tag's name, an entity's text, and a tag's `is_end`, `is_empty` and spans."""
    if not (tag := _TAG.match(markup)):
        text = (_character(markup[1:-1]) or markup) if markup[0] == "&" else ""
        return "", text, False, False, [1.0, 1.0]
    name, is_end = tag[2].lower(), bool(tag[1])
    given = {key.lower(): "".join(value) for key, *value in _ATTRIBUTE.findall(tag[3])[::-1]}
    spans = [_span(given[key]) if key in given else 1.0 for key in ("rowspan", "colspan")]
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
