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
    Limit,
    chosen_documents,
    either_side,
    first_tables,
    pair_limits,
    set_aside_past,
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
    """Return the trees of both sides. A prediction that is too large to compare has none."""
    markup, roots = data.markup, _roots(data, run)
    is_cell = markup.named("td") if run.has("th-not-a-cell") else markup.named("td", "th")
    has_th = markup.holds(roots, markup.named("th"))
    has_odd_span = markup.holds(roots, is_cell & np.isnan(markup.spans[:, 0] + markup.spans[:, 1]))
    run.note("th-not-a-cell", either_side(has_th, run), data.names)
    run.note("odd-spans", either_side(has_odd_span, run), data.names)

    trees, limits = _grown(data, roots, is_cell, run)
    is_past = set_aside_past(data, limits, run)
    if is_past.any():
        roots[is_past, 1] = -1
        trees = _grown(data, roots, is_cell, run)[0]
    return trees


def _grown(data: Data, roots: Ints, is_cell: Bools, run: Run) -> tuple[Trees, list[Limit]]:
    """Return the trees below the roots, and what it would take to compare them."""
    table, element, size = _nodes(data, roots, is_cell)
    label = _labels(data, element, is_cell[element])
    tokens, start, length = _contents(data, element)
    length *= is_cell[element] & (not run.options["structure_only"])
    count = np.bincount(table, minlength=roots.size).reshape(-1, 2)
    limits = pair_limits(count, _by_table(table, length, roots))
    limits.append(("tree_steps", limit("tree_steps", "teds"), _steps(table, size, roots)))
    return Trees(roots, count, size, label, tokens, start, length), limits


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
    if "unk" not in markup.names:
        start = markup.open[element] + 1
        return markup.tokens, start, markup.close[element] - start
    is_token = np.ones(markup.tokens.size, bool)
    is_token[markup.close[markup.named("unk")]] = False
    after = np.cumsum(is_token)
    start = after[markup.open[element]]
    return markup.tokens[is_token], start, after[markup.close[element]] - 1 - start


def _steps(table: Ints, size: Ints, roots: Ints) -> Floats:
    """Count the steps of Zhang and Shasha's method, for the truth against each side.

    It compares every subtree of a key root with every one of the other tree. A key root is the
    highest of the nodes that have the same first leaf.
    """
    first_leaf = np.arange(size.size) - size + 1
    is_key_root = is_first(first_leaf[::-1])[::-1]
    subtrees = _by_table(table, size * is_key_root, roots)
    return subtrees * subtrees[:, :1]


def _by_table(table: Ints, values: Ints, roots: Ints) -> Floats:
    return np.bincount(table, values, roots.size).astype(float).reshape(-1, 2)
