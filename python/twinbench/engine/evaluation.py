"""Run a benchmark's steps: read, score, reduce, report."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from twinbench.core import catalog, metric_keys
from twinbench.core.contract import Scored, Tables
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.core.signature import checksum, cited_options, signature_line
from twinbench.engine import default_tables
from twinbench.engine.backstop import note_low_score
from twinbench.engine.bootstrap import interval, resampled
from twinbench.engine.report import Report
from twinbench.engine.steps import Steps, given_options, start_run, steps_of


@dataclass(frozen=True)
class Reading:
    """A prediction and its ground truth, read once and ready for any set of quirks."""

    data: Any
    run: Run
    source: str = ""  # the prediction's path, if it has one

    @classmethod
    def of(
        cls, benchmark: str, pred: Any, gt: Any, given: Mapping[str, Any], folder: str | None = None
    ) -> Reading:
        """Check the options and read both inputs; relative paths start from `folder`, if given."""
        run = start_run(catalog.entry(benchmark), gt, given, folder)
        return cls.by(run, run.origin.settled_input(run.entry, pred))

    @classmethod
    def by(cls, run: Run, pred: Any) -> Reading:
        """Read a prediction with a run that has been started."""
        with run.origin.shortening_errors():
            return cls(steps_of(run.entry).read(pred, run), run, _path_of(pred, run))

    @property
    def entry(self) -> catalog.Entry:
        """The benchmark's catalog entry."""
        return self.run.entry

    @property
    def options(self) -> Options:
        """The options, with those that the input settled."""
        return self.run.options

    def score(self, run: Run) -> tuple[Scored[Any], dict[str, Any]]:
        """Return each item's result and the metrics, under the quirks of `run`."""
        steps = steps_of(self.entry)
        scored = steps.score(self.data, run)
        metrics = _metrics(steps, scored, run)
        note_low_score(self.data.answered, scored, metrics, run)
        return scored, metrics

    def report(self, protocol: str, switched_off: frozenset[str] = frozenset()) -> Report:
        """Score under one protocol; an audit switches some of its quirks off."""
        steps, quirks = steps_of(self.entry), self.entry.quirks_of(protocol) - switched_off
        run = self.run.under(quirks)
        with run.origin.shortening_errors():
            scored, metrics = self.score(run)
            if steps.export and protocol == run.options["protocol"] and not switched_off:
                steps.export(scored, metrics, run)
        cited = cited_options(self.entry, given_options(run))
        report = Report(
            benchmark=self.entry.name,
            protocol=protocol,
            options=cited,
            signature=signature_line(self.entry, protocol, cited, self.fingerprint),
            metrics={key: _plain(value) for key, value in metrics.items()},
            notes=run.origin.shortened_notes(run.notes.worded(self.entry, quirks)),
            _tables=_Builders(scored, run.without_source()),
            _source=self.source,
            _threads=run.options["threads"],
        )
        if not run.options["bootstrap"]:
            return report
        keys = report._headline()
        draws = run.options["bootstrap"], run.options["seed"]
        values, how, warnings = resampled([report], keys, *draws)
        intervals = dict(zip(keys, map(interval, values[0].T), strict=True))
        return replace(report, intervals=intervals, resampling=how, notes=report.notes + warnings)

    def coverage(self) -> tuple[int, int]:
        """Return how many of the ground truth's items the prediction answers, and their total."""
        return int(np.count_nonzero(self.data.answered)), len(self.data.answered)

    @cached_property
    def fingerprint(self) -> str:
        """The checksum of the ground truth, as the signature cites it."""
        return checksum(steps_of(self.entry).fingerprint(self.data))


def evaluate(benchmark: str, pred: Any, gt: Any, **options: Any) -> Report:
    """Score a prediction against its ground truth.

    Args:
        benchmark: One of `benchmarks()`, such as ``"nlvd"``.
        pred: The path of the results, or the same content as dicts and arrays.
        gt: The path of the ground truth, or the same content in memory.
        **options: ``protocol`` (``"published"``, the default, or ``"strict"``), ``backend``,
            ``threads``, ``bootstrap``, ``seed`` and the benchmark's own options.
            None means the default. `describe` prints them, the inputs' forms and the metric keys.

    Raises:
        InputError: An input or option cannot be used.
    """
    reading = Reading.of(benchmark, pred, gt, options)
    return reading.report(reading.options["protocol"])


def _path_of(pred: Any, run: Run) -> str:
    first = pred[0] if isinstance(pred, list | tuple) and pred else pred
    path = os.fspath(first) if isinstance(first, str | os.PathLike) else ""
    return path if path in run.origin.paths else ""


def _metrics(steps: Steps, scored: Scored[Any], run: Run) -> dict[str, Any]:
    metrics: dict[str, Any] = {}
    if steps.reduce:
        # The score is the one resample in which every unit has the weight 1.
        sums = {name: np.sum(part, keepdims=True) for name, part in scored.parts.items()}
        sums["count"] = np.array([len(next(iter(scored.parts.values())))])
        metrics |= steps.reduce(sums, run)
    if steps.more_metrics:
        metrics |= steps.more_metrics(scored, run)
    if run.entry.file and not metric_keys.headline(run.entry, list(metrics)):
        raise LookupError(f"The headline {run.entry.headline[0]} is not among the metrics.")
    return metrics


@dataclass
class _Builders:
    """Gives a report's table builders, and keeps them, as several share one search for causes."""

    scored: Scored[Any]
    run: Run

    def __call__(self) -> Tables:
        return self._kept

    def __reduce__(self) -> tuple[Any, ...]:
        return _Builders, (self.scored, self.run)  # The builders cannot be pickled.

    @cached_property
    def _kept(self) -> Tables:
        report = steps_of(self.run.entry).report
        own = report(self.scored, self.run) if report else {}
        return {**default_tables.tables(self.scored), **own}


def _plain(value: Any) -> float | None:
    number: float = value.item() if hasattr(value, "item") else value
    return number if math.isfinite(number) else None
