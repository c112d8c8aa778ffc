"""The tables behind StereOBJ-1M's scores, and resampling by sequence."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from twinbench.core.contract import Resampler, Scored, Table, Tables, built
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.kit import pose_causes
from twinbench.kit.causes import tables as cause_tables
from twinbench.kit.pose_bias import signed_table
from twinbench.scorers.stereobj import causes
from twinbench.scorers.stereobj.poses import column_codes
from twinbench.scorers.stereobj.scoring import (
    METRES,
    Detail,
    class_mean,
    class_scores,
    part_of,
    percent,
)

_CURVE_STEPS = 100


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables, which replace the default ones."""
    detail, data = scored.detail, scored.detail.data
    attempts = cache(partial(causes.attempts_of, detail))
    diagnosis = cache(lambda: pose_causes.diagnose(attempts(), np.ones((1, 3)), run))

    def misses() -> Ints:
        return np.where(detail.error >= detail.limit, diagnosis().cause, -1)

    return {
        "frames": partial(_frame_table, detail),
        "classes": partial(_class_table, scored),
        "items": partial(_item_table, scored),
        "units": lambda: {"unit": _sequences(detail)[1]},
        "class_sums": partial(_class_sums, scored),
        "curves": partial(_curve_table, detail),
        "errors": lambda: pose_causes.cause_table(misses()),
        "by_class": lambda: _causes_by("class", data.object, data.objects.name, misses()),
        "by_sequence": lambda: _causes_by("sequence", *_sequences(detail), misses()),
        "signed_errors": lambda: signed_table(diagnosis().offsets, diagnosis().is_near, 1000),
        **cause_tables(
            lambda: causes.find_losses(scored, diagnosis(), run),
            lambda row, cause: causes.draw(data, attempts(), diagnosis(), row, cause, run),
        ),
    }


def resampler(table: Callable[[str], Table], keys: list[str], run: Run) -> Resampler:
    """Return the means over the classes that a resample of the sequences has frames of."""
    sums = table("class_sums")
    unit, object_of = (sums[name].astype(int) - 1 for name in ("unit_number", "class_number"))

    def by_unit_and_class(name: str) -> Floats:
        grid = np.zeros((unit.max() + 1, object_of.max() + 1))
        grid[unit, object_of] = sums[name]
        return grid

    frames = by_unit_and_class("frames")
    parts = [by_unit_and_class(part_of(key.removeprefix("mean/"))) for key in keys]

    def means(weights: Floats) -> Floats:
        drawn = weights @ frames
        return np.column_stack([class_mean(percent(weights @ p, drawn), drawn) for p in parts])

    return means


def _sequences(detail: Detail) -> tuple[Ints, list[str]]:
    """Return each frame's place among the sorted sequences, and their names."""
    return column_codes([key[1] for key in detail.data.keys])


def _frame_table(detail: Detail) -> Table:
    keys, headings = detail.data.keys, ("class", "sequence", "frame")
    names = {heading: [key[k] for key in keys] for k, heading in enumerate(headings)}
    return {**names, "answered": detail.data.answered.copy(), "error": detail.error.copy()}


def _class_table(scored: Scored[Detail]) -> Table:
    data = scored.detail.data
    return {
        "class": list(data.objects.name),
        "symmetric": data.objects.symmetric.copy(),
        "diameter": data.objects.diameter.copy(),
        "points": scored.detail.points_used.copy(),
        "frames": np.bincount(data.object),
        **class_scores(scored),
    }


def _item_table(scored: Scored[Detail]) -> Table:
    data = scored.detail.data
    return {
        "item": built(scored.item),
        "score": built(scored.score).copy(),
        "error": scored.detail.error.copy(),
        **pose_causes.pose_offsets(data.pred, data.truth),
    }


def _class_sums(scored: Scored[Detail]) -> Table:
    """Return the sums of the parts for each sequence and class that have frames together."""
    data, unit = scored.detail.data, _sequences(scored.detail)[0]
    class_count = len(data.objects.name)
    pairs, pair = np.unique(unit * class_count + data.object, return_inverse=True)
    return {
        "unit_number": pairs // class_count + 1,
        "class_number": pairs % class_count + 1,
        "frames": np.bincount(pair),
        **{name: np.bincount(pair, part) for name, part in scored.parts.items()},
    }


def _curve_table(detail: Detail) -> Table:
    names, x = detail.data.objects.name, np.arange(_CURVE_STEPS + 1) * METRES / _CURVE_STEPS
    errors = (np.sort(detail.error[detail.data.object == k]) for k in range(len(names)))
    y = np.array([np.searchsorted(each, x) / each.size for each in errors])
    return {
        "curve": [name for name in ["mean", *names] for _ in x],
        "x": np.tile(x, len(names) + 1),
        "y": np.concatenate([y.mean(axis=0), *y]),
    }


def _causes_by(heading: str, group: Ints, names: list[str], cause: Ints) -> Table:
    counts = pose_causes.cause_counts(cause, group, len(names))
    return {heading: list(names), "frames": np.bincount(group), **counts}
