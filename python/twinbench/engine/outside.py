"""Load a benchmark from outside twinbench, and check what its functions return.

No test of ours covers its code, and a column of the wrong length would give a wrong score.
"""

from __future__ import annotations

import atexit
import gc
import importlib.util
import re
import sys
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from twinbench.core.catalog import Entry
from twinbench.core.contract import Benchmark, Scored, built
from twinbench.core.errors import InputError
from twinbench.core.run import Run, Source

_REQUIRED = ("read_truth", "read", "fingerprint", "score")
_COLUMNS_OF_TABLES = ("count", "item", "score", "unit")


def outside_steps(entry: Entry) -> Benchmark[Any, Any, Any]:
    """Return the functions in the entry's Python file."""
    module = _module_of(entry)
    found: dict[str, Any] = {f.name: getattr(module, f.name, None) for f in fields(Benchmark)}
    for name in _REQUIRED if found["resampler"] else (*_REQUIRED, "reduce"):
        if found[name] is None:
            raise InputError("register:module", f"{module.__file__} needs a function {name}.")
    found["read"] = partial(_checked_data, found["read"])
    found["score"] = partial(_checked_scores, found["score"])
    return Benchmark(**found)


def _module_of(entry: Entry) -> ModuleType:
    file = Path(entry.file or "").parent / (entry.module or "")
    # Pickle finds the module's classes by this name, which no installed module has.
    name = f"twinbench_outside_{entry.name}"
    spec = importlib.util.spec_from_file_location(name, file)
    if not (file.is_file() and spec and spec.loader):
        message = f'{entry.file} needs "python": the path of a .py file, from its own folder.'
        raise InputError("register:module", message)
    # The command's quick end would not flush the files that the user's module leaves open.
    atexit.unregister(gc.freeze)
    # A file that was edited is run again, since the signature cites the entry as it is now.
    source = file.read_bytes()
    if getattr(sys.modules.get(name), "_loaded_from", None) != (file, source):
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
        vars(module)["_loaded_from"] = file, source
    return sys.modules[name]


def _checked_data(read: Callable[[Source, Run], Any], pred: Source, run: Run) -> Any:
    data = read(pred, run)
    answered = np.asarray(getattr(data, "answered", None))
    if answered.dtype != np.bool_ or answered.ndim != 1:
        raise TypeError("What read returns needs answered: true or false for each true item.")
    return data


def _checked_scores(score: Callable[[Any, Run], Scored[Any]], data: Any, run: Run) -> Scored[Any]:
    scored = score(data, run)
    item = [*map(str, built(scored.item))]
    unit = None if scored.unit is None else [*map(str, built(scored.unit))]
    if unit is not None and len(unit) != len(item):
        raise TypeError(f"The unit needs one name for each item, {len(item)} in all.")
    for name in scored.parts:
        if name in _COLUMNS_OF_TABLES or not re.fullmatch(r"[A-Za-z]\w{0,62}", name, re.ASCII):
            raise TypeError(f"A part may not be named {name}.")

    def numbers(name: str, column: Any) -> Any:
        values = np.asarray(column)
        if values.dtype.kind not in "biuf" or values.shape != (len(item),):
            raise TypeError(f"The {name} needs one number for each item, {len(item)} in all.")
        return values

    parts = {name: numbers(f"part {name}", part) for name, part in scored.parts.items()}
    own = numbers("score", built(scored.score))
    return replace(scored, item=item, score=own, unit=unit, parts=parts)
