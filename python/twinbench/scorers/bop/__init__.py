"""6D object localisation and detection in the BOP benchmark (Hodaň et al., BOP Challenge 2020)."""

from twinbench.core.contract import Benchmark
from twinbench.scorers.bop import explaining, reading, scoring

BENCHMARK = Benchmark(
    read_truth=reading.read_truth,
    read=reading.read,
    fingerprint=reading.fingerprint,
    score=scoring.score,
    reduce=scoring.reduce,
    more_metrics=scoring.more_metrics,
    report=explaining.report,
    resampler=explaining.resampler,
    export=explaining.export,
)
