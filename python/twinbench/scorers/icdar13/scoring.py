"""Count what each document's tables share with its results, in the better variant of its truth."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.rates import f1, ratio
from twinbench.kit.verdicts import Shares
from twinbench.scorers.icdar13.layout import Measure, Truth
from twinbench.scorers.icdar13.matching import Pairs, Side, candidates, match
from twinbench.scorers.icdar13.reading import Data
from twinbench.scorers.icdar13.regions import measure_regions
from twinbench.scorers.icdar13.relations import measure_relations

Counts = dict[str, Ints]

SIZES = ("gt", "detected", "correct")
_TABLE_COUNTS = ("gt_tables", "matched", "fp_tables", "complete", "pure", "complete_pure")
_LEAST_PRECISION = 0.001


@dataclass(frozen=True)
class Detail:
    """The results of each document and of each table.

    Attributes:
        variant: Each document's better variant.
        counts: Each document's counts in that variant.
        cascade: Its counts in the variant that the cascade figures use.
        outcomes: A row for each true table and each unmatched predicted one of the better
            variants. `truth` and `pred` are rows of the layouts, or -1.
        shares: The overlaps of all tables, with variants as the units.
        true_row: The row in its layout of each true table of `shares`.
        pred_row: The same for each predicted one.
    """

    data: Data
    measure: Measure
    variant: Ints
    counts: Counts
    cascade: Counts
    outcomes: Counts
    shares: Shares
    true_row: Ints
    pred_row: Ints


def score(data: Data, run: Run) -> Scored[Detail]:
    """Match the tables of every variant, count, and score each document by its better variant."""
    task = run.options["task"]
    if task == "reg":
        measure = measure_regions(data, run.has("rotated-page-box"), run)
    else:
        measure = measure_relations(data, run)
    truth, pred, pairs = candidates(data, measure, run.options["across_pages"])
    first_come, wrong_removal = run.has("first-come-matching"), run.has("tie-removes-wrong")
    matches, used_up = match(pairs, task, first_come=first_come, wrong_removal=wrong_removal)
    outcomes = _outcomes(truth, pred, pairs, matches, used_up)
    outcomes["document"] = data.truth.document[outcomes["variant"]]
    if task == "reg":
        outcomes |= _complete_and_pure(outcomes)
    else:
        outcomes["counted"] &= ~_is_dropped(outcomes, data, run)

    by_variant = _by_variant(outcomes, len(data.truth.variants))
    better = _better_variants(by_variant, data.truth)
    cascade = np.arange(better.size) if run.has("alternatives-ignored") else better
    _note_matching(data, truth, pairs, run)
    if task == "reg":
        _note_cascade(by_variant, better, cascade, run)

    kept = np.flatnonzero(np.isin(outcomes["variant"], better))
    kept = kept[np.argsort(outcomes["document"][kept], kind="stable")]
    sizes = truth.variant, truth.size, pred.variant, pred.size
    detail = Detail(
        data=data,
        measure=measure,
        variant=better,
        counts=_take(by_variant, better),
        cascade=_take(by_variant, cascade),
        outcomes=_take(outcomes, kept),
        shares=Shares(*sizes, pairs.truth, pairs.pred, pairs.overlap),
        true_row=truth.row,
        pred_row=pred.row,
    )
    rates = _rates(detail.counts)
    return Scored(item=data.truth.documents, score=rates["f1"], parts=rates, detail=detail)


def reduce(sums: Sums, run: Run) -> Metrics:
    """Return the means of the documents' precision and recall, and the F1 of those means."""
    precision, recall = sums["precision"] / sums["count"], sums["recall"] / sums["count"]
    return {"precision": precision, "recall": recall, "f1": f1(precision, recall)}


def more_metrics(scored: Scored[Detail], run: Run) -> Metrics:
    """Return the totals with their rates, the cascade figures and each document's counts."""
    counts, documents = scored.detail.counts, scored.detail.data.truth.documents
    totals = _totals(counts)
    metrics: dict[str, object] = {f"micro_{name}": rate for name, rate in _rates(totals).items()}
    metrics |= {"documents": len(documents), **totals}
    listed: tuple[str, ...] = SIZES
    if run.options["task"] == "reg":
        metrics |= _cascade_figures(_totals(scored.detail.cascade), run)
        listed += ("complete", "pure")
    for row, document in enumerate(documents):
        metrics |= {f"{document}/{name}": counts[name][row] for name in listed}
    return metrics


def check(data: Data, run: Run) -> None:
    """Find the regions that are off their page, and the cells that are hidden or lack text."""
    if run.has_labels and run.options["task"] == "reg":
        measure_regions(data, ignore_rotation=False, run=run)
    elif run.has_labels:
        measure_relations(data, run)


def _outcomes(truth: Side, pred: Side, pairs: Pairs, matches: Ints, used_up: Ints) -> Counts:
    """Return a row for each true table, then one for each predicted table that is still free."""
    free = np.setdiff1d(np.arange(pred.row.size), used_up)
    zeros = np.zeros_like(truth.row)
    outcomes = {
        "variant": np.r_[truth.variant, pred.variant[free]],
        "truth": np.r_[truth.row, np.full(free.size, -1)],
        "pred": np.r_[np.full(truth.row.size, -1), pred.row[free]],
        "gt": np.r_[truth.size, np.zeros_like(free)],
        "detected": np.r_[zeros, pred.size[free]],
        "correct": np.r_[zeros, np.zeros_like(free)],
    }
    matched = pairs.truth[matches]
    outcomes["pred"][matched] = pred.row[pairs.pred[matches]]
    outcomes["detected"][matched] = pairs.pred_size[matches]
    outcomes["correct"][matched] = pairs.overlap[matches]
    is_true = outcomes["truth"] >= 0
    return outcomes | {
        "gt_tables": is_true,
        "matched": is_true & (outcomes["pred"] >= 0),
        "fp_tables": ~is_true,
        "counted": np.ones_like(is_true),
    }


