"""Choose the documents to score, and read their ground truth and their results."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.formats.files import as_text_name
from twinbench.kit.spans import expand_spans
from twinbench.scorers.icdar13.documents import NamedFiles, tables_in_files
from twinbench.scorers.icdar13.explaining import report, resampler
from twinbench.scorers.icdar13.glyphs import read_pages
from twinbench.scorers.icdar13.layout import LARGEST_INDEX, Data, Tables, Truth
from twinbench.scorers.icdar13.memory import check_names, tables_in_memory
from twinbench.scorers.icdar13.mixups import note_mixups
from twinbench.scorers.icdar13.regions import Regions, within_pages
from twinbench.scorers.icdar13.relations import Relations, without_blanks
from twinbench.scorers.icdar13.scoring import reduce, score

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


def read_truth(gt: Any, options: Options, run: Run) -> Truth:
    """Return all that belongs to the truth, glyphs included."""
    if isinstance(gt, Truth):
        return gt
    return with_pages(truth_tables(gt, options, run), gt, options, run)


def truth_tables(gt: Any, options: Options, run: Run) -> Truth:
    """Return the truth without its pages, which can be slow to read."""
    task = options["task"]
    source = Source(gt, task, f"-{task}.xml", "The truth")
    twinned = {name[:-1] for name in source.names if name.endswith("a")}
    twinned &= {name[:-1] for name in source.names if name.endswith("b")}
    known = [name for name in source.names if not (name[-1] == "b" and name[:-1] in twinned)]
    if not known:
        message = (
            f"{source.label} has no NAME-{task}.xml, in itself or a direct subfolder. Name the data"
            " set's folder."
        )
        raise InputError("icdar13:noTruth", message)
    documents = _select(known, options)
    seconds = [k for k, name in enumerate(documents) if name[-1] == "a" and name[:-1] in twinned]
    readings = documents + [f"{documents[k][:-1]}b" for k in seconds]
    document = np.array([*range(len(documents)), *seconds])
    return Truth(known, documents, readings, document, source.tables(readings, run), [])


def with_pages(truth: Truth, gt: Any, options: Options, run: Run) -> Truth:
    """For the task reg, add the glyphs if they are not there yet."""
    if options["task"] != "reg" or truth.pages:
        return truth
    folders = [f for f in (options["glyphs_dir"], gt) if f and isinstance(f, str | os.PathLike)]
    pages = read_pages(truth.documents, folders, options["threads"], run)
    page_counts = np.array(list(map(len, pages)))[truth.document]
    return replace(truth, tables=within_pages(truth.tables, page_counts, run), pages=pages)


def in_split(names: list[str], split: str) -> list[str]:
    """Return the names that belong to all, train or test."""
    train = catalog.entry("icdar13").data["train"]
    return [name for name in names if split == "all" or (name in train) == (split == "train")]


def _select(known: list[str], options: Options) -> list[str]:
    asked = set(options["documents"] or known)
    if unknown := sorted(asked - set(known)):
        message = (
            f"The ground truth has no document {unknown[0]}. Its names are like {known[0]}; a"
            " document with two readings goes by the one that ends in a."
        )
        raise InputError("icdar13:documents", message)
    if documents := in_split(sorted(asked), options["split"]):
        return documents
    message = f"None of the documents is in the {options['split']} split. Check the option split."
    raise InputError("icdar13:documents", message)


class Source:
    """One side of the input. Only `tables` opens a file."""

    def __init__(self, given: Any, task: str, ending: str, role: str) -> None:
        self._given, self._task, self._ending, self._role = given, task, ending, role
        self._files = NamedFiles(given, ending) if isinstance(given, str | os.PathLike) else None
        if not self._files:
            check_names(given, role)
        self.names: list[str] = self._files.names if self._files else sorted(given)
        self.label = str(given) if self._files else role

    def tables(self, names: Sequence[str], run: Run) -> Tables:
        """Return a file for each name; one that this source lacks has no tables."""
        if self._files:
            paths = [self._path(self._files, name, run) for name in names]
            return tables_in_files(paths, self._task, run)
        sources = [f"{self._role} for {name}" for name in names]
        contents = [self._given.get(name) for name in names]
        return tables_in_memory(contents, sources, self._task, run)

    def _path(self, files: NamedFiles, name: str, run: Run) -> Path | None:
        try:
            path = files.path(name)
        except InputError as error:
            run.refuse_error(error)
            return None
        if path and not as_text_name(path.name).startswith(name + self._ending):
            run.note("name-case", 1, name=path.name)
        return path
