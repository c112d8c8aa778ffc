"""Referring expressions: RefCOCO and RefCOCO+ (Yu et al.), RefCOCOg (Mao et al.) and their kin."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.refcoco import explaining, reading, scoring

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
