"""GriTS: grid table similarity (Smock, Pesala and Abraham, 2023)."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.kit.html_scores import warn_of
from twinbench.scorers.grits.scoring import KEYS

__all__ = ["evaluate_grits", "grits"]


def evaluate_grits(
    pred: PathLike | Mapping[str, Any],
    gt: PathLike | Mapping[str, Any],
    *,
    split: str | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score HTML tables by GriTS: `twinbench.evaluate` with the options spelt out.

    `pred` and `gt` are each a JSON or JSON Lines file, a folder of .html files, or
    ``{name: html}``. An option left at None takes its default.
    """
    return evaluate("grits", **locals())


def grits(
    pred: str, gt: str, *, protocol: str | None = None, backend: str | None = None
) -> dict[str, float]:
    """Return the GriTS of two HTML texts. The prediction comes first, as in `evaluate`.

    The keys are ``grits_top``, ``precision_top``, ``recall_top`` and the same three with ``_con``,
    each from 0 to 1. Markdown needs ``protocol="strict"``.
    """
    report = evaluate("grits", {"1": pred}, {"1": gt}, protocol=protocol, backend=backend)
    warn_of(report.notes, report.protocol)
    return {key: report.metrics[key] or 0.0 for key in KEYS}
