"""Read the vertices and faces of a PLY file, ASCII or binary."""

from __future__ import annotations

import io
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints, expand, starts_of
from twinbench.formats.compression import GZIP_MARK, read_pieces
from twinbench.formats.files import PathLike
from twinbench.formats.text import read_bytes
from twinbench.formats.words import numbers_of

_FORMATS = ("ascii", "binary_little_endian", "binary_big_endian")
_CORNER_LISTS = ("vertex_indices", "vertex_index")
_TYPE = r"(?:u?(?:char|short|int|int8|int16|int32)|float|double|float32|float64)"

# A property of all rows: the length of each row's list (None if it is no list), and the values.
Column = tuple[Ints | None, Floats]


@dataclass
class _Element:
    name: str
    count: int
    is_list: dict[str, bool] = field(default_factory=dict)


def read_ply(path: PathLike) -> tuple[Floats, Ints]:
    """Return the points (N, 3) and the 0-based triangles (M, 3); a polygon becomes a fan."""
    text = read_bytes(path)
    end = re.search(rb"\nend_header[ \t]*\n", text)
    if not text.startswith(b"ply") or not end:
        raise _refusal(path, "it has no PLY header")
    lines = text[: end.start()].decode(errors="replace").split("\n")
    form, elements = _header(lines, path)
    if any(element.count > len(text) for element in elements):
        raise _refusal(path, "it is shorter than its header says")
    if form == "ascii":
        # Read as doubles whatever the declared type, so that no written digit is lost.
        numbers = numbers_of(text[end.end() :], path, first=len(lines) + 2)
        content = _ascii_body(numbers, elements, path)
    else:
        content = _binary_body(path, text[: end.start()].isascii())

    vertex = content.get("vertex", {})
    if not all(axis in vertex and vertex[axis][0] is None for axis in "xyz"):
        raise _refusal(path, "it has no vertices with x, y and z")
    points = np.column_stack([vertex[axis][1] for axis in "xyz"])
    for name, (lengths, corners) in content.get("face", {}).items():
        if name in _CORNER_LISTS and lengths is not None:
            if not ((corners >= 0) & (corners < len(points)) & (corners == corners.round())).all():
                raise _refusal(path, "a face names a vertex that it does not have")
            return points, fans(lengths, corners.astype(np.int64))
    return points, np.zeros((0, 3), np.int64)


def _header(lines: list[str], path: PathLike) -> tuple[str, list[_Element]]:
    form, elements = "", list[_Element]()
    for number, line in enumerate(lines[1:], 2):
        words = line.split()
        line = " ".join(words)
        if not words or words[0] in ("comment", "obj_info"):
            continue
        if len(words) == 3 and words[0] == "format" and words[1] in _FORMATS:
            form = words[1]
        elif re.fullmatch(r"element \S+ [0-9]{1,15}", line):
            if any(element.name == words[1] for element in elements):
                raise _refusal(path, f"line {number} of its header repeats a name")
            elements.append(_Element(words[1], int(words[2])))
        elif elements and re.fullmatch(rf"property (list {_TYPE} )?{_TYPE} \S+", line):
            if words[-1] in elements[-1].is_list:
                raise _refusal(path, f"line {number} of its header repeats a name")
            elements[-1].is_list[words[-1]] = words[1] == "list"
        else:
            raise _refusal(path, f"line {number} of its header is not understood")
    if not form:
        raise _refusal(path, "its header names no format")
    if any(element.count and not element.is_list for element in elements):
        raise _refusal(path, "its header has an element without properties")
    return form, elements


def _ascii_body(
    numbers: Floats, elements: list[_Element], path: PathLike
) -> dict[str, dict[str, Column]]:
    content: dict[str, dict[str, Column]] = {}
    start = 0
    for element in elements:
        lengths = _row_lengths(numbers, start, element, path)
        widths = lengths + np.array(list(element.is_list.values()), np.int64)
        if start + widths.sum() > numbers.size:
            raise _refusal(path, "it is shorter than its header says")
        starts = start + starts_of(widths.ravel()).reshape(widths.shape)
        content[element.name] = {
            name: (lengths[:, k], numbers[expand(starts[:, k] + 1, lengths[:, k])[1]])
            if is_list
            else (None, numbers[starts[:, k]])
            for k, (name, is_list) in enumerate(element.is_list.items())
        }
        start += int(widths.sum())
    if start < numbers.size:
        raise _refusal(path, "it is longer than its header says")
    return content


