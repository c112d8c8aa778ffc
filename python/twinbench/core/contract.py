"""The functions that make a benchmark, and what passes between them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Bools, Floats
from twinbench.core.run import Run, Source

Table = dict[str, Any]
"""Equally long columns by name: arrays of numbers, and lists of text."""

Tables = Mapping[str, Callable[[], Table]]
"""By name, the functions that build the tables of `Report.table`."""

Part = NDArray[Any] | list[str]
"""A piece of the ground truth, sorted and scaled to whole numbers, for the signature."""

Sums = Mapping[str, NDArray[Any]]
"""Each part summed over the items, and their ``count``; a row for each resample."""

Metrics = Mapping[str, Any]
"""Values in the order to show them, with NaN for an undefined one; from `reduce`, as columns."""

Resampler = Callable[[Floats], Floats]
"""From weights, as (resamples, units), to metrics, as (resamples, keys)."""


class Answers(Protocol):
    """All that the engine needs of what `read` returns."""

    @property
    def answered(self) -> Bools:
        """Marks the true items that have an answer; without labels, the items that were given."""


Truth = TypeVar("Truth")
Data = TypeVar("Data", bound=Answers)
Detail = TypeVar("Detail")
_Column = TypeVar("_Column")
_OrBuilder: TypeAlias = _Column | Callable[[], _Column]


@dataclass(frozen=True, kw_only=True)
class Scored(Generic[Detail]):
    """What a benchmark's `score` returns: a row for each true item, answered or not.

    `item`, `score` and `unit` may each be a function that builds the column.

    Attributes:
        item: Each item's name.
        score: Its own result from 0 to 1, where higher is better.
        parts: By name, what each item adds to the sums that `reduce` gets. A name is a MATLAB
            field name, and not ``count``, ``item``, ``score`` or ``unit``.
        unit: The name of each item's independent unit, such as its image. Intervals draw units,
            in the order of their first items. None makes each item a unit.
        detail: Whatever else the benchmark's own `more_metrics` and `report` need.
    """

    item: _OrBuilder[Sequence[str]]
    score: _OrBuilder[Floats]
    parts: Mapping[str, NDArray[Any]]
    unit: _OrBuilder[Sequence[str]] | None = None
    detail: Detail = None  # type: ignore[assignment]


@dataclass(frozen=True, kw_only=True)
class Benchmark(Generic[Truth, Data, Detail]):
    """A benchmark's functions. Putting them here makes mypy check that they fit each other."""

    read_truth: Callable[[Source, Run[Truth]], Truth]
    read: Callable[[Source, Run[Truth]], Data]
    fingerprint: Callable[[Data], list[Part]]
    score: Callable[[Data, Run[Truth]], Scored[Detail]]
    reduce: Callable[[Sums, Run[Truth]], Metrics] | None
    """None only with a `resampler`, where no metric is a function of sums."""

    check: Callable[[Data, Run[Truth]], None] | None = None
    """Finds the faults that only scoring would meet."""
    more_metrics: Callable[[Scored[Detail], Run[Truth]], Metrics] | None = None
    """Those that follow `reduce`'s and get no interval from it, such as each class's."""
    report: Callable[[Scored[Detail], Run[Truth]], Tables] | None = None
    """Adds tables, or replaces default ones."""
    resampler: (
        Callable[[Callable[[str], Table], list[str], Run[Truth]], Resampler | None] | None
    ) = None
    """Works from a report's tables alone, since either language may have saved them.

    It returns None where the options leave only metrics of `reduce`.
    """
    export: Callable[[Scored[Detail], Metrics, Run[Truth]], None] | None = None
    """Writes the published tool's own files, if the options ask. It runs for one protocol."""


@dataclass(frozen=True)
class LazyTexts:
    """A long column of text in a `Table`, for a page to word only the rows that it shows.

    `Report.table` and saved reports make a list of it.
    """

    count: int
    texts_at: Callable[[slice], list[str]]

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, row: int) -> str:
        return self.texts_at(slice(row, row + 1))[0]

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts_at(slice(None)))


def plain_column(column: Any) -> Any:
    """Return a table's column as an array or a list."""
    return list(column) if isinstance(column, LazyTexts) else column


def built(column: _OrBuilder[_Column]) -> _Column:
    """Return a column of `Scored`. A built-in benchmark puts off what only tables need."""
    return column() if callable(column) else column


def scored_items(scored: Scored[Any]) -> Table:
    """Return the table ``items``: each item's name, score and parts."""
    parts = {name: part.copy() for name, part in scored.parts.items()}
    return {
        "item": list(built(scored.item)),
        "score": np.array(built(scored.score), float),
        **parts,
    }


def by_unit(scored: Scored[Any]) -> Table:
    """Return the table ``units``: each unit's parts and, where items are grouped, their count."""
    if scored.unit is None:
        parts = {name: part.copy() for name, part in scored.parts.items()}
        return {"unit": list(built(scored.item)), **parts}
    units = built(scored.unit)
    place = {name: k for k, name in enumerate(dict.fromkeys(units))}
    unit = np.array([place[name] for name in units], np.int64)
    sums = {name: np.bincount(unit, part, len(place)) for name, part in scored.parts.items()}
    return {"unit": list(place), **sums, "count": np.bincount(unit)}
