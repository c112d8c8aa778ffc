"""Read the ground truth's pages, and the result that answers each."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Ints, is_first
from twinbench.core.run import Run, Source
from twinbench.formats.files import PathLike, as_text_name, is_folder, is_path
from twinbench.formats.folders import list_files, without_ending
from twinbench.formats.records import line_up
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
class Data:
    """Both sides' layouts. A page with no result is neither answered nor unreadable."""

    pages: list[str]
    truth: Layout
    pred: Layout
    pred_page: Ints  # the true page of each predicted table
    answered: Bools
    unreadable: Bools


@dataclass(frozen=True)
class _Results:
    """Each result's file name and where it is, with the contents if they are in an archive."""

    label: str
    names: list[str]
    sources: list[str]
    contents: list[bytes] | None = None


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read a folder, or pages in memory. Track A reads no cells."""
    with_cells = _reads_cells(run)
    if is_path(gt):
        files = _true_files(gt, run)
        pages = _in_order(list(files))
        paths = [str(files[page]) for page in pages]
        layout, _ = read_documents(paths, lambda k: read_xml_bytes(paths[k], run), with_cells, run)
    else:
        pages = _in_order(page_names(gt))
        if not pages:
            raise InputError("ctdar:noTruth", "The ground truth has no page.")
        layout = read_memory(gt, pages, with_cells, run)
    _note_emptiness(layout, "ground truth", with_cells, run)
    return Truth(pages, layout)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read the results that answer a true page, and open no other. Without labels, read all."""
    with_cells, truth = _reads_cells(run), run.truth()
    malformed: dict[int, InputError] = {}
    if is_path(pred):
        results = _result_files(pred, run)
        pages = truth.pages if truth else sorted({_before_dot(name) for name in results.names})
        chosen, page = _choose(results, pages, run)
        layout, malformed = _read_files(results, chosen, [pages[k] for k in page], with_cells, run)
    else:
        keys = sorted(page_names(pred))
        pages = truth.pages if truth else keys
        results = _Results("The prediction", [f"{key}.xml" for key in keys], keys)
        chosen, page = _choose(results, pages, run)
        layout = read_memory(pred, [keys[k] for k in chosen], with_cells, run)

    unreadable = np.isin(np.arange(len(pages)), page[list(malformed)])
    answered = np.isin(np.arange(len(pages)), page) & ~unreadable
    true_layout = truth.layout if truth else read_memory({}, [], with_cells, run)
    pred_page = page[layout.table_page]
    _note_emptiness(layout, "prediction", with_cells, run)
    note_mixups(layout, pred_page, true_layout, run)
    return Data(pages, true_layout, layout, pred_page, answered, unreadable)


def fingerprint(data: Data) -> list[Part]:
    """Return the pages and their tables and cells, with outlines in hundredths of a pixel."""
    truth = data.truth
    tables = truth.table_page, truth.tables.count, 100 * truth.tables.points
    cells = truth.cell_table, truth.spans, truth.cells.count, 100 * truth.cells.points
    return [data.pages, *tables, *cells]


def _reads_cells(run: Run) -> bool:
    if run.options["track"] is None:
        message = "Give the option track: A (find the tables), B1 or B2 (their structure)."
        raise InputError("ctdar:track", message)
    return bool(run.options["track"] != "A")


def _true_files(folder: PathLike, run: Run) -> dict[str, Path]:
    files = list_files(folder, ".xml")
    if not files:
        message = f"{folder} has no .xml file at its top level. Give one track's folder of pages."
        raise InputError("ctdar:noTruth", message)
    pages = [without_ending(file.name, ".xml") for file in files]
    _one_for_each(pages, list(map(str, files)), run)
    run.note("other-names", [file.suffix != ".xml" for file in files], lambda k: files[k].name)
    return dict(zip(pages, files, strict=True))


def _in_order(pages: list[str]) -> list[str]:
    # The order must not depend on how the ending is spelt.
    return sorted(pages, key=lambda page: f"{page}.xml")


def _result_files(pred: PathLike, run: Run) -> _Results:
    if is_folder(pred):
        files = list_files(pred, ".xml", depth=None)
        return _Results(str(pred), [as_text_name(f.name) for f in files], list(map(str, files)))

    from twinbench.formats.archives import read_archive

    members, kind = read_archive(pred, ".xml")
    run.note("other-archive", kind != "tar.gz", kind=kind)
    run.note("archive-links", [content is None for _, content in members], lambda k: members[k][0])
    stored = [(path, content) for path, content in members if content is not None]
    names = [path.rpartition("/")[2] for path, _ in stored]
    sources = [f"{pred}:{path}" for path, _ in stored]
    return _Results(str(pred), names, sources, [content for _, content in stored])


def _choose(results: _Results, pages: list[str], run: Run) -> tuple[Ints, Ints]:
    """Return the results to read and the page that each answers, in the order of the pages."""
    names, known = results.names, set(pages)

    def no_match() -> str:
        if not names:
            return f"{results.label} has no result. Give an .xml file for each page."
        return (
            f"{results.label} has no result for any page of the ground truth: its first is"
            f" {names[0]}, and the first page is {pages[0]}.xml. A result is named after its page,"
            " up to the first dot."
        )

    stems = [without_ending(name, ".xml") for name in names]
    given = [stem if stem in known else _before_dot(stem) for stem in stems]
    page = line_up(given, pages, run, "unknown-pages", names, no_match)
    # The published tool sees only names that end in .xml, so those come before other spellings.
    is_usual = np.array([name.endswith(".xml") for name in names])
    chosen = np.flatnonzero((page >= 0) & (is_usual | ~np.isin(page, page[is_usual])))
    sources = [results.sources[k] for k in chosen]
    chosen = chosen[_one_for_each([given[k] for k in chosen], sources, run)]
    chosen = chosen[np.argsort(page[chosen])]
    return chosen, page[chosen]


def _read_files(
    results: _Results, chosen: Ints, pages: list[str], with_cells: bool, run: Run
) -> tuple[Layout, dict[int, InputError]]:
    names, sources = ([column[k] for k in chosen] for column in (results.names, results.sources))
    is_odd = [not name.endswith(".xml") or "." in pages[k] for k, name in enumerate(names)]
    run.note("other-names", is_odd, names)

    def content_of(k: int) -> bytes:
        return results.contents[chosen[k]] if results.contents else read_xml_bytes(sources[k], run)

    layout, malformed = read_documents(sources, content_of, with_cells, run, lenient=True)
    if run.is_check:
        for error in malformed.values():
            run.refuse_error(error)
    else:
        # The reason is left out, since each language's parser words it differently.
        run.note("unreadable-results", len(malformed), [sources[k] for k in malformed])
    return layout, malformed


def _one_for_each(pages: list[str], sources: list[str], run: Run) -> Bools:
    """Refuse each further file for a page, and mark the first ones."""

    def message_of(k: int) -> str:
        first = sources[pages.index(pages[k])]
        return f"{first} and {sources[k]} are both for page {pages[k]}. Keep one."

    marked = is_first(np.array(pages))
    run.refuse("ctdar:twoFiles", ~marked, message_of)
    return marked


def _before_dot(name: str) -> str:
    return name.partition(".")[0]


def _note_emptiness(layout: Layout, side: str, with_cells: bool, run: Run) -> None:
    run.note("no-tables", not layout.table_page.size, side=side)
    if with_cells and layout.table_page.size:
        run.note("no-cells", not layout.cell_table.size, side=side)
