"""Read a result, from a CSV file or from memory, as rows of 17 numbers.

A row has three ids, the score, R by rows, t and the time. Each reader also marks the sound rows.
The others have been set aside, and hold what could be read of their ids and score, else NaN.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.core.groups import Bools, Floats
from twinbench.core.run import Run
from twinbench.formats.files import PathLike
from twinbench.formats.text import read_bytes
from twinbench.kit.poses import as_numbers, as_poses

_LARGEST_ID = 999_999_999
_WIDTH = 17

_NUMBER = rb"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|nan|inf(?:inity)?)"
_ROW = re.compile(rb" *(?:N *, *){4}N(?: +N){8} *, *N(?: +N){2} *, *N *$".replace(b"N", _NUMBER))
_IDS = re.compile(rb" *(?:N *, *){3}".replace(b"N", _NUMBER))
# In a row of over seven fields, a decimal comma may have cut the score in two.
_IDS_AND_SCORE = re.compile(rb"(?!(?:[^,]*,){7}) *(?:N *, *){4}".replace(b"N", _NUMBER))
_HEADER = re.compile(
    rb"\A([ \n]*)scene_id *, *im_id *, *obj_id *, *score *, *r *, *t *, *time *$", re.M
)
_OTHER_HEADER = re.compile(rb"[^0-9,]*,[^0-9]*$|.*_id *,")
_DECIMAL_ID = re.compile(rb"^(?:[^,\n]*,){0,2}[^,\n.e]*[.e]", re.M)
_EMPTY_CELLS = re.compile(rb",(?<!,,),*$", re.M)  # as a spreadsheet pads rows
_LAYOUT = "scene_id,im_id,obj_id,score,R,t,time"


def are_ids(values: Floats) -> Bools:
    """Mark the rows that hold only whole numbers of at most nine digits."""
    return np.asarray(((np.abs(values) <= _LARGEST_ID) & (values == np.floor(values))).all(axis=1))


def read_file(path: PathLike, run: Run) -> tuple[Floats, Bools]:
    """Read a result CSV. One with another header, or with no row in its layout, is refused."""
    every_line, is_plain, has_header = _plain_lines(path, run)
    is_filled = np.array([bool(line.strip(b" ")) for line in every_line], bool)
    run.note("blank-line", np.count_nonzero(~is_filled) - has_header)
    lines, numbers = [*compress(every_line, is_filled)], np.flatnonzero(is_filled) + 1

    rows = np.full((len(lines), _WIDTH), np.nan)
    is_row, values = _leading_numbers(lines, _ROW, _WIDTH)
    rows[is_row] = values
    others = np.flatnonzero(~is_row)
    for pattern, count in ((_IDS, 3), (_IDS_AND_SCORE, 4)):
        is_found, values = _leading_numbers([lines[k] for k in others], pattern, count)
        rows[others[is_found], :count] = values
    has_ids = are_ids(rows[:, :3])
    is_sound = is_row & has_ids & ~np.isnan(rows[:, 3])
    has_decimal_id = bool(_DECIMAL_ID.search(b"\n".join(compress(lines, is_sound))))
    run.note("csv-form", not is_plain or has_decimal_id, file=Path(path).name)

    def fault_of(row: int) -> str:
        return f"{path}, line {numbers[row]}: {_fault_in(lines[row], rows[row])}"

    if lines and not has_header and not is_row[0] and _OTHER_HEADER.match(lines[0]):
        message = f"{path}, line {numbers[0]}: the columns must be {_LAYOUT}, in that order."
        run.refuse("bop:line", 1, lambda _: message)
        return rows[1:], is_sound[1:]
    if is_row.any() or has_ids.tolist() == [True]:
        run.set_aside("bop:line", ~is_sound, fault_of)
    else:
        run.refuse("bop:line", ~is_sound, fault_of)
    return rows, is_sound


def read_images(pred: Mapping[Any, Any], run: Run) -> tuple[Floats, Bools]:
    """Read a dict by (scene_id, im_id). An image that cannot be read gives no row."""
    keys = np.array([*map(_image_ids, pred)]).reshape(-1, 2)
    has_ids = are_ids(keys)
    advice = "The prediction's keys must be (scene_id, im_id), two whole numbers"
    run.refuse("bop:estimates", ~has_ids, lambda k: f"{advice}, not {[*pred][k]!r:.60}.")
    keys = keys[has_ids]
    run.note("repeated-images", len(keys) - len(np.unique(keys, axis=0)))

    parts, faults = [np.empty((0, _WIDTH))], []
    for ids, given in zip(keys, compress(pred.values(), has_ids), strict=True):
        try:
            parts.append(_image_rows(ids, given))
        except InputError as error:
            faults.append(f"{_image_name(ids)}: {error}")
    run.set_aside("bop:estimates", len(faults), lambda k: faults[k])
    rows = np.vstack(parts)
    has_object = are_ids(rows[:, :3])
    is_sound = has_object & ~np.isnan(rows[:, 3])

    def fault_of(row: int) -> str:
        fault = "a score is NaN" if has_object[row] else "an obj_id is not a whole number"
        return f"{_image_name(rows[row])}: {fault}. Correct or remove that estimate."

    run.set_aside("bop:estimates", ~is_sound, fault_of)
    return rows, is_sound


def _plain_lines(path: PathLike, run: Run) -> tuple[list[bytes], bool, bool]:
    """Return lower-case lines with commas between their fields, and a blank one for the header.

    Also tell whether the file had that form, and whether it had the header.
    """
    saved = read_bytes(path, run).lower()
    text = saved.replace(b'"', b"")
    if text.count(b";") > text.count(b","):
        text = text.replace(b";", b",")
    elif b"," not in text:
        text = text.replace(b"\t", b",")
    text = _EMPTY_CELLS.sub(b"", text)
    body, headers = _HEADER.subn(rb"\1 ", text.replace(b"\t", b" "))
    return body.splitlines(), text == saved, headers > 0


def _leading_numbers(
    lines: list[bytes], pattern: re.Pattern[bytes], count: int
) -> tuple[Bools, Floats]:
    """Mark the lines that start with `pattern`, and return the `count` numbers that it covers."""
    matches = [*map(pattern.match, lines)]
    words = b" ".join([match[0] for match in matches if match]).replace(b",", b" ").split()
    values = np.fromiter(map(float, words), np.float64, len(words)).reshape(-1, count)
    return np.fromiter(map(bool, matches), bool, len(matches)), values


def _fault_in(line: bytes, row: Floats) -> str:
    sizes = [len(re.findall(rb"[^ ]+", field)) for field in line.split(b",")]
    if len(sizes) != 7:
        return (
            f"it has {counted(len(sizes), 'field')}, but needs the 7 of {_LAYOUT}. Decimal marks"
            " must be points, and blanks must separate the numbers of R and of t."
        )
    if not are_ids(row[None, :3])[0]:
        return "its first three fields must be ids: whole numbers of at most nine digits."
    if np.isnan(row[3]):
        return "its score is not a number. Correct or remove the row."
    if sizes[4:6] != [9, 3]:
        return f"R and t need 9 and 3 numbers with blanks between, not {sizes[4]} and {sizes[5]}."
    return "R, t and time must hold bare numbers, with no brackets or units."


def _image_ids(key: Any) -> list[float]:
    try:
        scene, image = map(_one_number, key if isinstance(key, tuple) else ())
    except (TypeError, ValueError):
        return [np.nan, np.nan]
    return [scene, image]


def _one_number(value: Any) -> float:
    """Return a number, which may be written as text or lie alone in an array."""
    value = value.item() if hasattr(value, "item") else value
    is_word = isinstance(value, str) and not re.fullmatch(_NUMBER, value.strip().lower().encode())
    if is_word or isinstance(value, bool):
        raise ValueError
    return float(value)


def _image_name(ids: Floats) -> str:
    return f"Scene {int(ids[0])}, image {int(ids[1])}"


def _image_rows(ids: Floats, given: Any) -> Floats:
    # Each step says what is wrong if it fails, in words that hold for both languages.
    fault = "it needs obj_id, score and pose, each an array of numbers."
    try:
        objects, scores, pose = (as_numbers(given[n], n, "") for n in ("obj_id", "score", "pose"))
        if not (objects.size or scores.size or pose.size):
            return np.empty((0, _WIDTH))
        fault = "its time must be one number, for the whole image."
        time = -1 if given.get("time") is None else _one_number(given["time"])
        fault = (
            "each pose must be 3 x 4, or 4 x 4 with a last row of 0 0 0 1. Stack them along the"
            " first axis in Python, and the third in MATLAB."
        )
        pose, is_finite = as_poses(pose, "pose")
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError("bop:estimates", fault) from None
    if not objects.size == scores.size == len(pose):
        fault = f"{objects.size}, {scores.size} and {len(pose)}"
        raise InputError("bop:estimates", f"obj_id, score and pose need one length, not {fault}.")
    numbers = np.hstack([pose[:, :, :3].reshape(-1, 9), pose[:, :, 3]])
    numbers[~is_finite] = np.nan  # The fault may lie in a last row, which is cut off.
    columns = np.tile(ids, (len(pose), 1)), objects.ravel(), scores.ravel(), numbers
    return np.column_stack([*columns, np.full(len(pose), time)])
