"""Read the ground truth's pages, and the result that answers each."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Ints
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.formats.files import as_text_name, is_folder
from twinbench.formats.folders import list_files, without_ending
from twinbench.formats.xml import read_xml_bytes
from twinbench.scorers.ctdar.documents import read_documents
from twinbench.scorers.ctdar.layout import Layout
from twinbench.scorers.ctdar.memory import page_names, read_memory
from twinbench.scorers.ctdar.mixups import note_mixups


@dataclass(frozen=True)
class Truth:
    """The names of the pages, in the byte order of their file names, and their layout."""

    pages: list[str]
    layout: Layout


@dataclass(frozen=True)
class Results:
    """The results' layout, the true page that each of its pages answers, and the malformed."""

    layout: Layout
    page: Ints
    malformed: dict[int, InputError]


def reads_cells(options: Options) -> bool:
    """Tell whether the track, which must be given, has cells."""
    if options["track"] is None:
        message = "Give the option track: A (find the tables), B1 or B2 (their structure)."
        raise InputError("ctdar:track", message)
    return bool(options["track"] != "A")


def read_truth(gt: Any, options: Options, run: Run) -> Truth:
    """Read a folder, or pages in memory; pass on what this function has returned."""
    with_cells = reads_cells(options)
    if isinstance(gt, Truth):
        return gt
    if not isinstance(gt, str | os.PathLike):
        names = sorted(page_names(gt), key=lambda name: f"{name}.xml")
        if not names:
            raise InputError("ctdar:noTruth", "The ground truth has no page.")
        return Truth(names, read_memory(gt, names, with_cells, run))
    files = list_files(gt, ".xml")
    if not files:
        message = f"{gt} has no .xml file at its top level. Give one track's folder of pages."
        raise InputError("ctdar:noTruth", message)
    by_name: dict[str, Path] = {}
    for file in files:
        name = without_ending(file.name, ".xml")
        if by_name.setdefault(name, file) != file:
            raise _two_files(str(by_name[name]), str(file), name)
        run.note("other-names", file.suffix != ".xml", name=file.name)
    # The order must not depend on how the ending is spelt.
    names = sorted(by_name, key=lambda name: f"{name}.xml")
    sources = [str(by_name[name]) for name in names]
    layout, _ = read_documents(
        sources, lambda page: read_xml_bytes(sources[page], run), with_cells, False, run
    )
    return Truth(names, layout)


def read_results(pred: Any, pages: list[str] | None, with_cells: bool, run: Run) -> Results:
    """Read the results that answer one of `pages`, or all if that is None; open no other."""
    if not isinstance(pred, str | os.PathLike):
        keys = sorted(page_names(pred))
        names = [f"{key}.xml" for key in keys]
        chosen = _choose(names, keys, pages or keys, "The prediction", run)
        layout = read_memory(pred, [keys[k] for k in chosen.values()], with_cells, run)
        return Results(layout, np.array(list(chosen)), {})

    names, sources, stored = _result_files(pred, run)
    pages = pages or sorted({name.partition(".")[0] for name in names})
    chosen = _choose(names, sources, pages, str(pred), run)
    for page, k in chosen.items():
        usual = names[k].endswith(".xml") and "." not in pages[page]
        run.note("other-names", not usual, name=names[k])
    picked = list(chosen.values())

    def content_of(page: int) -> bytes:
        return stored[picked[page]] if stored else read_xml_bytes(sources[picked[page]], run)

    layout, malformed = read_documents(
        [sources[k] for k in picked], content_of, with_cells, True, run
    )
    return Results(layout, np.array(list(chosen)), malformed)


def _result_files(pred: Any, run: Run) -> tuple[list[str], list[str], list[bytes]]:
    """Return each file's name and where it is, with the contents if they are in an archive."""
    if is_folder(pred):
        files = list_files(pred, ".xml", depth=None)
        return [as_text_name(file.name) for file in files], list(map(str, files)), []

    from twinbench.formats.archives import read_archive

    members, kind = read_archive(pred, ".xml")
    run.note("other-archive", kind != "tar.gz", kind=kind)
    for member in members:
        run.note("archive-links", member.content is None, name=member.path)
    stored = [(member.path, member.content) for member in members if member.content is not None]
    names = [path.rpartition("/")[2] for path, _ in stored]
    return names, [f"{pred}:{path}" for path, _ in stored], [content for _, content in stored]


def _choose(
    names: list[str], sources: list[str], pages: list[str], pred: str, run: Run
) -> dict[int, int]:
    """Return the file that answers each answered page, by page."""
    if not names:
        raise InputError("ctdar:noMatch", f"{pred} has no result. Give an .xml file for each page.")
    place = {page: k for k, page in enumerate(pages)}
    answers = [
        place.get(without_ending(name, ".xml"), place.get(name.partition(".")[0])) for name in names
    ]
    usual = {page for page, name in zip(answers, names, strict=True) if name.endswith(".xml")}
    chosen: dict[int, int] = {}
    for k, (name, page) in enumerate(zip(names, answers, strict=True)):
        if page is None:
            run.note("unknown-pages", 1, name=name)
        elif (name.endswith(".xml") or page not in usual) and chosen.setdefault(page, k) != k:
            run.refuse_error(_two_files(sources[chosen[page]], sources[k], pages[page]))
    if not chosen:
        message = (
            f"{pred} has no result for any page of the ground truth: its first is {names[0]}, and"
            f" the first page is {pages[0]}.xml. A result is named after its page, up to the first"
            " dot."
        )
        raise InputError("ctdar:noMatch", message)
    return dict(sorted(chosen.items()))


def _two_files(first: str, second: str, page: str) -> InputError:
    return InputError("ctdar:twoFiles", f"{first} and {second} are both for page {page}. Keep one.")


@dataclass(frozen=True)
class Data:
    """Both inputs as columns."""

    pages: list[str]
    truth: Layout
    results: Results

    @property
    def found_page(self) -> Ints:
        """The true page of each predicted table."""
        return self.results.page[self.results.layout.table_page]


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


def _note_emptiness(layout: Layout, side: str, with_cells: bool, run: Run) -> None:
    run.note("no-tables", not layout.table_page.size, side=side)
    if with_cells and layout.table_page.size:
        run.note("no-cells", not layout.cell_table.size, side=side)


def fingerprint(data: Data) -> list[Any]:
    """Return the pages and their tables and cells, with outlines in hundredths of a pixel."""
    truth = data.truth
    tables = [truth.table_page, truth.tables.count, 100 * truth.tables.points]
    cells = [truth.cell_table, truth.spans, truth.cells.count, 100 * truth.cells.points]
    return [data.pages, *tables, *cells]
