"""Run a benchmark's four steps: read, score, reduce, report."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

from twinbench.core import catalog
from twinbench.core.contract import Exporter, Quirks, steps_of
from twinbench.core.notes import Notes
from twinbench.core.options import Options, resolve_options
from twinbench.core.signature import checksum, cited_options, signature
from twinbench.engine.bootstrap import interval, resampled
from twinbench.engine.report import Report


@dataclass(frozen=True)
class Reading:
    """A prediction and its ground truth, read once and ready for any set of switches."""

    entry: catalog.Entry
    data: Any
    options: Options
    notes: Notes

    @classmethod
    def of(cls, benchmark: str, pred: Any, gt: Any, given: Mapping[str, Any]) -> Reading:
        """Check the options and read both inputs."""
        entry, notes = catalog.entry(benchmark), Notes()
        options = resolve_options(entry.options, given)
        data, options = steps_of(entry).read(pred, gt, options, notes)
        return cls(entry, data, options, notes)

    def report(self, protocol: str, switched_off: Quirks = frozenset()) -> Report:
        """Score under one protocol; an audit switches some of its quirks off."""
        steps, notes = steps_of(self.entry), self.notes.copy()
        quirks = self.entry.quirks_of(protocol) - switched_off
        items = steps.score(self.data, self.options, quirks, notes)
        metrics = steps.reduce(items, self.options, quirks)
        if self.entry.exports and protocol == self.options["protocol"] and not switched_off:
            cast(Exporter, steps).export(items, metrics, self.options)
        cited = cited_options(self.entry, self.options)
        report = Report(
            benchmark=self.entry.name,
            protocol=protocol,
            options=cited,
            signature=signature(self.entry.name, protocol, cited, self._checksum),
            metrics={key: _plain(value) for key, value in metrics.items()},
            notes=notes.worded(self.entry, quirks),
            _tables=partial(steps.report, items, self.options, quirks),
        )
        if not self.options["bootstrap"]:
            return report
        keys = report._headline()
        draws = self.options["bootstrap"], self.options["seed"]
        values, how, warnings = resampled([report], keys, *draws)
        intervals = dict(zip(keys, map(interval, values[0].T), strict=True))
        return replace(report, intervals=intervals, resampling=how, notes=report.notes + warnings)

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
            ``threads``, ``bootstrap``, ``seed`` and the benchmark's own options.
            None means the default.

    Raises:
        InputError: An input or option cannot be used.
    """
    reading = Reading.of(benchmark, pred, gt, options)
    return reading.report(reading.options["protocol"])


def _plain(value: Any) -> float | None:
    number: float = value.item() if hasattr(value, "item") else value
    return number if math.isfinite(number) else None
