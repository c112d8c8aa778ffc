"""cTDaR's steps, as `evaluate` calls them."""

from __future__ import annotations

from typing import Any

import numpy as np

from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.tables._ctdar._inputs import read_results, read_truth, reads_cells
from twinbench.tables._ctdar._layout import Layout
from twinbench.tables._ctdar._mixups import note_mixups
from twinbench.tables._ctdar._relations import find_relations
from twinbench.tables._ctdar._score import (
    THRESHOLDS,
    Data,
    PageCounts,
    missing_pages,
    note_layout,
    score,
    weighted_f1,
)
from twinbench.tables._ctdar._tables import report, resampler

__all__ = [
    "check",
    "coverage",
    "fingerprint",
    "read",
    "read_truth",
    "reduce",
    "report",
    "resampler",
    "score",
]


def read(pred: Any, gt: Any, options: Options, run: Run) -> tuple[Data, Options]:
    """Read the ground truth, then the results for its pages. Track A reads no cells."""
    truth, with_cells = read_truth(gt, options, run), reads_cells(options)
    results = read_results(pred, truth.pages, with_cells, run)
    if results.malformed:
        # The reason is left out, since each language's parser words it differently.
        first = results.layout.sources[min(results.malformed)]
        run.note("unreadable-results", len(results.malformed), file=first)
    _note_emptiness(truth.layout, "ground truth", with_cells, run)
    _note_emptiness(results.layout, "prediction", with_cells, run)
    note_mixups(results, truth, run)
    return Data(truth.pages, truth.layout, results), options


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many pages have a well-formed result, and how many pages there are."""
    with_cells = reads_cells(options)
    truth = None if gt is None else read_truth(gt, options, run.for_truth())
    results = read_results(pred, truth.pages if truth else None, with_cells, run)
    for error in results.malformed.values():
        run.refuse_error(error)
    if truth:
        missing_pages(truth.pages, results, run)
    _note_emptiness(results.layout, "prediction", with_cells, run)
    note_mixups(results, truth, run)
    note_layout(results.layout, run)
    # Only laying the cells out shows whether their spans are within the limits.
    find_relations(results.layout, wrap=True)
    return results.page.size - len(results.malformed), len(truth.pages) if truth else None


def _note_emptiness(layout: Layout, side: str, with_cells: bool, run: Run) -> None:
    run.note("no-tables", not layout.table_page.size, side=side)
    if with_cells and layout.table_page.size:
        run.note("no-cells", not layout.cell_table.size, side=side)


def coverage(data: Data) -> tuple[int, int]:
    """Return how many pages have a well-formed result, and how many pages there are."""
    return data.results.page.size - len(data.results.malformed), len(data.pages)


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
    metrics = {"wavg_f1": float(weighted_f1(correct, n_gt, n_pred))}
    columns = {"precision": precision, "recall": recall, "f1": f1, "correct": correct}
    for name, values in columns.items():
        metrics |= {f"{name}@{t}": value for t, value in zip(THRESHOLDS, values, strict=True)}
    return metrics | {"n_gt": n_gt, "n_pred": n_pred}
