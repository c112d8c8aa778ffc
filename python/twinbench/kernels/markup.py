"""Find the markup in many texts, however sloppy, and nest tags into elements.

What a tag means is the caller's to say. Places count from 0.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Ints, opens_run
from twinbench.core.progress import progress
from twinbench.kernels.backends import Choice, native

FLAGS = re.ASCII | re.DOTALL
NAME_END = r"(?![\w:.-])"
INSIDE_TAG = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+"""
COMMENT = r"!--.*?(?:-->|\Z)"

_COMMONEST = "/[a-z]++>|t[dr]>"  # Trying these first saves a quarter of the search's time.


class Pieces(NamedTuple):
    """The tags, comments, declarations and entities of all texts, and what lies between them."""

    distinct: list[str]  # the different pieces, as they first appear
    characters: NDArray[np.int32]  # the code points outside the pieces, end to end
    document_end: Ints  # for each text: its end among those
    document: Ints  # for each piece, as are the rest
    start: Ints  # its place in its own text
    place: Ints  # how many characters come before it
    kind: Ints  # its place in `distinct`


class TagColumns(NamedTuple):
    """Start and end tags, in the order of their documents."""

    document: Ints
    place: Ints  # how many characters come before it
    name: Ints
    is_end: Bools
    is_empty: Bools  # it is a whole element with no content


def split(texts: Sequence[str], text_only: tuple[str, ...], choice: Choice) -> Pieces:
    """Find each text's pieces of markup.

    A start tag with one of the lower-case names `text_only` is one piece with all that follows, up
    to its end tag.
    """
    if choice.backend != "native":
        return _portable_split(texts, _pattern(text_only))
    joined, lengths = "".join(texts), np.fromiter(map(len, texts), np.int64, len(texts))
    starts, sizes, *columns = native().split_markup(_codes(joined), lengths, text_only)
    return Pieces([joined[k : k + size] for k, size in zip(starts, sizes, strict=True)], *columns)


def nest(
    tags: TagColumns, group: Ints, ends: Bools, document_end: Ints, choice: Choice
) -> tuple[Ints, Ints, Ints]:
    """Make an element of each start tag, going through a document with a stack of the open ones.

    - A start tag named a ends the innermost element b for as long as ``ends[group[a], group[b]]``,
      and then opens its own. An empty element ends at once.
    - An end tag ends the nearest open element of its name, and all that are open inside that. If
      there is none, it is ignored.

    Returns:
        Each element's start and end as places in a stream of the characters and two tokens for each
        element, and the tag that ends it, or -1 if the end of its document does.
    """
    if choice.backend == "native":
        opens, closes, closer = native().nest_tags(*tags, group, ends, document_end)
        return opens, closes, closer
    start = np.flatnonzero(~tags.is_end)
    document, closer = tags.document[start], _closers(tags, group[tags.name], ends)[start]

    # To put the elements' starts and ends in order, tag k has 4 times:
    #   4k      if it is a document's first tag, what the document before left open ends
    #   4k + 1  the elements that it closes end
    #   4k + 2  its own element starts
    #   4k + 3  that element ends, if it is empty
    is_empty, is_left_open = closer == start, closer < 0
    after_last = np.searchsorted(tags.document, np.arange(document_end.size), "right")[document]
    end_time = np.where(is_left_open, 4 * after_last, 4 * closer + 1 + 2 * is_empty)
    # The ends are reversed, so that those of one time come from the inside out.
    order = np.argsort(np.append(end_time[::-1], 4 * start + 2), kind="stable")
    tags_before = np.empty_like(order)
    tags_before[order] = np.arange(order.size)
    characters_before = np.where(is_left_open, document_end[document], tags.place[closer])
    opens = tags_before[start.size :] + tags.place[start]
    return opens, tags_before[: start.size][::-1] + characters_before, closer


def _codes(text: str) -> NDArray[np.int32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")


@cache
def _pattern(text_only: tuple[str, ...]) -> re.Pattern[str]:
    with_text = "".join(
        rf"(?i:{name}){NAME_END}{INSIDE_TAG}(?<!/)>.*?(?=</(?i:{name}){NAME_END}|\Z)|"
        for name in text_only
    )
    tag = rf"{_COMMONEST}|{with_text}/?[A-Za-z]{INSIDE_TAG}>?"
    return re.compile(rf"(<(?:{tag}|{COMMENT}|[!?][^>]*+>?)|&#?\w++;)", FLAGS)


def _portable_split(texts: Sequence[str], pattern: re.Pattern[str]) -> Pieces:
    known: dict[str, int] = defaultdict(count().__next__, {"": -1})
    kinds: list[int] = []
    lengths: list[int] = []
    plain, counts = [], []
    with progress("Reading HTML", len(texts)) as advance:
        for text in texts:
            # An empty piece, of the kind -1, ends each document.
            parts = [*pattern.split(text), ""]
            between = parts[::2]
            kinds += map(known.__getitem__, parts[1::2])
            lengths += map(len, between)
            plain.append("".join(between))
            counts.append(len(between))
            advance()
    kind, place = np.fromiter(kinds, np.int64), np.fromiter(lengths, np.int64).cumsum()
    document, is_last = np.repeat(np.arange(len(texts)), counts), kind < 0
    length = np.array([*map(len, known)])[kind + 1]
    offset = place + np.cumsum(length) - length
    start = offset - np.append(0, offset[is_last])[document]
    columns = (column[~is_last] for column in (document, start, place, kind))
    return Pieces([*known][1:], _codes("".join(plain)).copy(), place[is_last], *columns)


def _closers(tags: TagColumns, group: Ints, ends: Bools) -> Ints:
    """Return the tag that ends each start tag's element, or -1.

    Only sloppy documents need the stack. In a tidy one, each end tag ends the innermost element and
    no start tag ends any, so counting the tags gives the answer for all such documents at once.
    """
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
    start_ends_one = ~tags.is_end & (depth > 0) & ends[group, group[inner]]
    sloppy = np.unique(tags.document[ends_another | start_ends_one])
    is_tidy_end = tags.is_end & ~np.isin(tags.document, sloppy) if sloppy.size else tags.is_end
    closer[inner[is_tidy_end]] = index[is_tidy_end]

    is_ended = ends.tolist()
    for first, end in np.searchsorted(tags.document, sloppy[:, None] + [0, 1]).tolist():
        stack: list[tuple[int, int, int]] = []
        open_count: Counter[int] = Counter()
        columns = (c[first:end].tolist() for c in (index, tags.name, group, step))
        for k, name, own_group, change in zip(*columns, strict=True):
            seeks_start = change < 0 and open_count[name] > 0
            while seeks_start or (change >= 0 and stack and is_ended[own_group][stack[-1][2]]):
                element, inner_name, _ = stack.pop()
                closer[element] = k
                open_count[inner_name] -= 1
                seeks_start = seeks_start and inner_name != name
            if change > 0:
                stack.append((k, name, own_group))
                open_count[name] += 1
    return closer
