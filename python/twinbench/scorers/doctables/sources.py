"""The pages of a folder, a JSON file or a value in memory."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import is_first
from twinbench.core.run import Run, Source
from twinbench.formats.files import as_text_name, is_folder, is_path
from twinbench.formats.folders import is_litter, list_files, without_ending
from twinbench.formats.json import note_repeated_names, parse_json
from twinbench.formats.text import read_bytes
from twinbench.scorers.doctables import page_items
from twinbench.scorers.doctables.icdar import read_icdar
from twinbench.scorers.doctables.page_items import Item, Page

_ENDINGS = (".md", ".mmd", ".html", ".txt", ".tex", ".csv", ".json")
_FORMS = (
    "Give a folder with a file for each page, a JSON object from names to pages, or OmniDocBench's"
    " list of pages."
)


@dataclass(frozen=True)
class Pages:
    """The names that a source has. ``read(names)`` gives those pages' contents."""

    source: str
    names: list[str]
    read: Callable[[list[str]], list[Page]]
    why_empty: str = "It is empty."
    images: dict[str, str] = field(default_factory=dict)


def open_pages(given: Source, is_truth: bool, run: Run) -> Pages:
    """List the pages of one side."""
    source, content = f"The {'ground truth' if is_truth else 'prediction'}", given
    if is_path(given):
        source = os.fspath(given)
        if is_folder(given):
            return _from_folder(source, is_truth, run)
        try:
            text = _text_of(source, is_truth, run)
            content = _parsed(text, source, run)
        except InputError as error:
            if error.identifier == "twinbench:file:json":
                error.reword(f"{error} {_FORMS}")
            raise
        if isinstance(content, dict):
            note_repeated_names(text.encode(), content, run)
    if isinstance(content, list | tuple):
        return _from_omnidocbench(content, source, run)
    if not isinstance(content, Mapping) or not all(isinstance(key, str) for key in content):
        raise InputError("doctables:format", f"{source} is in no form that is read. {_FORMS}")

    def items_of(name: str) -> list[Item]:
        return page_items.of_value(content[name], f"{source}, page {name}")

    return Pages(source, list(content), partial(_each, items_of, run))


def _each(items_of: Callable[[str], list[Item]], run: Run, names: list[str]) -> list[Page]:
    pages: list[Page] = []
    for name in names:
        try:
            pages.append(items_of(name))
        except InputError as error:
            run.set_aside_error(error)
            pages.append(None)
    return pages


def _from_omnidocbench(records: Any, source: str, run: Run) -> Pages:
    paths = [page_items.member(record, "page_info", "image_path") for record in records]
    is_named = [isinstance(path, str) for path in paths]
    if records and not any(is_named):
        message = f"{source} is a list, but not of pages with page_info.image_path. {_FORMS}"
        raise InputError("doctables:format", message)
    wanted = "has no page_info.image_path. Give the file name of its image."
    is_unnamed = ~np.array(is_named, bool)
    run.set_aside("doctables:page", is_unnamed, lambda k: f"{source}: page {k + 1} {wanted}")
    named = [k for k, marked in enumerate(is_named) if marked]
    images = [paths[k].replace("\\", "/").rpartition("/")[2] for k in named]
    names = [re.sub(r"\.[^.]*+\Z", "", image) for image in images]
    _refuse_repeats(names, source, run)
    record_of = {name: records[k] for name, k in zip(names, named, strict=True)}

    def items_of(name: str) -> list[Item]:
        return page_items.of_layout(record_of[name], f"{source}, page {name}")

    read = partial(_each, items_of, run)
    return Pages(source, list(record_of), read, images=dict(zip(names, images, strict=True)))


def _from_folder(folder: str, is_truth: bool, run: Run) -> Pages:
    xml_ending = "-str.xml" if is_truth else "-str-result.xml"
    if paths := list_files(folder, xml_ending, 1, run):
        names = [without_ending(path.name, xml_ending) for path in paths]
        _refuse_repeats(names, folder, run)
        xml_of = dict(zip(names, paths, strict=True))
        # A name in b, beside one in a, is a second reading of the same document.
        second = {f"{name[:-1]}b" for name in names if name.endswith("a") and is_truth}
        names = [name for name in xml_of if name not in second]
        return Pages(folder, names, partial(_each, lambda name: read_icdar(xml_of[name], run), run))

    file_of: dict[str, tuple[Path, str]] = {}
    paths = list_files(folder, "")
    plain = [without_ending(path.name, "").lower() for path in paths]
    for ending in _ENDINGS:
        for path in (
            path for path, name in zip(paths, plain, strict=True) if name.endswith(ending)
        ):
            file_of.setdefault(without_ending(path.name, ending), (path, ending))
    unread = {path.name for path in Path(folder).iterdir()} - {p.name for p, _ in file_of.values()}
    others = sorted(as_text_name(name) for name in unread if not is_litter(name))
    run.note("other-files", len(others), others)

    def items_of(name: str) -> list[Item]:
        path, ending = file_of[name]
        text = _text_of(str(path), is_truth, run)
        if ending == ".json":
            try:
                return page_items.of_docling(_parsed(text, str(path), run), str(path))
            except InputError as error:
                if error.identifier == "twinbench:file:json":  # Each parser words it otherwise.
                    error.reword(f"{path} is not valid JSON. Write it with a JSON library.")
                raise
        if ending == ".csv":
            return page_items.of_csv(text, str(path), run)
        return page_items.of_value(text, str(path))

    why_empty = f"It has no file that ends in {', '.join(_ENDINGS)} or {xml_ending}."
    return Pages(folder, list(file_of), partial(_each, items_of, run), why_empty)


def _refuse_repeats(names: list[str], source: str, run: Run) -> None:
    is_repeat = ~is_first(np.array(names, object))
    run.refuse(
        "doctables:repeated", is_repeat, lambda k: f"{source} has {names[k]} twice. Keep one."
    )


def _parsed(text: str, path: str, run: Run) -> Any:
    content, mended = parse_json(text.encode(), path)
    run.note("lenient-json", mended, file=Path(path).name)
    return content


def _text_of(path: str, is_truth: bool, run: Run) -> str:
    data = read_bytes(path, run)
    text = data.decode(errors="replace")
    if "\ufffd" in text and text.encode() != data:
        if is_truth:
            raise InputError("file:encoding", f"{path} is not UTF-8 text. Save it as UTF-8.")
        run.note("not-utf8", 1, first=as_text_name(Path(path).name))
    return text