def _row_lengths(numbers: Floats, start: int, element: _Element, path: PathLike) -> Ints:
    """Return how many values each property has in each row."""
    is_list = np.array(list(element.is_list.values()), bool)
    if element.count * is_list.size > numbers.size - start:
        raise _refusal(path, "it is shorter than its header says")
    lengths = np.ones((element.count, is_list.size), np.int64)
    for row in range(element.count if is_list.any() else 0):
        row_start, places = start, []
        for k in range(is_list.size):
            if is_list[k]:
                if start >= numbers.size or not 0 <= numbers[start] <= numbers.size:
                    raise _refusal(path, "a list is longer than the rest of the file")
                if numbers[start] % 1:
                    raise _refusal(path, "the length of a list is not a whole number")
                lengths[row, k] = numbers[start]
                places.append(start - row_start)
            start += int(lengths[row, k] + is_list[k])
        # Rows are nearly always alike, which spares the walk through the others.
        if row == 0:
            block = numbers[row_start : row_start + (start - row_start) * element.count]
            if block.size == (start - row_start) * element.count:
                stated = block.reshape(element.count, -1)[:, places]
                if (stated == stated[0]).all():
                    return np.tile(lengths[0], (element.count, 1))
    return lengths


def _binary_body(path: PathLike, has_ascii_header: bool) -> dict[str, dict[str, Column]]:
    import plyfile  # type: ignore[import-untyped]

    saved = Path(path).read_bytes()
    is_packed = saved.startswith(GZIP_MARK)
    unpacked = b"".join(read_pieces(path)) if is_packed else saved
    header, mark, body = unpacked.partition(b"\nend_header")

    def source() -> str | io.BytesIO:
        if has_ascii_header and not is_packed:
            return str(path)
        # plyfile refuses accents, even in a comment. It is far slower on a stream than on a file.
        return io.BytesIO(re.sub(rb"[\x80-\xff]", b"?", header) + mark + body)

    try:
        try:
            triangles = {"face": dict.fromkeys(_CORNER_LISTS, 3)}
            data = plyfile.PlyData.read(source(), known_list_len=triangles)
        except plyfile.PlyElementParseError:
            data = plyfile.PlyData.read(source())
        content = {
            element.name: {part.name: _column(element[part.name]) for part in element.properties}
            for element in data
        }
    except (plyfile.PlyParseError, ValueError) as error:
        raise _refusal(path, f"it is cut short or damaged ({error})") from None
    # A wrong count or type in the header leaves data over, and the points would be wrong.
    used = sum(
        _size(part, content[each.name][part.name]) for each in data for part in each.properties
    )
    if body[body.find(b"\n") + 1 + used :].strip(b" \r\n\0"):
        raise _refusal(path, "it is longer than its header says")
    return content


def _size(part: Any, column: Column) -> int:
    """Return how many bytes a property takes in a binary file."""
    lengths, values = column
    leads = 0 if lengths is None else lengths.size * np.dtype(part.len_dtype).itemsize
    return int(leads + values.size * np.dtype(part.val_dtype).itemsize)


def _column(values: Any) -> Column:
    if values.dtype == object:
        lengths = np.fromiter(map(len, values), np.int64, len(values))
        return lengths, np.concatenate([np.zeros(0), *values])
    lengths_or_none = np.full(len(values), values.shape[1]) if values.ndim == 2 else None
    return lengths_or_none, np.array(values, np.float64).ravel()


def fans(lengths: Ints, corners: Ints) -> Ints:
    """Cut polygons, whose `corners` follow one another, into (M, 3) triangles."""
    starts = starts_of(lengths)
    face, second = expand(starts + 1, np.maximum(lengths - 2, 0))
    return np.take(corners, np.column_stack([starts[face], second, second + 1]))


def _refusal(path: PathLike, reason: str) -> InputError:
    return InputError("pose:model", f"Cannot use {path}: {reason}. Export the model again.")
