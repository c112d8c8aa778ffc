"""Choose each text's table, and turn it into a tree."""

from __future__ import annotations

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Ints
from twinbench.core.run import Run
from twinbench.formats.html import Markup
from twinbench.kit import teds_pairs
from twinbench.kit.html_tables import chosen_documents, either_side, first_tables, set_aside_past
from twinbench.kit.teds_pairs import Trees
from twinbench.scorers.teds.reading import Data


def make_trees(data: Data, run: Run) -> tuple[Trees, Ints]:
    """Return the trees, pair after pair, and each pair's two table elements.

    An element is -1 where a text has no table, or a prediction is too large to compare.
    """
    roots = _roots(data, run)
    markup, kept_roots = _without_ignored(data.markup, roots, run.options["ignore_nodes"])
    is_cell = markup.named("td") if run.has("th-not-a-cell") else markup.named("td", "th")
    is_odd = is_cell & np.isnan(markup.spans[:, 0] + markup.spans[:, 1])
    if "th" in markup.names:
        has_th = markup.holds(kept_roots, markup.named("th"))
        run.note("th-not-a-cell", either_side(has_th, run), data.names)
    if np.count_nonzero(is_odd):
        run.note("odd-spans", either_side(markup.holds(kept_roots, is_odd), run), data.names)

    trees = teds_pairs.trees_of_markup(markup, kept_roots.ravel(), is_cell)
    if _may_be_past_a_limit(trees):
        pairs = np.arange(roots.size).reshape(-1, 2)
        limits = teds_pairs.limits(trees, pairs, reads_text=not run.options["structure_only"])
        roots[set_aside_past(data, limits, run), 1] = -1
    return trees, roots


def _may_be_past_a_limit(trees: Trees) -> bool:
    """No tree has more nodes or key subtrees than all sizes add up to, or more text than all."""
    steps, characters = int(trees.size.sum()) ** 2, trees.tokens.size**2
    most_steps = min(limit("cell_pairs"), limit("tree_steps"))
    return steps > most_steps or characters > limit("character_pairs")


def _roots(data: Data, run: Run) -> Ints:
    """The published tool takes only a table of a whole page, inside nothing but html and body."""
    markup, documents = data.markup, chosen_documents(data, run)
    anywhere = first_tables(markup, documents)
    if not (run.has("bare-table-zero") or run.notes.keeps("bare-table-zero")):
        return anywhere
    is_elsewhere = markup.enclosed(~markup.named("html", "body")) | markup.follows_body
    is_in_page = markup.named("table") & ~is_elsewhere & markup.is_page[markup.document]
    in_page = markup.first(is_in_page, documents)
    run.note("bare-table-zero", either_side(in_page != anywhere, run), data.names)
    return in_page if run.has("bare-table-zero") else anywhere


def _without_ignored(markup: Markup, roots: Ints, names: list[str] | None) -> tuple[Markup, Ints]:
    """Strip the tags of these names, but not the roots' own; return where the roots then are."""
    if not names:
        return markup, roots
    is_ignored = markup.named(*names)
    is_ignored[roots[roots >= 0]] = False
    return markup.without(is_ignored), roots - np.append(np.cumsum(is_ignored), 0)[roots]
