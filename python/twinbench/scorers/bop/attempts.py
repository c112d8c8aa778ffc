"""Give each instance the estimate that was meant for it, however far off that is."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.kernels.backends import slices
from twinbench.kernels.deviation import composed
from twinbench.kit.pose_causes import Attempts, Models, Placed
from twinbench.scorers.bop.matching import match, scaled_errors
from twinbench.scorers.bop.reading import Measured
from twinbench.scorers.bop.scoring import AVERAGED, Detail
from twinbench.scorers.bop.truth import Truth

# In diameters. Near pairs go first, lest a wild estimate with a high score take their instance.
_REACHES = (0.05, 0.15, 0.5, np.inf)
_FITS_AT_ONCE = 1 << 20


def meant_pairs(detail: Detail) -> Ints:
    """Return each instance's pair, or -1. No estimate is in two, nor far from a hidden instance."""
    measured, pairs = detail.measured, detail.measured.pairs
    errors, is_counted = scaled_errors(measured, "mssd"), measured.truth.scenes.is_counted
    pair = np.full(is_counted.size, -1)
    for reach in _REACHES:
        is_open = (pair < 0) & (is_counted | (reach < np.inf))
        is_taken = np.isin(pairs.estimate, pairs.estimate[pair[pair >= 0]])
        ranks = np.where(is_open[pairs.instance] & ~is_taken, detail.ranks, -1)
        pair = np.maximum(pair, match(measured, ranks, errors, np.full((1, 1), reach)).ravel())
    return pair


def attempts_of(measured: Measured, pair: Ints, error_name: str) -> Attempts:
    """Return an attempt for each instance, with the symmetries that the error forgives."""
    truth, scenes, objects = measured.truth, measured.truth.scenes, measured.truth.objects
    object_of, true = truth.object[scenes.target], scenes.pose.copy()
    pred = np.vstack([measured.pairs.pred, np.full((1, 3, 4), np.nan)])[pair]
    if error_name in AVERAGED:
        for k in np.unique(object_of[pair >= 0]):
            rows = np.flatnonzero((pair >= 0) & (object_of == k))
            true[rows] = _nearest_alike(pred[rows], true[rows], objects.symmetries[k])

    # An object without a target has no model here. A point with the mean diameter stands in.
    unread = np.setdiff1d(scenes.annotated.object, objects.id)
    ids = np.concatenate([objects.id, unread])
    points = [model.points for model in objects.model] + [np.zeros((1, 3))] * unread.size
    by_adi = (objects.by_adi & (error_name == "ad")) | (error_name == "adi")
    models = Models(
        name=[name or f"obj{k}" for name, k in zip(object_names(truth, ids), ids, strict=True)],
        points=points,
        used=np.array([*map(len, points)]),
        diameter=np.append(objects.diameter, [objects.diameter.mean()] * unread.size),
        symmetric=np.append(by_adi, np.zeros(unread.size, bool)),
        millimetres=1,
    )
    row = np.argsort(ids)[np.searchsorted(np.sort(ids), scenes.annotated.object)]
    annotated = Placed(scenes.annotated.image, row, scenes.annotated.pose)
    placed = Placed(truth.targets.image[scenes.target], object_of, true)
    return Attempts(models, placed, pred, annotated)


def object_names(truth: Truth, ids: Ints) -> list[str]:
    """Return each id's customary name in its data set, or ""."""
    names = dict(enumerate(truth.dataset.object_names, 1))
    return [names.get(k, "") for k in ids.tolist()]


def _nearest_alike(pred: Floats, truth: Floats, symmetries: Floats) -> Floats:
    """Turn each true pose by the symmetry that brings it nearest to the estimate's rotation."""
    between = (truth[:, :, :3].swapaxes(1, 2) @ pred[:, :, :3]).reshape(-1, 9)
    turns, chosen = symmetries[:, :, :3].reshape(-1, 9).T, np.empty(len(truth), np.int64)
    for part in slices(len(truth), _FITS_AT_ONCE // len(symmetries)):
        chosen[part] = np.floor(between[part] @ turns * 1e9 + 0.5).argmax(axis=1)
    return composed(truth, symmetries[chosen])
