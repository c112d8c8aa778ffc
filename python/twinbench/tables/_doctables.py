"""All tables of a page or document, in whatever form a parser or a model writes them."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, overload

import numpy as np

from twinbench.engine.evaluation import Reading, evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.kit.table_pairs import named
from twinbench.scorers.doctables.candidates import find_candidates
from twinbench.scorers.doctables.scoring import score_pages

__all__ = ["doctables", "evaluate_doctables"]

_NO_TRUE_TABLE = (
    "No true page has a table, so no cell was compared. Give the pages themselves, not their paths."
    " Rows go inside a page, and that inside the list of pages."
)


def evaluate_doctables(
    pred: PathLike | Mapping[str, Any] | Sequence[Any],
    gt: PathLike | Mapping[str, Any] | Sequence[Any],
    *,
    documents: Sequence[str] | None = None,
    split_spans: bool | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score the tables of whole pages: `twinbench.evaluate` with the options spelt out.

    `pred` and `gt` are each a folder with a file for each page, a JSON file, OmniDocBench's list of
    pages, or ``{name: page}``. A page is a text, a docling document, a DataFrame, or a list of
    texts, DataFrames and tables as lists of rows. An option left at None takes its default.
    """
    return evaluate("doctables", **locals())


@overload
def doctables(
    pred: Any,
    gt: str | Mapping[str, Any],
    *,
    split_spans: bool | None = None,
    protocol: str | None = None,
    backend: str | None = None,
) -> float: ...
@overload
def doctables(
    pred: Sequence[Any],
    gt: list[Any] | tuple[Any, ...],
    *,
    split_spans: bool | None = None,
    protocol: str | None = None,
    backend: str | None = None,
) -> list[float]: ...
@overload
def doctables(
    pred: Any,
    gt: object,
    *,
    split_spans: bool | None = None,
    protocol: str | None = None,
    backend: str | None = None,
) -> float | list[float]: ...
def doctables(
    pred: Any,
    gt: Any,
    *,
    split_spans: bool | None = None,
    protocol: str | None = None,
    backend: str | None = None,
) -> float | list[float]:
    """Return the TEDS of a page's tables or, given two lists of pages, that of each pair in order.

    A page is as in `evaluate_doctables`, so one that is itself a list goes inside another list. No
    prediction raises an error: one that cannot be read scores 0, with a warning. A page that the
    protocol leaves out, as it has no table to score, gets 1; it warns if no true page has one.

    As a reward, use ``protocol="strict"``. Under ``published``, the default, invented tables cost
    nothing and a score can be below 0.
    """
    answers, truths, is_many = named(pred, gt)
    if not truths:
        return []
    options = {"split_spans": split_spans, "protocol": protocol, "backend": backend}
    reading = Reading.of("doctables", answers, truths, options)
    data, entry = reading.data, reading.entry
    run = reading.run.under(quirks := entry.quirks_of(reading.options["protocol"]))
    found = find_candidates(data, run)
    parts = score_pages(data, found, run).parts
    if not found.counts[:, 0].any():
        warnings.warn(_NO_TRUE_TABLE, stacklevel=2)
    for note in run.notes.worded(entry, quirks):
        if note.code == "set-aside" or (note.code == "tables-not-found" and quirks):
            warnings.warn(note.message, stacklevel=2)
    values: list[float] = np.where(parts["counted"], parts["teds"], data.answered).tolist()
    return values if is_many else values[0]
