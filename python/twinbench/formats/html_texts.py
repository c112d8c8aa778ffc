"""HTML texts by name, from JSON, JSON Lines, a folder or memory."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.run import Run, Source
from twinbench.formats.files import PathLike, is_folder, is_path
from twinbench.formats.folders import list_files, without_ending
from twinbench.formats.json import parse_json, read_json
from twinbench.formats.text import read_bytes, read_chunks

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_BORDER_TAGS = len("</td><td>")  # what a | of Markdown turns into


@dataclass(frozen=True)
class Texts:
    """One side's tables, in the order of their names."""

    source: str
    html: dict[str, str]
    is_folder: bool


def read_texts(given: Source, side: str, split: str | None, run: Run) -> Texts:
    """Read a path or a dict; `side` names it in messages."""
    source = os.fspath(given) if is_path(given) else f"The {side}"
    in_folder = is_path(given) and is_folder(given)
    records: Iterable[tuple[str, object]]
    if in_folder:
        records = _from_folder(source, run)
    elif is_path(given) and is_json_lines(source):
        records = _from_lines(source, split, run)
    else:
        content = read_json(given, run) if is_path(given) else given
        if not isinstance(content, Mapping) or not all(isinstance(key, str) for key in content):
            raise InputError("html:format", f"{source} must map each table's name to its HTML.")
        records = content.items()
    html: dict[str, str] = {}
    most = limit("html_characters")
    for name, record in records:
        text, place = _html_of(record), f"{source}, table {name}"
        if text is None:
            message = (
                f"{place}: give HTML text, alone or as the member html, or PubTabNet's structure"
                " with as many cells as it has td tags."
            )
            run.refuse_error(InputError("html:record", message))
        elif len(text) + _BORDER_TAGS * text.count("|") > most:
            message = f"{place} has over {most} characters, which is the limit."
            run.refuse_error(InputError("limit:html", message))
        elif name in html:
            run.refuse_error(InputError("html:repeated", f"{place} is given twice. Keep one."))
        else:
            html[name] = text
    return Texts(source, dict(sorted(html.items())), in_folder)


def is_json_lines(source: str) -> bool:
    """Tell JSON Lines by the file's name."""
    return source.lower().endswith((".jsonl", ".jsonl.gz"))


def _from_folder(folder: PathLike, run: Run) -> Iterator[tuple[str, str]]:
    for path in list_files(folder, ".html"):
        try:
            yield without_ending(path.name, ".html"), read_bytes(path, run).decode()
        except UnicodeDecodeError:
            message = f"{path} is not UTF-8 text. Save it as UTF-8."
            run.refuse_error(InputError("file:encoding", message))
        except InputError as error:
            run.refuse_error(error)


def _from_lines(path: PathLike, split: str | None, run: Run) -> Iterator[tuple[str, Any]]:
    lines = (line for chunk in read_chunks(path, run) for line in chunk.split(b"\n")[:-1])
    splits = set()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record, mended = parse_json(line, path)
        except InputError as error:
            cause = error.identifier.removeprefix("twinbench:")
            raise InputError(cause, str(error).replace(", line 1:", f", line {number}:")) from None
        run.note("lenient-json", mended, file=Path(path).name)
        if not isinstance(record, dict) or not isinstance(record.get("filename"), str):
            message = f"{path}, line {number}: each line must be an object with filename and html."
            run.refuse_error(InputError("html:record", message))
            continue
        if isinstance(own := record.get("split"), str):
            if split not in (None, own):
                continue
            splits.add(own)
        if len(splits) > 1:
            message = (
                f"{path} holds several splits. Choose one, such as val, with the option split."
            )
            raise InputError("html:split", message)
        yield record["filename"], record


def _html_of(record: Any) -> str | None:
    html = record.get("html", False) if isinstance(record, Mapping) else record
    if html is None or isinstance(html, str):
        return html or ""
    return _from_tokens(html)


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
    return f"<html><body><table>{''.join(tags)}</table></body></html>"


def _member(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, Mapping) else None
