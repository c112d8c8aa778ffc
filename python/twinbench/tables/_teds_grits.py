"""TEDS and GriTS, which compare tables in HTML as trees and as grids."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, overload

from twinbench.core import catalog
from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.engine.steps import start_run, steps_of
from twinbench.formats.files import PathLike
from twinbench.kit.html_notes import WARNED, warn_of
from twinbench.kit.table_pairs import named

__all__ = ["evaluate_grits", "evaluate_teds", "grits", "teds"]

_List = list[Any] | tuple[Any, ...]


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


@overload
def teds(
    pred: str,
    gt: str,
    *,
    structure_only: bool | None = None,
    ignore_nodes: str | Sequence[str] | None = None,
    protocol: str | None = None,
    backend: str | None = None,
) -> float: ...
@overload
def teds(
    pred: _List,
    gt: _List,
    *,
    structure_only: bool | None = None,
    ignore_nodes: str | Sequence[str] | None = None,
    protocol: str | None = None,
    backend: str | None = None,
) -> list[float]: ...
def teds(
    pred: str | _List,
    gt: str | _List,
    *,
    structure_only: bool | None = None,
    ignore_nodes: str | Sequence[str] | None = None,
    protocol: str | None = None,
    backend: str | None = None,
) -> float | list[float]:
    """Return the TEDS of two HTML texts: 1 if the tables are equal, and rarely below 0.

    Given two equally long lists, it returns each pair's score, in order. No prediction raises an
    error: one that cannot be used scores 0.

    Under ``published``, the default, a table without ``<html>`` around it scores 0, with a
    warning. Give ``protocol="strict"`` for such a table, or for Markdown. It also warns of what
    else can decide a score unseen, such as ``th`` cells, padded cells or a second table.
    """
    options = {"structure_only": structure_only, "ignore_nodes": ignore_nodes}
    preds, gts, is_many = named(pred, gt)
    each = _score_pairs("teds", preds, gts, {**options, "protocol": protocol, "backend": backend})
    scores = [values["teds"] for values in each]
    return scores if is_many else scores[0]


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
    files, or ``{name: html}``. In JSON and in memory a table may also be a list of cells, whose
    boxes give GriTS-Loc. An option left at None takes its default.
    """
    return evaluate("grits", **locals())


@overload
def grits(
    pred: str | Mapping[str, Any],
    gt: str | Mapping[str, Any],
    *,
    protocol: str | None = None,
    backend: str | None = None,
) -> dict[str, float]: ...
@overload
def grits(
    pred: _List,
    gt: _List,
    *,
    protocol: str | None = None,
    backend: str | None = None,
) -> list[dict[str, float]]: ...
def grits(
    pred: str | Mapping[str, Any] | _List,
    gt: str | Mapping[str, Any] | _List,
    *,
    protocol: str | None = None,
    backend: str | None = None,
) -> dict[str, float] | list[dict[str, float]]:
    """Return the GriTS of two HTML texts. The prediction comes first, as in `evaluate`.

    The keys are ``grits_top``, ``precision_top``, ``recall_top`` and the same three with ``_con``,
    each from 0 to 1. A table may also be ``{"cells": [...]}``; where all have boxes, the three
    with ``_loc`` follow. Markdown needs ``protocol="strict"``. It takes two lists, and warns, as
    `teds` does.
    """
    preds, gts, is_many = named(pred, gt)
    each = _score_pairs("grits", preds, gts, {"protocol": protocol, "backend": backend})
    for values in each:
        del values["acc_con"]  # It is a share of many tables.
    return each if is_many else each[0]


def _score_pairs(
    benchmark: str, pred: dict[str, Any], gt: dict[str, Any], options: dict[str, Any]
) -> list[dict[str, float]]:
    """Read and score, with no report and no notes but warnings: a training loop sees neither."""
    if not gt:
        return []
    entry = catalog.entry(benchmark)
    run, steps = start_run(entry, gt, options), steps_of(entry)
    protocol = run.options["protocol"]
    run.notes.only = WARNED[protocol]
    data, quirks = steps.read(pred, run), entry.quirks_of(protocol)
    run = run.under(quirks)
    parts = steps.score(data, run).parts
    warn_of(run.notes.worded(entry, quirks), protocol)
    rows = zip(*(values.tolist() for values in parts.values()), strict=True)
    return [dict(zip(parts, row, strict=True)) for row in rows]
