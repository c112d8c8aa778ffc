"""ICDAR 2019 cTDaR: table detection and recognition (Gao et al., ICDAR 2019)."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.ctdar import explaining, reading, scoring

BENCHMARK = Benchmark(
    read_truth=reading.read_truth,
    read=reading.read,
    fingerprint=reading.fingerprint,
    score=scoring.score,
    reduce=scoring.reduce,
    check=scoring.check,
    report=explaining.report,
)
