"""StereOBJ-1M's steps, as `evaluate` calls them."""

from twinbench.pose._stereobj.reading import check, coverage, fingerprint, read, read_truth
from twinbench.pose._stereobj.scoring import reduce, score
from twinbench.pose._stereobj.tables import report, resampler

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
