"""Choose the documents to score, and read their ground truth and their results."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools
from twinbench.core.run import Run, Source
from twinbench.formats.files import is_path
from twinbench.formats.listings import list_results
from twinbench.scorers.icdar13.bounds import within_pages, within_slots
from twinbench.scorers.icdar13.documents import NamedFiles, read_documents
from twinbench.scorers.icdar13.faults import Faults
from twinbench.scorers.icdar13.glyphs import read_pages
from twinbench.scorers.icdar13.layout import LARGEST_INDEX, Layout, Truth, without_blanks
from twinbench.scorers.icdar13.memory import document_names, read_memory
from twinbench.scorers.icdar13.mixups import note_mixups


@dataclass(frozen=True)
class Data:
    """Both inputs. `pred` has a file for each document, which is empty unless `answered`.

    The tables of a document that `is_set_aside` still count, but match nothing.
    """

    truth: Truth
    pred: Layout
    answered: Bools
    is_set_aside: Bools


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read every variant of the documents to score and, for the task reg, their glyphs."""
    return _with_pages(_true_tables(gt, run), run)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read the results for the documents to score, and open no other. Without labels, read all."""
    # The PDFs are slow to read, so they wait until the results have proved readable.
    truth, task = run.truth(_true_tables), run.options["task"]
    results = _Input(pred, task, f"-{task}-result.xml", "The prediction", run)
    if truth is None:
        if not results.names:
            raise InputError("icdar13:noMatch", _no_match(pred, results, "NAME", run))
        return _read_without_labels(results, run)

    _settle_options(run)
    answered = np.isin(truth.documents, results.names)
    if not answered.any():
        raise InputError("icdar13:noMatch", _no_match(pred, results, truth.documents[0], run))
    _note_coverage(truth, results.names, answered, run)

    faults = Faults(answered.size, True, run)
    layout = results.layout(truth.documents, faults, run)
    truth = _with_pages(truth, run.for_truth())
    note_mixups(layout, truth.documents, truth, run)
    if task == "reg":
        layout = within_pages(layout, np.array(list(map(len, truth.pages))), faults)
    faults.report()
    return Data(truth, layout, answered, faults.marked)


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
    """Truth or results by name, in files or in memory. Only `layout` parses a file.

    They are results if `run` is given; see `NamedFiles`.
    """

    def __init__(
        self, given: Any, task: str, ending: str, role: str, run: Run | None = None
    ) -> None:
        self._given, self._task, self._ending = given, task, ending
        self._files = NamedFiles(given, ending, run) if is_path(given) else None
        self.names = self._files.names if self._files else sorted(document_names(given, role))
        self.label = str(given) if self._files else role

    def layout(self, names: list[str], faults: Faults, run: Run) -> Layout:
        """Return a file for each name; one that this input lacks has no tables."""
        if self._files:
            chosen = [self._row(self._files, name, run) for name in names]
            layout = read_documents(self._files.files, chosen, self._task, faults, run)
        else:
            sources = [f"{self.label} for {name}" for name in names]
            layout = read_memory(list(map(self._given.get, names)), sources, self._task, faults)
        return within_slots(layout, faults)

    def _row(self, named: NamedFiles, name: str, run: Run) -> int | None:
        try:
            rows, files = named.rows_of(name), named.files
        except InputError as error:
            run.refuse_error(error)
            return None
        if len(rows) > 1:
            run.note("hidden-files", len(rows) - 1, first=files.sources[rows[1]])
        if rows and not files.names[rows[0]].startswith(name + self._ending):
            run.note("name-case", 1, first=files.names[rows[0]])
        return rows[0] if rows else None


def _no_match(pred: Source, results: _Input, document: str, run: Run) -> str:
    """Say what a result should be called, and what the prediction holds instead."""
    wanted, found = document, results.names
    if is_path(pred):
        wanted += f"-{run.options['task']}-result.xml"
        found = list_results(pred, ".xml", 1, run.aside()).names
    holds = (
        f"it has {found[0]}" if found else "it has no XML file" if is_path(pred) else "it is empty"
    )
    return (
        f"{results.label} has no result for any document to score, such as {wanted}; {holds}. Check"
        " the names, and the options task and split."
    )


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
    faults = Faults(len(variants), False, run)
    layout = files.layout(variants, faults, run)
    faults.report()
    return Truth(known, documents, variants, document, layout, folders)


def _with_pages(truth: Truth, run: Run) -> Truth:
    """For the task reg, add the glyphs if they are not there yet."""
    if run.options["task"] != "reg" or truth.pages:
        return truth
    pages = read_pages(truth.documents, truth.glyph_folders, run)
    page_counts = np.array(list(map(len, pages)))[truth.document]
    faults = Faults(page_counts.size, False, run)
    layout = within_pages(truth.layout, page_counts, faults)
    faults.report()
    return replace(truth, layout=layout, pages=pages)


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
    faults = Faults(len(names), True, run)
    layout = results.layout(names, faults, run)
    note_mixups(layout, names, None, run)
    if task == "reg":
        layout = within_pages(layout, np.full(len(names), LARGEST_INDEX), faults)
    faults.report()
    no_tables = Truth(names, names, names, np.arange(len(names)), Layout())
    return Data(no_tables, layout, np.ones(len(names), bool), faults.marked)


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
