"""TEDS: tree-edit-distance similarity of tables (Zhong, ShafieiBavani and Jimeno Yepes, 2020)."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.teds import explaining, reading, scoring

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
