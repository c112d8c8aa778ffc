"""Find the ground truth's pages and the result that answers each."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench._errors import InputError
from twinbench._groups import Bools, Ints
from twinbench._notes import Notes
from twinbench.tables._ctdar._documents import read_documents
from twinbench.tables._ctdar._layout import Layout
from twinbench.tables._ctdar._memory import page_names, read_memory
from twinbench.tables._folders import list_files
from twinbench.tables._xml import read_xml_bytes


@dataclass(frozen=True)
class Results:
    """The results' layout and, for each of its pages, the true page that it answers."""

    layout: Layout
    page: Ints
    unreadable: Bools


def read_truth(gt: Any, with_cells: bool, notes: Notes) -> tuple[list[str], Layout]:
    """Return the names of the pages, in the byte order of their file names, and their layout."""
    if not isinstance(gt, str | os.PathLike):
        names = sorted(page_names(gt), key=lambda name: f"{name}.xml")
        if not names:
            raise InputError("ctdar:noTruth", "The ground truth has no page.")
        return names, read_memory(gt, names, with_cells)
    files = list_files(gt, ".xml")
    if not files:
        message = f"{gt} has no .xml file at its top level. Give one track's folder of pages."
        raise InputError("ctdar:noTruth", message)
    by_name: dict[str, Path] = {}
    for file in files:
        if by_name.setdefault(file.stem, file) != file:
            raise _two_files(str(by_name[file.stem]), str(file), file.stem)
        notes.add("other-names", file.suffix != ".xml", name=file.name)
    contents = map(read_xml_bytes, files)
    return list(by_name), read_documents(list(map(str, files)), contents, with_cells, False, notes)[
        0
    ]


def read_results(pred: Any, pages: list[str], with_cells: bool, notes: Notes) -> Results:
    """Read the results that answer one of `pages`; the others are not opened."""
    if not isinstance(pred, str | os.PathLike):
        keys = sorted(page_names(pred))
        chosen = _choose([f"{key}.xml" for key in keys], keys, pages, "The prediction", notes)
        layout = read_memory(pred, [keys[k] for k in chosen.values()], with_cells)
        return Results(layout, np.array(list(chosen)), np.zeros(len(chosen), bool))

    names, sources, stored = _result_files(pred, notes)
    chosen = _choose(names, sources, pages, str(pred), notes)
    for page, k in chosen.items():
        usual = names[k].endswith(".xml") and "." not in pages[page]
        notes.add("other-names", not usual, name=names[k])
    picked = list(chosen.values())
    contents = (stored[k] if stored else read_xml_bytes(sources[k]) for k in picked)
    layout, faults = read_documents([sources[k] for k in picked], contents, with_cells, True, notes)
    if faults:
        # The reason is left out, since each language's parser words it differently.
        notes.add("unreadable-results", len(faults), file=layout.sources[min(faults)])
    return Results(layout, np.array(list(chosen)), np.isin(np.arange(len(chosen)), list(faults)))


def _result_files(pred: Any, notes: Notes) -> tuple[list[str], list[str], list[bytes]]:
    """Return each file's name and where it is, with the contents if they are in an archive."""
    if Path(pred).is_dir():
        files = list_files(pred, ".xml", depth=None)
        return [file.name for file in files], list(map(str, files)), []

    from twinbench.tables._archives import read_archive

    members, kind = read_archive(pred, ".xml")
    notes.add("other-archive", kind != "tar.gz", kind=kind)
    for member in members:
        notes.add("archive-links", member.content is None, name=member.path)
    stored = [(member.path, member.content) for member in members if member.content is not None]
    names = [path.rpartition("/")[2] for path, _ in stored]
    return names, [f"{pred}:{path}" for path, _ in stored], [content for _, content in stored]


def _choose(
    names: list[str], sources: list[str], pages: list[str], pred: str, notes: Notes
) -> dict[int, int]:
    """Return the file that answers each answered page, by page."""
    place = {page: k for k, page in enumerate(pages)}
    answers = [place.get(name[:-4], place.get(name.partition(".")[0])) for name in names]
    usual = {page for page, name in zip(answers, names, strict=True) if name.endswith(".xml")}
    chosen: dict[int, int] = {}
    for k, (name, page) in enumerate(zip(names, answers, strict=True)):
        if page is None:
            notes.add("unknown-pages", 1, name=name)
        elif (name.endswith(".xml") or page not in usual) and chosen.setdefault(page, k) != k:
            raise _two_files(sources[chosen[page]], sources[k], pages[page])
    if not chosen:
        found = f"its first is {names[0]}" if names else "it has no .xml file"
        message = (
            f"{pred} has no result for any page of the ground truth: {found}, and the first page"
            f" is {pages[0]}.xml. A result is named after its page, up to the first dot."
        )
        raise InputError("ctdar:noMatch", message)
    return dict(sorted(chosen.items()))


def _two_files(first: str, second: str, page: str) -> InputError:
    return InputError("ctdar:twoFiles", f"{first} and {second} are both for page {page}. Keep one.")
