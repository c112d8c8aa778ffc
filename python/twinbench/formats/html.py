"""Read many HTML texts, however sloppy, into one stream of tokens and columns of elements."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints, opens_run
from twinbench.formats.html_tags import Scan, Tags, scan

FIRST_TAG = sys.maxunicode + 1

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# A start tag of each of these names ends an innermost open element of the names beside it.
_ENDED_BY = {
    "td": ("td", "th"),
    "th": ("td", "th"),
    "tr": ("td", "th", "tr"),
    "tbody": ("td", "th", "tr", "thead", "tbody", "tfoot"),
    "tfoot": ("td", "th", "tr", "thead", "tbody", "tfoot"),
    "body": ("head",),
    "table": ("head", "p", *_HEADINGS, "pre", "a"),
    "p": ("head", "p", *_HEADINGS),
    **dict.fromkeys(("div", *_HEADINGS), ("head", "p")),
}
# The same as a matrix, by a name's place in _GROUPS. The last place is for any other name.
_GROUPS = sorted(set(_ENDED_BY).union(*_ENDED_BY.values()))
_ENDS = np.array([[b in _ENDED_BY.get(a, ()) for b in [*_GROUPS, ""]] for a in [*_GROUPS, ""]])

_OF_ELEMENTS = (
    *("document", "name", "open", "close", "tag", "spans"),
    *("is_left_open", "follows_body", "row_tags"),
)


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
    tag: Ints  # its start tag among those of the scan
    spans: Floats  # (elements, 2): rowspan and colspan; NaN if not an integer
    is_left_open: Bools  # only the end of the text closes it
    follows_body: Bools  # the last tag of body or html before it is an end tag
    row_tags: Ints  # counts the tags of rows and row groups up to its own, stray end tags too
    has_other_entity: Bools  # for each document, as is the next
    is_page: Bools  # it starts with <html or <!doctype, or with a tag of a page's head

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

    def without(self, marked: Bools) -> Markup:
        """Return the markup in which the marked elements have lost their tags, but no content."""
        kept = np.ones(self.tokens.size, bool)
        kept[self.open[marked]] = kept[self.close[marked]] = False
        columns = {key: getattr(self, key)[~marked] for key in _OF_ELEMENTS}
        return replace(self, **columns).keeping(kept)


def parse(texts: Sequence[str]) -> Markup:
    """Read each text as a document of its own."""
    return nest(scan(texts, keeps_comments=False), closes=True)


def nest(found: Scan, closes: bool) -> Markup:
    """Make elements of the tags. Unless it `closes`, a start tag ends no other element."""
    tags, start = found.tags, np.flatnonzero(~found.tags.is_end)
    document, name = tags.document[start], tags.name[start]
    closer = _closers(tags, found.names, closes)[start]

    # Every element gets a start token and an end token. To put these in order, tag k has 4 times:
    #   4k      if it is a document's first tag, what the document before left open ends
    #   4k + 1  the elements that it closes end
    #   4k + 2  its own element starts
    #   4k + 3  that element ends, if it is empty
    is_empty, is_left_open = closer == start, closer < 0
    after_last = np.searchsorted(tags.document, np.arange(found.is_page.size), "right")[document]
    end_time = np.where(is_left_open, 4 * after_last, 4 * closer + 1 + 2 * is_empty)
    # The ends are reversed, so that those of one time come from the inside out.
    order = np.argsort(np.append(end_time[::-1], 4 * start + 2), kind="stable")
    tags_before = np.empty_like(order)
    tags_before[order] = np.arange(order.size)
    characters_before = np.where(is_left_open, found.document_end[document], tags.place[closer])
    opens = tags_before[start.size :] + tags.place[start]
    ends = tags_before[: start.size][::-1] + characters_before

    tokens = np.zeros(found.characters.size + order.size, np.int32)
    tokens[opens], tokens[ends] = FIRST_TAG + 2 * name, FIRST_TAG + 2 * name + 1
    tokens[tokens == 0] = found.characters
    return Markup(
        tokens=tokens,
        names=found.names,
        document=document,
        name=name,
        open=opens,
        close=ends,
        tag=start,
        spans=tags.spans.take(start, axis=0),
        is_left_open=is_left_open,
        follows_body=_follow_body(found)[start],
        row_tags=np.cumsum(_named(found, "tr", "thead", "tbody", "tfoot"), dtype=np.int64)[start],
        has_other_entity=found.has_other_entity,
        is_page=found.is_page,
    )


def _named(found: Scan, *names: str) -> Bools:
    return np.array([name in names for name in found.names], bool)[found.tags.name]


def _follow_body(found: Scan) -> Bools:
    tags, is_border = found.tags, _named(found, "body", "html")
    borders = np.flatnonzero(is_border | opens_run(tags.document))
    is_outside = is_border[borders] & tags.is_end[borders]
    return np.repeat(is_outside, np.diff(borders, append=is_border.size))


def _closers(tags: Tags, names: list[str], closes: bool) -> Ints:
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
    groups = [_GROUPS.index(name) if closes and name in _GROUPS else -1 for name in names]
    group = np.array(groups, int)[tags.name]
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
