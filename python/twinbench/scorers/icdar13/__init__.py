"""The ICDAR 2013 Table Competition (Göbel, Hassan, Oro and Orsi): regions and structure."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.icdar13 import explaining, reading, scoring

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
