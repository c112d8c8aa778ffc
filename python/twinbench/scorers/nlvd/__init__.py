"""Natural-language visual detection on Visual Genome (Zhang et al., CVPR 2017)."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.nlvd import explaining, reading, scoring

BENCHMARK = Benchmark(
    read_truth=reading.read_truth,
    read=reading.read,
    fingerprint=reading.fingerprint,
    score=scoring.score,
    # AP ranks the boxes of all images together, so it is no function of sums over images.
    reduce=None,
    check=scoring.check,
    more_metrics=scoring.more_metrics,
    report=explaining.report,
    resampler=explaining.resampler,
)
