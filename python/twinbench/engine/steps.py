"""Find a benchmark's functions, and start a run of them."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from types import ModuleType
from typing import Any

from twinbench.core.catalog import Entry
from twinbench.core.contract import Benchmark
from twinbench.core.errors import InputError
from twinbench.core.options import resolve_options
from twinbench.core.run import Run

Steps = Benchmark[Any, Any, Any]

_REQUIRED = ("read_truth", "read", "fingerprint", "score")


def steps_of(entry: Entry) -> Steps:
    """Import a benchmark's functions."""
    if entry.file is None:
        steps: Steps = importlib.import_module(f"twinbench.scorers.{entry.name}").BENCHMARK
        return steps
    module = _outside_module(entry, entry.file)
    found: dict[str, Any] = {f.name: getattr(module, f.name, None) for f in fields(Benchmark)}
    for name in _REQUIRED if found["resampler"] else (*_REQUIRED, "reduce"):
        if found[name] is None:
            raise InputError("register:module", f"{module.__file__} needs a function {name}.")
    return Benchmark(**found)


def start_run(entry: Entry, gt: Any, given: Mapping[str, Any], **how: Any) -> Run:
    """Check the options, and return a run that will read `gt` when it is asked for the truth."""
    options = resolve_options(entry.options, given)
    return Run(entry, options, _gt=gt, _read_truth=steps_of(entry).read_truth, **how)


def _outside_module(entry: Entry, entry_file: str) -> ModuleType:
    file = Path(entry_file).parent / (entry.module or "")
    # Pickle finds the module's classes by this name, which no installed module has.
    name = f"twinbench_outside_{entry.name}"
    if name in sys.modules and sys.modules[name].__file__ == str(file):
        return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, file)
    if not (file.is_file() and spec and spec.loader):
        message = f'{entry_file} needs "python": the path of a .py file, from its own folder.'
        raise InputError("register:module", message)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module
