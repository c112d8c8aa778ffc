"""Runs the benchmarks that still have nine functions."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.contract import Benchmark, Scored
from twinbench.core.run import Run

Quirks = frozenset[str]


@dataclass
class _Data:
    content: Any
    answered: Any


def adapted(old: Any) -> Benchmark[Any, Any, Any]:
    def read(pred: Any, run: Run) -> _Data:
        gt, data = run._gt if run._truth is None else run._truth, None
        if run.is_check:
            answered, total = old.check(pred, gt, run.options, run)
        else:
            data, run.options = old.read(pred, gt, run.options, run)
            answered, total = old.coverage(data)
        return _Data(data, np.arange(total or answered) < answered)

    def score(data: _Data, run: Run) -> Scored[Any]:
        detail = old.score(data.content, run.options, run._quirks, run)
        return Scored(item=[], score=np.zeros(0), parts={}, detail=detail)

    return Benchmark(
        read_truth=lambda gt, run: old.read_truth(gt, run.options, run),
        read=read,
        fingerprint=lambda data: old.fingerprint(data.content),
        score=score,
        reduce=None,
        more_metrics=lambda scored, run: old.reduce(scored.detail, run.options, run._quirks),
        report=lambda scored, run: old.report(scored.detail, run.options, run._quirks),
        resampler=lambda table, keys, run: old.resampler(table, keys, run.options, run._quirks),
        export=(lambda scored, metrics, run: old.export(scored.detail, metrics, run.options))
        if hasattr(old, "export")
        else None,
    )
