"""HTML texts by name, from JSON, JSON Lines, tab-separated lines, a folder or memory."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.core.run import Run, Source
from twinbench.formats.cell_lists import CellList, from_cells
from twinbench.formats.files import as_text_name, is_folder, is_path
from twinbench.formats.folders import is_litter, list_files, without_ending
from twinbench.formats.json import note_repeated_names, parse_json
from twinbench.formats.json_lines import parse_lines
from twinbench.formats.text import read_bytes, read_chunks

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_BORDER_TAGS = len("</td><td>")  # what a | of Markdown turns into
_NAME_AND_TAB = re.compile(rb"\s*+[^{\[<][^\t\n]*+\t")
_LARGEST_ID = 1e15
_FORMS = (
    "Give one JSON object from names to HTML, JSON Lines in a file named .jsonl, lines of a name,"
    " a tab and HTML, or a folder of .html files."
)


@dataclass(frozen=True)
class Texts:
    """One side's tables, in the order of their names."""

    source: str
    html: dict[str, str | None]  # None for a prediction that is set aside
    cells: dict[str, Floats]  # those of each table that came as a `CellList`
    pages: dict[str, str]  # the filename of each table that goes by its table_id
    is_folder: bool
    why_empty: str  # what the source holds instead, should it have no tables


@dataclass
class _Found:
    """The tables in the order of their source, before they are judged."""

    names: list[str] = field(default_factory=list)
    html: list[str | CellList | None] = field(default_factory=list)  # None for a faulty one
    pages: dict[str, str] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)  # names that are set aside already
    why_empty: str = "It has no line that names one."


def read_texts(given: Source, side: str, split: str | None, reads_cells: bool, run: Run) -> Texts:
    """Read a path or a dict. `side` is ``ground truth`` or ``prediction``.

    Unless it `reads_cells`, a list of cells is a faulty record.
    """
    source = os.fspath(given) if is_path(given) else f"The {side}"
    in_folder = is_path(given) and is_folder(given)
    if in_folder:
        found = _from_folder(source, run)
    elif not is_path(given):
        found = _from_mapping(given, source)
    elif is_json_lines(source):
        found = _from_json_lines(source, side, split, run)
    else:
        found = _from_file(source, run)
    html = dict.fromkeys(found.unreadable) | _judged(found, source, reads_cells, run)
    tables = dict(zip(found.names, found.html, strict=True)).items()
    cells = {name: t.cells for name, t in tables if isinstance(t, CellList) and html[name]}
    html = dict(sorted(html.items()))
    return Texts(source, html, cells, found.pages, in_folder, found.why_empty)


def is_json_lines(source: str) -> bool:
    """Tell JSON Lines by the file's name."""
    return source.lower().endswith((".jsonl", ".jsonl.gz"))


def _judged(found: _Found, source: str, reads_cells: bool, run: Run) -> dict[str, str | None]:
    html: dict[str, str | None] = {}
    faulty, long, repeated = [], [], []
    most = limit("html_characters")
    for name, text in zip(found.names, found.html, strict=True):
        if name in html:
            repeated.append(name)
        html[name] = None
        if isinstance(text, CellList):
            text = text.html if reads_cells else None
        if text is None:
            faulty.append(name)
        elif len(text) > most // 10 and len(text) + _BORDER_TAGS * text.count("|") > most:
            long.append(name)
        else:
            html[name] = text
    wanted = (
        "give HTML text, alone or as the member html, or PubTabNet's structure with as many cells"
        " as it has td tags."
    )
    if reads_cells:
        wanted += (
            " Or give a list of cells, each with whole numbers from 0 in row_nums and column_nums,"
            " and optionally four numbers in bbox and text in cell_text."
        )
    past = f"is past the limit html_characters, which is {most}. Give one table in each text."
    twice = "twice. Keep one, or give each table a name of its own."
    run.set_aside(
        "html:record", len(faulty), lambda k: f"{source} has no HTML for {faulty[k]}: {wanted}"
    )
    run.set_aside("limit:html", len(long), lambda k: f"{source}: the text for {long[k]} {past}")
    run.refuse("html:repeated", len(repeated), lambda k: f"{source} gives {repeated[k]} {twice}")
    return html


def _from_mapping(content: object, source: str) -> _Found:
    if not isinstance(content, Mapping) or not all(isinstance(key, str) for key in content):
        message = f"{source} must map each table's name, as text, to its HTML."
        raise InputError("html:format", message)
    return _Found(list(content), [*map(_html_of, content.values())], why_empty="It is empty.")


def _from_folder(folder: str, run: Run) -> _Found:
    found, paths = _Found(), list_files(folder, ".html")
    for path in paths:
        file, name = as_text_name(path.name), without_ending(path.name, ".html")
        try:
            found.html.append(_decoded(read_bytes(path, run), file))
            found.names.append(name)
        except InputError as error:
            message = (
                f"{folder}: {file} cannot be read as UTF-8 text. Save it as plain UTF-8, and check"
                " that you may read it."
            )
            run.set_aside_error(_reworded(error, message))
            found.unreadable.append(name)
    unread = {path.name for path in Path(folder).iterdir()} - {path.name for path in paths}
    others = sorted(as_text_name(name) for name in unread if not is_litter(name))
    run.note("other-files", len(others), others)
    found.why_empty = "It has no .html file."
    if others:
        found.why_empty += (
            f" Subfolders and other files, such as {others[0]}, are not read. If each file holds"
            " one table in HTML or Markdown, change its ending to .html. For whole pages, such as"
            " a parser's .md files, use the benchmark doctables."
        )
    return found


