"""Score computer-vision benchmarks, with the same numbers in Python and MATLAB.

Public is what the manual's reference lists. Everything else may change in any release.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from twinbench.core import catalog
from twinbench.core.catalog import benchmarks
from twinbench.core.errors import InputError
from twinbench.core.exports import lazy_names
from twinbench.core.registry import register

if TYPE_CHECKING:
    from twinbench import grounding as grounding
    from twinbench import nlvd as nlvd
    from twinbench import pose as pose
    from twinbench import tables as tables
    from twinbench.analysis.audit import QuirkEffects, audit
    from twinbench.analysis.compare import Comparison, compare
    from twinbench.analysis.describe import describe
    from twinbench.analysis.plot import plot
    from twinbench.analysis.ranking import Ranking
    from twinbench.analysis.saved import load_report
    from twinbench.analysis.sweep import sweep
    from twinbench.analysis.tabulate import tabulate
    from twinbench.core.contract import Scored
    from twinbench.core.notes import Note
    from twinbench.core.run import Run
    from twinbench.engine.checking import Findings, check
    from twinbench.engine.evaluation import evaluate
    from twinbench.engine.evaluator import Evaluator
    from twinbench.engine.report import Report
    from twinbench.kernels.doctor import doctor

__all__ = [
    "Comparison",
    "Evaluator",
    "Findings",
    "InputError",
    "Note",
    "QuirkEffects",
    "Ranking",
    "Report",
    "Run",
    "Scored",
    "audit",
    "benchmarks",
    "check",
    "compare",
    "describe",
    "doctor",
    "evaluate",
    "load_report",
    "plot",
    "register",
    "sweep",
    "tabulate",
]
__version__: str = catalog.common()["version"]

# Loaded on first use, so that `twinbench --help` does not wait for NumPy.
__getattr__, __dir__ = lazy_names(
    __name__,
    {
        "analysis.audit": ["QuirkEffects", "audit"],
        "analysis.compare": ["Comparison", "compare"],
        "analysis.describe": ["describe"],
        "analysis.plot": ["plot"],
        "analysis.saved": ["load_report"],
        "analysis.tabulate": ["tabulate"],
        "analysis.ranking": ["Ranking"],
        "analysis.sweep": ["sweep"],
        "engine.checking": ["Findings", "check"],
        "kernels.doctor": ["doctor"],
        "engine.evaluation": ["evaluate"],
        "engine.evaluator": ["Evaluator"],
        "core.contract": ["Scored"],
        "core.run": ["Run"],
        "core.notes": ["Note"],
        "engine.report": ["Report"],
    },
    packages=["grounding", "nlvd", "pose", "tables"],
)
