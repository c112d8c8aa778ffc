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
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.json import read_json
from twinbench.formats.output import write_whole
from twinbench.formats.text import read_bytes
from twinbench.scorers.tablebank.coco import Labels, read_results, require_a_match, sized_rows
from twinbench.scorers.tablebank.lines import image_path, read_page

_PROGRESS_FORMAT = 1
_CLOSING = b"]\n"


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
    answered, empty = _resume(path, truth) if path.exists() else ([], [])
    waiting = np.flatnonzero(~np.isin(truth.image_id, answered + empty)).tolist()
    run.note("resumed-pages", truth.image_id.size - len(waiting))

    size, unreadable = None, []
    with progress("Running the model", len(waiting)) as advance:
        for page in waiting:
            advance()
            name, image_id = truth.file_name[page], int(truth.image_id[page])
            if (image := read_page(image_path(images_dir, name))) is None:
                unreadable.append(name)
                continue
            if size is None:
                size = _open_for_appending(path, empty)
            try:
                answer = model(image.convert("RGB"))
            except Exception as error:
                error.add_note(f"The model failed on {name}. Earlier pages are saved in {path}.")
                raise
            source = f"The model's answer for {name}"
            if rows := sized_rows(answer, source, "tablebank:model").tolist():
                size = _append(path, size, b"," * bool(answered) + _line_of(image_id, rows))
                answered.append(image_id)
            else:
                empty.append(image_id)
                _write_progress(path, empty, finished=False)

    if len(unreadable) == truth.image_id.size:
        message = f"{images_dir} has no readable image of any page, such as {unreadable[0]}."
        raise InputError("tablebank:images", message)
    run.note("unseen-pages", len(unreadable), unreadable)
    if size is not None or read_progress(path).is_unfinished:
        _write_progress(path, empty, finished=True)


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
    is_sound = isinstance(empty, list) and all(isinstance(item, int) for item in empty)
    return Progress(
        is_later=fields.get("format", _PROGRESS_FORMAT) != _PROGRESS_FORMAT,
        is_unfinished=fields.get("finished") is False,
        empty_pages=list(empty or []) if is_sound else [],
    )


def _line_of(image_id: int, rows: list[list[float]]) -> bytes:
    head = {"image_id": image_id, "category_id": 1}
    return orjson.dumps([{**head, "bbox": row[:4], "score": row[4]} for row in rows])[1:-1]


def _resume(path: Path, truth: Labels) -> tuple[list[int], list[int]]:
    """Return the ids of the pages that have detections, and of those known to have none."""
    earlier = read_progress(path)
    if earlier.is_later:
        message = f"{_progress_path(path)} comes from a later release of twinbench. Upgrade."
        raise InputError("tablebank:progress", message)
    try:
        saved = read_results(path, Run.of("tablebank"))
    except InputError as error:
        interrupted = error.identifier == "twinbench:file:json" and earlier.is_unfinished
        if not (interrupted and _drop_torn_line(path)):
            raise
        saved = read_results(path, Run.of("tablebank"))
    require_a_match(saved.source, saved.image_id, truth)
    return saved.image_id.tolist(), earlier.empty_pages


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
    body = read_bytes(path).rstrip()[:-1].rstrip(b", \t\n") if path.exists() else b"["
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
