"""Score computer-vision benchmarks, with the same numbers in Python and MATLAB.

The public interface is the `__all__` of this package and of its family packages, such as
`twinbench.nlvd`. Modules whose names start with an underscore may change in any release.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from twinbench import _catalog
from twinbench._catalog import benchmarks
from twinbench._errors import InputError

if TYPE_CHECKING:
    from twinbench import nlvd as nlvd
    from twinbench._evaluate import evaluate
    from twinbench._notes import Note
    from twinbench._report import Report

__all__ = ["InputError", "Note", "Report", "benchmarks", "evaluate"]
__version__: str = _catalog.common()["version"]

# Loaded on first use, so that `twinbench --help` does not wait for NumPy.
_FAMILIES = ("nlvd",)
_HOMES = {"Note": "_notes", "Report": "_report", "evaluate": "_evaluate"}


def __getattr__(name: str) -> Any:
    if name in _FAMILIES:
        return importlib.import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_FAMILIES, *_HOMES})
