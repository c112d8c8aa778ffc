"""Score each pair of tables by the similarity of their grids."""

from __future__ import annotations

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kernels.backends import choose
from twinbench.kit.html_cells import Cells, lay_out
from twinbench.kit.html_scores import Detail, by_name, means
from twinbench.kit.html_tables import (
    chosen_documents,
    either_side,
    first_tables,
    refuse_large,
    refuse_past,
)
from twinbench.kit.items import NOISE
from twinbench.kit.rates import f1
from twinbench.scorers.grits.grids import similarities
from twinbench.scorers.grits.reading import Data

_KEYS = ("grits_top", "precision_top", "recall_top", "grits_con", "precision_con", "recall_con")


def score(data: Data, run: Run) -> Scored[Detail]:
    """Give each pair its GriTS, precision and recall, by topology and by content."""
    choice = choose(run.options["backend"], run.options["threads"])
    roots, cells = _cells(data, run)
    # Every measure is taken, so that the notes can count the tables that a quirk changes.
    found = similarities(cells, choice)
    run.note("enclosing-box-iou", np.abs(found.enclosing - found.union) > NOISE)
    run.note("blocks-not-lcs", np.abs(found.blocks - found.subsequence) > NOISE)
    run.note("popular-characters", np.abs(found.unpopular_blocks - found.blocks) > NOISE)

    topology = found.enclosing if run.has("enclosing-box-iou") else found.union
    content = found.subsequence
    if run.has("blocks-not-lcs"):
        content = found.unpopular_blocks if run.has("popular-characters") else found.blocks
    columns = *_rates(topology, roots, cells), *_rates(content, roots, cells)
    parts = dict(zip(_KEYS, columns, strict=True))
    ranked = np.minimum(parts["grits_con"], 1)
    return Scored(item=data.names, score=ranked, parts=parts, detail=Detail(data, roots))


def reduce(sums: Sums, run: Run) -> Metrics:
    """Return the means over the true tables, and their number."""
    return means(sums, _KEYS)


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return each table's own scores."""
    return by_name(scored, ["grits_top", "grits_con"])


def check(data: Data, run: Run) -> None:
    """Lay the cells out, which notes Markdown and odd spans, and applies the limits."""
    _cells(data, run)


def _cells(data: Data, run: Run) -> tuple[Ints, Cells]:
    """Return each text's first table and their cells, and refuse the pairs that are too large."""
    markup = data.markup
    roots = first_tables(markup, chosen_documents(data, run))
    is_odd = markup.named("td", "th") & ~(markup.spans >= 1).all(axis=1)
    run.note("odd-spans", either_side(markup.holds(roots, is_odd), run), data.names)
    cells = lay_out(markup, roots)
    larger = cells.slots.reshape(-1, 2).max(axis=1)
    refuse_past(data, larger, "grid_slots", limit("grid_slots"), run)
    characters = np.bincount(cells.table, cells.text_count, roots.size).astype(float)
    refuse_large(data, cells.shape.prod(axis=1).reshape(-1, 2), characters.reshape(-1, 2), run)
    return roots, cells


def _rates(similarity: Floats, roots: Ints, cells: Cells) -> tuple[Floats, Floats, Floats]:
    """Return GriTS, precision and recall. A share of no slots is 1, but without a table it is 0."""
    slots = cells.shape.prod(axis=1).reshape(-1, 2).T
    shares = np.where(slots > 0, similarity / np.maximum(slots, 1), 1)
    recall, precision = shares * (roots >= 0).all(axis=1)
    return f1(precision, recall), precision, recall
