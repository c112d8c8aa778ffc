"""Read the ground truth's pages, and the result that answers each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Ints, is_first
from twinbench.core.run import Run, Source
from twinbench.formats.files import PathLike, is_path
from twinbench.formats.folders import without_ending
from twinbench.formats.listings import Listing, list_folder, list_results, read_listed
from twinbench.formats.records import line_up
from twinbench.scorers.ctdar.documents import MALFORMED, read_documents
from twinbench.scorers.ctdar.layout import Layout, without_tangles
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
    malformed: Bools  # those unreadable pages that the published tool also gets past


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read a folder, or pages in memory. Track A reads no cells."""
    with_cells = _reads_cells(run)
    if is_path(gt):
        files, row_of = _true_files(gt, run)
        pages = _in_order(list(row_of))
        rows = [row_of[page] for page in pages]
        paths = [files.sources[row] for row in rows]
        layout, _ = read_documents(
            paths, lambda k: read_listed(files, rows[k], run), with_cells, run
        )
    else:
        pages = _in_order(page_names(gt))
        if not pages:
            message = "The ground truth has no page. Give the tables of at least one."
            raise InputError("ctdar:noTruth", message)
        layout, _ = read_memory(gt, pages, with_cells, run)
    _note_emptiness(layout, "ground truth", with_cells, run)
    return Truth(pages, without_tangles(layout, run)[0])


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read the results that answer a true page, and open no other. Without labels, read all."""
    with_cells, truth = _reads_cells(run), run.truth()
    if is_path(pred):
        results = list_results(pred, ".xml", None, run)
        run.note("other-archive", results.kind not in ("folder", "tar.gz"), kind=results.kind)
        pages = truth.pages if truth else sorted({_before_dot(name) for name in results.names})
        chosen, page = _choose(results, str(pred), pages, run)
        layout, unreadable, malformed = _read_files(
            results, chosen, [pages[k] for k in page], with_cells, run
        )
    else:
        keys = sorted(page_names(pred))
        pages = truth.pages if truth else keys
        results = Listing([f"{key}.xml" for key in keys], keys)
        chosen, page = _choose(results, "The prediction", pages, run)
        layout, unreadable = read_memory(pred, [keys[k] for k in chosen], with_cells, run)
        malformed = np.zeros_like(unreadable)
    _note_emptiness(layout, "prediction", with_cells, run)
    layout, is_tangled = without_tangles(layout, run)
    unreadable |= is_tangled

    marks = np.zeros((3, len(pages)), bool)
    marks[:, page] = ~unreadable, unreadable, malformed
    true_layout = truth.layout if truth else read_memory({}, [], with_cells, run)[0]
    pred_page = page[layout.table_page]
    note_mixups(layout, pred_page, true_layout, run)
    return Data(pages, true_layout, layout, pred_page, *marks)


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


def _true_files(folder: PathLike, run: Run) -> tuple[Listing, dict[str, int]]:
    """Return the files, and the row of each page among them."""
    files = list_folder(folder, ".xml", 0)
    if not files.names:
        message = f"{folder} has no .xml file at its top level. Give one track's folder of pages."
        raise InputError("ctdar:noTruth", message)
    pages = [without_ending(name, ".xml") for name in files.names]
    _one_for_each(pages, files.sources, run)
    run.note("other-names", [not name.endswith(".xml") for name in files.names], files.names)
    return files, {page: row for row, page in enumerate(pages)}


def _in_order(pages: list[str]) -> list[str]:
    # The order must not depend on how the ending is spelt.
    return sorted(pages, key=lambda page: f"{page}.xml")


def _choose(results: Listing, label: str, pages: list[str], run: Run) -> tuple[Ints, Ints]:
    """Return the results to read and the page that each answers, in the order of the pages."""
    names, known = results.names, set(pages)

    def no_match() -> str:
        if not names:
            return f"{label} has no result. Give an .xml file for each page."
        return (
            f"{label} has no result for any page of the ground truth: its first is"
            f" {names[0]}, and the first page is {pages[0]}.xml. A result is named after its page,"
            " up to the first dot."
        )

    stems = [without_ending(name, ".xml") for name in names]
    given = [stem if stem in known else _before_dot(stem) for stem in stems]
    page = line_up(given, pages, run, "unknown-pages", names, no_match)
    # The published tool sees only names that end in .xml, so those come before other spellings.
    is_usual = np.array([name.endswith(".xml") for name in names])
    is_hidden = (page >= 0) & ~is_usual & np.isin(page, page[is_usual])
    run.note("hidden-files", is_hidden, results.sources)
    chosen = np.flatnonzero((page >= 0) & ~is_hidden)
    sources = [results.sources[k] for k in chosen]
    chosen = chosen[_one_for_each([given[k] for k in chosen], sources, run)]
    chosen = chosen[np.argsort(page[chosen])]
    return chosen, page[chosen]


def _read_files(
    results: Listing, chosen: Ints, pages: list[str], with_cells: bool, run: Run
) -> tuple[Layout, Bools, Bools]:
    """Return the layout, and mark the unreadable files and those of them that are malformed."""
    names, sources = ([column[k] for k in chosen] for column in (results.names, results.sources))
    is_odd = [not name.endswith(".xml") or "." in pages[k] for k, name in enumerate(names)]
    run.note("other-names", is_odd, names)

    def content_of(k: int) -> bytes:
        return read_listed(results, chosen[k], run)

    layout, faults = read_documents(sources, content_of, with_cells, run, lenient=True)
    unreadable, malformed = np.zeros((2, len(sources)), bool)
    for k, error in faults.items():
        unreadable[k], malformed[k] = True, error.identifier == MALFORMED
    if run.is_check:
        run.refuse("xml:malformed", malformed, lambda k: str(faults[k]))
    else:
        # The reason is left out, since each language's parser words it differently.
        run.note("unreadable-results", malformed, sources)
    return layout, unreadable, malformed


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
