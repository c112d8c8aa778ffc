"""ICDAR 2013's steps, as `evaluate` calls them."""

from __future__ import annotations

from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.kit.spans import expand_spans
from twinbench.tables._icdar13._columns import LARGEST_INDEX, Data, Truth
from twinbench.tables._icdar13._mixups import note_mixups
from twinbench.tables._icdar13._reduce import reduce
from twinbench.tables._icdar13._regions import Regions, within_pages
from twinbench.tables._icdar13._relations import Relations, without_blanks
from twinbench.tables._icdar13._score import score
from twinbench.tables._icdar13._sources import Source
from twinbench.tables._icdar13._tables import report, resampler
from twinbench.tables._icdar13._truth import in_split, read_truth, truth_tables, with_pages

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
    """Read the true tables, the results and, last because it is slow, the PDFs."""
    task, options = options["task"], _settled(options, run)
    truth = gt if isinstance(gt, Truth) else truth_tables(gt, options, run.for_truth())
    source = _results(pred, task)
    answered = np.isin(truth.documents, source.names)
    if not answered.any():
        message = (
            f"{source.label} has a result for none of the documents to score, such as"
            f" {truth.documents[0]}-{task}-result.xml. Check the names, and the options task and"
            " split."
        )
        raise InputError("icdar13:noMatch", message)
    _note_coverage(truth.known, truth.documents, source.names, options, run)

    results = source.tables(truth.documents, run)
    truth = with_pages(truth, gt, options, run.for_truth())
    note_mixups(results, truth.documents, truth, task, run)
    if task == "reg":
        results = within_pages(results, np.array(list(map(len, truth.pages))), run)
    return Data(truth, results, answered), options


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many documents have a result, and how many there are to score."""
    task = options["task"]
    if gt is not None:
        data, options = read(pred, gt, options, run)
        # Measuring finds the regions off their page, and the spans past the limit.
        if task == "reg":
            Regions(data, frozenset(), run)
        else:
            Relations(data, options)
        return coverage(data)

    source = _results(pred, task)
    if not source.names:
        message = f"{source.label} has no NAME-{task}-result.xml. Check the option task."
        raise InputError("icdar13:noMatch", message)
    results = source.tables(source.names, run)
    note_mixups(results, source.names, None, task, run)
    if task == "reg":
        within_pages(results, np.full(len(source.names), LARGEST_INDEX), run)
    else:
        expand_spans(
            results.cell_table, results.cell_span, lambda k: results.sources[results.file[k]]
        )
    return len(source.names), None


def coverage(data: Data) -> tuple[int, int]:
    """Return how many of the documents to score have a result, and their total."""
    return int(data.answered.sum()), data.answered.size


def fingerprint(data: Data) -> list[Any]:
    """Return the readings and their tables: boxes in hundredths of a point, or cells. No glyphs."""
    tables = data.truth.tables
    texts = without_blanks(tables.cell_text).split("\n")[:-1]
    exists = np.array(list(map(bool, texts)), bool)
    return [
        data.truth.readings,
        np.column_stack([tables.file, tables.page]),
        tables.box * 100,
        np.column_stack([tables.cell_table, tables.cell_span])[exists],
        list(filter(None, texts)),
    ]


def _settled(options: Options, run: Run) -> Options:
    # The signature then holds nothing that had no effect, and no trace of how a list was ordered.
    settled = {**options, "documents": options["documents"] and sorted(options["documents"])}
    if options["task"] == "reg":
        for name, default in (("ignore_chars", 0), ("across_pages", False)):
            run.note("unused-option", options[name] != default, name=name)
            settled[name] = default
    return settled


def _results(pred: Any, task: str) -> Source:
    return Source(pred, task, f"-{task}-result.xml", "The prediction")


def _note_coverage(
    known: list[str], documents: list[str], given: list[str], options: Options, run: Run
) -> None:
    if unknown := sorted(set(given) - set(known)):
        run.note("unknown-results", len(unknown), name=unknown[0])
    if missing := sorted(set(documents) - set(given)):
        run.note("missing-file", len(missing), total=len(documents), name=missing[0])
    if options["split"] == "all" and not options["documents"]:
        answered = set(documents) & set(given)
        for split in ("train", "test"):
            if answered <= set(in_split(known, split)) < set(known):
                run.note("split-suggested", len(answered), split=split)
