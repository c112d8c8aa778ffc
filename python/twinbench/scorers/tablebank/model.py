"""Run a model over the pages, saving its detections as they come.

The results file is a valid COCO list after every page: a page is one line, written over the
closing bracket together with a new one. What such a list cannot say, namely the pages on which
the model found nothing and whether the run ended, is kept in a progress file beside it.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.box_lists import answer_rows
from twinbench.formats.json import read_json
from twinbench.formats.output import write_whole
from twinbench.formats.text import read_bytes
from twinbench.formats.writer_lock import WriterLock
from twinbench.scorers.tablebank.coco import Labels
from twinbench.scorers.tablebank.lines import image_path, read_page
from twinbench.scorers.tablebank.results import are_sound, read_results

_PROGRESS_FORMAT = 1
_CLOSING = b"]\n"
# A model that starts with this many answers of the wrong form will give no other.
_MOST_FALSE_STARTS = 10


@dataclass(frozen=True)
class Progress:
    """What a progress file says about the model's run behind a results file."""

    is_later: bool  # whether it is of a format that this release does not know
    is_unfinished: bool
    empty_pages: list[int]  # the ids of the pages on which the model found nothing


def run_model(
    model: Callable[[Any], Any], path: Path, truth: Labels, images_dir: Path, run: Run
) -> None:
    """Add to the results file `path` the pages that it does not cover yet."""
    with WriterLock(path):
        _run_pages(model, path, truth, images_dir, run)


def read_progress(path: Path) -> Progress:
    """Read the progress file of the results file `path`.

    A missing or damaged one only means that the empty pages are run again.
    """
    try:
        content = read_json(_progress_path(path))
    except InputError:
        content = None
    fields = content if isinstance(content, dict) else {}
    empty = fields.get("empty_pages")
    ids = empty if isinstance(empty, list) and all(map(_is_whole, empty)) else []
    version = fields.get("format", _PROGRESS_FORMAT)
    return Progress(
        is_later=not _is_whole(version) or version != _PROGRESS_FORMAT,
        is_unfinished=fields.get("finished") is False,
        empty_pages=[*map(int, ids)],
    )


