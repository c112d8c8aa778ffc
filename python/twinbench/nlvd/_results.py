"""Result files, and the same content in memory, as columns."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from twinbench._errors import InputError
from twinbench._files import PathLike, read_chunks
from twinbench._groups import Bools, Floats, Ints
from twinbench._notes import Notes
from twinbench.nlvd._coordinates import to_one_based
from twinbench.nlvd._truth import ID_LIMIT, are_ids

_NEWLINE, _SPACE, _COLON, _NUMBER = b"\n :n"
_NUMBER_BYTES = b"0123456789+-.eE"
_AS_BLANKS = bytes.maketrans(b"[],:", b"    ")
_KIND_OF_BYTE = bytes(
    _NUMBER if byte in _NUMBER_BYTES else _SPACE if byte in b" \t," else byte if byte in b"[]:\n"
    else ord("?")
    for byte in range(256)
)  # fmt: skip


@dataclass(frozen=True)
class Results:
    """Blocks, their query lines and those lines' boxes, all in file order."""

    block_image: Ints
    line_block: Ints
    line_text: Ints
    line_box_count: Ints
    boxes: Floats  # (n, 4) as y1, x1, y2, x2; 1-based and inclusive
    scores: Floats


@dataclass(frozen=True)
class _Lines:
    """Image headers and query lines, each with its id and its rows of five numbers."""

    is_header: Bools
    ids: Ints
    box_count: Ints
    rows: Floats


def read_results(pred: Any, notes: Notes) -> Results:
    """Read a result file, or ``{image_id: {text_id: rows}}`` with 0-based rows."""
    lines = _file_lines(pred, notes) if isinstance(pred, str | os.PathLike) else _dict_lines(pred)
    is_query = ~lines.is_header
    return Results(
        block_image=lines.ids[lines.is_header],
        line_block=np.cumsum(lines.is_header)[is_query] - 1,
        line_text=lines.ids[is_query],
        line_box_count=lines.box_count[is_query],
        boxes=lines.rows[:, :4],
        scores=lines.rows[:, 4],
    )


def _file_lines(path: PathLike, notes: Notes) -> _Lines:
    parts = [_Lines(np.empty(0, bool), np.empty(0, int), np.empty(0, int), np.empty((0, 5)))]
    lines_before, inside_block = 0, False
    for chunk in read_chunks(path):
        text = np.frombuffer(chunk, np.uint8)
        ends = np.flatnonzero(text == _NEWLINE) + 1
        starts = np.concatenate([[0], ends[:-1]])
        has_colon = np.zeros(ends.size, bool)
        has_colon[np.searchsorted(ends, np.flatnonzero(text == _COLON), "right")] = True
        is_header = has_colon & (text[starts] > _SPACE)
        used = has_colon & (inside_block | (np.cumsum(is_header) > 0))
        numbers = lines_before + 1 + np.arange(ends.size)
        lines_before, inside_block = lines_before + ends.size, inside_block or bool(used.any())

        if not used.all():
            skipped = numbers[~used & np.logical_or.reduceat(text > _SPACE, starts)]
            if skipped.size:
                notes.add("skipped-lines", skipped.size, line=skipped[0])
            chunk = text[np.repeat(used, ends - starts)].tobytes()
        if chunk:
            part = _scan(chunk, is_header[used])
            if part is None:
                raise _first_fault(path, chunk, is_header[used], numbers[used])
            parts.append(part)
    return _Lines(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(_Lines)))


