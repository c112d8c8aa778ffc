"""The tables behind GriTS's scores."""

from __future__ import annotations

import numpy as np

from twinbench.core.contract import Scored, Tables
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kernels.backends import choose
from twinbench.kit import grits_pairs, table_causes
from twinbench.kit.html_cells import Cells, lay_out
from twinbench.kit.html_scores import Detail, tables
from twinbench.kit.table_pairs import is_past


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables, in which content ranks the pairs and topology follows."""
    keys = ["grits_con", "grits_top"]
    return tables(scored, keys, True, lambda roots: _judge(scored.detail, roots, run))


def _judge(detail: Detail, roots: Ints, run: Run) -> table_causes.Judge:
    choice, measure = choose(run.options["backend"], run.options["threads"]), "subsequence"
    if run.has("blocks-not-lcs"):
        measure = "unpopular_blocks" if run.has("popular-characters") else "blocks"

    def score(cells: Cells, pairs: Ints) -> Floats:
        is_within, grits = ~is_past(grits_pairs.limits(cells, pairs)), np.full(len(pairs), np.nan)
        sums = grits_pairs.sums(cells, pairs[is_within], [measure], choice)[measure]
        slots = cells.shape.prod(axis=1)[pairs[is_within]].sum(axis=1)
        grits[is_within] = np.where(slots > 0, 2 * sums / np.maximum(slots, 1), 1)
        return grits

    data = detail.data
    cells = lay_out(data.markup, data.listed, roots, detail.is_whole, detail.joins_rows)
    return table_causes.of_grids(cells, score, choice)
