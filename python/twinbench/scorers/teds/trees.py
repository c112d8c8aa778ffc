"""Choose each text's table, and turn it into a tree whose leaves are the cells.

`teds` in tests/naive/html_tables.py builds the same trees one at a time.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Floats, Ints, expand, is_first
from twinbench.core.run import Run
from twinbench.kit.html_tables import (
    chosen_documents,
    either_side,
    first_tables,
    refuse_large,
    refuse_past,
)
from twinbench.scorers.teds.reading import Data


@dataclass(frozen=True)
class Trees:
    """The nodes in post-order, table after table."""

    roots: Ints  # (pairs, 2): the table element, or -1
    count: Ints  # (pairs, 2): how many nodes
    size: Ints  # for each node: itself and those below it
    label: Ints  # two nodes can match only if theirs are equal
    tokens: NDArray[np.int32]
    token_start: Ints  # for each node: its content among the tokens; only cells have any
    token_count: Ints


def make_trees(data: Data, run: Run) -> Trees:
    """Return the trees of both sides, and refuse the pairs that are too large to compare."""
    markup, roots = data.markup, _roots(data, run)
    is_cell = markup.named("td") if run.has("th-not-a-cell") else markup.named("td", "th")
    has_th = markup.holds(roots, markup.named("th"))
    has_odd_span = markup.holds(roots, is_cell & np.isnan(markup.spans).any(axis=1))
    run.note("th-not-a-cell", either_side(has_th, run), data.names)
    run.note("odd-spans", either_side(has_odd_span, run), data.names)

    table, element, size = _nodes(data, roots, is_cell)
    label = _labels(data, element, is_cell[element])
    tokens, start, length = _contents(data, element)
    length *= is_cell[element] & (not run.options["structure_only"])
    count = np.bincount(table, minlength=roots.size).reshape(-1, 2)
    refuse_large(data, count, _by_table(table, length, roots), run)
    refuse_past(data, _steps(table, size, roots), "tree_steps", limit("tree_steps", "teds"), run)
    return Trees(roots, count, size, label, tokens, start, length)


def _roots(data: Data, run: Run) -> Ints:
    """The published tool takes only a table of a whole page, inside nothing but html and body."""
    markup, documents = data.markup, chosen_documents(data, run)
    anywhere = first_tables(markup, documents)
    is_wrapped = markup.enclosed(~markup.named("html", "body"))
    is_in_page = markup.named("table") & ~is_wrapped & markup.is_page[markup.document]
    in_page = markup.first(is_in_page, documents)
    run.note("bare-table-zero", either_side(in_page != anywhere, run), data.names)
    return in_page if run.has("bare-table-zero") else anywhere


def _nodes(data: Data, roots: Ints, is_cell: Bools) -> tuple[Ints, Ints, Ints]:
    """Return each node's table, element and size. An element inside a cell is no node."""
    markup = data.markup
    table, element = expand(roots.ravel(), markup.sizes(roots.ravel()))
    in_table = np.zeros(is_cell.size, bool)
    in_table[element] = True
    is_node = ~markup.enclosed(is_cell & in_table)
    kept = is_node[element]
    table, element = table[kept], element[kept]
    # Post-order is the order of the end tags.
    element = element[np.argsort(table * markup.tokens.size + markup.close[element], kind="stable")]
    nodes_before = np.append(0, np.cumsum(is_node))
    return table, element, nodes_before[element + markup.sizes(element)] - nodes_before[element]


def _labels(data: Data, element: Ints, is_cell: Bools) -> Ints:
    """Label cells by their spans, with negative numbers, and other nodes by their names."""
    label = data.markup.name[element]
    spans = np.nan_to_num(data.markup.spans[element[is_cell]], nan=1).astype(np.int64)
    label[is_cell] = -1 - np.unique(spans @ [2**32, 1], return_inverse=True)[1]
    return label


def _contents(data: Data, element: Ints) -> tuple[NDArray[np.int32], Ints, Ints]:
    """Return the tokens, and the range inside each element. As published, unk has no end tag."""
    markup = data.markup
    is_token = np.ones(markup.tokens.size, bool)
    is_token[markup.close[markup.named("unk")]] = False
    after = np.cumsum(is_token)
    start = after[markup.open[element]]
    return markup.tokens[is_token], start, after[markup.close[element]] - 1 - start


def _steps(table: Ints, size: Ints, roots: Ints) -> Floats:
    """Count each pair's steps in Zhang and Shasha's method.

    It compares every subtree of a key root with every one of the other tree. A key root is the
    highest of the nodes that have the same first leaf.
    """
    first_leaf = np.arange(size.size) - size + 1
    is_key_root = is_first(first_leaf[::-1])[::-1]
    return np.asarray(_by_table(table, size * is_key_root, roots).prod(axis=1))


def _by_table(table: Ints, values: Ints, roots: Ints) -> Floats:
    return np.bincount(table, values, roots.size).astype(float).reshape(-1, 2)
