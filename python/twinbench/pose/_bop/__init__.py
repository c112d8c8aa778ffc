"""BOP's steps, as `evaluate` calls them."""

from twinbench.pose._bop.reading import check, coverage, fingerprint, read, read_truth
from twinbench.pose._bop.scoring import export, reduce, score
from twinbench.pose._bop.tables import report, resampler

__all__ = [
    "check",
    "coverage",
    "export",
    "fingerprint",
    "read",
    "read_truth",
    "reduce",
    "report",
    "resampler",
    "score",
]
