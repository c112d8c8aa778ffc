"""All tables of a page, as OmniDocBench (Ouyang et al.) and PubTables-v2 (Smock et al.) score."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.doctables import explaining, reading, scoring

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