def _complete_and_pure(outcomes: Counts) -> Counts:
    """A match is complete if it holds all of its table's glyphs, and pure if it holds no others."""
    complete = outcomes["matched"] & (outcomes["correct"] == outcomes["gt"])
    pure = outcomes["matched"] & (outcomes["correct"] == outcomes["detected"])
    return {"complete": complete, "pure": pure, "complete_pure": complete & pure}


def _is_dropped(outcomes: Counts, data: Data, run: Run) -> Ints:
    """Mark the rows whose relations a quirk leaves out of the sums."""
    answered, is_set_aside = (
        marks[outcomes["document"]] for marks in (data.answered, data.is_set_aside)
    )
    missed = outcomes["gt_tables"] & ~outcomes["matched"] & ~is_set_aside
    negligible = outcomes["matched"] & _is_negligible(*(outcomes[name] for name in SIZES))
    return (
        (missed & answered & run.has("missed-table-dropped"))
        | (missed & ~answered & run.has("missing-file"))
        | (negligible & run.has("empty-table-dropped"))
    )


def _is_negligible(true_size: Ints, pred_size: Ints, overlap: Ints) -> Bools:
    is_tiny = (overlap > 0) & (ratio(overlap, pred_size) < _LEAST_PRECISION)
    return (np.minimum(true_size, pred_size) < 1) | is_tiny


def _by_variant(outcomes: Counts, variant_count: int) -> Counts:
    columns = {name: outcomes[name] * outcomes["counted"] for name in SIZES}
    columns |= {name: outcomes[name] for name in _TABLE_COUNTS if name in outcomes}
    return {
        name: np.bincount(outcomes["variant"], column, variant_count).astype(np.int64)
        for name, column in columns.items()
    }


def _better_variants(by_variant: Counts, truth: Truth) -> Ints:
    """Variant b is kept unless variant a has the higher F1."""
    scores, better = _rates(by_variant)["f1"], np.arange(len(truth.documents))
    second = np.arange(better.size, scores.size)
    wins = second[scores[second] >= scores[truth.document[second]]]
    better[truth.document[wins]] = wins
    return better


def _rates(counts: Counts) -> dict[str, Floats]:
    precision = ratio(counts["correct"], counts["detected"])
    recall = ratio(counts["correct"], counts["gt"])
    return {"precision": precision, "recall": recall, "f1": f1(precision, recall)}


def _cascade_figures(totals: Counts, run: Run) -> dict[str, Floats]:
    if run.has("purity-always-one"):
        totals = totals | {"pure": totals["matched"], "complete_pure": totals["complete"]}
    false_positives = 0 if run.has("false-positives-ignored") else totals["fp_tables"]
    precision = ratio(totals["complete_pure"], totals["matched"] + false_positives)
    recall = ratio(totals["complete_pure"], totals["gt_tables"])
    return {
        "cascade/completeness": ratio(totals["complete"], totals["gt_tables"]),
        "cascade/purity": ratio(totals["pure"], totals["matched"]),
        "cascade/precision": precision,
        "cascade/recall": recall,
        "cascade/f1": f1(precision, recall),
    }


def _note_matching(data: Data, truth: Side, pairs: Pairs, run: Run) -> None:
    """These findings describe the published matching, so that both protocols report the same."""
    task = run.options["task"]

    def count(tables: Ints | Bools) -> int:
        return _count_once(truth.variant[tables], data.truth)

    in_turn = match(pairs, task, first_come=True, wrong_removal=False)[0]
    best_first = match(pairs, task, first_come=False, wrong_removal=False)[0]
    run.note("first-come-matching", count(np.unique(pairs.truth[np.setxor1d(in_turn, best_first)])))
    if task == "reg":
        matches, used_up = match(pairs, task, first_come=True, wrong_removal=True)
        run.note("tie-removes-wrong", count(pairs.truth[matches[pairs.pred[matches] != used_up]]))
        return
    matched = pairs.truth[in_turn]
    missed = (truth.size > 0) & (data.answered & ~data.is_set_aside)[
        data.truth.document[truth.variant]
    ]
    missed[matched] = False
    run.note("missed-table-dropped", count(missed))
    true_size, pred_size = truth.size[matched], pairs.pred_size[in_turn]
    dropped = _is_negligible(true_size, pred_size, pairs.overlap[in_turn])
    run.note("empty-table-dropped", count(matched[dropped & (true_size + pred_size > 0)]))


def _count_once(variants: Ints, truth: Truth) -> int:
    """Count findings, given each one's variant. A document counts by its variant with the most."""
    by_document = np.zeros(len(truth.documents), np.int64)
    np.maximum.at(by_document, truth.document, np.bincount(variants, minlength=len(truth.variants)))
    return int(by_document.sum())


def _note_cascade(by_variant: Counts, better: Ints, cascade: Ints, run: Run) -> None:
    impure = by_variant["matched"] - by_variant["pure"]
    run.note("purity-always-one", impure[cascade].sum())
    run.note("false-positives-ignored", by_variant["fp_tables"][cascade].sum())
    counts = np.column_stack([by_variant[name] for name in _TABLE_COUNTS])
    run.note("alternatives-ignored", (counts[better] != counts[: better.size]).any(axis=1))


def _take(columns: Counts, rows: Ints) -> Counts:
    return {name: column[rows] for name, column in columns.items()}


def _totals(counts: Counts) -> Counts:
    return {name: column.sum() for name, column in counts.items()}
