"""BOP's steps, as `evaluate` calls them."""

from twinbench.scorers.bop.explaining import report, resampler
from twinbench.scorers.bop.reading import check, coverage, fingerprint, read, read_truth
from twinbench.scorers.bop.scoring import export, reduce, score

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
