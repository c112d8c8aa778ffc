"""StereOBJ-1M: 6D object pose, by ADD(-S) (Liu, Iwase and Kitani, ICCV 2021)."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.stereobj import explaining, reading, scoring

BENCHMARK = Benchmark(
    read_truth=reading.read_truth,
    read=reading.read,
    fingerprint=reading.fingerprint,
    score=scoring.score,
    # The sums are by class, and the classes come from the input, so they are no fixed parts.
    reduce=None,
    more_metrics=scoring.more_metrics,
    report=explaining.report,
    resampler=explaining.resampler,
)