def _is_whole(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 2**53 and value % 1 == 0


def _run_pages(
    model: Callable[[Any], Any], path: Path, truth: Labels, images_dir: Path, run: Run
) -> None:
    answered, empty, has_records = _resume(path, truth, run) if path.exists() else ([], [], False)
    waiting = np.flatnonzero(~np.isin(truth.image_id, answered + empty)).tolist()
    run.note("resumed-pages", truth.image_id.size - len(waiting))

    size, unreadable, malformed = 0, [], []

    def save(page: int, rows: Floats, labels: list[Any]) -> None:
        nonlocal size, has_records
        rows[:, 2:4] -= rows[:, :2]
        run.note("bad-answers", not are_sound(rows).all(), first=truth.file_name[page])
        size = _append(path, size, b"," * has_records + _line_of(truth, page, rows, labels))
        has_records = True

    with progress("Running the model", len(waiting)) as advance:
        for page in waiting:
            advance()
            name = truth.file_name[page]
            if (image := read_page(image_path(images_dir, name))) is None:
                unreadable.append(name)
                continue
            size = size or _open_for_appending(path, empty)
            try:
                answer = model(image.convert("RGB"))
            except Exception as error:
                error.add_note(f"The model failed on {name}. Earlier pages are saved in {path}.")
                raise
            if (found := answer_rows(answer)) is None:
                malformed.append(page)
                if len(malformed) == _MOST_FALSE_STARTS and not (has_records or empty):
                    _refuse_model(truth.file_name[malformed[0]])
            elif len(found[0]):
                save(page, *found)
            else:
                empty.append(int(truth.image_id[page]))
                _write_progress(path, empty, finished=False)

    if len(unreadable) == truth.image_id.size:
        message = f"{images_dir} has no readable image of any page, such as {unreadable[0]}."
        raise InputError("tablebank:images", message + " Check images_dir.")
    # These are saved last, so that a run that is stopped to mend the model tries them again.
    for page in malformed:
        save(page, np.full((1, 5), np.nan), [None])
    run.note("unseen-pages", len(unreadable), unreadable)
    if size or read_progress(path).is_unfinished:
        _write_progress(path, empty, finished=True)


def _refuse_model(name: str) -> None:
    message = (
        f"The model's first {_MOST_FALSE_STARTS} answers, from that for {name} on, have the wrong"
        " form. It must give boxes, as n rows (x1, y1, x2, y2), and n scores; n may be 0."
    )
    raise InputError("tablebank:model", message)


def _line_of(truth: Labels, page: int, rows: Floats, labels: list[Any]) -> bytes:
    """Write a faulty detection with a null bbox, so that whoever reads the file sets it aside."""
    tables = [int(one) for one in truth.chosen if one.isascii() and one.isdecimal()]
    records = [
        {
            "image_id": int(truth.image_id[page]),
            "category_id": [*tables, 1][0] if label is None else label,
            "bbox": row[:4] if is_sound else None,
            "score": row[4],
        }
        for row, label, is_sound in zip(rows.tolist(), labels, are_sound(rows), strict=True)
    ]
    return orjson.dumps(records)[1:-1]


def _resume(path: Path, truth: Labels, run: Run) -> tuple[list[int], list[int], bool]:
    """Return the ids of the pages with and known to be without detections, and if any is saved."""
    earlier = read_progress(path)
    if earlier.is_later:
        message = f"{_progress_path(path)} comes from a later release of twinbench. Upgrade."
        raise InputError("tablebank:progress", message)
    try:
        saved = read_results(path, truth, run.aside())
    except InputError as error:
        interrupted = error.identifier == "twinbench:file:json" and earlier.is_unfinished
        if not (interrupted and _drop_torn_line(path)):
            raise
        saved = read_results(path, truth, run.aside())
    is_faulty = np.isnan(saved.detections.box[:, 0])
    is_foreign = is_faulty.size and is_faulty.all() and not _progress_path(path).exists()
    if is_foreign or saved.uses_names:
        message = f"{path} is not a list of detections by image id, so a model cannot add to it."
        raise InputError("tablebank:results", message + " Name a new file.")
    return truth.image_id[saved.pages].tolist(), earlier.empty_pages, saved.record_count > 0


def _drop_torn_line(path: Path) -> bool:
    """Undo a write that was cut short; return False if the damage is of another kind."""
    text = read_bytes(path)
    end = max(text.rfind(b"}\n"), text.rfind(b"[\n")) + 2
    if end < 2 or not re.fullmatch(rb"([,{\]][^\n]*\n?)?\x00*", text[end:]):
        return False
    write_whole(path, text[:end] + _CLOSING)
    return True


def _open_for_appending(path: Path, empty: list[int]) -> int:
    """Put the closing bracket on a line of its own, keep every record, and return the size."""
    text = read_bytes(path).strip() if path.exists() else b"[]"
    # A list of one may have been saved as its member.
    body = text[:-1].rstrip(b", \t\n") if text.endswith(b"]") else b"[" + text
    # First, so that a progress file left from a deleted run is never paired with the new list.
    _write_progress(path, empty, finished=False)
    write_whole(path, body + b"\n" + _CLOSING)
    return path.stat().st_size


def _append(path: Path, size: int, line: bytes) -> int:
    try:
        with path.open("r+b") as file:
            if file.seek(0, os.SEEK_END) != size:
                message = f"Something else is writing to {path}. Give each run a file of its own."
                raise InputError("file:write", message)
            file.seek(size - len(_CLOSING))
            file.write(line + b"\n" + _CLOSING)
            file.flush()
            os.fsync(file.fileno())
            return file.tell()
    except OSError as error:
        raise InputError("file:write", f"Cannot write {path}: {error.strerror}.") from None


def _progress_path(path: Path) -> Path:
    return Path(f"{path}.progress")


def _write_progress(path: Path, empty: list[int], *, finished: bool) -> None:
    content = {"format": _PROGRESS_FORMAT, "finished": finished, "empty_pages": empty}
    write_whole(_progress_path(path), orjson.dumps(content) + b"\n")
