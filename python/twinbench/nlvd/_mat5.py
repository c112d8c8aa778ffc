"""Read the numbers, text, cells and structs of a MAT file of version 5 to 7 as plain values.

The annotations are structs with one field per region, from 200,000 to millions of them. SciPy's
reader compares every field name with every other, which is too slow at that size.
"""

from __future__ import annotations

import math
import struct
import zlib
from typing import Any

_BYTE_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
_COMPRESSED = 15
_NUMBER_CODES = {1: "b", 2: "B", 3: "h", 4: "H", 5: "i", 6: "I", 7: "f", 9: "d", 12: "q", 13: "Q"}
_ENCODINGS = {1: "utf-8", 2: "utf-8", 4: "utf-16", 16: "utf-8", 17: "utf-16", 18: "utf-32"}
_CELL, _STRUCT, _CHAR = 1, 2, 4
_NUMERIC_CLASSES = range(6, 16)
_IS_LOGICAL, _IS_COMPLEX = 0x200, 0x800


def read_variables(content: bytes) -> dict[str, Any]:
    """Return the variables of a file by name, or raise ValueError if it is damaged.

    Arrays and cells become flat lists in column order, and structs dicts. A numeric or struct
    array of one element is that element. Whole numbers are ints. Other classes become None.
    """
    order = _BYTE_ORDERS.get(content[124:128])
    if order is None:
        raise ValueError("it has no MAT header")
    file = _Reader(content, order, 128)
    variables = {}
    try:
        while file.at < len(content):
            kind, size = file.words(content, file.at)
            start, file.at = file.at, file.at + 8 + size
            data = content[start : file.at]
            reader = _Reader(zlib.decompress(data[8:]) if kind == _COMPRESSED else data, order)
            name, value = reader.array()
            variables[name.decode()] = value
    except (struct.error, zlib.error, LookupError, RecursionError):
        raise ValueError("it is cut short or damaged") from None
    return variables


class _Reader:
    def __init__(self, data: bytes, order: str, at: int = 0) -> None:
        self.data = data
        self.order = order
        self.at = at
        self.words = struct.Struct(f"{order}II").unpack_from

    def array(self) -> tuple[bytes, Any]:
        """Read one array, and return its name and value."""
        _, size = self.words(self.data, self.at)
        self.at += 8
        if size == 0:
            return b"", []
        end = self.at + size
        flags, _ = self.words(self.data, self.at + 8)
        self.at += 16
        class_ = flags & 0xFF
        if flags & _IS_COMPLEX or not (
            class_ in _NUMERIC_CLASSES or class_ in (_CELL, _STRUCT, _CHAR)
        ):
            self.at = end
            return b"", None
        shape = self.numbers()
        _, name = self.element()
        if class_ == _CHAR:
            return name, self.text()
        if class_ == _CELL:
            return name, [self.array()[1] for _ in range(math.prod(shape))]
        items: list[Any]
        if class_ == _STRUCT:
            items = self.records(math.prod(shape))
        elif flags & _IS_LOGICAL:
            items = [bool(number) for number in self.numbers()]
        else:
            items = [int(number) if number % 1 == 0 else number for number in self.numbers()]
        return name, items[0] if len(items) == 1 else items

    def records(self, count: int) -> list[dict[str, Any]]:
        (width,) = self.numbers()
        _, padded = self.element()
        starts = range(0, len(padded), max(width, 1))
        fields = [padded[at : at + width].partition(b"\0")[0].decode() for at in starts]
        return [{field: self.array()[1] for field in fields} for _ in range(count)]

    def text(self) -> str:
        kind, payload = self.element()
        encoding = _ENCODINGS[kind]
        if encoding != "utf-8":
            encoding += "-le" if self.order == "<" else "-be"
        return payload.decode(encoding)

    def numbers(self) -> tuple[Any, ...]:
        kind, payload = self.element()
        code = _NUMBER_CODES[kind]
        return struct.unpack(f"{self.order}{len(payload) // struct.calcsize(code)}{code}", payload)

    def element(self) -> tuple[int, bytes]:
        """Read one tagged run of bytes, and return its data type and content."""
        kind, size = self.words(self.data, self.at)
        if kind >> 16:  # Up to four bytes are packed into the tag itself.
            kind, size, start = kind & 0xFFFF, kind >> 16, self.at + 4
            self.at += 8
        else:
            start = self.at + 8
            self.at = start + size + -size % 8
        if start + size > len(self.data):
            raise IndexError
        return kind, self.data[start : start + size]
