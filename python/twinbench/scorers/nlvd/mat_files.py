"""The .mat form of the annotations, turned back into the JSON content it was made from.

The annotations are structs with one field per region, from 200,000 to millions of them. SciPy's
reader compares every field name with every other, which is too slow at that size. So this module
reads the numbers, text, cells and structs of a MAT file of version 5 to 7 itself.
"""

from __future__ import annotations

import math
import struct
import zlib
from pathlib import Path
from typing import Any

from twinbench.core.errors import InputError

_VERSION_7_3 = (b"\x00\x02IM", b"\x02\x00MI")

_BYTE_ORDERS = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}
_COMPRESSED = 15
_NUMBER_CODES = {1: "b", 2: "B", 3: "h", 4: "H", 5: "i", 6: "I", 7: "f", 9: "d", 12: "q", 13: "Q"}
_ENCODINGS = {1: "utf-8", 2: "utf-8", 4: "utf-16", 16: "utf-8", 17: "utf-16", 18: "utf-32"}
_CELL, _STRUCT, _CHAR = 1, 2, 4
_NUMERIC_CLASSES = range(6, 16)
_IS_LOGICAL, _IS_COMPLEX = 0x200, 0x800


def read_regions(path: Path, subset: str) -> dict[str, Any]:
    """Return ``im2rid``, ``rid2r`` and ``tid2p`` from one struct or from indexed cells."""
    variables = _read_variables(path)
    names = ("im2rid", "rid2r", "tid2p")
    try:
        if "region_description" in variables:
            maps = {name: _by_id(variables["region_description"][name]) for name in names}
        else:
            _join_slices(variables)
            maps = {name: _indexed(variables, f"{subset}_{name}") for name in names}
    except (LookupError, AttributeError, TypeError):
        raise InputError(
            "nlvd:annotationLayout",
            f"{path} must hold region_description with the fields im2rid, rid2r and tid2p, or "
            f"each of them as {subset}_<field> with {subset}_<field>_index.",
        ) from None
    maps["im2rid"] = {key: _listed(ids) for key, ids in maps["im2rid"].items()}
    return maps


def read_queries(path: Path) -> dict[str, Any]:
    """Return the text ids of each image from a level file."""
    queries = _read_variables(path).get("im2p")
    if not isinstance(queries, dict):
        message = f"{path} must hold im2p, a struct with a list of text ids for each image."
        raise InputError("nlvd:annotationLayout", message)
    return {key: _listed(ids) for key, ids in _by_id(queries).items()}


def _read_variables(path: Path) -> dict[str, Any]:
    try:
        content = path.read_bytes()
        if content[124:128] not in _VERSION_7_3:
            return parse_variables(content)
    except (OSError, ValueError) as error:
        message = f"{path} cannot be read as a MAT file ({error}). Download or save it again."
        raise InputError("nlvd:matFile", message) from None
    raise InputError(
        "nlvd:matVersion",
        f"{path} is a MAT 7.3 (HDF5) file. Save it with save(..., '-v7'), or use the JSON form.",
    )


def _join_slices(variables: dict[str, Any]) -> None:
    """Rebuild the variables that were too large for MAT version 7 and were saved in slices."""
    # Last to first, because a slice may itself have been sliced.
    for sliced in reversed(_listed(variables.get("sv_", []))):
        variables[sliced["name"]] = [item for name in sliced["var"] for item in variables.pop(name)]


def _indexed(variables: dict[str, Any], name: str) -> dict[str, Any]:
    by_position = dict(enumerate(variables[name], start=1))
    return {key: by_position[at] for key, at in _by_id(variables[f"{name}_index"]).items()}


def _by_id(fields: dict[str, Any]) -> dict[str, Any]:
    return {name.removeprefix("x"): value for name, value in fields.items()}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def parse_variables(content: bytes) -> dict[str, Any]:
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
