"""Lists of records, such as JSON objects, read a column at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted, is_first, starts_of
from twinbench.core.run import Names, Run, Source
from twinbench.formats.files import is_path
from twinbench.formats.json_columns import Column, Parsed
from twinbench.formats.record_files import read_content

Ids = Sequence[str] | Ints
Texts = NDArray[np.object_]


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
        if not isinstance(items, Column):
            items = Parsed([items if isinstance(items, list | tuple | Mapping) else None])
        # MATLAB's jsonencode writes a list of one as its member, which `lone_key` then identifies.
        self._collapsed = int(bool(lone_key) and items.has_key(lone_key))
        if not (self._collapsed or items.are_lists()[0]):
            message = f"{source} must have a list with one object per {noun}: [{{...}}, {{...}}]."
            raise InputError(cause, message)
        self._source, self._noun, self._cause = source, noun, cause
        self._report = run.set_aside if set_aside else run.refuse
        self._items = items if self._collapsed else items.members()[0]
        self.count = len(self._items)
        self.sound: Bools = np.ones(self.count, bool)
        self.require(self._items.are_objects(), "to be an object, whole and well formed")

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
        texts, is_text = self.unchecked_texts(key), self.column(key).texts()[1] >= 0
        self.require(is_text, f"{_a(key)} that is text")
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
        given = self.column(key)
        rows, counts = given.members()
        is_stray = _are_strays(given)
        values = np.insert(_as_rows(rows, width), starts_of(counts)[is_stray], np.nan, axis=0)
        owner = np.repeat(np.arange(self.count), counts + is_stray)
        holds = np.asarray(np.isfinite(values).all(axis=1))
        self.require(holds, f"{key} to be a list of lists, each {width} finite numbers", owner)
        values[~holds] = 0
        return values, owner

    # What follows is for twinbench's own code, and may change.

    def require(self, holds: Bools, wanted: str, owner: Ints | None = None) -> None:
        """Refuse as "needs `wanted`" where `holds` is false; `owner` has the record of each mark.

        :meta private:
        """
        if holds.all():
            return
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
        return ~self.column(key).are_null()

    def are_empty(self, key: str) -> Bools:
        """Mark the records that have nothing, null or ``[]``, which is MATLAB's null, under `key`.

        :meta private:
        """
        given = self.column(key)
        return np.asarray(given.are_null() | (given.are_lists() & (given.members()[1] == 0)))

    def are_set(self, key: str) -> Bools:
        """Mark the records that have true or a number above 0 under `key`.

        :meta private:
        """
        given = self.column(key)
        return given.are_true() | (given.numbers() > 0)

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
        distinct, place = _distinct(ids[whole].astype(np.int64))
        spelt[whole] = np.array([*map(str, distinct.tolist())], object)[place]
        return spelt

    def unchecked_ids(self, key: str) -> Floats:
        """Return `ids` with NaN in place of a refusal.

        :meta private:
        """
        given = self.column(key)
        values, (texts, place) = given.numbers(), given.texts()
        if texts:
            digits = np.array([float(text) if _is_digits(text) else np.nan for text in texts])
            values = np.where(place < 0, values, digits[place])
        return np.where(_are_whole(values), values, np.nan)

    def labels(self, key: str) -> tuple[list[str], Ints]:
        """Return a list of texts, which may repeat, and each record's place in it or -1.

        Text stays as it is, and a whole number is its plain digits. Empty text has no place.

        :meta private:
        """
        given = self.column(key)
        values, (texts, place) = given.numbers(), given.texts()
        if "" in texts:
            place[np.array([*texts, ""], object)[place] == ""] = -1
        is_whole = _are_whole(values)
        distinct, number_place = _distinct(values[is_whole].astype(np.int64))
        place[is_whole] = len(texts) + number_place
        return [*texts, *map(str, distinct.tolist())], place

    def unchecked_texts(self, key: str) -> list[str]:
        """Return `texts` with empty text in place of a refusal.

        :meta private:
        """
        texts, place = self.column(key).texts()
        return [*np.array([*texts, ""], object)[place]]

    def unchecked_numbers(self, key: str) -> Floats:
        """Return `numbers` with NaN in place of all that is not a number.

        :meta private:
        """
        return self.column(key).numbers()

    def unchecked_matrix(self, key: str, width: int) -> Floats:
        """Return `matrix` with NaN in place of a refusal.

        :meta private:
        """
        return _as_rows(self.column(key), width)

    def unchecked_lists(self, key: str) -> tuple[Floats, Ints, Ints]:
        """Read under `key` lists of numbers of any length; a flat list of numbers is one of them.

        Returns:
            All numbers end to end, with NaN for other values, and each list's length and record.
            What is not a list has the length 0.

        :meta private:
        """
        given = self.column(key)
        rows, counts = given.members()
        inner, lengths = rows.members()
        owner = np.repeat(np.arange(self.count), counts)
        is_flat = _are_strays(given)
        is_flat[counts > 0] = ~rows.are_lists()[starts_of(counts)[counts > 0]]
        self._collapsed += int(np.count_nonzero(is_flat & (counts > 0)))
        if not is_flat.any():
            return inner.numbers(), lengths, owner

        # The flat lists join the others, and all are put back in the order of their records.
        in_flat = is_flat[owner]
        values = np.append(inner.numbers()[np.repeat(~in_flat, lengths)], rows.numbers()[in_flat])
        lengths = np.append(lengths[~in_flat], counts[is_flat])
        owner = np.append(owner[~in_flat], np.flatnonzero(is_flat))
        order = np.argsort(owner, kind="stable")
        by_record = np.argsort(np.repeat(owner, lengths), kind="stable")
        return values[by_record], lengths[order], owner[order]

    def column(self, key: str) -> Column:
        """Return the values under `key`, for other modules of `formats`.

        :meta private:
        """
        return self._items.field(key)


def read(source: Source, noun: str, run: Run, set_aside: bool = False) -> RecordList:
    """Read a list of records, whose columns are then taken by key.

    Args:
        source: The path of a JSON list of objects, or of JSON Lines with one object a line;
            either may be gzipped. Or the same list in memory, of dicts that may
            hold arrays. Or, as an `Evaluator` passes it, a dict from each item's key to its
            record; the key is put under the names in the entry's ``batch_keys``.
        noun: What messages call one record, such as ``"answer"``.
        run: The run that the benchmark's function was given.
        set_aside: True for a prediction: a faulty record, or a damaged JSON line, is then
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
        items = read_content(name, run, set_aside)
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
        place = dict(zip(wanted, range(len(wanted)), strict=True))
        rows = np.fromiter(map(place.get, given, repeat(-1)), np.int64, len(given))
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


