"""Table detection on TableBank (Li et al.), as CascadeTabNet (Prasad et al.) scores it."""

from twinbench.tables._tablebank._public import correct_boxes, evaluate_tablebank, write_lines
from twinbench.tables._tablebank._read import check, coverage, fingerprint, read
from twinbench.tables._tablebank._reduce import reduce
from twinbench.tables._tablebank._score import score
from twinbench.tables._tablebank._tables import report, resampler
from twinbench.tables._tablebank._truth import read_truth

__all__ = [
    "check",
    "correct_boxes",
    "coverage",
    "evaluate_tablebank",
    "fingerprint",
    "read",
    "read_truth",
    "reduce",
    "report",
    "resampler",
    "score",
    "write_lines",
]
