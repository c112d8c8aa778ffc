"""StereOBJ-1M's steps, as `evaluate` calls them."""

from twinbench.pose._stereobj.reading import fingerprint, read
from twinbench.pose._stereobj.scoring import reduce, report, score

__all__ = ["fingerprint", "read", "reduce", "report", "score"]
