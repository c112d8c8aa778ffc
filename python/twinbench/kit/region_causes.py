"""Causes that concern whole tables, for the benchmarks that find tables on pages.

A *blame* is a `Verdicts` whose words are the names of causes, with "" for a table that has none.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.grammar import counted
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.causes import Cause
from twinbench.kit.drawings import Layer
from twinbench.kit.items import NOISE, largest_first
from twinbench.kit.verdicts import Verdicts, Words


@dataclass(frozen=True)
class Standing:
    """A run's metric, and how much each unit (page or document) loses, in any measure."""

    score: float
    loss: Floats


def blame_tables(verdicts: Verdicts, needs_exact: bool) -> Verdicts:
    """Name each verdict's cause. With `needs_exact`, any IoU below 1 loses."""
    truth, pred = (
        np.where(words == "right", "", words + " tables")
        for words in (verdicts.truth, verdicts.pred)
    )
    near = (verdicts.truth == "right") & (verdicts.iou < 1) & needs_exact
    truth[near] = pred[verdicts.partner[near]] = "edges slightly off"
    return replace(verdicts, truth=truth, pred=pred)


def table_causes(
    blame: Verdicts, current: Standing, mend: Callable[[str], Standing]
) -> list[Cause]:
    """Return each cause in `blame`, by name. It counts true tables, or else predicted ones."""
    found = []
    for name in sorted({*blame.truth, *blame.pred} - {"", "published quirks"}):
        truth, pred, mended = blame.truth == name, blame.pred == name, mend(name)
        marks = truth if truth.any() else pred
        units = np.r_[blame.true_unit[truth], blame.pred_unit[pred]]
        rows = worst_units(units, current.loss - mended.loss)
        found.append(Cause(name, int(marks.sum()), marks.size, mended.score, rows))
    return found


def quirk_cause(
    quirks: Sequence[str], current: Standing, score_under: Callable[[Run], Standing], run: Run
) -> Cause:
    """Return the cause "published quirks". Its count is 0 unless these `quirks` lower the score."""
    mended = score_under(without_quirks(quirks, run)) if any(map(run.has, quirks)) else current
    gain = current.loss - mended.loss
    rows = worst_units(np.flatnonzero(gain > NOISE), gain)
    is_cause = mended.score > current.score + NOISE
    return Cause("published quirks", rows.size * is_cause, gain.size, mended.score, rows)


def without_quirks(quirks: Sequence[str], run: Run) -> Run:
    """Return the run with these quirks off, and with notes that nobody sees."""
    on = filter(run.has, run.entry.quirks_of("published"))
    return run.aside().under(frozenset(on) - set(quirks))


def worst_units(units: Ints, gain: Floats) -> Ints:
    """Return the distinct `units`, from the one that gains most."""
    distinct = np.unique(units)
    return distinct[np.array(largest_first(gain[distinct]), np.int64)]


def in_focus(truth: Words, pred: Words, name: str) -> tuple[Bools, Bools]:
    """Mark the tables of a drawing that have this cause, or all if none has."""
    has_none = name not in {*truth, *pred}
    return (truth == name) | has_none, (pred == name) | has_none


def box_layers(role: str, boxes: Floats, is_marked: Bools, labels: Sequence[str]) -> list[Layer]:
    """Return the unmarked boxes as a faint layer, and then the marked ones."""
    return [
        Layer.of_boxes(role, boxes[rows], [labels[k] for k in rows.tolist()], is_faint)
        for is_faint in (True, False)
        for rows in [np.flatnonzero(is_marked != is_faint)]
    ]


def describe(blame: Verdicts, truth: Bools, pred: Bools, name: str, score: float) -> str:
    """Word what became of the tables that are drawn, which `truth` and `pred` mark.

    An empty `name` leaves the cause out.
    """
    own = truth & (blame.truth == name)
    count = own.sum() or (pred & (blame.pred == name)).sum()
    iou = blame.iou[own & (blame.partner >= 0)]
    detail = f", IoU {cut_to_three(iou.min())}{' at worst' * (iou.size > 1)}" if iou.size else ""
    cause = f" {name.capitalize()}: {count}{detail}." if count and name else ""
    sides = f"{counted(truth.sum(), 'true table')}, {pred.sum() or 'none'} predicted"
    return f"Score {cut_to_three(score)}. {sides}.{cause}"


def cut_to_three(value: float) -> str:
    """Write three decimals, rounded down so that a near miss never reads as a hit."""
    return f"{np.floor(1000 * value + 1e-6) / 1000:.3f}"
