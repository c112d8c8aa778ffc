"""The tables behind StereOBJ-1M's scores, and resampling by sequence."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.groups import Floats, Ints
from twinbench.core.options import Options
from twinbench.engine.nine_functions import Quirks
from twinbench.kit import drawings, pose_causes
from twinbench.scorers.stereobj.scoring import METRES, SHARE_OF_DIAMETER, Errors

# What each frame adds to a class's score, under a name that MATLAB can give a column.
_COLUMNS = {"acc@0.1m": "acc_m", "auc@0.1m": "auc_m", "acc@0.1d": "acc_d", "auc@0.1d": "auc_d"}
_CURVE_STEPS = 100


def report(items: Errors, options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the tables."""
    builder = _Builder(items, {"backend": options["backend"], "threads": options["threads"]})
    names = ["frames", "classes", "items", "units", "class_sums", "curves", "errors"]
    return {name: getattr(builder, name) for name in [*names, "by_class", "by_sequence"]} | dict(
        drawings.tables(builder.worst_frames, builder.draw)
    )


def resampler(
    table: Callable[[str], Table], keys: list[str], options: Options, quirks: Quirks
) -> Callable[[Floats], Floats]:
    """Return the mean over the classes that a resample has frames of."""
    sums = table("class_sums")
    place = sums["unit_number"].astype(int) - 1, sums["class_number"].astype(int) - 1
    columns = ["frames", *(_COLUMNS[key.removeprefix("mean/")] for key in keys)]
    grids = np.zeros((len(columns), place[0].max() + 1, place[1].max() + 1))
    grids[:, *place] = [sums[name] for name in columns]

    def score(weights: Floats) -> Floats:
        frames, *parts = weights @ grids
        class_sums = [(part / np.maximum(frames, 1)).sum(axis=1) for part in parts]
        means: Floats = np.column_stack(class_sums) / np.count_nonzero(frames, axis=1)[:, None]
        return 100 * means

    return score


@dataclass(frozen=True)
class _Builder:
    found: Errors
    kernel: Options

    def frames(self) -> Table:
        found = self.found
        return {
            "class": [found.objects.name[k] for k in found.object.tolist()],
            "sequence": list(found.sequence),
            "frame": list(found.frame),
            "answered": found.answered.copy(),
            "error": found.error.copy(),
        }

    def classes(self) -> Table:
        objects, frames = self.found.objects, np.bincount(self.found.object)
        sums = {n: np.bincount(self.found.object, part) for n, part in self._parts().items()}
        return {
            "class": list(objects.name),
            "symmetric": objects.symmetric.copy(),
            "diameter": objects.diameter.copy(),
            "points": self.found.points_used.copy(),
            "frames": frames,
            **{name: 100 * total / frames for name, total in sums.items()},
        }

    def items(self) -> Table:
        found = self.found
        scores = {"item": self._names(np.arange(found.error.size)), "score": self._parts()["auc_m"]}
        return (
            scores | {"error": found.error.copy()} | pose_causes.pose_offsets(found.pred, found.gt)
        )

    def units(self) -> Table:
        return {"unit": sorted(set(self.found.sequence))}

    def class_sums(self) -> Table:
        class_count = len(self.found.objects.name)
        cells, cell = np.unique(self._unit * class_count + self.found.object, return_inverse=True)
        numbers = {"unit_number": cells // class_count + 1, "class_number": cells % class_count + 1}
        sums = {name: np.bincount(cell, part) for name, part in self._parts().items()}
        return numbers | {"frames": np.bincount(cell)} | sums

    def curves(self) -> Table:
        names, x = self.found.objects.name, np.arange(_CURVE_STEPS + 1) * METRES / _CURVE_STEPS
        errors = (np.sort(self.found.error[self.found.object == k]) for k in range(len(names)))
        y = np.array([np.searchsorted(each, x) / each.size for each in errors])
        return {
            "curve": [name for name in ["mean", *names] for _ in x],
            "x": np.tile(x, len(names) + 1),
            "y": np.concatenate([y.mean(axis=0), *y]),
        }

    def errors(self) -> Table:
        return pose_causes.cause_table(self._cause)

    def by_class(self) -> Table:
        return self._causes_by("class", self.found.objects.name, self.found.object)

    def by_sequence(self) -> Table:
        return self._causes_by("sequence", self.units()["unit"], self._unit)

    def draw(self, row: int) -> drawings.Drawing:
        found, cause = self.found, pose_causes.CAUSES[self._cause[row]]
        return pose_causes.pose_drawing(
            self._names(np.array([row]))[0],
            f"Off by {100 * found.error[row]:.1f} cm, mostly {cause}.",
            found.objects.points[found.object[row]],
            found.pred[row],
            found.gt[row],
        )

    @cached_property
    def _unit(self) -> Ints:
        index = {name: k for k, name in enumerate(self.units()["unit"])}
        return np.array([index[name] for name in self.found.sequence])

    @cached_property
    def _limit(self) -> Floats:
        return SHARE_OF_DIAMETER * self.found.objects.diameter[self.found.object]

    @cached_property
    def _cause(self) -> Ints:
        found, cause = self.found, np.full(self.found.error.size, -1)
        for k, points in enumerate(found.objects.points):
            rows = np.flatnonzero((found.object == k) & ~(found.error < self._limit))
            if rows.size:
                cause[rows] = pose_causes.causes(
                    points[: found.points_used[k]],
                    found.pred[rows],
                    found.gt[rows],
                    self._limit[rows[0]],
                    found.objects.symmetric[k],
                    **self.kernel,
                )
        return cause

    def _parts(self) -> dict[str, Floats]:
        error, parts = self.found.error, {}
        for unit, limit in (("m", METRES), ("d", self._limit)):
            parts[f"acc_{unit}"] = (error < limit).astype(float)
            with np.errstate(all="ignore"):
                parts[f"auc_{unit}"] = np.where(error < limit, (limit - error) / limit, 0)
        return parts

    def _causes_by(self, heading: str, names: list[str], group: Ints) -> Table:
        counts = pose_causes.cause_counts(self._cause, group, len(names))
        return {heading: list(names), "frames": np.bincount(group)} | counts

    def worst_frames(self) -> Ints:
        error = self.found.error
        rows = np.flatnonzero(np.isfinite(error) & (error >= self._limit))
        return rows[np.argsort(-np.round(error[rows], 9), kind="stable")]

    def _names(self, rows: Ints) -> list[str]:
        found = self.found
        return [
            f"{found.objects.name[k]}/{found.sequence[row]}/{found.frame[row]}"
            for row, k in zip(rows.tolist(), found.object[rows].tolist(), strict=True)
        ]
