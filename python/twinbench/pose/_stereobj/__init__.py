"""StereOBJ-1M's steps, as `evaluate` calls them."""

from twinbench.pose._stereobj.reading import check, fingerprint, read, read_truth
from twinbench.pose._stereobj.scoring import reduce, report, score

__all__ = ["check", "fingerprint", "read", "read_truth", "reduce", "report", "score"]
