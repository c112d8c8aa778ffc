"""Compare sequences, trees and grids, many pairs in one call.

A row of `blocks` is ``[a, a_count, b, b_count]``. It pairs each item of one range with each of
another, and so has a matrix of values. The blocks' matrices lie end to end, each by rows.

For trees and grids, the portable code here fills whole matrices. The native code searches a band
around the diagonal, as wide as it takes to prove the same answer.
"""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Floats, Ints, is_first
from twinbench.kernels.backends import Choice, native

MEASURES = ("levenshtein", "subsequence", "blocks", "unpopular_blocks")
POPULAR_FROM = 200

Items = tuple[NDArray[np.int32], Ints, Ints]
"""Tokens, and the start and the count of each item among them."""


def compare_sequences(
    tokens: NDArray[np.int32], start: Ints, count: Ints, blocks: Ints, measure: str, choice: Choice
) -> Floats:
    """Return the blocks' matrices for the items ``tokens[start : start + count]``.

    ``levenshtein`` is the edit distance over the longer length, or 0 for two empty items. The
    others are twice the common tokens over the summed lengths, or 1. Common tokens are those of
    the longest common ``subsequence``, or of difflib's matching ``blocks``; ``unpopular_blocks``
    adds its rule that frequent tokens of a long b start no block.
    """
    values = np.empty((blocks[:, 1] * blocks[:, 3]).sum())
    if choice.backend == "native":
        code = MEASURES.index(measure)
        native().compare_sequences(tokens, start, count, blocks, code, values, choice.threads)
        return values
    for *sides, matrix in _each(blocks, values):
        a, b = (
            [tuple(tokens[s : s + n].tolist()) for s, n in zip(start[k], count[k], strict=True)]
            for k in sides
        )
        matrix[:] = _ratios(a, b, measure)
    return values


def tree_distances(size: Ints, label: Ints, items: Items, blocks: Ints, choice: Choice) -> Floats:
    """Return the edit distance of each block's two trees.

    The `items` are the contents of nodes in post-order, with the `size` of their subtrees. Changing
    a node into one of the same `label` costs their ``levenshtein``; every other edit costs 1.
    """
    distances = np.empty(len(blocks))
    if choice.backend == "native":
        native().tree_distances(size, label, *items, blocks, distances, choice.threads)
        return distances
    costs = compare_sequences(*items, blocks, "levenshtein", choice)
    for k, (a, b, matrix) in enumerate(_each(blocks, costs)):
        changes = np.where(label[a, None] == label[b], matrix, 1)
        distances[k] = _tree_distance(size[a], size[b], changes)
    return distances


def align_grids(slots: Ints, grids: Ints, blocks: Ints, rewards: Floats, choice: Choice) -> Floats:
    """Align the rows and the columns of each block's two grids; sum the rewards where they cross.

    A row of `grids` has the first slot, the rows and the columns of a, and then of b. `slots` run
    by rows, and each holds an item, counted from the start of its range in the block.
    """
    sums = np.zeros(len(blocks))
    if choice.backend == "native":
        native().align_grids(slots, grids, blocks, rewards, sums, choice.threads)
        return sums
    for k, (_, _, matrix) in enumerate(_each(blocks, rewards)):
        a, b = (slots[s : s + m * n].reshape(m, n) for s, m, n in grids[k].reshape(2, 3))
        if a.size and b.size:
            (i, j), (c, d) = _paired_lines(a, b, matrix), _paired_lines(a.T, b.T, matrix)
            sums[k] = np.cumsum(matrix[a[np.ix_(i, c)], b[np.ix_(j, d)]])[-1]
    return sums


def align_texts(
    slots: Ints, grids: Ints, blocks: Ints, items: Items, measure: str, choice: Choice
) -> Floats:
    """`align_grids` with the rewards that `compare_sequences` gives by a `measure`."""
    if choice.backend != "native":
        rewards = compare_sequences(*items, blocks, measure, choice)
        return align_grids(slots, grids, blocks, rewards, choice)
    sums, code = np.zeros(len(blocks)), MEASURES.index(measure)
    native().align_texts(slots, grids, *items, blocks, code, sums, choice.threads)
    return sums


