"""Score computer-vision benchmarks, with the same numbers in Python and MATLAB.

The public interface is the `__all__` of this package and of its family packages, such as
`twinbench.nlvd`. Modules whose names start with an underscore may change in any release.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from twinbench import _catalog
from twinbench._catalog import benchmarks
from twinbench._errors import InputError
from twinbench._lazy import lazy_names

if TYPE_CHECKING:
    from twinbench import nlvd as nlvd
    from twinbench import pose as pose
    from twinbench import tables as tables
    from twinbench._analysis.audit import QuirkEffects, audit
    from twinbench._analysis.compare import Comparison, compare
    from twinbench._analysis.ranking import Ranking
    from twinbench._analysis.saved import load_report
    from twinbench._analysis.sweep import sweep
    from twinbench._analysis.tabulate import tabulate
    from twinbench._check import Findings, check
    from twinbench._doctor import doctor
    from twinbench._evaluate import evaluate
    from twinbench._evaluator import Evaluator
    from twinbench._notes import Note
    from twinbench._report import Report

__all__ = [
    "Comparison",
    "Evaluator",
    "Findings",
    "InputError",
    "Note",
    "QuirkEffects",
    "Ranking",
    "Report",
    "audit",
    "benchmarks",
    "check",
    "compare",
    "doctor",
    "evaluate",
    "load_report",
    "sweep",
    "tabulate",
]
__version__: str = _catalog.common()["version"]

# Loaded on first use, so that `twinbench --help` does not wait for NumPy.
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "_analysis.audit": ["QuirkEffects", "audit"],
        "_analysis.compare": ["Comparison", "compare"],
        "_analysis.saved": ["load_report"],
        "_analysis.tabulate": ["tabulate"],
        "_analysis.ranking": ["Ranking"],
        "_analysis.sweep": ["sweep"],
        "_check": ["Findings", "check"],
        "_doctor": ["doctor"],
        "_evaluate": ["evaluate"],
        "_evaluator": ["Evaluator"],
        "_notes": ["Note"],
        "_report": ["Report"],
    },
    packages=["nlvd", "pose", "tables"],
)
