"""Choose the documents to score, and read their ground truth."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.tables._icdar13._columns import Truth
from twinbench.tables._icdar13._glyphs import read_pages
from twinbench.tables._icdar13._regions import within_pages
from twinbench.tables._icdar13._sources import Source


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
