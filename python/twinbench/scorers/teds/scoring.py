"""TEDS's steps, as `evaluate` calls them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core import catalog
from twinbench.core.groups import Ints, expand, is_first
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.kernels.backends import choose
from twinbench.kernels.edits import compare_sequences, tree_distances
from twinbench.kit.html_scores import Scores, reduce, report, resampler
from twinbench.kit.html_tables import (
    Pairs,
    batches,
    blocks_of,
    coverage,
    fingerprint,
    read,
    read_truth,
)

__all__ = [
    "check",
    "coverage",
    "fingerprint",
    "read",
    "read_truth",
    "reduce",
    "report",
    "resampler",
    "score",
]


@dataclass(frozen=True)
class _Trees:
    """Nodes in post-order, table after table, and how many each table has."""

    roots: Ints
    count: Ints
    size: Ints
    label: Ints
    tokens: NDArray[np.int32]
    token_start: Ints
    token_count: Ints


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many tables have a prediction, and how many there are."""
    pairs, _ = read(pred, gt, options, run)
    _trees(pairs, options, catalog.entry("teds").quirks_of("published"), run)
    answered, total = coverage(pairs)
    return answered, None if gt is None else total


def score(data: Pairs, options: Options, quirks: Quirks, run: Run) -> Scores:
    """Return each pair's TEDS."""
    choice = choose(options["backend"], options["threads"])
    trees = _trees(data, options, quirks, run)
    blocks, distance = blocks_of(trees.count), np.zeros(len(data.names))
    texts = trees.tokens, trees.token_start, trees.token_count
    for part in batches(trees.count.prod(axis=1)):
        costs = compare_sequences(*texts, blocks[part], "levenshtein", choice)
        distance[part] = tree_distances(trees.size, trees.label, blocks[part], costs, choice)

    elements, is_scored = data.markup.sizes(trees.roots), (trees.roots >= 0).all(axis=1)
    is_wrong = is_scored & (distance > 0)
    data.note(run, "inline-tags-counted", is_wrong & (elements.max(1) > trees.count.max(1)))
    data.note(run, "root-not-counted", is_wrong)
    counted = elements if "inline-tags-counted" in quirks else trees.count
    n = np.maximum(counted.max(axis=1) - ("root-not-counted" in quirks), 1)
    values = {"teds": np.where(is_scored, 1 - distance / n, 0)}
    return Scores(data, trees.roots, values, ("teds",), not options["structure_only"])


def _trees(pairs: Pairs, options: Options, quirks: Quirks, run: Run) -> _Trees:
    markup, roots = pairs.markup, _roots(pairs, quirks, run)
    is_cell = markup.named("td") if "th-not-a-cell" in quirks else markup.named("td", "th")
    pairs.note(run, "th-not-a-cell", pairs.holds(roots, markup.named("th")))
    is_odd = is_cell & np.isnan(markup.spans).any(axis=1)
    pairs.note(run, "odd-spans", pairs.holds(roots, is_odd))

    table, element = expand(roots.ravel(), markup.sizes(roots.ravel()))
    in_table = np.zeros(is_cell.size, bool)
    in_table[element] = True
    is_node = ~markup.enclosed(is_cell & in_table)
    kept = is_node[element]
    table, element = table[kept], element[kept]
    order = np.argsort(table * markup.tokens.size + markup.close[element], kind="stable")
    element, nodes_before = element[order], np.append(0, np.cumsum(is_node))
    size = nodes_before[element + markup.sizes(element)] - nodes_before[element]

    # Cells are labelled by their spans, with negative numbers, and other nodes by their names.
    cell, label = is_cell[element], markup.name[element]
    spans = np.nan_to_num(markup.spans[element[cell]], nan=1).astype(np.int64)
    label[cell] = -1 - np.unique(spans @ [2**32, 1], return_inverse=True)[1]

    is_token = np.ones(markup.tokens.size, bool)
    is_token[markup.close[markup.named("unk")]] = False
    after = np.cumsum(is_token)
    start = after[markup.open[element]]
    length = (after[markup.close[element]] - 1 - start) * (cell & (not options["structure_only"]))

    def total(values: Ints) -> Any:
        return np.bincount(table, values, roots.size).reshape(-1, 2)

    count = total(np.ones_like(size)).astype(np.int64)
    is_key = is_first((np.arange(size.size) - size)[::-1])[::-1]
    pairs.refuse_large(run, count, total(length))
    pairs.refuse(run, total(size * is_key).prod(axis=1), "tree_steps", "teds")
    return _Trees(roots, count, size, label, markup.tokens[is_token], start, length)


def _roots(pairs: Pairs, quirks: Quirks, run: Run) -> Ints:
    markup, documents = pairs.markup, pairs.documents(quirks, run)
    is_table = markup.named("table")
    anywhere = markup.first(is_table)[documents]
    in_body = markup.first(is_table & ~markup.enclosed(~markup.named("html", "body")))
    in_page = np.where(pairs.is_page, in_body, -1)[documents]
    pairs.note(run, "bare-table-zero", in_page != anywhere)
    return in_page if "bare-table-zero" in quirks else anywhere
