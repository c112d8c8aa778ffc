"""cTDaR's steps, as `evaluate` calls them."""

from __future__ import annotations

from typing import Any

import numpy as np

from twinbench._errors import InputError
from twinbench._evaluate import Quirks
from twinbench._notes import Notes
from twinbench._options import Options
from twinbench._report import Table, Tables
from twinbench.tables._ctdar._inputs import read_results, read_truth
from twinbench.tables._ctdar._score import THRESHOLDS, Data, PageCounts, score

__all__ = ["fingerprint", "read", "reduce", "report", "score"]


def read(pred: Any, gt: Any, options: Options, notes: Notes) -> tuple[Data, Options]:
    """Read the ground truth, then the results for its pages. Track A reads no cells."""
    if options["track"] is None:
        message = "Give the option track: A (find the tables), B1 or B2 (their structure)."
        raise InputError("ctdar:track", message)
    with_cells = options["track"] != "A"
    pages, truth = read_truth(gt, with_cells, notes)
    results = read_results(pred, pages, with_cells, notes)
    for side, layout in (("ground truth", truth), ("prediction", results.layout)):
        notes.add("no-tables", not layout.table_page.size, side=side)
        if with_cells and layout.table_page.size:
            notes.add("no-cells", not layout.cell_table.size, side=side)
    return Data(pages, truth, results), options


def fingerprint(data: Data) -> list[Any]:
    """Return the pages and their tables and cells, with outlines in hundredths of a pixel."""
    truth = data.truth
    tables = [truth.table_page, truth.tables.count, 100 * truth.tables.points]
    cells = [truth.cell_table, truth.spans, truth.cells.count, 100 * truth.cells.points]
    return [data.pages, *tables, *cells]


def reduce(items: PageCounts, options: Options, quirks: Quirks) -> dict[str, float]:
    """Sum the counts over pages; a ratio with nothing below the line is 0."""
    n_gt, n_pred, correct = items.n_gt.sum(), items.n_pred.sum(), items.correct.sum(axis=0)
    precision, recall = correct / max(n_pred, 1), correct / max(n_gt, 1)
    f1 = 2 * precision * recall / np.where(correct > 0, precision + recall, 1)
    # Weights in tenths add up exactly, so that a perfect result gets exactly 1.
    weights = np.round(10 * np.array(THRESHOLDS))
    metrics = {"wavg_f1": (weights * f1).sum() / weights.sum()}
    columns = {"precision": precision, "recall": recall, "f1": f1, "correct": correct}
    for name, values in columns.items():
        metrics |= {f"{name}@{t}": value for t, value in zip(THRESHOLDS, values, strict=True)}
    return metrics | {"n_gt": n_gt, "n_pred": n_pred}


def report(items: PageCounts, options: Options, quirks: Quirks) -> Tables:
    """Offer the counts of each page at each threshold."""

    def pages() -> Table:
        status = np.array(["read", "missing", "unreadable"])[items.missing + 2 * items.unreadable]
        return {
            "threshold": np.repeat(THRESHOLDS, len(items.page)),
            "page": items.page * len(THRESHOLDS),
            "result": status.tolist() * len(THRESHOLDS),
            "n_gt": np.tile(items.n_gt, len(THRESHOLDS)),
            "n_pred": np.tile(items.n_pred, len(THRESHOLDS)),
            "correct": items.correct.T.ravel(),
        }

    return {"pages": pages}
