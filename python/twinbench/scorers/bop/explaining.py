"""The tables behind BOP's scores, and resampling by image or scene."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.groups import Floats, Ints, opens_run, place_in_run
from twinbench.core.options import Options
from twinbench.engine.nine_functions import Quirks
from twinbench.kernels.backends import slices
from twinbench.kernels.deviation import composed
from twinbench.kit import drawings, pose_causes
from twinbench.kit.items import largest_first
from twinbench.scorers.bop.matching import match
from twinbench.scorers.bop.scoring import AREA_MILLIMETRES, Matches, judged

_SHARE_OF_DIAMETER = 0.1
_CURVE_STEPS = 100
_VISIBILITY_BOUNDS = (0.25, 0.5, 0.75)
_VISIBILITY_NAMES = ("under 25%", "25% to 50%", "50% to 75%", "75% or more")
# An estimate this many diameters off is of something else, and its drawing shows two dots.
_FAR = 2
_FITS_AT_ONCE = 1 << 20


def report(items: Matches, options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the tables."""
    builder = _Builder(items, options, quirks)
    names = ["objects", "items", "pairs", "units", "curves", "errors", "by_object", "by_visibility"]
    drawn = drawings.tables(builder.worst_instances, builder.draw)
    return {name: getattr(builder, name) for name in names} | dict(drawn)


def resampler(
    table: Callable[[str], Table], keys: list[str], options: Options, quirks: Quirks
) -> Callable[[Floats], Floats]:
    """Every headline metric is a ratio of two sums over the units."""
    units = table("units")
    parts = np.column_stack([units[_column(key)] for key in keys])
    return lambda weights: weights @ parts / np.maximum(weights @ units["instances"], 1)[:, None]


def _column(key: str) -> str:
    return key.partition("@")[0]


def _names(ids: Ints) -> list[str]:
    return ["/".join(map(str, row)) for row in ids.tolist()]


