"""ICDAR 2013's steps, as `evaluate` calls them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from twinbench import _catalog
from twinbench._errors import InputError
from twinbench._notes import Notes
from twinbench._options import Options
from twinbench.tables._icdar13._columns import Data, Tables, Truth
from twinbench.tables._icdar13._glyphs import read_pages
from twinbench.tables._icdar13._memory import check_names, tables_in_memory
from twinbench.tables._icdar13._names import NamedFiles
from twinbench.tables._icdar13._reduce import reduce, report
from twinbench.tables._icdar13._regions import check_pages
from twinbench.tables._icdar13._relations import without_blanks
from twinbench.tables._icdar13._score import score
from twinbench.tables._icdar13._xml_files import tables_in_files

__all__ = ["fingerprint", "read", "reduce", "report", "score"]


class Source:
    """Truth or results by name, in a folder or in memory."""

    def __init__(self, given: Any, task: str, ending: str, role: str) -> None:
        self._given, self._task, self._role = given, task, role
        self._files = NamedFiles(given, ending) if isinstance(given, str | os.PathLike) else None
        if not self._files:
            check_names(given, role)
        self.folders = [given] if self._files else []
        self.names: list[str] = self._files.names if self._files else sorted(given)
        self.label = str(given) if self._files else role

    def tables(self, names: Sequence[str], notes: Notes) -> Tables:
        """Return a file for each name; one that this source lacks has no tables."""
        if self._files:
            return tables_in_files(list(map(self._files.path, names)), self._task, notes)
        sources = [f"{self._role} for {name}" for name in names]
        return tables_in_memory([self._given.get(name) for name in names], sources, self._task)


def read(pred: Any, gt: Any, options: Options, notes: Notes) -> tuple[Data, Options]:
    """Choose the documents, read their truth and results and, last because it is slow, the PDFs."""
    task, options = options["task"], _settled(options, notes)
    truth = Source(gt, task, f"-{task}.xml", "The truth")
    results = Source(pred, task, f"-{task}-result.xml", "The prediction")
    known = [name for name in truth.names if not _is_second_reading(name, truth.names)]
    if not known:
        message = (
            f"{truth.label} has no NAME-{task}.xml, in itself or a direct subfolder. Name the data"
            " set's folder."
        )
        raise InputError("icdar13:noTruth", message)
    documents = _select(known, options)
    answered = np.isin(documents, results.names)
    if not answered.any():
        message = (
            f"{results.label} has a result for none of the documents to score, such as"
            f" {documents[0]}-{task}-result.xml. Check the names, and the options task and split."
        )
        raise InputError("icdar13:noMatch", message)
    _note_coverage(known, documents, results.names, options, notes)

    seconds = [k for k, name in enumerate(documents) if _has_second_reading(name, truth.names)]
    readings = documents + [f"{documents[k][:-1]}b" for k in seconds]
    document = np.array([*range(len(documents)), *seconds])
    true_tables, found = truth.tables(readings, notes), results.tables(documents, notes)
    pages = []
    if task == "reg":
        folders = [options["glyphs_dir"]] * bool(options["glyphs_dir"]) + truth.folders
        pages = read_pages(documents, folders, options["threads"])
        check_pages(true_tables, document, pages)
        check_pages(found, np.arange(len(documents)), pages)
    elif (on_zero := found.file[found.page == 0]).size:
        notes.add("page-zero", on_zero.size, name=documents[on_zero[0]])
    return Data(Truth(documents, readings, document, true_tables, pages), found, answered), options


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


def _settled(options: Options, notes: Notes) -> Options:
    # The signature then holds nothing that had no effect, and no trace of how a list was ordered.
    settled = {**options, "documents": options["documents"] and sorted(options["documents"])}
    if options["task"] == "reg":
        for name, default in (("ignore_chars", 0), ("across_pages", False)):
            notes.add("unused-option", options[name] != default, name=name)
            settled[name] = default
    return settled


def _is_second_reading(name: str, names: list[str]) -> bool:
    return name.endswith("b") and f"{name[:-1]}a" in names


def _has_second_reading(name: str, names: list[str]) -> bool:
    return name.endswith("a") and f"{name[:-1]}b" in names


def _in_split(names: list[str], split: str) -> list[str]:
    train = _catalog.entry("icdar13").data["train"]
    return [name for name in names if split == "all" or (name in train) == (split == "train")]


def _select(known: list[str], options: Options) -> list[str]:
    asked = set(options["documents"] or known)
    if unknown := sorted(asked - set(known)):
        message = (
            f"The ground truth has no document {unknown[0]}. Its names are like {known[0]}; a"
            " document with two readings goes by the one that ends in a."
        )
        raise InputError("icdar13:documents", message)
    if documents := _in_split(sorted(asked), options["split"]):
        return documents
    message = f"None of the documents is in the {options['split']} split. Check the option split."
    raise InputError("icdar13:documents", message)


def _note_coverage(
    known: list[str], documents: list[str], given: list[str], options: Options, notes: Notes
) -> None:
    if unknown := sorted(set(given) - set(known)):
        notes.add("unknown-results", len(unknown), name=unknown[0])
    if missing := sorted(set(documents) - set(given)):
        notes.add("missing-file", len(missing), total=len(documents), name=missing[0])
    if options["split"] == "all" and not options["documents"]:
        answered = set(documents) & set(given)
        for split in ("train", "test"):
            if answered <= set(_in_split(known, split)) < set(known):
                notes.add("split-suggested", len(answered), split=split)