def _from_file(path: str, run: Run) -> _Found:
    data = read_bytes(path, run)
    if _NAME_AND_TAB.match(data):
        return _from_tabbed_lines(_decoded(data, path), path, run)
    try:
        content, mended = parse_json(data, path)
    except InputError as error:
        if error.identifier != "twinbench:file:json":
            raise
        raise _reworded(error, f"{error} {_FORMS}") from None
    run.note("lenient-json", mended, file=Path(path).name)
    found = _from_mapping(content, path)
    note_repeated_names(data, content, run)
    return found


def _from_tabbed_lines(text: str, path: str, run: Run) -> _Found:
    """Read PaddleOCR's form: on each line a name, a tab and the HTML."""
    found, untabbed = _Found(), []
    for number, line in enumerate(text.split("\n"), 1):
        name, tab, html = line.partition("\t")
        if not line.strip(" \t"):
            continue
        if tab:
            found.names.append(name)
            found.html.append(html)
        else:
            untabbed.append(number)
    wanted = "give a name, a tab and the whole table on one line."
    run.set_aside("html:record", len(untabbed), lambda k: f"{path}, line {untabbed[k]}: {wanted}")
    return found


def _from_json_lines(path: str, side: str, split: str | None, run: Run) -> _Found:
    found, unnamed, without_split = _Found(), [], []
    broken: list[InputError] = []
    splits: set[str] = set()
    for number, record in _sound_lines(path, broken, run):
        name, page = _name_and_page(record)
        if name is None:
            unnamed.append(number)
            continue
        if not isinstance(own := record.get("split"), str):
            without_split.append(name)
        else:
            splits.add(own)
            if split is None and len(splits) > 1:
                message = "holds several splits. Choose one, such as val, with the option split."
                raise InputError("html:split", f"{path} {message}")
            if split not in (None, own):
                continue
        found.names.append(name)
        found.html.append(_html_of(record))
        if page is not None:
            found.pages[name] = page

    if broken and not found.names and not splits:
        raise broken[0]
    for failure in broken:
        run.set_aside_error(failure)
    wanted = "each line must be an object with html, and with filename or table_id."
    run.set_aside("html:record", len(unnamed), lambda k: f"{path}, line {unnamed[k]}: {wanted}")
    if split is not None and side == "ground truth":
        run.note("no-split", len(without_split), without_split, split=split)
    if splits:
        found.why_empty = f"Set the option split to one that it has: {', '.join(sorted(splits))}."
    return found


def _sound_lines(path: str, broken: list[InputError], run: Run) -> Iterator[tuple[int, Any]]:
    """Yield each line's number and value, a part of the file at a time. The rest join `broken`."""
    wanted = "Write each table as one JSON object on a line of its own, in UTF-8."
    before = 0
    for chunk in read_chunks(path, run):
        values, causes = parse_lines(chunk, path, run)
        for number, cause in causes.items():
            message = f"{path}, line {before + number}: this is not valid JSON. {wanted}"
            broken.append(InputError(cause, message))
        if len(broken) > limit("malformed_lines"):
            raise broken[0]
        yield from ((before + number, value) for number, value in values.items())
        before += chunk.count(b"\n")


def _name_and_page(record: Any) -> tuple[str | None, str | None]:
    """A PDF, as in FinTabNet, can have several tables, so table_id names them."""
    file, table = _member(record, "filename"), _member(record, "table_id")
    file = file if isinstance(file, str) else None
    if type(table) in (int, float) and abs(table) < _LARGEST_ID and table % 1 == 0:
        table = str(int(table))
    if isinstance(table, str) and (file is None or file.lower().endswith(".pdf")):
        return table, file
    return file, None


def _decoded(data: bytes, source: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        message = f"{source} is not UTF-8 text. Save it as UTF-8."
        raise InputError("file:encoding", message) from None


def _reworded(error: InputError, message: str) -> InputError:
    return InputError(error.identifier.removeprefix("twinbench:"), message)


def _html_of(record: Any) -> str | CellList | None:
    html = record
    if isinstance(record, Mapping):
        if "html" not in record:
            return from_cells(record.get("cells"))
        html = record["html"]
    if html is None or isinstance(html, str):
        return html or ""
    if isinstance(html, Mapping):
        return _from_tokens(html) if "structure" in html else from_cells(html.get("cells"))
    return from_cells(html)


def _from_tokens(html: Any) -> str | None:
    """Join the tokens of PubTabNet's annotation, or return None if it is faulty."""
    structure, cells = _member(html, "structure"), _member(html, "cells")
    if not isinstance(cells, list):
        return None
    tags, *contents = lists = [_member(part, "tokens") for part in (structure, *cells)]
    if not all(isinstance(tokens, list) and set(map(type, tokens)) <= {str} for tokens in lists):
        return None
    # A cell with spans has several tokens, of which > is the last.
    places = [k for k, tag in enumerate(tags) if tag in ("<td>", ">")]
    if len(places) != len(contents):
        return None
    tags = list(tags)
    for k, tokens in zip(places, contents, strict=True):
        tags[k] += "".join(map(_ESCAPES.get, tokens, tokens))
    # FinTabNet's tokens include the table's own tags, and PubTabNet's do not.
    inner = "".join(tags)
    table = inner if inner.startswith("<table") else f"<table>{inner}</table>"
    return f"<html><body>{table}</body></html>"


def _member(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, Mapping) else None
