"""Score each pair of tables by the edit distance of their trees."""

from __future__ import annotations

import numpy as np

from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kernels.backends import choose
from twinbench.kit import teds_pairs
from twinbench.kit.html_notes import note_padding
from twinbench.kit.html_scores import Detail, by_name, means
from twinbench.scorers.teds.reading import Data
from twinbench.scorers.teds.trees import make_trees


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
    trees, roots = make_trees(data, run)
    rows = (np.minimum(roots[:, 0], roots[:, 1]) >= 0).nonzero()[0]
    pairs = np.arange(roots.size).reshape(-1, 2).take(rows, axis=0)
    distance = teds_pairs.distances(trees, pairs, not run.options["structure_only"], choice)

    counts_inline, counts_root = run.has("inline-tags-counted"), not run.has("root-not-counted")
    is_wrong = distance > 0
    run.note("root-not-counted", is_wrong)
    if counts_inline or run.notes.keeps("inline-tags-counted"):
        elements, nodes = (np.maximum(*each[pairs.T]) for each in (trees.elements, trees.count))
        run.note("inline-tags-counted", is_wrong & (elements > nodes))
    if counts_inline:
        has_many = is_wrong & (elements > 2 * nodes)
        run.note("many-inline-tags", has_many, lambda k: data.names[rows[k]])
    teds = np.zeros(len(roots))
    teds[rows] = teds_pairs.scores(trees, pairs, distance, counts_inline, counts_root)
    return teds, roots
