"""What each step of a benchmark is given: the options, the ground truth, the quirks, the notes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic, SupportsInt, TypeVar

import numpy as np
from numpy.typing import NDArray

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools
from twinbench.core.notes import Notes
from twinbench.core.options import Options, resolve_options
from twinbench.core.origin import Origin

if TYPE_CHECKING:
    import typing_extensions

    # The default lets code that never asks for the truth write a plain `Run`.
    Truth = typing_extensions.TypeVar("Truth", default=Any)
else:
    Truth = TypeVar("Truth")

Source = str | PathLike[str] | Mapping[Any, Any] | Sequence[Any]
"""A path, or the same content in memory."""

Marked = Bools | list[bool] | SupportsInt
"""A mark for each item, or just how many there are."""

Names = Sequence[Any] | NDArray[Any] | Callable[[int], Any]


@dataclass
class Run(Generic[Truth]):
    """One evaluation or check, as a benchmark's functions see it. twinbench makes it.

    Attributes:
        options: Every option by name, checked, with its default where none was given. Paths are
            absolute.
        is_check: True where `check` or `Evaluator.update` looks for faults. A reader may then
            skip what only a score needs.
    """

    _entry: catalog.Entry
    options: Options
    is_check: bool = False
    _notes: Notes = field(default_factory=Notes)
    _quirks: frozenset[str] | None = None
    _gt: Any = None
    _read_truth: Callable[[Source, Run[Truth]], Truth] | None = None
    _truth: Truth | None = None
    _is_exacting: bool = False  # whether a bad item is an error, as in ground truth or a writer
    _origin: Origin = field(default_factory=Origin)

    def settle(self, **options: Any) -> None:
        """Set options that the input decides, such as NLVD's level. The signature cites them."""
        self.options = self.options | options

    def truth(self, read_part: Callable[[Source, Run[Truth]], Truth] | None = None) -> Truth | None:
        """Return the ground truth, or None in a check without labels.

        It is read on first use, by `read_truth`. A benchmark that needs only a part of it for this
        prediction may give `read_part` to be called instead. An `Evaluator` has read it whole.
        """
        if self._truth is None and self._read_truth is not None:
            reader = self.for_truth()
            self._truth = (read_part or self._read_truth)(self._gt, reader)
            self.options = reader.options
        return self._truth

    def has(self, quirk: str) -> bool:
        """Tell whether a quirk is switched on. Ask in `score` or later: one reading serves all."""
        if quirk not in (self._quirks or ()):
            self._require(quirk, self._entry.quirks_of("published"), "quirk")
        if self._quirks is None:
            raise LookupError(f"Ask for {quirk} in score: one reading serves both protocols.")
        return quirk in self._quirks

    def note(self, code: str, marked: Marked, names: Names = (), **details: Any) -> None:
        """Count the `marked` items under a note or a quirk of the catalog entry.

        `marked` is a boolean array or a count, and nothing is noted for 0. The text's ``{count}``
        is their number, ``{first}`` is the first one's entry in `names` (or ``names(row)``), and
        `details` fill its other gaps. Repeats add up, and keep the first details.
        """
        self._require(code, self._entry.codes, "note or quirk")
        if not (self._notes.keeps(code) and len(rows := _rows(marked))):
            return
        if callable(names) or len(names):
            details["first"] = names(int(rows[0])) if callable(names) else names[rows[0]]
        self._notes.add(code, len(rows), details)

    def refuse(self, cause: str, marked: Marked, message_of: Callable[[int], str]) -> None:
        """Raise an `InputError` for the first of the `marked` items.

        `cause` is ``area:cause``, and ``message_of(row)`` says where the fault is and what to do.
        `check` lists the faults instead of raising, so the reader must go on without these items.
        """
        rows = _rows(marked)
        self._notes.refuse(len(rows), lambda k: InputError(cause, message_of(int(rows[k]))))

    def set_aside(self, cause: str, marked: Marked, message_of: Callable[[int], str]) -> None:
        """Report `marked` predicted items that cannot be used; the caller goes on without them.

        The note ``set-aside`` counts them and quotes the first one's message, and `check` lists
        them as faults. In ground truth they are refused. The arguments are those of `refuse`.
        """
        rows = _rows(marked)
        if self._is_exacting or self._notes.collects_faults:
            self.refuse(cause, marked, message_of)
        elif len(rows):
            self._notes.set_aside(cause, len(rows), message_of(int(rows[0])))

    # What follows is for twinbench's own code, and may change.

    @classmethod
    def of(cls, benchmark: str, /, **options: Any) -> Run[Any]:
        """Return a run without ground truth, for a writer or a test that calls a reader.

        :meta private:
        """
        entry = catalog.entry(benchmark)
        return cls(entry, resolve_options(entry.options, options), _is_exacting=True)

    @property
    def entry(self) -> catalog.Entry:
        """The benchmark's catalog entry.

        :meta private:
        """
        return self._entry

    @property
    def notes(self) -> Notes:
        """What has been noted so far.

        :meta private:
        """
        return self._notes

    @property
    def origin(self) -> Origin:
        """Where the paths were given, and how they were spelled.

        :meta private:
        """
        return self._origin

    @property
    def has_labels(self) -> bool:
        """Whether `truth` will give the ground truth; asking reads nothing.

        :meta private:
        """
        return self._read_truth is not None or self._truth is not None

    def refuse_error(self, error: InputError) -> None:
        """`refuse` one item, with an error that was caught.

        :meta private:
        """
        self._notes.refuse(1, lambda _: error)

    def set_aside_error(self, error: InputError) -> None:
        """`set_aside` one item, with an error that was caught.

        :meta private:
        """
        if self._is_exacting:
            self.refuse_error(error)  # As it is, since it may be of a subclass.
        else:
            self.set_aside(error.identifier.removeprefix("twinbench:"), 1, lambda _: str(error))

    def for_truth(self) -> Run[Truth]:
        """Return the run to read ground truth with: a check judges the submission alone.

        :meta private:
        """
        return replace(self.aside() if self._notes.collects_faults else self, _is_exacting=True)

    def aside(self) -> Run[Truth]:
        """Return this run with notes that nobody sees, for work that is done a second time.

        :meta private:
        """
        return replace(self, _notes=Notes())

    def under(self, quirks: frozenset[str] | None) -> Run[Truth]:
        """Return a copy with these quirks on, so that one reading can serve both protocols.

        :meta private:
        """
        return replace(self, _notes=self._notes.copy(), _quirks=quirks)

    def without_quirks(self, quirks: frozenset[str]) -> Run[Truth]:
        """Return this run with these quirks off too, and with notes that nobody sees.

        :meta private:
        """
        return self.aside().under((self._quirks or frozenset()) - quirks)

    def without_source(self) -> Run[Truth]:
        """Return a run with the truth that has been read, if any, but not its source.

        :meta private:
        """
        return replace(self, _gt=None, _read_truth=None)

    def drop_labels(self) -> None:
        """Go on as a check without labels, where the prediction does not say which it answers.

        :meta private:
        """
        self._gt = self._read_truth = None

    def _require(self, name: str, known: frozenset[str], kind: str) -> None:
        # Not an InputError: the fault is in the benchmark's code, and a check must not list it.
        if name not in known:
            choices = ", ".join(sorted(known))
            raise LookupError(f"{self._entry.name} has no {kind} {name!r}. It has: {choices}.")


def _rows(marked: Marked) -> Sequence[int] | NDArray[np.int64]:
    if not isinstance(marked, (np.ndarray, list)):
        return range(int(marked))
    marks = np.asarray(marked)
    if marks.size and marks.dtype != np.bool_:
        raise TypeError("Mark items with an array of booleans, or give their count.")
    return marks.ravel().nonzero()[0]
