"""OmniLabel (Schulter et al.): detection by category names and free-text descriptions."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.omnilabel import explaining, reading, scoring

BENCHMARK = Benchmark(
    read_truth=reading.read_truth,
    read=reading.read,
    fingerprint=reading.fingerprint,
    score=scoring.score,
    reduce=None,
    more_metrics=scoring.more_metrics,
    report=explaining.report,
    resampler=explaining.resampler,
)