def _each(blocks: Ints, values: Floats) -> Iterator[tuple[slice, slice, Floats]]:
    offset = 0
    for a, m, b, n in blocks.tolist():
        yield slice(a, a + m), slice(b, b + n), values[offset : offset + m * n].reshape(m, n)
        offset += m * n


def _ratios(a: list[tuple[int, ...]], b: list[tuple[int, ...]], measure: str) -> Floats:
    from rapidfuzz.distance import LCSseq, Levenshtein
    from rapidfuzz.process import cdist

    a_size, b_size = np.array([*map(len, a)], float)[:, None], np.array([*map(len, b)], float)
    if measure == "levenshtein":
        longer = np.maximum(np.maximum(a_size, b_size), 1)
        return np.asarray(cdist(a, b, scorer=Levenshtein.distance) / longer)
    common = cdist(a, b, scorer=LCSseq.similarity)
    if measure != "subsequence":
        for j, second in enumerate(b):
            matcher = SequenceMatcher(None, (), second, autojunk=measure == "unpopular_blocks")
            # One common token is one block, unless it is popular.
            for i in np.flatnonzero(common[:, j] > (len(second) < POPULAR_FROM)):
                matcher.set_seq1(a[i])
                common[i, j] = sum(block.size for block in matcher.get_matching_blocks())
    return np.where(a_size + b_size > 0, 2 * common / np.maximum(a_size + b_size, 1), 1)


def _tree_distance(a_size: Ints, b_size: Ints, changes: Floats) -> float:
    """Zhang and Shasha's method. Key roots of one size never nest, so they are taken together."""
    if not changes.size:
        return a_size.size + b_size.size
    trees = np.zeros(changes.shape)
    for a, b in product(_key_subtrees(a_size), _key_subtrees(b_size)):
        (a_roots, m), (b_roots, n) = a.shape, b.shape
        steps = np.arange(n + 1)
        forests = np.zeros((m + 1, a_roots, b_roots, n + 1)) + steps
        each_a, each_b = np.arange(a_roots)[:, None, None], np.arange(b_roots)[:, None]
        b_before = steps[1:] - b_size[b]
        for x in range(m):
            node, above, row = a[:, x, None, None], forests[x], forests[x + 1]
            a_before, known = x + 1 - a_size[node], trees[node, b]
            whole = (a_before == 0) & (b_before == 0)
            joined = forests[a_before, each_a, each_b, b_before] + known
            paired = np.where(whole, above[..., :-1] + changes[node, b], joined)
            row[..., 0], row[..., 1:] = x + 1, np.minimum(paired, above[..., 1:] + 1)
            row[:] = np.minimum.accumulate(row - steps, axis=-1) + steps
            trees[node, b] = np.where(whole, row[..., 1:], known)
    return float(trees[-1, -1])


def _key_subtrees(size: Ints) -> list[Ints]:
    """Return, for each size from the smallest, the nodes below each key root as a row."""
    leftmost = np.arange(size.size) + 1 - size
    is_key = is_first(leftmost[::-1])[::-1]
    return [leftmost[is_key & (size == n), None] + np.arange(n) for n in np.unique(size[is_key])]


def _paired_lines(a: Ints, b: Ints, matrix: Floats) -> tuple[list[int], list[int]]:
    best = np.zeros((len(a), len(b), b.shape[1] + 1))
    for items in a.T:
        best = _next_row(best, matrix[items[:, None, None], b])
    rewards, rows = best[..., -1], [np.zeros(len(b) + 1)]
    for reward in rewards:
        rows.append(_next_row(rows[-1], reward))
    i, j, pairs = len(a) - 1, len(b) - 1, []
    while i >= 0 and j >= 0:
        here = rows[i + 1][j + 1]
        if here == rows[i][j] + rewards[i, j]:
            pairs.append((i, j))
            i, j = i - 1, j - 1
        elif here == rows[i][j + 1]:
            i -= 1
        else:
            j -= 1
    return [i for i, _ in pairs[::-1]], [j for _, j in pairs[::-1]]


def _next_row(above: Floats, rewards: Floats) -> Floats:
    row = above.copy()
    row[..., 1:] = np.maximum(above[..., :-1] + rewards, above[..., 1:])
    return np.maximum.accumulate(row, axis=-1)
