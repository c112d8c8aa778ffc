"""Lists of records, such as JSON objects, read a column at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted, is_first
from twinbench.core.run import Names, Run, Source
from twinbench.formats import json_lines
from twinbench.formats.files import is_path
from twinbench.formats.json import parse_json, read_json
from twinbench.formats.text import read_bytes

Ids = Sequence[str] | Ints
Texts = NDArray[np.object_]

_LISTS = (list, tuple, np.ndarray)


class RecordList:
    """A list of records, as `read` returns it. Each method gives one key of all n as a column.

    A record that lacks what is asked for is refused as ``BENCHMARK:record``, with a message that
    names the file and the record. `check` lists each such record once and goes on, and so does a
    list that sets them aside: the columns keep their length, and have 0 or empty text in place of
    a faulty value.

    Attributes:
        count: The number of records, n.
        sound: (n,) booleans that mark the records in which no fault has been found so far.
    """

    def __init__(
        self,
        items: object,
        source: str,
        noun: str,
        cause: str,
        run: Run,
        set_aside: bool = False,
        lone_key: str = "",
    ) -> None:
        # MATLAB's jsonencode writes a list of one as its member, which `lone_key` then identifies.
        self._collapsed = int(bool(lone_key) and isinstance(items, Mapping) and lone_key in items)
        items = [items] if self._collapsed else items
        if not isinstance(items, list | tuple):
            message = f"{source} must have a list with one object per {noun}: [{{...}}, {{...}}]."
            raise InputError(cause, message)
        self._source, self._noun, self._cause = source, noun, cause
        self._report = run.set_aside if set_aside else run.refuse
        self._items: Sequence[Any] = items
        self.count = len(items)
        self.sound: Bools = np.ones(self.count, bool)
        if set(map(type, items)) - {dict}:
            are_objects = _marks(isinstance(item, Mapping) for item in items)
            self.require(are_objects, "to be an object, whole and well formed")
            self._items = [item if isinstance(item, Mapping) else {} for item in items]

    def ids(self, key: str, distinct: bool = False) -> Ints:
        """Return the (n,) whole numbers under `key`, each smaller than 2**53 in size.

        7.0 and the text ``"7"`` are 7. With `distinct`, no two records may have the same.
        """
        values = self.unchecked_ids(key)
        whole = ~np.isnan(values)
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
        numbers = self.unchecked_numbers(key)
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
        rows, owner = _members(self._column(key))
        values = _as_rows(rows, width)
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
        self._report(
            self._cause,
            faulty,
            lambda row: f"{self._source}: {self._noun} {row + 1} (counting from 1) needs {wanted}.",
        )

    def has(self, key: str) -> Bools:
        """Mark the records that have anything but null under `key`.

        :meta private:
        """
        return _marks(value is not None for value in self._column(key))

    def are_empty(self, key: str) -> Bools:
        """Mark the records that have nothing, null or ``[]``, which is MATLAB's null, under `key`.

        :meta private:
        """
        return _marks(v is None or (_is_list(v) and not len(v)) for v in self._column(key))

    def are_set(self, key: str) -> Bools:
        """Mark the records that have true or a number above 0 under `key`.

        :meta private:
        """
        values = self._column(key)
        return _marks(value is True for value in values) | (_as_numbers(values) > 0)

    def collapsed_lists(self) -> int:
        """Count the lists of one that were given as their member, in what has been read so far.

        :meta private:
        """
        return self._collapsed

    def spellings(self, key: str) -> Texts:
        """Return each whole number in its plain digits, other text as it is, and else empty text.

        :meta private:
        """
        ids = self.unchecked_ids(key)
        whole = ~np.isnan(ids)
        spelt = np.array([""] * self.count if whole.all() else self.unchecked_texts(key), object)
        distinct, place = np.unique(ids[whole].astype(np.int64), return_inverse=True)
        spelt[whole] = np.array([*map(str, distinct.tolist())], object)[place]
        return spelt

    def unchecked_ids(self, key: str) -> Floats:
        """Return `ids` with NaN in place of a refusal.

        :meta private:
        """
        given = self._column(key)
        values = _as_numbers(
            [float(v) if isinstance(v, str) and _is_digits(v) else v for v in given]
        )
        return np.where((np.abs(values) < 2**53) & (values == np.trunc(values)), values, np.nan)

    def unchecked_texts(self, key: str) -> list[str]:
        """Return `texts` with empty text in place of a refusal.

        :meta private:
        """
        return [value if isinstance(value, str) else "" for value in self._column(key)]

    def unchecked_numbers(self, key: str) -> Floats:
        """Return `numbers` with NaN in place of all that is not a number.

        :meta private:
        """
        return _as_numbers(self._column(key))

    def unchecked_matrix(self, key: str, width: int) -> Floats:
        """Return `matrix` with NaN in place of a refusal.

        :meta private:
        """
        return _as_rows(self._column(key), width)

    def unchecked_lists(self, key: str) -> tuple[Floats, Ints, Ints]:
        """Read under `key` lists of numbers of any length; a flat list of numbers is one of them.

        Returns:
            All numbers end to end, with NaN for other values, and each list's length and record.
            What is not a list has the length 0.

        :meta private:
        """
        given = self._column(key)
        are_flat = [_is_list(v) and len(v) > 0 and not _is_list(v[0]) for v in given]
        self._collapsed += sum(are_flat)
        rows, owner = _members(
            [[v] if flat else v for v, flat in zip(given, are_flat, strict=True)]
        )
        rows = [row if _is_list(row) else () for row in rows]
        lengths = np.fromiter(map(len, rows), np.int64)
        return _as_numbers(list(chain.from_iterable(rows))), lengths, owner

    def _column(self, key: str) -> list[Any]:
        return [item.get(key) for item in self._items]


def read(source: Source, noun: str, run: Run, set_aside: bool = False) -> RecordList:
    """Read a list of records, whose columns are then taken by key.

    Args:
        source: The path of a JSON list of objects or, if its name ends in ``.jsonl``, of one
            object a line; either may be gzipped. Or the same list in memory, of dicts that may
            hold arrays. Or, as an `Evaluator` passes it, a dict from each item's key to its
            record; the key is put under the names in the entry's ``batch_keys``.
        noun: What messages call one record, such as ``"answer"``.
        run: The run that the benchmark's function was given.
        set_aside: True for a prediction: a faulty record, or a damaged line of ``.jsonl``, is then
            noted and not refused. Use the list's ``sound`` to let those records earn nothing.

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
        items = _read_json_lines(name, run, set_aside) if is_lines else read_json(name, run)
    elif isinstance(source, Mapping):
        names = [key["name"] for key in run.entry.batch_keys]
        items = [_with_key(item, names, key) for key, item in source.items()]
    return RecordList(items, name, noun, f"{run.entry.name}:record", run, set_aside)


