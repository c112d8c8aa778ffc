"""Result files, and the same content in memory, as columns."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from twinbench._catalog import limit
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
    # In a check, the header of the first lines may have been malformed and dropped.
    in_block = np.cumsum(lines.is_header) > 0
    is_query = ~lines.is_header & in_block
    rows = lines.rows[lines.box_count[~in_block].sum() :]
    return Results(
        block_image=lines.ids[lines.is_header],
        line_block=np.cumsum(lines.is_header)[is_query] - 1,
        line_text=lines.ids[is_query],
        line_box_count=lines.box_count[is_query],
        boxes=rows[:, :4],
        scores=rows[:, 4],
    )


def _file_lines(path: PathLike, notes: Notes) -> _Lines:
    parts = [_Lines(np.empty(0, bool), np.empty(0, int), np.empty(0, int), np.empty((0, 5)))]
    lines_before, inside_block, malformed = 0, False, 0
    for chunk in read_chunks(path, notes):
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
            has_text = np.logical_or.reduceat(text > _SPACE, starts)
            for code, lines in (("skipped-lines", ~used & has_text), ("blank-lines", ~has_text)):
                notes.add(code, lines.sum(), line=numbers[lines.argmax()])
            chunk = text[np.repeat(used, ends - starts)].tobytes()
        for part in _scan_around_faults(path, chunk, is_header[used], numbers[used]):
            if isinstance(part, _Lines):
                parts.append(part)
                notes.add("decimal-coordinates", (part.rows[:, :4] % 1).any(axis=1).sum())
                continue
            notes.refuse(part)
            malformed += 1
            if malformed == limit("malformed_lines"):
                message = f"{path} was not read beyond its first {malformed} malformed lines."
                raise InputError("limit:faults", message)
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


def _scan_around_faults(
    path: PathLike, chunk: bytes, is_header: Bools, numbers: Ints
) -> Iterator[_Lines | InputError]:
    """Find malformed lines by halving, so that one parser decides what is malformed."""
    if not chunk:
        return
    if lines := _scan(chunk, is_header):
        yield lines
    elif is_header.size == 1:
        yield _fault(path, chunk, is_header[0], numbers[0])
    else:
        half = is_header.size // 2
        cut = np.flatnonzero(np.frombuffer(chunk, np.uint8) == _NEWLINE)[half - 1] + 1
        yield from _scan_around_faults(path, chunk[:cut], is_header[:half], numbers[:half])
        yield from _scan_around_faults(path, chunk[cut:], is_header[half:], numbers[half:])


def _fault(path: PathLike, line: bytes, is_header: bool, number: int) -> InputError:
    wanted = (
        "an image header, such as '7:'. Query lines start with a tab or a space"
        if is_header
        else "a query line, such as '3: [y1, x1, y2, x2, score]'. Each box needs five finite"
        " numbers, written with decimal points"
    )
    shown = re.sub(rb"[^\t -~]", b"?", line[:-1]).strip()[:80].decode()
    message = (
        f"{path}, line {number}: '{shown}' is not {wanted}, and ids are whole numbers"
        f" from 0 to {ID_LIMIT - 1}."
    )
    return InputError("nlvd:resultLine", message)


def _dict_lines(pred: Any) -> _Lines:
    if not isinstance(pred, Mapping) or not all(map(_are_answers, pred.values())):
        message = "The prediction must be a path or a dict {image_id: {text_id: rows}}."
        raise InputError("nlvd:prediction", message)
    is_header, ids, rows = [], [], []
    for image_id, answers in pred.items():
        pairs = answers.items() if isinstance(answers, Mapping) else answers
        is_header += [True] + [False] * len(pairs)
        ids += [image_id, *(text_id for text_id, _ in pairs)]
        rows += [np.empty((0, 5)), *(_rows(image_id, *pair) for pair in pairs)]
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


def _are_answers(answers: Any) -> bool:
    """A list of (text id, rows) may stand for the dict, since it can repeat an id as a file can."""
    return isinstance(answers, Mapping) or (
        isinstance(answers, list | tuple)
        and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in answers)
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
