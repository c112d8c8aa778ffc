"""Table detection on TableBank (Li et al.), as CascadeTabNet (Prasad et al.) scores it."""

from twinbench.scorers.tablebank.explaining import report, resampler
from twinbench.scorers.tablebank.reading import check, coverage, fingerprint, read, read_truth
from twinbench.scorers.tablebank.scoring import reduce, score
from twinbench.tables._tablebank._public import correct_boxes, evaluate_tablebank, write_lines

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
