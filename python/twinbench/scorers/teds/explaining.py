"""The tables behind TEDS's scores."""

from __future__ import annotations

import numpy as np

from twinbench.core.contract import Scored, Tables
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.formats.html import Markup
from twinbench.kernels.backends import choose
from twinbench.kit import table_causes, teds_pairs
from twinbench.kit.html_scores import Detail, tables


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables. With structure_only, no error is one of text."""
    markup, reads_text = scored.detail.data.markup, not run.options["structure_only"]
    return tables(scored, ["teds"], reads_text, lambda roots: _judge(markup, roots, run))


def _judge(markup: Markup, roots: Ints, run: Run) -> table_causes.Judge:
    choice = choose(run.options["backend"], run.options["threads"])
    reads_text, tells_th = not run.options["structure_only"], run.has("th-not-a-cell")
    divisor = run.has("inline-tags-counted"), not run.has("root-not-counted")

    def score(markup: Markup, roots: Ints) -> Floats:
        is_cell = markup.named("td") if tells_th else markup.named("td", "th")
        trees = teds_pairs.trees_of_markup(markup, roots.ravel(), is_cell)
        pairs = np.arange(roots.size).reshape(-1, 2)
        return table_causes.teds_within(trees, pairs, reads_text, *divisor, choice)

    if run.options["ignore_nodes"]:
        is_ignored = markup.named(*run.options["ignore_nodes"])
        is_ignored[roots[roots >= 0]] = False
        markup, roots = markup.without(is_ignored), roots - np.append(is_ignored.cumsum(), 0)[roots]
    return table_causes.of_markup(markup, roots.ravel(), score, reads_text, tells_th, choice)
