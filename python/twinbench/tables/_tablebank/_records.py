"""A list of JSON objects, read a column at a time."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints, is_first
from twinbench.core.run import Run

LARGEST_COORDINATE = limit("coordinate", "tablebank")
LISTS = (list, tuple, np.ndarray)


class Records:
    """A refusal names the record at fault. In a check it is listed, and cleared from `sound`."""

    def __init__(self, rows: Any, source: str, noun: str, cause: str, run: Run) -> None:
        self._source, self._noun, self._cause = source, noun, f"tablebank:{cause}"
        self._run = run
        if not isinstance(rows, list | tuple):
            raise InputError(self._cause, f"{source} must have a list with one object per {noun}.")
        self.rows: Sequence[Any] = rows
        self.sound = np.ones(len(rows), bool)
        if set(map(type, rows)) - {dict}:
            self._require(lambda row: isinstance(row, Mapping), rows, "to be an object")
            self.rows = [row if isinstance(row, Mapping) else {} for row in rows]

    def column(self, key: str) -> list[Any]:
        """Return the value under `key` in each record, or None."""
        return [row.get(key) for row in self.rows]

    def texts(self, key: str) -> list[str]:
        """Return the text under `key`, which each record must have."""
        texts = self.column(key)
        self._require(lambda text: isinstance(text, str) and bool(text), texts, f"a {key}")
        return texts

    def ids(self, key: str) -> Ints:
        """Return the whole number under `key`, which may be written as text."""
        values = [
            float(value) if isinstance(value, str) and value.isdecimal() else value
            for value in self.column(key)
        ]
        ids = _as_numbers(values)
        whole = (np.abs(ids) < 2**53) & (ids == np.trunc(ids))
        self._refuse(np.flatnonzero(~whole), f"an {key} that is a whole number")
        return np.where(whole, ids, 0).astype(np.int64)

    def distinct_ids(self, key: str) -> Ints:
        """Return `ids` that no two records may share."""
        ids = self.ids(key)
        self._refuse(np.flatnonzero(~is_first(ids)), f"an {key} of its own")
        return ids

    def require_either(self, first: str, second: str) -> None:
        """Refuse a record that has neither key."""

        def has_either(row: Any) -> bool:
            return row.get(first) is not None or row.get(second) is not None

        self._require(has_either, self.rows, f"{first} or {second}")

    def nested(self, key: str, wanted: str) -> tuple[Ints, list[Any]]:
        """Return the record and the value of each member of the lists under `key`."""
        lists = [() if value is None else value for value in self.column(key)]
        self._require(is_list, lists, wanted)
        owner = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), np.int64))
        return owner, list(chain.from_iterable(lists))

    def numbers(self, key: str, default: float) -> Floats:
        """Return the finite number under `key`, or `default` where there is none."""
        numbers = _as_numbers([default if value is None else value for value in self.column(key)])
        self._refuse(np.flatnonzero(~np.isfinite(numbers)), f"a {key} that is a finite number")
        return numbers

    def matrix(self, lists: list[Any], width: int, wanted: str, owner: Ints) -> Floats:
        """Return lists of `width` coordinates as rows; `owner` has the record of each."""
        if set(map(type, lists)) - {list} or set(map(len, lists)) - {width}:
            lists = [row if is_list(row) and len(row) == width else [None] * width for row in lists]
        matrix = _as_numbers(list(chain.from_iterable(lists))).reshape(-1, width)
        faulty = owner[~(np.abs(matrix) <= LARGEST_COORDINATE).all(axis=1)]
        self._refuse(faulty, wanted)
        return matrix

    def bboxes(self, chosen: Ints) -> Floats:
        """Return the bbox of the chosen records, as rows (x, y, width, height)."""
        lists = [self.rows[row].get("bbox") for row in chosen.tolist()]
        return self.matrix(lists, 4, "a bbox of four finite numbers, none beyond 1e9", chosen)

    def _require(self, holds: Callable[[Any], bool], values: Sequence[Any], wanted: str) -> None:
        self._refuse(np.flatnonzero(~np.fromiter(map(holds, values), bool, len(values))), wanted)

    def _refuse(self, rows: Ints, wanted: str) -> None:
        def error_of(k: int) -> InputError:
            place = f"{self._source}: {self._noun} {new[k] + 1} (counting from 1)"
            return InputError(self._cause, f"{place} needs {wanted}.")

        new = rows[self.sound[rows]]
        self.sound[new] = False
        self._run.refuse_each(new.size, error_of)


def is_list(value: Any) -> bool:
    """Tell whether a value has members; an array of no dimensions has none."""
    return isinstance(value, LISTS) and getattr(value, "ndim", 1) > 0


def _as_numbers(values: list[Any]) -> Floats:
    """Return NaN for all that is not a number."""
    if set(map(type, values)) <= {int, float}:
        try:
            return np.array(values, np.float64)
        except OverflowError:
            pass
    return np.fromiter(map(_as_number, values), np.float64, len(values))


def _as_number(value: Any) -> float:
    value = value.tolist() if hasattr(value, "tolist") else value
    try:
        # `float` alone would take true for 1 and "3" for 3.
        return np.nan if isinstance(value, bool | str | bytes) else float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan
