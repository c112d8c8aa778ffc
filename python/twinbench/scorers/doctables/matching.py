"""Match the tables of each page one to one, and score the pairs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, starts_of
from twinbench.core.run import Run
from twinbench.formats.characters import code_points
from twinbench.kernels.backends import Choice, choose
from twinbench.kernels.edits import compare_sequences
from twinbench.kit import grits_pairs, teds_pairs
from twinbench.kit.assignment import assign_groups
from twinbench.kit.items import NOISE
from twinbench.scorers.doctables.candidates import Candidates

_EXACT_BONUS = 1e-6
_TIE_PENALTY = 10 * NOISE


@dataclass(frozen=True)
class Matches:
    """The pairs that TEDS scores."""

    rows: Ints  # among the candidates' pairs
    teds: Floats
    teds_s: Floats
    is_tied: Bools  # for each page: the published tool may choose another matching


def match_trees(found: Candidates, run: Run) -> Matches:
    """Match by TEDS, or by the tables' texts as they are written."""
    is_tied = np.zeros(len(found.counts), bool)
    if run.has("matched-on-markup"):
        rows, is_tied = _match_texts(found, _choice(run))
        teds = _teds(found, True, run, rows)
    else:
        # Each node by which one tree is larger takes an edit.
        fewest_edits = np.abs(found.trees.count[found.pairs] @ [1.0, -1.0])
        bounds = _scaled(found, np.arange(len(found.pairs)), fewest_edits, run)
        rows, weights = assign_groups(found.counts, bounds, partial(_teds, found, True, run))
        teds = weights[rows]
    teds_s = teds.copy()
    teds_s[teds < 1] = _teds(found, False, run, rows[teds < 1])
    return Matches(rows, teds, teds_s, is_tied)


def match_grids(found: Candidates, measure: str, run: Run) -> tuple[Ints, Floats, Bools]:
    """Match by GriTS's sum. Return the pairs' rows and sums, and mark the exact pairs."""
    shapes = found.cells.shape[found.pairs]
    slots = shapes.prod(axis=2).max(axis=1)

    def with_bonus(sums: Floats, rows: Ints | slice) -> Floats:
        return np.asarray(sums + _EXACT_BONUS * (sums > slots[rows] - NOISE))

    def weigh(rows: Ints) -> Floats:
        sums, is_within = np.zeros(rows.size), ~found.is_past[rows]
        pairs = found.pairs[rows[is_within]]
        sums[is_within] = grits_pairs.sums(found.cells, pairs, [measure], _choice(run))[measure]
        return with_bonus(sums, rows)

    # Each slot in the rows and columns that both grids have adds at most 1.
    bounds = with_bonus(shapes.min(axis=1).prod(axis=1) * ~found.is_past, np.s_[:])
    rows, weights = assign_groups(found.counts, bounds, weigh)
    return rows, np.minimum(weights, slots)[rows], (weights > slots)[rows]


def edit_shares(found: Candidates, chosen: Ints, run: Run) -> Floats:
    """Return each page's edit distance of the cleaned texts, as a share of their length."""
    length = np.array([*map(len, found.cleaned)], float)
    true_count, pairs = found.counts[:, 0].sum(), found.pairs[chosen]
    longer, share = length[:true_count].copy(), np.ones(true_count)
    longer[pairs[:, 0]] = length[pairs].max(axis=1)
    pairs = pairs[~found.is_past[chosen]]
    share[pairs[:, 0]] = _text_distances(found.cleaned, _choice(run))(pairs)
    edits, whole = (
        np.bincount(found.page[:true_count], values, len(found.counts))
        for values in (share * longer, longer)
    )
    return np.asarray(edits / np.maximum(whole, 1))


def _match_texts(found: Candidates, choice: Choice) -> tuple[Ints, Bools]:
    """Return the chosen pairs, and mark the pages where a matching of other texts ties."""
    distances = _text_distances(found.written, choice)
    lengths = np.array([*map(len, found.written)], np.int64)[found.pairs]
    bounds = 1 - np.abs(lengths @ [1, -1]) / np.maximum(lengths.max(axis=1), 1)
    # A page's only pair is chosen whatever its weight.
    is_known = found.counts.prod(axis=1)[found.page[found.pairs[:, 0]]] == 1

    def weigh(weights: Floats, penalty: Floats, rows: Ints) -> Floats:
        values = weights[rows]
        values[~is_known[rows]] = 1 - distances(found.pairs[rows[~is_known[rows]]])
        return np.asarray(values - penalty[rows])

    rows, weights = assign_groups(
        found.counts, bounds, partial(weigh, bounds, np.zeros(bounds.size))
    )
    is_known |= weights < bounds
    is_known[rows] = True
    # With a slight penalty on the chosen texts, a matching that ties wins.
    number = {text: k for k, text in enumerate(found.written)}
    key = np.array([number[text] for text in found.written], np.int64)[found.pairs] @ [2**32, 1]
    penalty = np.where(np.isin(key, key[rows]), _TIE_PENALTY, 0.0)
    rival = assign_groups(found.counts, weights - penalty, partial(weigh, weights, penalty))[0]
    pages = found.page[found.pairs[rival[penalty[rival] == 0], 0]]
    return rows, np.bincount(pages, minlength=len(found.counts)) > 0


def _text_distances(texts: list[str], choice: Choice) -> Callable[[Ints], Floats]:
    """Return a function from pairs to their Levenshtein distances over the longer lengths."""
    codes, counts = code_points(texts)

    def distances(pairs: Ints) -> Floats:
        blocks = np.ones((len(pairs), 4), np.int64)
        blocks[:, ::2] = pairs
        return compare_sequences(codes, starts_of(counts), counts, blocks, "levenshtein", choice)

    return distances


def _teds(found: Candidates, reads_text: bool, run: Run, rows: Ints) -> Floats:
    distance, is_within = np.zeros(rows.size), ~found.is_past[rows]
    pairs = found.pairs[rows[is_within]]
    distance[is_within] = teds_pairs.distances(found.trees, pairs, reads_text, _choice(run))
    return _scaled(found, rows, distance, run)


def _scaled(found: Candidates, rows: Ints, distance: Floats, run: Run) -> Floats:
    """Turn distances into TEDS. A pair that the published tool fails on scores 0."""
    pairs, counts_root = found.pairs[rows], not run.has("root-not-counted")
    teds = teds_pairs.scores(
        found.trees, pairs, distance, run.has("inline-tags-counted"), counts_root
    )
    is_bare = found.trees.elements[pairs].max(axis=1) == 1
    teds[found.is_past[rows] | found.has_odd_span[pairs].any(axis=1) | is_bare] = 0
    return np.maximum(teds, 0) if counts_root else teds


def _choice(run: Run) -> Choice:
    return choose(run.options["backend"], run.options["threads"])