@dataclass(frozen=True)
class _Builder:
    found: Matches
    options: Options
    quirks: Quirks

    def objects(self) -> Table:
        truth = self.found.data.truth
        objects = truth.objects
        facts = {
            "object": [f"obj{k}" for k in objects.id],
            "diameter": objects.diameter.copy(),
            "symmetries": np.array([*map(len, objects.symmetries)]),
        }
        sums = self._sums(truth.object)
        count = sums.pop("instances")
        return facts | {"instances": count} | {n: s / np.maximum(count, 1) for n, s in sums.items()}

    def items(self) -> Table:
        found = self.found
        rows = np.flatnonzero(found.instances)
        count = found.instances[rows]
        scores = {_column(key): part[rows] / count for key, part in found.parts.items()}
        recalls = [v for name, v in scores.items() if name.startswith(("ar_", "recall_"))]
        named = {"item": _names(found.data.truth.targets.ids[rows]), "score": np.mean(recalls, 0)}
        return named | {"instances": count, "answered": found.data.answered[rows]} | scores

    def pairs(self) -> Table:
        data, rank = self.found.data, self.found.rank
        rows = np.flatnonzero(rank >= 0)
        rows = rows[np.lexsort((rank[rows], data.pairs.target[rows]))]
        table = {
            "item": _names(data.truth.targets.ids[data.pairs.target[rows]]),
            "rank": rank[rows] + 1,
            "instance": place_in_run(data.truth.scenes.target)[data.pairs.instance[rows]] + 1,
            "confidence": data.score[rows],
        }
        for name, errors in sorted(data.errors.items()):
            names = [name] if name != "vsd" else [f"vsd_{5 * k:02}" for k in range(1, 11)]
            table |= dict(zip(names, errors[rows].T, strict=True))
        return table

    def units(self) -> Table:
        truth = self.found.data.truth
        kind = self.options["resample"] or ("scene" if truth.dataset.is_video else "image")
        ids = truth.targets.ids[:, : 1 if kind == "scene" else 2]
        opens = opens_run(*ids.T)
        named = {"unit": _names(ids[opens]), "kind": [kind] * int(opens.sum())}
        return named | self._sums(np.cumsum(opens) - 1)

    def curves(self) -> Table:
        found, curves = self.found, {}
        for name, hits in found.hits.items():
            curves[name] = np.arange(1, hits.size + 1) / hits.size, hits
            if name in found.distances:
                x = np.arange(_CURVE_STEPS + 1) / _CURVE_STEPS
                below = np.searchsorted(np.sort(found.distances[name]), x * AREA_MILLIMETRES)
                curves[name] = x, below.astype(float)
        x, hits = map(np.concatenate, zip(*curves.values(), strict=True))
        names = [name for name, curve in curves.items() for _ in curve[0]]
        return {"curve": names, "x": x, "y": hits / max(found.instances.sum(), 1)}

    def errors(self) -> Table:
        return pose_causes.cause_table(self._blame[0])

    def by_object(self) -> Table:
        truth = self.found.data.truth
        names = [f"obj{k}" for k in truth.objects.id]
        return self._causes_by("object", names, truth.object[truth.scenes.target])

    def by_visibility(self) -> Table:
        band = np.searchsorted(_VISIBILITY_BOUNDS, self.found.data.truth.scenes.visibility, "right")
        return self._causes_by("visible", [*_VISIBILITY_NAMES], band)

    def worst_instances(self) -> Ints:
        """Return the worst instance of each target, worst first."""
        blamed = self._blame[1]
        rows = np.flatnonzero(blamed >= 0)
        shares = self._shares[blamed[rows]]
        rows = rows[np.array(largest_first(np.where(shares < _FAR, shares, -shares)), np.int64)]
        target = self.found.data.truth.scenes.target[rows]
        return rows[np.sort(np.unique(target, return_index=True)[1])]

    def draw(self, instance: int) -> drawings.Drawing:
        truth, pairs = self.found.data.truth, self.found.data.pairs
        cause, pair = (column[instance] for column in self._blame)
        target = pairs.target[pair]
        return pose_causes.pose_drawing(
            _names(truth.targets.ids[[target]])[0],
            f"MSSD of {self._shares[pair]:.2f} diameters, mostly {pose_causes.CAUSES[cause]}.",
            truth.objects.model[truth.object[target]].points,
            pairs.pred[pair],
            pairs.gt[pair],
        )

    def _sums(self, group: Ints) -> Table:
        parts = {"instances": self.found.instances, **self.found.parts}
        return {_column(key): np.bincount(group, part) for key, part in parts.items()}

    def _causes_by(self, heading: str, names: list[str], group: Ints) -> Table:
        counts = {heading: names, "instances": np.bincount(group, minlength=len(names))}
        return counts | pose_causes.cause_counts(self._blame[0], group, len(names))

    @cached_property
    def _blame(self) -> tuple[Ints, Ints]:
        """Each instance's cause and, where a spare estimate is to blame, their pair; else -1."""
        data, rank = self.found.data, self.found.rank
        truth, pairs, target = data.truth, data.pairs, data.truth.scenes.target
        limit = np.full((1, 1), _SHARE_OF_DIAMETER)
        right = match(pairs, rank, judged(data, "mssd", self.quirks)[0], limit, target).ravel()
        is_taken = np.isin(pairs.estimate, pairs.estimate[right[right >= 0]])
        spare = np.where(is_taken | (right[pairs.instance] >= 0), -1, rank)
        blamed = match(
            pairs, spare, data.errors["mssd"][:, :, None], limit * np.inf, target
        ).ravel()

        cause = np.where(right >= 0, -1, pose_causes.CAUSES.index("missing"))
        kernel = {"backend": self.options["backend"], "threads": self.options["threads"]}
        for k in np.unique(truth.object[target[blamed >= 0]]):
            rows = np.flatnonzero((blamed >= 0) & (truth.object[target] == k))
            pred, objects = pairs.pred[blamed[rows]], truth.objects
            gt = _nearest_alike(pred, truth.scenes.pose[rows], objects.symmetries[k])
            reach = _SHARE_OF_DIAMETER * objects.diameter[k]
            cause[rows] = pose_causes.causes(
                objects.model[k].points, pred, gt, reach, False, **kernel
            )
        return cause, blamed

    @cached_property
    def _shares(self) -> Floats:
        """Each pair's MSSD in diameters."""
        return judged(self.found.data, "mssd", frozenset())[0][:, 0, 0]


def _nearest_alike(pred: Floats, gt: Floats, symmetries: Floats) -> Floats:
    """Turn each true pose by the symmetry that brings it nearest to the estimate's rotation."""
    between = (gt[:, :, :3].swapaxes(1, 2) @ pred[:, :, :3]).reshape(-1, 9)
    turns, chosen = symmetries[:, :, :3].reshape(-1, 9).T, np.empty(len(gt), np.int64)
    for part in slices(len(gt), _FITS_AT_ONCE // len(symmetries)):
        chosen[part] = np.floor(between[part] @ turns * 1e9 + 0.5).argmax(axis=1)
    return composed(gt, symmetries[chosen])
