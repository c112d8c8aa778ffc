"""StereOBJ-1M's steps, as `evaluate` calls them."""

from twinbench.scorers.stereobj.explaining import report, resampler
from twinbench.scorers.stereobj.reading import check, coverage, fingerprint, read, read_truth
from twinbench.scorers.stereobj.scoring import reduce, score

__all__ = [
    "check",
    "coverage",
    "fingerprint",
    "read",
    "read_truth",
    "reduce",
    "report",
    "resampler",
    "score",
]
