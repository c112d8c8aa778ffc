"""Lists of records, such as JSON objects, read a column at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted, is_first
from twinbench.core.run import Names, Run, Source
from twinbench.formats.files import is_path
from twinbench.formats.json import parse_json, read_json
from twinbench.formats.text import read_bytes

Ids = Sequence[str] | Ints

_LISTS = (list, tuple, np.ndarray)


class RecordList:
    """A list of records, as `read` returns it. Each method gives one key of all n as a column.

    A record that lacks what is asked for is refused as ``BENCHMARK:record``, with a message that
    names the file and the record. `check` lists each such record once and goes on: the columns
    keep their length, and have 0 or empty text in place of a faulty value.

    Attributes:
        count: The number of records, n.
        sound: (n,) booleans that mark the records which have not been refused so far.
    """

    def __init__(self, items: object, source: str, noun: str, cause: str, run: Run) -> None:
        if not isinstance(items, list | tuple):
            raise InputError(cause, f"{source} must have a list with one object per {noun}.")
        self._source, self._noun, self._cause, self._run = source, noun, cause, run
        self._items: Sequence[Any] = items
        self.count = len(items)
        self.sound: Bools = np.ones(self.count, bool)
        if set(map(type, items)) - {dict}:
            self.require(_marks(isinstance(item, Mapping) for item in items), "to be an object")
            self._items = [item if isinstance(item, Mapping) else {} for item in items]

    def ids(self, key: str, distinct: bool = False) -> Ints:
        """Return the (n,) whole numbers under `key`, each smaller than 2**53 in size.

        7.0 and the text ``"7"`` are 7. With `distinct`, no two records may have the same.
        """
        values = _as_numbers(
            [
                float(value) if isinstance(value, str) and _is_digits(value) else value
                for value in self._column(key)
            ]
        )
        whole = (np.abs(values) < 2**53) & (values == np.trunc(values))
        self.require(whole, f"{_a(key)} that is a whole number")
        if distinct:
            self.require(is_first(values), f"{_a(key)} of its own")
        return np.where(whole, values, 0).astype(np.int64)

    def texts(self, key: str, distinct: bool = False) -> list[str]:
        """Return the n texts under `key`. With `distinct`, no two records may have the same."""
        values = self._column(key)
        is_text = _marks(isinstance(value, str) for value in values)
        self.require(is_text, f"{_a(key)} that is text")
        texts = [value if isinstance(value, str) else "" for value in values]
        if distinct:
            rows = np.flatnonzero(is_text)
            self.require(is_first(np.array(texts, object)[rows]), f"{_a(key)} of its own", rows)
        return texts

    def numbers(self, key: str, default: float | None = None) -> Floats:
        """Return the (n,) finite numbers under `key`. Text, true and false are not numbers.

        A record without the key, or with null, gets `default`. If there is none, it is refused.
        """
        numbers = _as_numbers(self._column(key))
        holds = np.isfinite(numbers)
        numbers[~holds] = 0
        if default is not None and not holds.all():
            absent = ~self.has(key)
            numbers[absent], holds[absent] = default, True
        self.require(holds, f"{_a(key)} that is a finite number")
        return numbers

    def matrix(self, key: str, width: int) -> Floats:
        """Return (n, width): under `key`, each record has a list of `width` finite numbers."""
        values = self.unchecked_matrix(key, width)
        holds = np.asarray(np.isfinite(values).all(axis=1))
        self.require(holds, f"{_a(key)} of {width} finite numbers")
        values[~holds] = 0
        return values

    def nested(self, key: str, width: int) -> tuple[Floats, Ints]:
        """Read under `key` a list of any number of rows, each of `width` finite numbers.

        A record without the key, or with null, has no rows.

        Returns:
            The (m, width) rows of all records in order, and the (m,) record of each, from 0.
        """
        values, owner = self.unchecked_nested(key, width)
        holds = np.asarray(np.isfinite(values).all(axis=1))
        self.require(holds, f"{key} to be a list of lists, each {width} finite numbers", owner)
        values[~holds] = 0
        return values, owner

    # What follows is for twinbench's own code, and may change.

    def require(self, holds: Bools, wanted: str, owner: Ints | None = None) -> None:
        """Refuse as "needs `wanted`" where `holds` is false; `owner` has the record of each mark.

        :meta private:
        """
        faulty = np.zeros(self.count, bool)
        faulty[~holds if owner is None else owner[~holds]] = True
        faulty &= self.sound
        self.sound &= ~faulty
        self._run.refuse(
            self._cause,
            faulty,
            lambda row: f"{self._source}: {self._noun} {row + 1} (counting from 1) needs {wanted}.",
        )

    def has(self, key: str) -> Bools:
        """Mark the records that have anything but null under `key`.

        :meta private:
        """
        return _marks(value is not None for value in self._column(key))

    def are_true(self, key: str) -> Bools:
        """Mark the records that have true under `key`.

        :meta private:
        """
        return _marks(value is True for value in self._column(key))

    def unchecked_matrix(self, key: str, width: int, chosen: Ints | None = None) -> Floats:
        """Return `matrix`, or its `chosen` rows, with NaN in place of a refusal.

        :meta private:
        """
        lists = self._column(key)
        return _as_rows(lists if chosen is None else [lists[k] for k in chosen.tolist()], width)

    def unchecked_nested(
        self, key: str, width: int, allows_more: bool = False
    ) -> tuple[Floats, Ints]:
        """Return `nested` with NaN in place of a refusal. With `allows_more`, long rows are cut.

        :meta private:
        """
        # What is not a list becomes one faulty row.
        lists: list[Any] = [
            () if value is None else value if _is_list(value) else [None]
            for value in self._column(key)
        ]
        owner = np.repeat(np.arange(self.count), np.fromiter(map(len, lists), np.int64))
        rows: list[Any] = list(chain.from_iterable(lists))
        if allows_more:
            rows = [row[:width] if _is_list(row) else None for row in rows]
        return _as_rows(rows, width), owner

    def _column(self, key: str) -> list[Any]:
        return [item.get(key) for item in self._items]


def read(source: Source, noun: str, run: Run) -> RecordList:
    """Read a list of records, whose columns are then taken by key.

    Args:
        source: The path of a JSON list of objects or, if its name ends in ``.jsonl``, of one
            object a line; either may be gzipped. Or the same list in memory, of dicts that may
            hold arrays. Or, as an `Evaluator` passes it, a dict from each item's key to its
            record; the key is put under the names in the entry's ``batch_keys``.
        noun: What messages call one record, such as ``"answer"``.
        run: The run that the benchmark's function was given.

    Raises:
        InputError: The file cannot be read, or is not a list of objects (``BENCHMARK:record``).

    Example:
        >>> answers = read([{"id": "a", "box": [0, 0, 4, 3]}], "answer", run)
        >>> answers.texts("id", distinct=True), answers.matrix("box", 4).shape
        (['a'], (1, 4))
    """
    items: object = source
    name = "The list in memory"
    if is_path(source):
        name = os.fspath(source)
        is_lines = name.lower().endswith((".jsonl", ".jsonl.gz"))
        items = _read_json_lines(name, run) if is_lines else read_json(name, run)
    elif isinstance(source, Mapping):
        names = [key["name"] for key in run.entry.batch_keys]
        items = [_with_key(item, names, key) for key, item in source.items()]
    return RecordList(items, name, noun, f"{run.entry.name}:record", run)


def line_up(
    given: Ids,
    wanted: Ids,
    run: Run,
    unknown_code: str,
    names: Names | None = None,
    no_match: Callable[[], str] | None = None,
) -> Ints:
    """Return the row of each `given` id among the distinct `wanted` ones, from 0, or -1.

    Ids are lists of text or arrays of whole numbers. Those that are not wanted are counted under
    the note `unknown_code`, whose ``{first}`` is the first of them, or its entry in `names`.

    Raises:
        InputError: No id is wanted (``BENCHMARK:noMatch``). ``no_match()`` may word it.
    """
    if isinstance(given, np.ndarray) and isinstance(wanted, np.ndarray):
        order = np.argsort(wanted)
        rows = np.append(order, -1)[find_sorted(given, wanted[order])]
    else:
        place = {name: k for k, name in enumerate(wanted)}
        rows = np.array([place.get(name, -1) for name in given], np.int64)
    if (rows < 0).all():
        message = no_match() if no_match else _no_match(given, wanted)
        raise InputError(f"{run.entry.name}:noMatch", message)
    run.note(unknown_code, rows < 0, given if names is None else names)
    return rows


def _no_match(given: Ids, wanted: Ids) -> str:
    if not (len(given) and len(wanted)):
        return f"The {'ground truth' if len(given) else 'prediction'} is empty."
    return (
        f"The prediction answers nothing in the ground truth: its first id is {given[0]}, and the"
        f" ground truth's is {wanted[0]}."
    )


def _read_json_lines(path: str, run: Run) -> object:
    """Parse the lines as one list. Each stays in its place, so an error names the right one."""
    *lines, last = read_bytes(path, run).rstrip(b" \t\n").split(b"\n")
    parted = [line + b"," if line.strip(b" \t") else line for line in lines]
    items, mended = parse_json(b"[" + b"\n".join([*parted, last]) + b"]", path)
    run.note("lenient-json", mended, file=Path(path).name)
    return items


def _with_key(item: object, names: list[str], key: object) -> object:
    parts = key if isinstance(key, tuple) else (key,)
    return {**item, **dict(zip(names, parts, strict=False))} if isinstance(item, Mapping) else item


def _a(key: str) -> str:
    return f"an {key}" if key.startswith(tuple("aeiou")) else f"a {key}"


def _marks(flags: Iterable[bool]) -> Bools:
    return np.fromiter(flags, bool)


def _is_digits(text: str) -> bool:
    return text.isascii() and text.isdecimal()


def _is_list(value: Any) -> bool:
    """Tell whether a value has members; an array of no dimensions has none."""
    return isinstance(value, _LISTS) and getattr(value, "ndim", 1) > 0


def _as_rows(lists: list[Any], width: int) -> Floats:
    """Return a row of NaN for all that is not a list of this width."""
    if set(map(type, lists)) - {list} or set(map(len, lists)) - {width}:
        lists = [row if _is_list(row) and len(row) == width else [np.nan] * width for row in lists]
    return _as_numbers(list(chain.from_iterable(lists))).reshape(-1, width)


def _as_numbers(values: list[Any]) -> Floats:
    """Return NaN for all that is not a number."""
    if set(map(type, values)) <= {int, float, type(None)}:
        with suppress(OverflowError):
            return np.array(values, np.float64)
    return np.fromiter(map(_as_number, values), np.float64, len(values))


def _as_number(value: Any) -> float:
    value = value.tolist() if hasattr(value, "tolist") else value
    try:
        # `float` alone would take true for 1 and "3" for 3.
        return np.nan if isinstance(value, bool | str | bytes) else float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan
