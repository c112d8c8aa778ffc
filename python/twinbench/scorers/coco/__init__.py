"""Box AP and AR as COCO (Lin et al.) defines them and pycocotools computes them."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.coco import explaining, reading, scoring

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
