"""Choose the documents to score, and read their ground truth and their results."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools
from twinbench.core.run import Run, Source
from twinbench.formats.files import as_text_name, is_path
from twinbench.scorers.icdar13.documents import NamedFiles, read_documents
from twinbench.scorers.icdar13.glyphs import read_pages
from twinbench.scorers.icdar13.layout import (
    LARGEST_INDEX,
    Layout,
    Truth,
    within_pages,
    without_blanks,
)
from twinbench.scorers.icdar13.memory import document_names, read_memory
from twinbench.scorers.icdar13.mixups import note_mixups


@dataclass(frozen=True)
class Data:
    """Both inputs. `pred` has a file for each document, which is empty unless `answered`."""

    truth: Truth
    pred: Layout
    answered: Bools


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read every variant of the documents to score and, for the task reg, their glyphs."""
    return _with_pages(_true_tables(gt, run), run)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read the results for the documents to score, and open no other. Without labels, read all."""
    # The PDFs are slow to read, so they wait until the results have proved readable.
    truth, task = run.truth(_true_tables), run.options["task"]
    results = _Input(pred, task, f"-{task}-result.xml", "The prediction")
    if truth is None:
        return _read_without_labels(results, run)

    _settle_options(run)
    answered = np.isin(truth.documents, results.names)
    if not answered.any():
        message = (
            f"{results.label} has a result for none of the documents to score, such as"
            f" {truth.documents[0]}-{task}-result.xml. Check the names, and the options task and"
            " split."
        )
        raise InputError("icdar13:noMatch", message)
    _note_coverage(truth, results.names, answered, run)

    layout = results.layout(truth.documents, run)
    truth = _with_pages(truth, run.for_truth())
    note_mixups(layout, truth.documents, truth, run)
    if task == "reg":
        layout = within_pages(layout, np.array(list(map(len, truth.pages))), run)
    return Data(truth, layout, answered)


def fingerprint(data: Data) -> list[Part]:
    """Return the variants and their tables: boxes in hundredths of a point, or cells.

    Glyphs are left out, so it does not matter where they came from.
    """
    layout = data.truth.layout
    texts = without_blanks(layout.cell_text).split("\n")[:-1]
    exists = np.array(list(map(bool, texts)), bool)
    return [
        data.truth.variants,
        np.column_stack([layout.file, layout.page]),
        layout.box * 100,
        np.column_stack([layout.cell_table, layout.cell_span])[exists],
        list(filter(None, texts)),
    ]


class _Input:
    """Truth or results by name, in a folder or in memory. Only `layout` opens a file."""

    def __init__(self, given: Any, task: str, ending: str, role: str) -> None:
        self._given, self._task, self._ending = given, task, ending
        self._files = NamedFiles(given, ending) if is_path(given) else None
        self.names = self._files.names if self._files else sorted(document_names(given, role))
        self.label = str(given) if self._files else role

    def layout(self, names: list[str], run: Run) -> Layout:
        """Return a file for each name; one that this input lacks has no tables."""
        if self._files:
            paths = [self._path(self._files, name, run) for name in names]
            return read_documents(paths, self._task, run)
        sources = [f"{self.label} for {name}" for name in names]
        return read_memory([self._given.get(name) for name in names], sources, self._task, run)

    def _path(self, files: NamedFiles, name: str, run: Run) -> Path | None:
        try:
            path = files.path_of(name)
        except InputError as error:
            run.refuse_error(error)
            return None
        if path and not as_text_name(path.name).startswith(name + self._ending):
            run.note("name-case", 1, [path.name])
        return path


def _true_tables(gt: Source, run: Run[Truth]) -> Truth:
    task = run.options["task"]
    files = _Input(gt, task, f"-{task}.xml", "The truth")
    # NAMEb is a second variant of NAMEa if both exist, and else a document of its own.
    stems = {name[:-1] for name in files.names if name.endswith("a")}
    stems &= {name[:-1] for name in files.names if name.endswith("b")}
    known = [name for name in files.names if not (name[-1] == "b" and name[:-1] in stems)]
    if not known:
        message = (
            f"{files.label} has no NAME-{task}.xml, in itself or a direct subfolder. Name the data"
            " set's folder."
        )
        raise InputError("icdar13:noTruth", message)
    documents = _select(known, run)
    with_second = [k for k, name in enumerate(documents) if name[-1] == "a" and name[:-1] in stems]
    variants = documents + [f"{documents[k][:-1]}b" for k in with_second]
    document = np.array([*range(len(documents)), *with_second])
    folders = [os.fspath(f) for f in (run.options["glyphs_dir"], gt) if f and is_path(f)]
    return Truth(known, documents, variants, document, files.layout(variants, run), folders)


def _with_pages(truth: Truth, run: Run) -> Truth:
    """For the task reg, add the glyphs if they are not there yet."""
    if run.options["task"] != "reg" or truth.pages:
        return truth
    pages = read_pages(truth.documents, truth.glyph_folders, run)
    page_counts = np.array(list(map(len, pages)))[truth.document]
    return replace(truth, layout=within_pages(truth.layout, page_counts, run), pages=pages)


def _select(known: list[str], run: Run) -> list[str]:
    asked, split = set(run.options["documents"] or known), run.options["split"]
    if unknown := sorted(asked - set(known)):
        message = (
            f"The ground truth has no document {unknown[0]}. Its names are like {known[0]}; a"
            " document with two variants goes by the one that ends in a."
        )
        raise InputError("icdar13:documents", message)
    if documents := _in_split(sorted(asked), split, run):
        return documents
    message = f"None of the documents is in the {split} split. Check the option split."
    raise InputError("icdar13:documents", message)


def _in_split(names: list[str], split: str, run: Run) -> list[str]:
    train = run.entry.data["train"]
    return [name for name in names if split == "all" or (name in train) == (split == "train")]


def _read_without_labels(results: _Input, run: Run) -> Data:
    names, task = results.names, run.options["task"]
    if not names:
        message = f"{results.label} has no NAME-{task}-result.xml. Check the option task."
        raise InputError("icdar13:noMatch", message)
    layout = results.layout(names, run)
    note_mixups(layout, names, None, run)
    if task == "reg":
        layout = within_pages(layout, np.full(len(names), LARGEST_INDEX), run)
    no_tables = Truth(names, names, names, np.arange(len(names)), Layout())
    return Data(no_tables, layout, np.ones(len(names), bool))


def _settle_options(run: Run) -> None:
    """Keep out of the signature what has no effect, and how the list of documents was ordered."""
    if run.options["documents"]:
        run.settle(documents=sorted(run.options["documents"]))
    if run.options["task"] == "reg":
        run.note("unused-option", run.options["ignore_chars"] != 0, name="ignore_chars")
        run.note("unused-option", run.options["across_pages"], name="across_pages")
        run.settle(ignore_chars=0, across_pages=False)


def _note_coverage(truth: Truth, given: list[str], answered: Bools, run: Run) -> None:
    # A result for a document outside the split or the chosen ones is not unknown.
    run.note("unknown-results", ~np.isin(given, truth.known), given)
    run.note("missing-file", ~answered, truth.documents, total=answered.size)
    if run.options["split"] == "all" and not run.options["documents"]:
        with_result = set(truth.known) & set(given)
        for split in ("train", "test"):
            if with_result <= set(_in_split(truth.known, split, run)) < set(truth.known):
                run.note("split-suggested", len(with_result), split=split)
