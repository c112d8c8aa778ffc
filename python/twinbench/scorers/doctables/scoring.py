"""Score each page by its matched tables."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.items import NOISE
from twinbench.kit.rates import f1, ratio
from twinbench.scorers.doctables.candidates import Candidates, find_candidates, require_tables
from twinbench.scorers.doctables.matching import Matches, edit_shares, match_grids, match_trees
from twinbench.scorers.doctables.mixups import note_mixups
from twinbench.scorers.doctables.reading import Data

_MEASURES = {"top": "union", "con": "subsequence"}


@dataclass(frozen=True)
class Detail:
    """The tables and their matches."""

    data: Data
    found: Candidates
    matches: Matches
    shares: (
        Floats  # (pages, 2): of a page's score, what rests on each true and each predicted table
    )


def score(data: Data, run: Run) -> Scored[Detail]:
    """Score the pages by TEDS, and by the edit distance or GriTS."""
    found = _checked(data, run)
    scored = score_pages(data, found, run)
    parts = dict(scored.parts)
    if run.has("markup-compared"):
        parts["edit"] = edit_shares(found, scored.detail.matches.rows, run) * parts["counted"]
    elif _has_grits(run):
        parts |= _grid_parts(found, run)
    return Scored(item=scored.item, score=scored.score, parts=parts, detail=scored.detail)


def score_pages(data: Data, found: Candidates, run: Run) -> Scored[Detail]:
    """Give each page its TEDS. A page that the protocol leaves out has 0 in every part."""
    matches = match_trees(found, run)
    _note_matches(found, matches, data.truth.names, run)
    n_gt, n_pred = found.counts[:, 0], found.counts[:, 1] + found.unread
    sides = np.array([1, 0] if run.has("invented-tables-free") else [1, 1])
    tables = np.column_stack([n_gt, n_pred]) @ sides
    counted = (tables > 0) & (data.is_given | (not run.has("missing-pages-skipped")))
    shares = ratio(counted, tables)[:, None] * sides

    teds_sum, teds_s_sum = (
        _by_page(found, matches.rows, values) for values in (matches.teds, matches.teds_s)
    )
    parts = {
        "teds": ratio(sides.sum() * teds_sum, tables),
        "teds_s": ratio(sides.sum() * teds_s_sum, tables),
        "counted": counted.astype(np.int64),
        "n_gt": n_gt * counted,
        "n_pred": n_pred * counted,
        "teds_sum": teds_sum,
        "teds_s_sum": teds_s_sum,
    }
    detail = Detail(data, found, matches, shares)
    return Scored(
        item=data.truth.names, score=np.maximum(parts["teds"], 0), parts=parts, detail=detail
    )


def reduce(sums: Sums, run: Run) -> Metrics:
    """Return the means over pages, and the rates over tables and slots."""
    n_gt, n_pred = sums["n_gt"], sums["n_pred"]
    metrics = {key: sums[key] / sums["counted"] for key in ("teds", "teds_s")} | {"n_gt": n_gt}
    metrics |= {f"{key}_recall": ratio(sums[f"{key}_sum"], n_gt) for key in ("teds", "teds_s")}
    if run.has("markup-compared"):
        metrics["edit"] = sums["edit"] / sums["counted"]
    if not _has_grits(run):
        return metrics
    metrics |= {"n_pred": n_pred, "teds_precision": _share(sums["teds_sum"], n_pred)}
    metrics["teds_f1"] = ratio(2 * sums["teds_sum"], n_gt + n_pred)
    for name in _MEASURES:
        precision, recall = (_share(sums[name], sums[f"{side}_slots"]) for side in ("pred", "gt"))
        metrics |= {f"precision_{name}": precision, f"recall_{name}": recall}
        metrics[f"grits_{name}"] = f1(precision, recall)
    return metrics | {f"acc_{name}": ratio(sums[f"exact_{name}"], n_gt) for name in _MEASURES}


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return the TEDS of each page that counts."""
    names, teds = scored.detail.data.truth.names, scored.parts["teds"].tolist()
    return {f"{names[k]}/teds": teds[k] for k in np.flatnonzero(scored.parts["counted"]).tolist()}


def check(data: Data, run: Run) -> None:
    """Find the tables, which notes what the protocols read differently and applies the limits."""
    _checked(data, run)


def _checked(data: Data, run: Run) -> Candidates:
    found, names = find_candidates(data, run), data.truth.names
    n_pred = found.counts[:, 1] + found.unread
    run.note("missing-pages-skipped", ~data.is_given, names, total=len(names))
    run.note("no-tables", not n_pred.any())
    # A run that scores has its truth, though an Evaluator's batch and some checks have none.
    if run.has_labels:
        require_tables(found, data, run)
        run.note("invented-tables-free", n_pred > found.counts[:, 0], names)
        note_mixups(found, names, run)
    return found


def _has_grits(run: Run) -> bool:
    return not (run.has("markup-compared") or run.has("invented-tables-free"))


def _grid_parts(found: Candidates, run: Run) -> dict[str, Floats]:
    slots, true_count = found.cells.shape.prod(axis=1), found.counts[:, 0].sum()
    parts: dict[str, Floats] = {}
    for side, own in (("gt", np.s_[:true_count]), ("pred", np.s_[true_count:])):
        parts[f"{side}_slots"] = np.bincount(found.page[own], slots[own], len(found.counts)).astype(
            float
        )
    for name, measure in _MEASURES.items():
        rows, sums, is_exact = match_grids(found, measure, run)
        parts[name] = _by_page(found, rows, sums)
        parts[f"exact_{name}"] = _by_page(found, rows, is_exact)
    return parts


def _note_matches(found: Candidates, matches: Matches, names: list[str], run: Run) -> None:
    pairs, is_wrong = found.pairs[matches.rows], matches.teds < 1 - NOISE
    elements, nodes = (
        size[pairs].max(axis=1) for size in (found.trees.elements, found.trees.count)
    )
    run.note("matched-on-markup", found.counts.prod(axis=1) > 1, names)
    run.note("markup-compared", is_wrong)
    run.note("inline-tags-counted", is_wrong & (elements > nodes))
    run.note("root-not-counted", is_wrong)
    if run.has("markup-compared"):
        is_unusual = _by_page(found, matches.rows, found.is_unusual[pairs].max(axis=1)) > 0
        is_unsure = (found.is_unsure | matches.is_tied | is_unusual) & (found.counts[:, 0] > 0)
        run.note("published-approximate", is_unsure, names)


def _by_page(found: Candidates, rows: Ints, values: Floats | Bools) -> Floats:
    return np.bincount(found.page[found.pairs[rows, 0]], values, len(found.counts)).astype(float)


def _share(part: Floats, whole: Floats) -> Floats:
    """A share of nothing is 1."""
    return np.where(whole > 0, ratio(part, whole), 1)
