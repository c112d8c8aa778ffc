"""ICDAR 2019 cTDaR: table detection and recognition (Gao et al., ICDAR 2019)."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.scorers.ctdar.writing import write_ctdar

__all__ = ["evaluate_ctdar", "write_ctdar"]


def evaluate_ctdar(
    pred: PathLike | Mapping[str, Any],
    gt: PathLike | Mapping[str, Any],
    *,
    track: str | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score cTDaR results: `twinbench.evaluate` with the options spelt out.

    `pred` is a folder or an archive of XML files, and `gt` a folder. Either may instead be
    ``{page: tables}``, as `write_ctdar` takes it. `track` is ``"A"``, ``"B1"`` or ``"B2"``, and
    is required. Another option left at None takes its default.
    """
    return evaluate("ctdar", **locals())
