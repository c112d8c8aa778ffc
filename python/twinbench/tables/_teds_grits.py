"""TEDS and GriTS, which compare tables in HTML as trees and as grids."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from twinbench.engine.evaluation import Reading, evaluate
from twinbench.engine.report import Report
from twinbench.engine.steps import steps_of
from twinbench.formats.files import PathLike
from twinbench.kit.html_notes import warn_of

__all__ = ["evaluate_grits", "evaluate_teds", "grits", "teds"]

_PAIR = "the given pair"


def evaluate_teds(
    pred: PathLike | Mapping[str, Any],
    gt: PathLike | Mapping[str, Any],
    *,
    structure_only: bool | None = None,
    ignore_nodes: str | Sequence[str] | None = None,
    split: str | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score HTML tables by TEDS: `twinbench.evaluate` with the options spelt out.

    `pred` and `gt` are each a file of JSON, JSON Lines or tab-separated lines, a folder of .html
    files, or ``{name: html}``. An option left at None takes its default.
    """
    return evaluate("teds", **locals())


def teds(
    pred: str,
    gt: str,
    *,
    structure_only: bool | None = None,
    ignore_nodes: str | Sequence[str] | None = None,
    protocol: str | None = None,
    backend: str | None = None,
) -> float:
    """Return the TEDS of two HTML texts: 1 if the tables are equal, and rarely below 0.

    Under ``published``, the default, a table without ``<html>`` around it scores 0, with a
    warning. Give ``protocol="strict"`` for such a table, or for Markdown. It also warns of what
    else can decide a score unseen, such as ``th`` cells, padded cells or a second table.
    """
    options = {
        "structure_only": structure_only,
        "ignore_nodes": ignore_nodes,
        "protocol": protocol,
        "backend": backend,
    }
    return _score_pair("teds", pred, gt, options)["teds"]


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

    `pred` and `gt` are each a file of JSON, JSON Lines or tab-separated lines, a folder of .html
    files, or ``{name: html}``. An option left at None takes its default.
    """
    return evaluate("grits", **locals())


def grits(
    pred: str, gt: str, *, protocol: str | None = None, backend: str | None = None
) -> dict[str, float]:
    """Return the GriTS of two HTML texts. The prediction comes first, as in `evaluate`.

    The keys are ``grits_top``, ``precision_top``, ``recall_top`` and the same three with ``_con``,
    each from 0 to 1. Markdown needs ``protocol="strict"``. It warns as `teds` does.
    """
    return _score_pair("grits", pred, gt, {"protocol": protocol, "backend": backend})


def _score_pair(benchmark: str, pred: str, gt: str, options: dict[str, Any]) -> dict[str, float]:
    """Read and score, but make no report: a training loop would pay for its signature each time."""
    reading = Reading.of(benchmark, {_PAIR: pred}, {_PAIR: gt}, options)
    entry, protocol = reading.entry, reading.options["protocol"]
    quirks = entry.quirks_of(protocol)
    run = reading.run.under(quirks)
    scored = steps_of(entry).score(reading.data, run)
    warn_of(run.notes.worded(entry, quirks), protocol)
    return {key: float(values[0]) for key, values in scored.parts.items()}