def _scan(chunk: bytes, is_header: Bools) -> _Lines | None:
    """Parse whole lines that all have a colon, or return None if any of them is malformed."""
    kinds = np.frombuffer(chunk.translate(_KIND_OF_BYTE), np.uint8)
    opens_token = kinds != _SPACE
    opens_token[1:] &= (kinds[1:] != _NUMBER) | (kinds[:-1] != _NUMBER)
    # With one letter for each token, and then for each box, a good line reads "n:BBB\n".
    outline = kinds[opens_token].tobytes().replace(b"[nnnnn]", b"B")
    if outline.replace(b"B", b"") != b"n:\n" * is_header.size or outline.count(b"Bn"):
        return None
    if outline.count(b"n:") != is_header.size:
        return None
    ends = np.flatnonzero(np.frombuffer(outline, np.uint8) == _NEWLINE)
    box_count = np.diff(ends, prepend=-1) - len("n:\n")

    value_count = 1 + 5 * box_count
    values = _numbers(chunk.translate(_AS_BLANKS))
    if values.size != value_count.sum() or not np.isfinite(values).all():
        return None
    is_id = np.zeros(values.size, bool)
    is_id[np.cumsum(value_count) - value_count] = True
    if box_count[is_header].any() or not are_ids(values[is_id]):
        return None
    return _Lines(is_header, values[is_id].astype(int), box_count, values[~is_id].reshape(-1, 5))


def _numbers(text: bytes) -> Floats:
    with warnings.catch_warnings():
        # Before NumPy 2.3, a malformed number only warns and cuts the result short.
        warnings.simplefilter("error", DeprecationWarning)
        try:
            return np.fromstring(text, sep=" ")
        except (ValueError, DeprecationWarning):
            return np.empty(0)


def _first_fault(path: PathLike, chunk: bytes, is_header: Bools, numbers: Ints) -> InputError:
    """Find the first malformed line by halving, so that one parser decides what is malformed."""
    lines = [line + b"\n" for line in chunk.split(b"\n")[:-1]]
    low, high = 0, len(lines)
    while high - low > 1:
        middle = (low + high) // 2
        if _scan(b"".join(lines[low:middle]), is_header[low:middle]) is None:
            high = middle
        else:
            low = middle
    wanted = (
        "an image header, such as '7:'. Query lines start with a tab or a space"
        if is_header[low]
        else "a query line, such as '3: [y1, x1, y2, x2, score]'. Each box needs five finite"
        " numbers, written with decimal points"
    )
    shown = lines[low].strip()[:80].decode(errors="replace")
    message = (
        f"{path}, line {numbers[low]}: '{shown}' is not {wanted}, and ids are whole numbers"
        f" from 0 to {ID_LIMIT - 1}."
    )
    return InputError("nlvd:resultLine", message)


def _dict_lines(pred: Any) -> _Lines:
    if not isinstance(pred, Mapping) or not all(isinstance(v, Mapping) for v in pred.values()):
        message = "The prediction must be a path or a dict {image_id: {text_id: rows}}."
        raise InputError("nlvd:prediction", message)
    is_header, ids, rows = [], [], []
    for image_id, answers in pred.items():
        is_header += [True] + [False] * len(answers)
        ids += [image_id, *answers]
        rows += [np.empty((0, 5)), *(_rows(image_id, *answer) for answer in answers.items())]
    try:
        numbers = np.array(ids, float)
    except (TypeError, ValueError):
        numbers = np.array([np.nan])
    if not are_ids(numbers):
        message = f"The prediction's ids must be whole numbers from 0 to {ID_LIMIT - 1}."
        raise InputError("nlvd:prediction", message)
    all_rows = to_one_based(np.concatenate([np.empty((0, 5)), *rows]))
    return _Lines(
        np.array(is_header, bool), numbers.astype(int), np.array([*map(len, rows)], int), all_rows
    )


def _rows(image_id: Any, text_id: Any, given: Any) -> Floats:
    try:
        rows = np.atleast_2d(np.asarray(given, float))
        if not rows.size or (rows.shape[1:] == (5,) and np.isfinite(rows).all()):
            return rows.reshape(-1, 5)
    except (TypeError, ValueError):
        pass
    message = (
        f"Image {image_id}, text {text_id}: boxes must be rows of five finite numbers,"
        " [y1, x1, y2, x2, score]."
    )
    raise InputError("nlvd:prediction", message)
