"""Turn tables into trees whose leaves are the cells, and give the TEDS of any pairs of them.

`teds` in tests/naive/html_tables.py does the same for one pair.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.formats.html import Markup
from twinbench.kernels.backends import Choice
from twinbench.kernels.edits import tree_distances
from twinbench.kit.html_cells import Cells
from twinbench.kit.table_pairs import Limit, blocks_of, pair_batches, pair_limits


@dataclass(frozen=True)
class Trees:
    """The nodes in post-order, table after table."""

    count: Ints  # for each table: its nodes
    elements: Ints  # for each table: those, and the elements inside its cells
    size: Ints  # for each node: itself and those below it
    label: Ints  # two nodes can match only if theirs are equal
    tokens: NDArray[np.int32]
    token_start: Ints  # for each node: its content among the tokens; only cells have any
    token_count: Ints


def trees_of_markup(markup: Markup, roots: Ints, is_cell: Bools) -> Trees:
    """Return the tree below each of the `roots`; -1 has no nodes. `is_cell` marks elements."""
    elements = markup.sizes(roots)
    table, element = expand(roots, elements)
    in_table = np.zeros(is_cell.size, bool)
    in_table[element] = True
    is_node = ~markup.enclosed(is_cell & in_table)
    is_kept = is_node[element]
    table, element = table[is_kept], element[is_kept]
    # Post-order is the order of the end tags. A subtree's nodes end after its root has started.
    offset = table * markup.tokens.size
    ends = offset + markup.close[element]
    order = ends.argsort(kind="stable")
    element = element[order]
    size = np.arange(1, order.size + 1) - ends[order].searchsorted(offset + markup.open[element])

    is_leaf, spans = is_cell[element], markup.spans.take(element, axis=0)
    spans[np.isnan(spans)] = 1
    label = np.where(is_leaf, _cell_labels(spans.astype(np.int64)), markup.name[element])
    tokens, start, length = _contents(markup, element)
    count = np.bincount(table, minlength=roots.size)
    return Trees(count, elements, size, label, tokens, start, length * is_leaf)


def trees_of_cells(cells: Cells) -> Trees:
    """Return for each grid a tree with a node for each row, and in it the cells that start there.

    The cells must be in the order of their tables, rows and columns.
    """
    rows = cells.shape[:, 0]
    count = cells.count + rows + 1
    row = starts_of(rows)[cells.table] + cells.place[:, 0]
    in_row = np.bincount(row, minlength=rows.sum())
    # Before a node come the cells, the rows and the tables that have ended.
    cell_node = np.arange(row.size) + row + cells.table
    row_node = np.cumsum(in_row) + np.arange(in_row.size) + np.repeat(np.arange(rows.size), rows)
    root = np.cumsum(count) - 1
    size, label, start, length = np.zeros((4, count.sum()), np.int64)
    size[cell_node], size[row_node], size[root] = 1, in_row + 1, count
    label[cell_node], label[root] = _cell_labels(cells.spans), 1
    start[cell_node], length[cell_node] = cells.text_start, cells.text_count
    return Trees(count, count, size, label, cells.text, start, length)


def limits(trees: Trees, pairs: Ints, reads_text: bool) -> list[Limit]:
    """Return what it would take to compare the pairs.

    Zhang and Shasha's method compares every subtree of a key root with every one of the other
    tree. A key root is the highest of the nodes that have the same first leaf.
    """
    table = np.arange(trees.count.size).repeat(trees.count)
    key_sizes = np.zeros(table.size, np.int64)
    np.maximum.at(key_sizes, np.arange(1, table.size + 1) - trees.size, trees.size)
    characters, subtrees = (
        np.bincount(table, values, trees.count.size).astype(float)[pairs]
        for values in (trees.token_count * reads_text, key_sizes)
    )
    steps = "tree_steps", limit("tree_steps"), subtrees * subtrees[:, :1]
    return [*pair_limits(trees.count[pairs], characters), steps]


def distances(trees: Trees, pairs: Ints, reads_text: bool, choice: Choice) -> Floats:
    """Return the edit distance of each pair's trees.

    Changing a cell into one of the same spans costs the share of their tokens that differ, if it
    `reads_text`, and else nothing.
    """
    blocks, distance = blocks_of(trees.count, pairs), np.zeros(len(pairs))
    contents = trees.tokens, trees.token_start, trees.token_count * reads_text
    for batch in pair_batches(blocks[:, 1] * blocks[:, 3]):
        distance[batch] = tree_distances(trees.size, trees.label, contents, blocks[batch], choice)
    return distance


def scores(
    trees: Trees, pairs: Ints, distance: Floats, counts_inline: bool, counts_root: bool
) -> Floats:
    """Return 1 - distance / size of the larger table, or 0 if a side has no nodes.

    The size may count the elements inside cells, and the table element itself.
    """
    sizes = trees.elements if counts_inline else trees.count
    true, found = sizes[pairs[:, 0]], sizes[pairs[:, 1]]
    larger = np.maximum(np.maximum(true, found) - (not counts_root), 1)
    return np.where(true * found > 0, 1 - distance / larger, 0)


def _cell_labels(spans: Ints) -> Ints:
    """Label cells by their spans, with negative numbers, which no other node has."""
    return spans[:, 0] * 2**31 + spans[:, 1] - 2**62  # No span is beyond 1e9 either way.


def _contents(markup: Markup, element: Ints) -> tuple[NDArray[np.int32], Ints, Ints]:
    """Return the tokens, and the range inside each element. As published, unk has no end tag."""
    if "unk" not in markup.names:
        start = markup.open[element] + 1
        return markup.tokens, start, markup.close[element] - start
    is_token = np.ones(markup.tokens.size, bool)
    is_token[markup.close[markup.named("unk")]] = False
    after = np.cumsum(is_token)
    start = after[markup.open[element]]
    return markup.tokens[is_token], start, after[markup.close[element]] - 1 - start
