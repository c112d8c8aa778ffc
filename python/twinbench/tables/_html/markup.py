"""Read many HTML texts, however sloppy, into one stream of tokens and columns of elements."""

from __future__ import annotations

import sys
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints, opens_run
from twinbench.tables._html.scan import Tags, scan

FIRST_TAG = sys.maxunicode + 1

# _CLOSES[a, b] says whether a start tag a ends an innermost element b. The last is any other.
_GROUPS = ("td", "th", "tr", "thead", "tbody", "tfoot", "head", "body")
_CLOSES = np.zeros((9, 9), bool)
_CLOSES[:2, :2] = _CLOSES[2, :3] = _CLOSES[4:6, :6] = _CLOSES[7, 6] = True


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
    found = scan(texts)
    tags, start = found.tags, np.flatnonzero(~found.tags.is_end)
    document, name = tags.document[start], tags.name[start]
    closer = _closers(tags, found.names)[start]
    # Each tag has four turns, in which the document before it ends, elements end at the tag, its
    # own element starts, and that element ends if it has no content.
    is_whole, is_left_open = closer == start, closer < 0
    after_last = np.searchsorted(tags.document, np.arange(len(texts)), "right")[document]
    turn = np.where(is_left_open, 4 * after_last, 4 * closer + 1 + 2 * is_whole)
    characters_before = np.where(is_left_open, found.document_end[document], tags.place[closer])
    # Elements that end in one turn close from the inside out.
    order = np.argsort(np.append(turn[::-1], 4 * start + 2), kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(order.size)
    opens, closes = place[start.size :] + tags.place[start], place[: start.size][::-1]
    closes = closes + characters_before

    tokens = np.zeros(found.characters.size + order.size, np.int32)
    tokens[opens], tokens[closes] = FIRST_TAG + 2 * name, FIRST_TAG + 2 * name + 1
    tokens[tokens == 0] = found.characters
    spans = tags.spans.take(start, axis=0)
    return Markup(tokens, found.names, document, name, opens, closes, spans, found.has_other_entity)


def _closers(tags: Tags, names: list[str]) -> Ints:
    """Return the tag that ends each tag's element, or -1 if the end of the text does."""
    group = np.array([_GROUPS.index(n) if n in _GROUPS else -1 for n in names], int)[tags.name]
    index = np.arange(group.size)
    closer = np.where(tags.is_whole, index, -1)

    # In a document whose tags nest as written, counting finds each tag's innermost open element.
    is_start, opens = ~tags.is_end & ~tags.is_whole, opens_run(tags.document)
    step = is_start.astype(np.int64) - tags.is_end
    before = np.cumsum(step) - step
    depth = before - before[np.maximum.accumulate(index * opens)]
    key = depth * index.size + index
    starts = np.sort(key[is_start]) + index.size
    inner = np.append(0, starts % max(index.size, 1))[np.searchsorted(starts, key)]
    is_stray = tags.is_end & ((depth <= 0) | (tags.name[inner] != tags.name))
    is_implied = ~tags.is_end & (depth > 0) & _CLOSES[group, group[inner]]
    sloppy = np.unique(tags.document[is_stray | is_implied])
    matched = tags.is_end & ~np.isin(tags.document, sloppy)
    closer[inner[matched]] = index[matched]

    closes = _CLOSES.tolist()
    for first, end in np.searchsorted(tags.document, sloppy[:, None] + [0, 1]).tolist():
        stack: list[tuple[int, int, int]] = []
        open_count: Counter[int] = Counter()
        columns = (c[first:end].tolist() for c in (index, tags.name, group, step))
        for k, name, kind, change in zip(*columns, strict=True):
            is_waiting = change < 0 and open_count[name] > 0
            while is_waiting or (change >= 0 and stack and closes[kind][stack[-1][2]]):
                element, inner_name, _ = stack.pop()
                closer[element] = k
                open_count[inner_name] -= 1
                is_waiting = is_waiting and inner_name != name
            if change > 0:
                stack.append((k, name, kind))
                open_count[name] += 1
    return closer