def _with_key(item: object, names: list[str], key: object) -> object:
    parts = key if isinstance(key, tuple) else (key,)
    return {**item, **dict(zip(names, parts, strict=False))} if isinstance(item, Mapping) else item


def _a(key: str) -> str:
    return f"an {key}" if key.startswith(tuple("aeiou")) else f"a {key}"


def _is_digits(text: str) -> bool:
    return text.isascii() and text.isdecimal()


def _are_whole(values: Floats) -> Bools:
    return np.asarray((np.abs(values) < 2**53) & (values == np.trunc(values)))


def _distinct(numbers: Ints) -> tuple[Ints, Ints]:
    """Return the distinct numbers and the place of each. Small ones, as ids are, need no sort."""
    if numbers.min(initial=0) < 0 or numbers.max(initial=0) > 4 * numbers.size:
        return np.unique(numbers, return_inverse=True)
    is_used = np.bincount(numbers) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[numbers]


def _are_strays(lists: Column) -> Bools:
    """Mark what stands in place of a list. It counts as one faulty member."""
    return ~lists.are_lists() & ~lists.are_null()


def _as_rows(lists: Column, width: int) -> Floats:
    """Return a row of NaN for all that is not a list of this width."""
    members, counts = lists.members()
    fits = counts == width
    if fits.all():
        return members.numbers().reshape(-1, width)
    rows = np.full((fits.size, width), np.nan)
    rows[fits] = members.numbers()[np.repeat(fits, counts)].reshape(-1, width)
    return rows
