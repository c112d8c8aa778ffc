"""Count what each document's tables share with its results, in the better variant of its truth."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.kit.matching import pairs_within
from twinbench.kit.verdicts import Shares
from twinbench.scorers.icdar13.layout import Data, Truth
from twinbench.scorers.icdar13.matching import Pairs, match
from twinbench.scorers.icdar13.regions import Regions
from twinbench.scorers.icdar13.relations import Relations

_LEAST_PRECISION = 0.001

Counts = dict[str, Ints]

SIZES = ("gt", "detected", "correct")
TABLE_COUNTS = ("gt_tables", "matched", "fp_tables")
REGION_COUNTS = ("complete", "pure", "complete_pure")


@dataclass(frozen=True)
class _Side:
    """The tables to score: their rows in the input, readings and sizes."""

    row: Ints
    reading: Ints
    size: Ints


def score(data: Data, options: Options, quirks: Quirks, run: Run) -> Items:
    """Return the counts of each table and of each document."""
    task = options["task"]
    measure = Regions(data, quirks, run) if task == "reg" else Relations(data, options)
    truth, results = _sides(data, measure)
    pairs = _pairs(data, truth, results, measure, options["across_pages"])
    matches, used_up = match(
        pairs,
        task,
        first_come="first-come-matching" in quirks,
        wrong_removal="tie-removes-wrong" in quirks,
    )
    rows = _outcomes(truth, results, pairs, matches, used_up)
    if task == "reg":
        _judge_regions(rows)
    else:
        _drop_tables(rows, data.answered[data.truth.document[rows["reading"]]], quirks)

    by_reading = _sums(rows, task, len(data.truth.readings))
    own, better = np.arange(len(data.truth.documents)), _better(by_reading, data.truth)
    cascade = own if "alternatives-ignored" in quirks else better
    _note_matching(data, truth, pairs, task, run)
    if task == "reg":
        _note_cascade(by_reading, better, cascade, run)

    kept = np.flatnonzero(np.isin(rows["reading"], better))
    kept = kept[np.argsort(data.truth.document[rows["reading"][kept]], kind="stable")]
    rows = {name: column[kept] for name, column in rows.items()}
    relations = None
    if isinstance(measure, Relations):
        relations = partial(measure.differences, rows["truth"], rows["result"])
    sizes = truth.reading, truth.size, results.reading, results.size
    return Items(
        data=data,
        reading=better,
        counts={name: column[better] for name, column in by_reading.items()},
        cascade={name: column[cascade] for name, column in by_reading.items()},
        tables=_table_rows(data, rows, task),
        shares=Shares(*sizes, pairs.truth, pairs.result, pairs.overlap),
        relations=relations,
    )


def _sides(data: Data, measure: Regions | Relations) -> tuple[_Side, _Side]:
    rows = np.flatnonzero(measure.truth_scored)
    truth = _Side(rows, data.truth.tables.file[rows], measure.truth_size[rows])
    # Each reading gets a copy of its document's results.
    rows, document = np.flatnonzero(measure.result_scored), data.truth.document
    counts = np.bincount(data.results.file[rows], minlength=len(data.truth.documents))
    reading, place = expand(starts_of(counts)[document], counts[document])
    return truth, _Side(rows[place], reading, measure.result_size[rows[place]])


def _pairs(
    data: Data, truth: _Side, results: _Side, measure: Regions | Relations, across_pages: bool
) -> Pairs:
    pages = np.r_[data.truth.tables.page[truth.row], data.results.page[results.row]]
    page = np.unique(pages * (not across_pages), return_inverse=True)[1]
    sheet = np.unique(np.r_[truth.reading, results.reading] * page.size + page, return_inverse=True)
    truth_sheet, result_sheet = np.split(sheet[1], [truth.row.size])
    left, right = pairs_within(truth_sheet, result_sheet)
    overlap = measure.overlaps(truth.row[left], results.row[right])
    return Pairs(truth_sheet[left], left, right, overlap, results.size[right])


def _outcomes(truth: _Side, results: _Side, pairs: Pairs, matches: Ints, used_up: Ints) -> Counts:
    # A row for each true table, then one for each result that is still free. -1 is no table.
    free = np.setdiff1d(np.arange(results.row.size), used_up)
    none, zeros = np.full(truth.row.size, -1), np.zeros(truth.row.size, np.int64)
    rows = {
        "reading": np.r_[truth.reading, results.reading[free]],
        "truth": np.r_[truth.row, np.full(free.size, -1)],
        "result": np.r_[none, results.row[free]],
        "gt": np.r_[truth.size, np.zeros_like(free)],
        "detected": np.r_[zeros, results.size[free]],
        "correct": np.r_[zeros, np.zeros_like(free)],
    }
    matched = pairs.truth[matches]
    rows["result"][matched] = results.row[pairs.result[matches]]
    rows["detected"][matched] = pairs.result_size[matches]
    rows["correct"][matched] = pairs.overlap[matches]
    is_truth = rows["truth"] >= 0
    return rows | {
        "gt_tables": is_truth,
        "matched": is_truth & (rows["result"] >= 0),
        "fp_tables": ~is_truth,
        "counted": np.ones_like(is_truth),
    }


def _judge_regions(rows: Counts) -> None:
    rows["complete"] = rows["matched"] & (rows["correct"] == rows["gt"])
    rows["pure"] = rows["matched"] & (rows["correct"] == rows["detected"])
    rows["complete_pure"] = rows["complete"] & rows["pure"]


def _drop_tables(rows: Counts, answered: Bools, quirks: Quirks) -> None:
    missed = rows["gt_tables"] & ~rows["matched"]
    reasons = {
        "missed-table-dropped": missed & answered,
        "missing-file": missed & ~answered,
        "empty-table-dropped": rows["matched"] & _negligible(*(rows[name] for name in SIZES)),
    }
    for quirk in quirks & reasons.keys():
        rows["counted"] &= ~reasons[quirk]


def _negligible(gt: Ints, detected: Ints, correct: Ints) -> Bools:
    tiny = (correct > 0) & (correct / np.maximum(detected, 1) < _LEAST_PRECISION)
    return (np.minimum(gt, detected) < 1) | tiny


def _sums(rows: Counts, task: str, reading_count: int) -> Counts:
    columns = {name: rows[name] * rows["counted"] for name in SIZES}
    columns |= {name: rows[name] for name in TABLE_COUNTS + REGION_COUNTS * (task == "reg")}
    return {
        name: np.bincount(rows["reading"], column, reading_count).astype(np.int64)
        for name, column in columns.items()
    }


def _better(by_reading: Counts, truth: Truth) -> Ints:
    f1, better = rates(by_reading)["f1"], np.arange(len(truth.documents))
    second = np.arange(better.size, f1.size)
    wins = second[f1[second] >= f1[truth.document[second]]]
    better[truth.document[wins]] = wins
    return better


def _note_matching(data: Data, truth: _Side, pairs: Pairs, task: str, run: Run) -> None:
    # These findings describe the published matching, so that both protocols report the same ones.
    def note(code: str, tables: Ints) -> None:
        by_reading = np.bincount(truth.reading[tables], minlength=len(data.truth.readings))
        by_document = np.zeros(len(data.truth.documents), np.int64)
        np.maximum.at(by_document, data.truth.document, by_reading)
        run.note(code, by_document.sum())

    in_turn = match(pairs, task, first_come=True, wrong_removal=False)[0]
    best_first = match(pairs, task, first_come=False, wrong_removal=False)[0]
    note("first-come-matching", np.unique(pairs.truth[np.setxor1d(in_turn, best_first)]))
    if task == "reg":
        matches, used_up = match(pairs, task, first_come=True, wrong_removal=True)
        note("tie-removes-wrong", pairs.truth[matches[pairs.result[matches] != used_up]])
        return
    matched = pairs.truth[in_turn]
    at_stake = (truth.size > 0) & data.answered[data.truth.document[truth.reading]]
    note("missed-table-dropped", np.setdiff1d(np.flatnonzero(at_stake), matched))
    sizes = truth.size[matched], pairs.result_size[in_turn]
    dropped = _negligible(*sizes, pairs.overlap[in_turn]) & (sizes[0] + sizes[1] > 0)
    note("empty-table-dropped", matched[dropped])


def _note_cascade(by_reading: Counts, better: Ints, cascade: Ints, run: Run) -> None:
    impure = by_reading["matched"] - by_reading["pure"]
    run.note("purity-always-one", impure[cascade].sum())
    run.note("false-positives-ignored", by_reading["fp_tables"][cascade].sum())
    counts = np.array([by_reading[name] for name in TABLE_COUNTS + REGION_COUNTS])
    differs = (counts[:, better] != counts[:, : better.size]).any(axis=0)
    run.note("alternatives-ignored", differs.sum())


def _table_rows(data: Data, rows: Counts, task: str) -> Counts:
    # The appended 0 is what -1, no table, picks.
    truth, result = rows["truth"], rows["result"]
    pages = np.r_[data.truth.tables.page, 0][truth], np.r_[data.results.page, 0][result]
    flags = ("complete", "pure") if task == "reg" else ("counted",)
    return {
        "document": data.truth.document[rows["reading"]],
        "page": np.maximum(np.where(truth >= 0, *pages), 0),
        "truth": np.r_[data.truth.tables.number, 0][truth],
        "result": np.r_[data.results.number, 0][result],
        **{name: rows[name] for name in SIZES + flags},
    }


@dataclass(frozen=True)
class Items:
    """The results of each document and of each table.

    Attributes:
        data: What was scored.
        reading: Each document's better reading.
        counts: Each document's counts in that reading.
        cascade: Its counts in the reading that the cascade figures use.
        tables: A row for each true table and each unmatched result, with its `document` as an
            index into the truth's.
        shares: The overlaps of all tables, with readings as the units.
        relations: For str, builds the table of missed and false relations.
    """

    data: Data
    reading: Ints
    counts: Counts
    cascade: Counts
    tables: Counts
    shares: Shares
    relations: Callable[[], Table] | None


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """Divide, with 0 where `whole` is 0."""
    part, whole = np.asarray(part, float), np.asarray(whole, float)
    quotient = np.zeros(part.shape)
    np.divide(part, whole, out=quotient, where=whole != 0)
    return quotient


def harmonic_mean(precision: Floats, recall: Floats) -> Floats:
    """Return F1, which is 0 where both are."""
    return ratio(2 * precision * recall, precision + recall)


def rates(counts: Counts) -> dict[str, Floats]:
    """Return precision, recall and F1."""
    precision = ratio(counts["correct"], counts["detected"])
    recall = ratio(counts["correct"], counts["gt"])
    return {"precision": precision, "recall": recall, "f1": harmonic_mean(precision, recall)}


def reduce(items: Items, options: Options, quirks: Quirks) -> dict[str, Any]:
    """Return the means over documents, the sums, the cascade figures and each document's counts."""
    by_document = rates(items.counts)
    precision, recall = by_document["precision"].mean(), by_document["recall"].mean()
    sums = {name: column.sum() for name, column in items.counts.items()}
    metrics = {"precision": precision, "recall": recall, "f1": harmonic_mean(precision, recall)}
    metrics |= {f"micro_{name}": value for name, value in rates(sums).items()}
    metrics |= {"documents": items.reading.size, **sums}

    listed: tuple[str, ...] = SIZES
    if options["task"] == "reg":
        metrics |= _cascade(items.cascade, quirks)
        listed += ("complete", "pure")
    for row, document in enumerate(items.data.truth.documents):
        metrics |= {f"{document}/{name}": items.counts[name][row] for name in listed}
    return metrics


def _cascade(counts: Counts, quirks: Quirks) -> dict[str, Floats]:
    sums = {name: column.sum() for name, column in counts.items()}
    if "purity-always-one" in quirks:
        sums |= {"pure": sums["matched"], "complete_pure": sums["complete"]}
    if "false-positives-ignored" in quirks:
        sums["fp_tables"] = 0
    precision = ratio(sums["complete_pure"], sums["matched"] + sums["fp_tables"])
    recall = ratio(sums["complete_pure"], sums["gt_tables"])
    return {
        "cascade/completeness": ratio(sums["complete"], sums["gt_tables"]),
        "cascade/purity": ratio(sums["pure"], sums["matched"]),
        "cascade/precision": precision,
        "cascade/recall": recall,
        "cascade/f1": harmonic_mean(precision, recall),
    }
