"""JSON as columns, each with all the values that lie at one path.

`Scanned` columns come from the native scan, which builds no object for a value. `Parsed` is their
portable twin, with the same methods. It also serves what is not plain enough for the scan, and
content in memory.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.formats.files import PathLike
from twinbench.formats.json import parse_json
from twinbench.formats.text import read_bytes
from twinbench.kernels.backends import choose, native

_LISTS = (list, tuple, np.ndarray)
_MEMBERS, _NUMBERS = -1, -2  # in place of a key, as in columns.hpp


@dataclass(frozen=True)
class Parsed:
    """A column of Python's values. A list may be a tuple or an array, and an object any mapping."""

    values: Sequence[Any]

    def __len__(self) -> int:
        return len(self.values)

    def are_null(self) -> Bools:
        """Mark null, and the rows whose key is absent."""
        return _marks(value is None for value in self.values)

    def are_true(self) -> Bools:
        """Mark true."""
        return _marks(value is True for value in self.values)

    def are_lists(self) -> Bools:
        """Mark the lists."""
        return _marks(map(_is_list, self.values))

    def are_objects(self) -> Bools:
        """Mark the objects."""
        if self._holds_only(dict):
            return np.ones(len(self), bool)
        return _marks(isinstance(value, Mapping) for value in self.values)

    def numbers(self) -> Floats:
        """Return a new array of the numbers, with NaN for all else."""
        if self._holds_only(int, float, type(None)):
            with suppress(OverflowError):
                return np.array(self.values, np.float64)
        return np.fromiter(map(_as_number, self.values), np.float64, len(self))

    def texts(self) -> tuple[list[str], Ints]:
        """Return a list of texts, which may repeat, and each row's place in it or -1."""
        if self._holds_only(int, float, type(None)):
            return [], np.full(len(self), -1)
        is_text = _marks(isinstance(value, str) for value in self.values)
        texts = [value for value in self.values if isinstance(value, str)]
        return texts, np.cumsum(is_text) * is_text - 1

    def members(self) -> tuple[Parsed, Ints]:
        """Return what the lists hold, end to end, and how many each row has."""
        lists = self.values
        if not self._holds_only(list):
            lists = [value if _is_list(value) else () for value in lists]
        return Parsed([*chain.from_iterable(lists)]), np.fromiter(map(len, lists), np.int64)

    def field(self, key: str) -> Parsed:
        """Return each row's value under `key`; null unless it is an object that has one."""
        if self._holds_only(dict):
            return Parsed([value.get(key) for value in self.values])
        return Parsed([v.get(key) if isinstance(v, Mapping) else None for v in self.values])

    def has_key(self, key: str) -> bool:
        """Tell whether any row is an object with `key`, even if that holds null."""
        return any(isinstance(value, Mapping) and key in value for value in self.values)

    def _holds_only(self, *types: type) -> bool:
        return set(map(type, self.values)) <= set(types)


@dataclass(frozen=True)
class Scanned:
    """A column as ``columns.hpp`` describes it. The methods are those of `Parsed`."""

    kinds: NDArray[np.uint8]
    values: Floats
    all_texts: list[str]  # of the whole document
    inside: dict[str | int, Scanned]  # by key, or under _MEMBERS or _NUMBERS

    def __len__(self) -> int:
        return self.kinds.size

    def are_null(self) -> Bools:
        return self._are("z") | self._are(" ")

    def are_true(self) -> Bools:
        return self._are("t")

    def are_lists(self) -> Bools:
        return self._are("[")

    def are_objects(self) -> Bools:
        return self._are("{")

    def numbers(self) -> Floats:
        return np.where(self._are("n"), self.values, np.nan)

    def texts(self) -> tuple[list[str], Ints]:
        if not self._are('"').any():
            return [], np.full(len(self), -1)
        places = np.where(self._are('"'), self.values, -1).astype(np.int64)
        is_used = np.zeros(len(self.all_texts) + 1, bool)
        is_used[places] = True
        used = [self.all_texts[place] for place in np.flatnonzero(is_used[:-1]).tolist()]
        return used, np.append(np.cumsum(is_used[:-1]) - 1, -1)[places]

    def members(self) -> tuple[Scanned, Ints]:
        return self._inner(_MEMBERS, 0), np.where(self._are("["), self.values, 0).astype(np.int64)

    def field(self, key: str) -> Scanned:
        return self._inner(key, len(self))

    def has_key(self, key: str) -> bool:
        return key in self.inside

    def numbered(self) -> tuple[Floats, Scanned]:
        """Return the keys and the values of a column that is one numbered list; else none."""
        source = self if self.kinds.tobytes() == b"#" else replace(self, inside={})
        return source._inner(_NUMBERS, 0).values, source._inner(_MEMBERS, 0)

    def _are(self, kind: str) -> Bools:
        return np.asarray(self.kinds == ord(kind))

    def _inner(self, key: str | int, count: int) -> Scanned:
        if key in self.inside:
            return self.inside[key]
        return Scanned(np.full(count, ord(" "), np.uint8), np.zeros(count), [], {})


Column = Parsed | Scanned


def read_columns(path: PathLike, run: Run) -> Column:
    """Return a JSON file as a column of one row, read as leniently as by `json.read_json`."""
    return parse_columns(read_bytes(path, run), path, run)


def parse_columns(data: bytes, path: PathLike, run: Run) -> Column:
    """Return `read_columns` of a file whose text is `data`."""
    if _may_scan(run) and (document := _scanned(data, numbered=False)):
        return document
    content, mended = parse_json(data, path)
    run.note("lenient-json", mended, file=Path(path).name)
    return Parsed([content])


def scan_numbered(path: PathLike, run: Run) -> Scanned | None:
    """Scan a file whose objects may have ids for keys, and take those as numbered lists.

    Return None unless the native scan can read it as it lies. `json.read_json` reads any other.
    """
    with suppress(OSError):
        return _scanned(Path(path).read_bytes(), numbered=True) if _may_scan(run) else None
    return None


def _may_scan(run: Run) -> bool:
    return choose(run.options["backend"], 1, may_fall_back=True).backend == "native"


def _scanned(data: bytes, numbered: bool) -> Scanned | None:
    """Return None for whatever the general reader must mend, or explain."""
    if (found := native().scan_columns(data, numbered)) is None:
        return None
    try:
        texts = orjson.loads(found[1])
    except orjson.JSONDecodeError:
        return None
    columns: list[Scanned] = []
    for parent, key, kinds, values in found[0]:
        columns.append(Scanned(kinds, values, texts, {}))
        if parent >= 0:
            columns[parent].inside[texts[key] if key >= 0 else key] = columns[-1]
    return columns[0]


def _marks(flags: Iterable[bool]) -> Bools:
    return np.fromiter(flags, bool)


def _is_list(value: Any) -> bool:
    """Tell whether a value has members; an array of no dimensions has none."""
    return isinstance(value, _LISTS) and getattr(value, "ndim", 1) > 0


def _as_number(value: Any) -> float:
    value = value.tolist() if hasattr(value, "tolist") else value
    try:
        # `float` alone would take true for 1 and "3" for 3.
        return np.nan if isinstance(value, bool | str | bytes) else float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan
