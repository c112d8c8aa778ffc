"""Write numbers and structs as a MAT file of version 7.

The bytes are those of SciPy's ``savemat``, which takes longer to import than this takes to write,
and copies every array.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

_HEADER = b"MATLAB 5.0 MAT-file, written by twinbench".ljust(116) + bytes(8) + b"\0\1IM"
_TEXT, _INT32, _UINT32, _MATRIX, _COMPRESSED = 1, 5, 6, 14, 15
_STRUCT, _LOGICAL = 2, 0x200
# By NumPy's kind and size: an array's class, and the type of the element that holds its numbers.
_NUMBERS = {
    "f8": (6, 9),
    "f4": (7, 7),
    "i1": (8, 1),
    "u1": (9, 2),
    "i2": (10, 3),
    "u2": (11, 4),
    "i4": (12, 5),
    "u4": (13, 6),
    "i8": (14, 12),
    "u8": (15, 13),
    "b1": (9 | _LOGICAL, 2),
}

_Pieces = list[bytes | memoryview]


def mat_pieces(variables: Mapping[str, Any], compress: bool) -> Iterator[bytes | memoryview]:
    """Yield the file's bytes. A dict becomes a struct, and any numbers a column."""
    yield _HEADER
    for name, value in variables.items():
        if compress:
            packed = zlib.compress(b"".join(_matrix(value, name)))
            yield struct.pack("<II", _COMPRESSED, len(packed)) + packed
        else:
            yield from _matrix(value, name)


def _matrix(value: Any, name: str = "") -> _Pieces:
    if isinstance(value, Mapping):
        fields = [key.encode() for key in value]
        width = max(map(len, fields), default=0) + 1
        body = _element(_INT32, struct.pack("<i", width))
        body += _element(_TEXT, b"".join(field.ljust(width, b"\0") for field in fields))
        body += [piece for member in value.values() for piece in _matrix(member)]
        flags, row_count = _STRUCT, 1
    else:
        column = np.ravel(value)
        code = column.dtype.str[1:] if column.dtype.str[1:] in _NUMBERS else "f8"
        (flags, stored_as), row_count = _NUMBERS[code], column.size
        body = _element(stored_as, column.astype(f"<{code}", copy=False).view(np.uint8).data)
    head = _element(_UINT32, struct.pack("<II", flags, 0))
    head += _element(_INT32, struct.pack("<ii", row_count, 1)) + _element(_TEXT, name.encode())
    return [struct.pack("<II", _MATRIX, sum(map(len, head + body))), *head, *body]


def _element(stored_as: int, data: bytes | memoryview) -> _Pieces:
    """Tag the data, and fill it up to whole words of 8 bytes. Up to 4 bytes share the tag's."""
    tag = struct.pack("<HH" if len(data) <= 4 else "<II", stored_as, len(data))
    return [tag, data, bytes(-(len(tag) + len(data)) % 8)]
