"""Find a benchmark's functions, and start a run of them."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from typing import Any

from twinbench.core.catalog import Entry
from twinbench.core.contract import Benchmark
from twinbench.core.options import Options, resolve_options
from twinbench.core.origin import Origin
from twinbench.core.run import Run
from twinbench.engine.outside import outside_steps

Steps = Benchmark[Any, Any, Any]


def steps_of(entry: Entry) -> Steps:
    """Import a benchmark's functions."""
    if entry.file:
        return outside_steps(entry)
    steps: Steps = importlib.import_module(f"twinbench.scorers.{entry.name}").BENCHMARK
    return steps


def start_run(
    entry: Entry, gt: Any, given: Mapping[str, Any], folder: str | None = None, **how: Any
) -> Run:
    """Check the options, and return a run that will read `gt` when it is asked for the truth.

    Relative paths start from `folder`, by default the current one.
    """
    # First, since importing an option's function may change the current folder.
    origin = Origin() if folder is None else Origin(folder)
    options = origin.settled_options(entry, resolve_options(entry.options, given))
    gt, read_truth = origin.settled_input(entry, gt), steps_of(entry).read_truth
    return Run(entry, options, _gt=gt, _read_truth=read_truth, _origin=origin, **how)


def given_options(run: Run) -> Options:
    """Return a run's options with their paths as they were given."""
    return {name: run.origin.as_given(value) for name, value in run.options.items()}
