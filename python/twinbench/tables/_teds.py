"""TEDS: tree-edit-distance similarity of tables (Zhong, ShafieiBavani and Jimeno Yepes, 2020)."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.kit.html_scores import warn_of

__all__ = ["evaluate_teds", "teds"]


def evaluate_teds(
    pred: PathLike | Mapping[str, Any],
    gt: PathLike | Mapping[str, Any],
    *,
    structure_only: bool | None = None,
    split: str | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score HTML tables by TEDS: `twinbench.evaluate` with the options spelt out.

    `pred` and `gt` are each a JSON or JSON Lines file, a folder of .html files, or
    ``{name: html}``. An option left at None takes its default.
    """
    return evaluate("teds", **locals())


def teds(
    pred: str,
    gt: str,
    *,
    structure_only: bool | None = None,
    protocol: str | None = None,
    backend: str | None = None,
) -> float:
    """Return the TEDS of two HTML texts: 1 if the tables are equal, and rarely below 0.

    Under ``published``, the default, a table without ``<html>`` around it scores 0, with a
    warning. Give ``protocol="strict"`` for such a table, or for Markdown.
    """
    options = {"structure_only": structure_only, "protocol": protocol, "backend": backend}
    report = evaluate("teds", {"1": pred}, {"1": gt}, **options)
    warn_of(report.notes, report.protocol)
    return report.metrics["teds"] or 0.0
