"""Find a benchmark's functions, and start a run of them."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any

from twinbench.core.catalog import Entry
from twinbench.core.contract import Benchmark
from twinbench.core.options import resolve_options
from twinbench.core.run import Run
from twinbench.engine.outside import outside_steps

Steps = Benchmark[Any, Any, Any]


def steps_of(entry: Entry) -> Steps:
    """Import a benchmark's functions."""
    if entry.file:
        return outside_steps(entry)
    steps: Steps = importlib.import_module(f"twinbench.scorers.{entry.name}").BENCHMARK
    return steps


def start_run(entry: Entry, gt: Any, given: Mapping[str, Any], **how: Any) -> Run:
    """Check the options, and return a run that will read `gt` when it is asked for the truth."""
    options = resolve_options(entry.options, given)
    return Run(entry, options, _gt=gt, _read_truth=steps_of(entry).read_truth, **how)
