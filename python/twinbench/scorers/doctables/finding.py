"""Find and read one side's tables, with each of the published tool's ways switched on or off."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Ints, expand, place_in_run
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats import pipe_tables, raw_cells
from twinbench.formats.characters import trim
from twinbench.formats.latex import read_latex
from twinbench.formats.otsl import read_otsl
from twinbench.formats.raw_cells import RawCells
from twinbench.formats.stretches import cut_out, overwritten
from twinbench.scorers.doctables import grids, html_grids, omnidocbench, search
from twinbench.scorers.doctables.page_items import Text
from twinbench.scorers.doctables.reading import Side
from twinbench.scorers.doctables.search import HTML, LATEX, OTSL, PIPES, READY

_SIGN = re.compile(r"<[tT][aA][bB][lL][eE]|\||<(?:[fe]cel|[cr]hed|srow)>|\\begin\{tab")
_ESCAPED = re.compile(r"&lt;table|<table[^<>]*+>\\n|\|\\n\|")
# What the published tool reads otherwise: a line that a bar does not start or end, an escaped bar,
# display maths, an empty header and a short rule.
_IRREGULAR = re.compile(r"(?m)[^|\n]$|^ *+[^|]|\\[|\[]|\$\$|\A[| ]*+\n|\A.*\n.*?\| *+--? *+\|")
_BORDER_TAGS = len("</td><td>")  # what a | of Markdown turns into


@dataclass(frozen=True)
class Found:
    """One side's tables, in order."""

    page: Ints
    written: list[str]  # as HTML; only if a quirk needs it
    cells: RawCells  # their grids; only if those are what is compared
    unread: Ints  # for each page, as is the next: how many more tables are past a limit
    is_unsure: Bools  # the published tool may find others


def find_tables(side: Side, is_pred: bool, run: Run) -> Found:
    """Return the tables of all items. `run` refuses or sets aside those that are past a limit."""
    item, form, texts, is_unsure = _search(side, is_pred, run)
    page, total, keeps_markup = side.page[item], item.size, run.has("markup-compared")
    most = limit("page_tables", "doctables")
    is_surplus = place_in_run(page) >= most
    sizes = np.array([len(text) + _BORDER_TAGS * text.count("|") for text in texts])
    is_large = sizes > limit("html_characters")
    html, pipes, in_otsl, in_latex, ready = (
        np.flatnonzero((form == one) & ~is_surplus & ~is_large)
        for one in (HTML, PIPES, OTSL, LATEX, READY)
    )
    row_table, counts, row_texts = _pipe_rows([texts[k] for k in pipes], page[pipes], side, run)

    parts = [read_otsl(texts[k]) for k in in_otsl] + [read_latex(texts[k]) for k in in_latex]
    parts += [one for k in item[ready] if isinstance(one := side.items[k], RawCells)]
    tables = [*np.concatenate([in_otsl, in_latex, ready])[:, None]]
    if not keeps_markup:
        parts.append(html_grids.read_html([texts[k] for k in html]))
        parts.append(raw_cells.of_rows(row_table, counts, pipe_tables.plain_texts(row_texts)))
        tables += [html, pipes]
    cells, is_huge = _grids(raw_cells.joined(parts, tables), page, side, run)
    is_large |= is_huge
    is_kept = np.bincount(cells.table, minlength=total) > 0
    is_kept[html] |= keeps_markup
    is_kept[pipes] |= keeps_markup

    written = np.full(total, "", object)
    if keeps_markup or run.has("matched-on-markup"):
        written[:] = [*map(omnidocbench.tidied, html_grids.write_grids(cells, total))]
        written[html] = [texts[k] for k in html]
        heights = np.bincount(row_table, minlength=pipes.size)
        written[pipes] = html_grids.write_pipes(heights, counts, row_texts)

    is_unread = is_surplus | is_large
    _note("empty-tables", page[~is_kept & ~is_unread], side, run)
    many = f"has more tables than the limit page_tables, which is {most}."
    large = "has a table that is past the limit html_characters, grid_slots or sparse_slots."
    _set_aside(page[is_surplus], many, is_pred, side, run)
    _set_aside(page[is_large & ~is_surplus], large, is_pred, side, run)
    cells = replace(cells, table=(np.cumsum(is_kept) - 1)[cells.table])
    unread = np.bincount(page[is_unread], minlength=len(side.names))
    return Found(page[is_kept], written[is_kept].tolist(), cells, unread, is_unsure)


def _search(side: Side, is_pred: bool, run: Run) -> tuple[Ints, Ints, list[str], Bools]:
    """Return each table's item, form and text, and mark the pages where the tool may differ."""
    tables: list[tuple[int, int, str]] = []
    remarks: dict[str, list[int]] = {}
    with progress("Finding tables", len(side.items)) as advance:
        for k, content in enumerate(side.items):
            own, codes = (
                _search_text(content, is_pred, run)
                if isinstance(content, Text)
                else ([(READY, "")], [])
            )
            tables += [(k, *table) for table in own]
            for code in codes:
                remarks.setdefault(code, []).append(side.page[k])
            advance()
    is_unsure = np.isin(np.arange(len(side.names)), remarks.pop("published-approximate", []))
    for code, pages in remarks.items():
        _note(code, np.unique(pages), side, run)
    item, form = np.array([table[:2] for table in tables], np.int64).reshape(-1, 2).T
    return item, form, [table[2] for table in tables], is_unsure


