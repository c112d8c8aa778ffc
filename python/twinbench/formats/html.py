"""Read many HTML texts, however sloppy, into one stream of tokens and columns of elements."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints, opens_run
from twinbench.formats.html_tags import Scan, scan
from twinbench.kernels import markup
from twinbench.kernels.backends import choose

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
_GROUP_OF = {name: k for k, name in enumerate(_GROUPS)}
_OTHER_GROUP = len(_GROUPS)
_ENDS = np.array([[b in _ENDED_BY.get(a, ()) for b in [*_GROUPS, ""]] for a in [*_GROUPS, ""]])

_OF_ELEMENTS = ("document", "name", "open", "close", "tag", "spans", "is_left_open")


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
    has_other_entity: Bools  # for each document, as is the next
    is_page: Bools  # it starts with <html or <!doctype, or with a tag of a page's head
    tag_document: Ints  # for each tag of the scan, as are the next two
    tag_name: Ints
    tag_is_end: Bools

    @cached_property
    def follows_body(self) -> Bools:
        """Mark the elements before which the last tag of body or html is an end tag."""
        is_border = self._among(self.tag_name, ("body", "html"))
        borders = (is_border | opens_run(self.tag_document)).nonzero()[0]
        is_outside = (is_border & self.tag_is_end)[borders]
        return is_outside[borders.searchsorted(self.tag, "right") - 1]

    @cached_property
    def row_tags(self) -> Ints:
        """Count the tags of rows and row groups up to each element's own, stray end tags too."""
        is_row = self._among(self.tag_name, ("tr", "thead", "tbody", "tfoot"))
        return is_row.cumsum(dtype=np.int64)[self.tag]

    @cached_property
    def first_table(self) -> Ints:
        """The first table element of each document, or -1."""
        return self.first(self.named("table"), slice(None))

    def named(self, *names: str) -> Bools:
        """Mark the elements that have one of these names."""
        return self._among(self.name, names)

    def enclosed(self, outer: Bools) -> Bools:
        """Mark the elements that lie inside any of the marked ones."""
        return np.asarray(np.maximum.accumulate(self.close * outer) > self.close)

    def outermost(self, marked: Bools) -> Ints:
        """Return the marked elements that lie inside no other marked one."""
        elements = marked.nonzero()[0]
        close = self.close[elements]
        return np.asarray(elements[close == np.maximum.accumulate(close)])

    def first(self, marked: Bools, documents: Ints | slice) -> Ints:
        """Return the first marked element of each of the `documents`, or -1."""
        found = np.zeros(self.is_page.size, np.int64) - 1
        elements = marked.nonzero()[0]
        document = self.document[elements]
        found[document] = elements[document.searchsorted(document)]
        return found[documents]

    def sizes(self, roots: Ints) -> Ints:
        """Count each root with the elements inside it; -1 has none."""
        if not self.open.size:
            return np.zeros_like(roots)
        return np.asarray((self.open.searchsorted(self.close[roots]) - roots) * (roots >= 0))

    def holds(self, roots: Ints, marked: Bools) -> Bools:
        """Mark the roots that are marked, or have a marked element inside them."""
        if not np.count_nonzero(marked):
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

    def _among(self, name: Ints, names: tuple[str, ...]) -> Bools:
        places = [self.names.index(one) for one in names if one in self.names]
        if len(places) < 2:
            return np.asarray(name == (places[0] if places else -1))
        is_wanted = np.zeros(len(self.names), bool)
        is_wanted[places] = True
        return is_wanted[name]


def parse(texts: Sequence[str], backend: str | None = None) -> Markup:
    """Read each text as a document of its own."""
    return nest(scan(texts, keeps_comments=False, backend=backend), closes=True, backend=backend)


def nest(found: Scan, closes: bool, backend: str | None = None) -> Markup:
    """Make elements of the tags. Unless it `closes`, a start tag ends no other element.

    `nested_tags` in tests/naive/html_tables.py does the same for one text.
    """
    tags, start = found.tags, (~found.tags.is_end).nonzero()[0]
    group_of = _GROUP_OF if closes else {}
    group = np.array([group_of.get(name, _OTHER_GROUP) for name in found.names], np.int64)
    columns = markup.TagColumns(tags.document, tags.place, tags.name, tags.is_end, tags.is_empty)
    opens, ends, closer = markup.nest(columns, group, _ENDS, found.document_end, choose(backend, 1))

    name = tags.name[start]
    tokens = np.zeros(found.characters.size + 2 * start.size, np.int32)
    start_token = FIRST_TAG + 2 * name
    tokens[opens], tokens[ends] = start_token, start_token + 1
    tokens[tokens == 0] = found.characters
    return Markup(
        tokens=tokens,
        names=found.names,
        document=tags.document[start],
        name=name,
        open=opens,
        close=ends,
        tag=start,
        spans=tags.spans.take(start, axis=0),
        is_left_open=closer < 0,
        has_other_entity=found.has_other_entity,
        is_page=found.is_page,
        tag_document=tags.document,
        tag_name=tags.name,
        tag_is_end=tags.is_end,
    )
