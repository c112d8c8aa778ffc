"""Read the vertices and triangles of an STL file, ASCII or binary."""

from __future__ import annotations

import re

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.formats.compression import read_pieces
from twinbench.formats.files import PathLike
from twinbench.formats.text import read_bytes
from twinbench.formats.words import numbers_of

_COUNT_AT, _BODY_AT = 80, 84
_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])


def read_stl(path: PathLike) -> tuple[Floats, Ints]:
    """Return the distinct points (N, 3), as they first occur, and the 0-based triangles (M, 3).

    The file repeats a point for each triangle that meets there, which would weight a mean.
    """
    corners = _corners(path)
    _, first, place = np.unique(corners, axis=0, return_index=True, return_inverse=True)
    kept = np.sort(first)
    return corners[kept], np.searchsorted(kept, first)[place].reshape(-1, 3)


def _corners(path: PathLike) -> Floats:
    data = b"".join(read_pieces(path))
    # A binary file may start with "solid" too, so it is told by its length.
    count = int.from_bytes(data[_COUNT_AT:_BODY_AT], "little")
    end = _BODY_AT + count * _TRIANGLE.itemsize
    if len(data) >= end and not data[end:].strip(b" \r\n\0"):
        triangles = np.frombuffer(data, _TRIANGLE, count, _BODY_AT)
        return triangles["corners"].reshape(-1, 3).astype(np.float64)
    # UTF-16 has zeros between the letters.
    if b"endsolid" not in data.replace(b"\0", b"").lower():
        raise _refusal(path, "it is cut short, longer than its header says, or no STL file")
    return _ascii_corners(path)


def _ascii_corners(path: PathLike) -> Floats:
    # A solid's name may hold any word.
    text = re.sub(rb"solid[^\n]*", b"solid", read_bytes(path).lower())
    vertices = re.findall(rb"vertex([^\n]*)", text)
    if len(vertices) != 3 * text.count(b"endfacet") or text.rfind(b"vertex") > text.rfind(b"solid"):
        raise _refusal(path, "it is cut short, or a facet does not have three vertices")
    counts = np.fromiter(map(len, map(bytes.split, vertices)), np.int64)
    if (counts != 3).any():
        raise _refusal(path, f"vertex {np.argmax(counts != 3) + 1} is not x, y and z alone")
    return numbers_of(b"\n".join(vertices), path, place="vertex").reshape(-1, 3)


def _refusal(path: PathLike, reason: str) -> InputError:
    return InputError("pose:model", f"Cannot use {path}: {reason}. Export the model again.")