def _search_text(item: Text, is_pred: bool, run: Run) -> tuple[list[tuple[int, str]], list[str]]:
    """Return the form and text of each table, and the codes of the notes that apply.

    Both protocols' searches are made, so that the notes can say where they differ.
    """
    text, as_published = item.text, run.has("tables-not-found")
    if item.is_one_table and as_published:
        return [(HTML, text)], []
    if not _SIGN.search(text):
        return [], ["escaped-tables"] if "&lt;table" in text else []
    answer = search.without_reasoning(text)
    is_shorter = len(answer) < len(text)
    marks = {
        "reasoning-searched": is_shorter and len(_SIGN.findall(answer)) < len(_SIGN.findall(text))
    }
    text = text if run.has("reasoning-searched") else answer
    text = omnidocbench.tidied(text) if run.has("markup-compared") else text

    embedded = search.find_embedded(text)
    bare, tagged, latex_count = omnidocbench.find_html(text)
    marks["tables-not-found"] = latex_count > 0 or len(tagged) != len(embedded)
    marks["unclosed-tables"] = not as_published and bool(embedded[:, 3].any())
    if as_published:
        text, embedded = bare, np.column_stack([tagged, np.full(len(tagged), HTML)])
    texts = cut_out(text, embedded[:, :2])
    rest = overwritten(text, embedded[:, :2], " " if as_published else "\n")

    pipes = pipe_tables.find_pipe_tables(rest)
    without_maths, pieces, is_unsure = omnidocbench.find_pieces(rest)
    pipe_texts, piece_texts = cut_out(rest, pipes), cut_out(without_maths, pieces)
    lines = [one.count("\n") + 1 for one in pipe_texts], [one.count("\n") for one in piece_texts]
    marks["pipe-pieces"] = lines[0] != lines[1] or any(map(_IRREGULAR.search, pipe_texts))
    marks["published-approximate"] = is_unsure or "<table></table>" in text
    if run.has("pipe-pieces"):
        pipes, pipe_texts = pieces, piece_texts
    tables = [*zip(embedded[:, 2].tolist(), texts, strict=True), *((PIPES, t) for t in pipe_texts)]
    marks["escaped-tables"] = not tables and bool(_ESCAPED.search(text))
    if as_published and is_pred and latex_count > len(tables):
        return [], [*compress(marks, marks.values())]
    order = np.argsort(np.append(embedded[:, 0], pipes[:, 0]), kind="stable")
    return [tables[k] for k in order], [*compress(marks, marks.values())]


def _pipe_rows(tables: list[str], page: Ints, side: Side, run: Run) -> tuple[Ints, Ints, list[str]]:
    """Return the rows of pipe tables, as `pipe_tables.read_rows` does."""
    if takes_pieces := run.has("pipe-pieces"):
        row_table, counts, texts, is_alone = omnidocbench.read_pieces(tables)
    else:
        row_table, counts, texts = pipe_tables.read_rows(tables)
        is_alone = np.ones(counts.size, bool)
    row = expand(counts, counts)[0]
    has_mark = np.array([":" in text or "---" in text for text in texts], bool)
    is_dashes = has_mark.copy()
    is_dashes[has_mark] = [bool(re.fullmatch(":?-++:?", one)) for one in compress(texts, has_mark)]
    # The tool knows a rule line only by its cells, so those go even where others with colons stay.
    is_rule = (is_alone & (np.bincount(row, is_dashes, counts.size) == counts))[row] & takes_pieces
    _note("colon-cells-dropped", page[row_table[row[has_mark & ~is_rule]]], side, run)
    is_kept = ~has_mark if run.has("colon-cells-dropped") else ~is_rule
    counts = np.bincount(row[is_kept], minlength=counts.size)
    is_row = (counts > 0) | ~is_alone
    return row_table[is_row], counts[is_row], [*compress(texts, is_kept)]


def _grids(cells: RawCells, page: Ints, side: Side, run: Run) -> tuple[RawCells, Bools]:
    """Return the grids of the tables that are within the limits, and mark the others."""
    splits_spans = run.options["split_spans"] and not run.has("markup-compared")
    _note("odd-spans", page[np.unique(cells.table[cells.is_odd])], side, run)
    covers = cells.spans.min(axis=1) > 0
    lost = [raw_cells.keeping(cells, ~covers)]
    cells = raw_cells.keeping(cells, covers)
    is_large = grids.too_large(cells, page.size, splits_spans)
    cells = raw_cells.keeping(cells, ~is_large[cells.table])
    filled, is_lost = grids.fill(cells, page.size, splits_spans)
    lost.append(raw_cells.keeping(cells, is_lost))
    tables = [one.table[np.array([*map(bool, trim(one.texts))], bool)] for one in lost]
    _note("dropped-cells", np.sort(page[np.concatenate(tables)]), side, run)
    return filled, is_large


def _note(code: str, pages: Ints, side: Side, run: Run) -> None:
    run.note(code, pages.size, lambda k: side.names[pages[k]])


def _set_aside(pages: Ints, fault: str, is_pred: bool, side: Side, run: Run) -> None:
    whose = "prediction" if is_pred else "truth"
    remedy = "Look for a huge span, or for output that repeats itself."
    run.set_aside(
        "limit:table",
        pages.size,
        lambda k: f"The {whose} for {side.names[pages[k]]} {fault} {remedy}",
    )