def line_up(
    given: Ids,
    wanted: Ids,
    run: Run,
    unknown_code: str,
    names: Names | None = None,
    no_match: Callable[[], str] | None = None,
    sound: Bools | None = None,
) -> Ints:
    """Return the row of each `given` id among the distinct `wanted` ones, from 0, or -1.

    Ids are lists of text or arrays of whole numbers. Those that are not wanted are counted under
    the note `unknown_code`, whose ``{first}`` is the first of them, or its entry in `names`. Where
    records were set aside, give their list's `sound`: a faulty id then draws no second complaint.

    Raises:
        InputError: No id is wanted (``BENCHMARK:noMatch``). ``no_match()`` may word it.
    """
    if isinstance(given, np.ndarray) and isinstance(wanted, np.ndarray):
        order = np.argsort(wanted)
        rows = np.append(order, -1)[find_sorted(given, wanted[order])]
    else:
        place = {name: k for k, name in enumerate(wanted)}
        rows = np.array([place.get(name, -1) for name in given], np.int64)
    unknown = (rows < 0) if sound is None else (rows < 0) & sound
    if (rows < 0).all() and (unknown.any() or not rows.size):
        message = no_match() if no_match else _no_match(given, wanted)
        raise InputError(f"{run.entry.name}:noMatch", message)
    run.note(unknown_code, unknown, given if names is None else names)
    return rows


def _no_match(given: Ids, wanted: Ids) -> str:
    if not (len(given) and len(wanted)):
        return f"The {'ground truth' if len(given) else 'prediction'} is empty."
    return (
        f"The prediction answers nothing in the ground truth: its first id is {given[0]}, and the"
        f" ground truth's is {wanted[0]}."
    )


def _read_json_lines(path: str, run: Run, set_aside: bool) -> object:
    data = read_bytes(path, run)
    try:
        items, mended = parse_json(json_lines.as_list(data), path)
    except InputError:
        if not set_aside:
            raise
        items, mended = parse_json(json_lines.as_list(json_lines.without_damage(data)), path)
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


def _members(values: list[Any]) -> tuple[list[Any], Ints]:
    """Return what the lists hold, and the list of each. Any other value is one faulty member."""
    lists: list[Any] = [() if v is None else v if _is_list(v) else [None] for v in values]
    owner = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64))
    return list(chain.from_iterable(lists)), owner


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
