"""Score two texts, with no names and no report."""

from __future__ import annotations

import warnings
from typing import Any

from twinbench.engine.evaluation import evaluate

# Without a report, these would be a 0 or a guess that nothing explains.
_STRICT = ("no-true-table", "odd-spans")
_WARNED = {"strict": _STRICT, "published": (*_STRICT, "bare-table-zero", "markdown-not-read")}


def score_pair(benchmark: str, pred: str, gt: str, options: dict[str, Any]) -> dict[str, float]:
    """Return the pair's metrics, and warn of the notes that its caller must not miss."""
    report = evaluate(benchmark, {"1": pred}, {"1": gt}, **options)
    for note in report.notes:
        if note.code in _WARNED[report.protocol]:
            warnings.warn(note.message, stacklevel=3)
    metrics = report.metrics.items()
    return {key: value or 0.0 for key, value in metrics if key != "n_gt" and "/" not in key}
