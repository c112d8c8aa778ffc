"""Table detection on TableBank (Li et al.), as CascadeTabNet (Prasad et al.) scores it."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.tablebank import explaining, reading, scoring

BENCHMARK = Benchmark(
    read_truth=reading.read_truth,
    read=reading.read,
    fingerprint=reading.fingerprint,
    score=scoring.score,
    reduce=scoring.reduce,
    check=scoring.check,
    more_metrics=scoring.more_metrics,
    report=explaining.report,
)
