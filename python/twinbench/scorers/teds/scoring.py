"""Score each pair of tables by the edit distance of their trees."""

from __future__ import annotations

import numpy as np

from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kernels.backends import Choice, choose
from twinbench.kernels.edits import compare_sequences, tree_distances
from twinbench.kit.html_notes import note_padding
from twinbench.kit.html_scores import Detail, by_name, means
from twinbench.kit.html_tables import blocks_of, pair_batches
from twinbench.scorers.teds.reading import Data
from twinbench.scorers.teds.trees import Trees, make_trees


def score(data: Data, run: Run) -> Scored[Detail]:
    """Give each pair 1 - distance / size of the larger table, or 0 if a side has no table."""
    teds, roots = _scores(data, run)
    if not run.options["structure_only"]:
        note_padding(data, teds, lambda part, quiet: _scores(part, quiet)[0], run)
    detail = Detail(data, roots)
    return Scored(item=data.names, score=np.maximum(teds, 0), parts={"teds": teds}, detail=detail)


def reduce(sums: Sums, run: Run) -> Metrics:
    """Return the mean over the true tables, and their number."""
    return means(sums, ["teds"])


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return each table's own score."""
    return by_name(scored, ["teds"])


def check(data: Data, run: Run) -> None:
    """Build the trees, which notes what the protocols read differently and applies the limits."""
    make_trees(data, run)


def _scores(data: Data, run: Run) -> tuple[Floats, Ints]:
    """Return each pair's TEDS, and the tables that were compared."""
    choice = choose(run.options["backend"], run.options["threads"])
    trees = make_trees(data, run)
    distance = _distances(trees, choice)

    elements, nodes = data.markup.sizes(trees.roots).max(axis=1), trees.count.max(axis=1)
    is_scored = (trees.roots >= 0).all(axis=1)
    is_wrong = is_scored & (distance > 0)
    run.note("inline-tags-counted", is_wrong & (elements > nodes))
    run.note("root-not-counted", is_wrong)
    size = elements if run.has("inline-tags-counted") else nodes
    run.note("many-inline-tags", is_wrong & (size > 2 * nodes), data.names)
    if run.has("root-not-counted"):
        size = size - 1
    return np.where(is_scored, 1 - distance / np.maximum(size, 1), 0), trees.roots


def _distances(trees: Trees, choice: Choice) -> Floats:
    """Changing a cell into one of the same spans costs the share of their tokens that differ."""
    blocks, distance = blocks_of(trees.count), np.zeros(len(trees.roots))
    contents = trees.tokens, trees.token_start, trees.token_count
    for batch in pair_batches(trees.count.prod(axis=1)):
        costs = compare_sequences(*contents, blocks[batch], "levenshtein", choice)
        distance[batch] = tree_distances(trees.size, trees.label, blocks[batch], costs, choice)
    return distance
