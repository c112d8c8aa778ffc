"""Run a benchmark's four steps: read, score, reduce, report."""

from __future__ import annotations

import importlib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Protocol, cast

from twinbench import _catalog
from twinbench._notes import Notes
from twinbench._options import Options, resolve_options
from twinbench._report import Report, Tables
from twinbench._signature import checksum, cited_options, signature

Quirks = frozenset[str]


class Steps(Protocol):
    """What a benchmark's module provides. `quirks` holds the switches that are on."""

    def read(self, pred: Any, gt: Any, options: Options, notes: Notes) -> tuple[Any, Options]:
        """Return validated columns, and the options with those that the input settles."""

    def read_truth(self, gt: Any, options: Options, notes: Notes) -> Any:
        """Return all of the ground truth as one object, which `read` then accepts as `gt`."""

    def check(self, pred: Any, gt: Any, options: Options, notes: Notes) -> tuple[int, int | None]:
        """Note what is wrong with `pred`; return how much it answers, and of how much if known."""

    def coverage(self, data: Any) -> tuple[int, int]:
        """Return how many of the ground truth's items the prediction answers, and their total."""

    def fingerprint(self, data: Any) -> list[Any]:
        """Return the ground truth as sorted, scaled arrays and lists of text, for `checksum`."""

    def score(self, data: Any, options: Options, quirks: Quirks, notes: Notes) -> Any:
        """Return the per-item results."""

    def reduce(self, items: Any, options: Options, quirks: Quirks) -> Mapping[str, float]:
        """Return the metrics in the order to show them, with NaN for an undefined one."""

    def report(self, items: Any, options: Options, quirks: Quirks) -> Tables:
        """Return, by name, functions that build the tables of `Report.table`."""


@dataclass(frozen=True)
class Reading:
    """A prediction and its ground truth, read once and ready for any set of switches."""

    entry: _catalog.Entry
    data: Any
    options: Options
    notes: Notes

    @classmethod
    def of(cls, benchmark: str, pred: Any, gt: Any, given: Mapping[str, Any]) -> Reading:
        """Check the options and read both inputs."""
        entry, notes = _catalog.entry(benchmark), Notes()
        options = resolve_options(entry.options, given)
        data, options = steps_of(entry).read(pred, gt, options, notes)
        return cls(entry, data, options, notes)

    def report(self, protocol: str) -> Report:
        """Score under one protocol."""
        steps, quirks, notes = (
            steps_of(self.entry),
            self.entry.quirks_of(protocol),
            self.notes.copy(),
        )
        items = steps.score(self.data, self.options, quirks, notes)
        metrics = steps.reduce(items, self.options, quirks)
        cited = cited_options(self.entry, self.options)
        return Report(
            benchmark=self.entry.name,
            protocol=protocol,
            options=cited,
            signature=signature(self.entry.name, protocol, cited, self._checksum),
            metrics={key: _plain(value) for key, value in metrics.items()},
            notes=notes.worded(self.entry, quirks),
            _tables=partial(steps.report, items, self.options, quirks),
        )

    def coverage(self) -> tuple[int, int]:
        """Return how many of the ground truth's items the prediction answers, and their total."""
        answered, total = steps_of(self.entry).coverage(self.data)
        return int(answered), int(total)

    @cached_property
    def _checksum(self) -> str:
        return checksum(steps_of(self.entry).fingerprint(self.data))


def evaluate(benchmark: str, pred: Any, gt: Any, **options: Any) -> Report:
    """Score a prediction against its ground truth.

    Args:
        benchmark: One of `benchmarks()`, such as ``"nlvd"``.
        pred: The path of the results, or the same content as dicts and arrays.
        gt: The path of the ground truth, or the same content in memory.
        **options: ``protocol`` (``"published"``, the default, or ``"strict"``), ``backend``,
            ``threads`` and the benchmark's own options. None means the default.

    Raises:
        InputError: An input or option cannot be used.
    """
    reading = Reading.of(benchmark, pred, gt, options)
    return reading.report(reading.options["protocol"])


def steps_of(entry: _catalog.Entry) -> Steps:
    """Import a benchmark's module."""
    return cast(Steps, importlib.import_module(entry.module))


def _plain(value: Any) -> float | None:
    number: float = value.item() if hasattr(value, "item") else value
    return number if math.isfinite(number) else None
