"""Notes on poses that are unsound, or in another convention or unit."""

from __future__ import annotations

import contextlib
from functools import partial
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints, find_rows, opens_run
from twinbench.core.run import Run
from twinbench.kit import pose_mixups
from twinbench.kit.pose_renumbering import Seen
from twinbench.kit.pose_search import Models, Paired
from twinbench.scorers.bop.datasets import Dataset
from twinbench.scorers.bop.estimates import Estimates, row_names
from twinbench.scorers.bop.pairs import Pairs
from twinbench.scorers.bop.truth import Objects, Scenes, Targets, read_objects

_RIGID_TOLERANCE = 0.05


@np.errstate(all="ignore")
def note_poses(estimates: Estimates, object_ids: list[int] | None, run: Run) -> None:
    """Note what needs no ground truth. `object_ids` are the data set's, if they are known."""
    names, is_finite = row_names(estimates.ids), estimates.is_finite
    run.note("no-estimates", not estimates.score.size)
    run.note("nan-pose", ~is_finite, names)
    rotation = estimates.pose[:, :, :3]
    skew = np.abs(rotation @ rotation.swapaxes(1, 2) - np.eye(3)).max(axis=(1, 2))
    mirrors = (np.cross(rotation[:, 0], rotation[:, 1]) * rotation[:, 2]).sum(axis=1) < 0
    run.note("non-rigid", is_finite & ((skew > _RIGID_TOLERANCE) | mirrors), names)
    if object_ids:
        run.note("unknown-objects", ~np.isin(estimates.ids[:, 2], object_ids), names)
        _note_consecutive(np.unique(estimates.ids[:, 2]).tolist(), sorted(object_ids), run)


def note_near_poses(estimates: Estimates, run: Run) -> None:
    """Without true poses, note the objects that lie too near, or behind the camera."""
    objects = np.unique(estimates.ids[:, 2], return_inverse=True)[1]
    pose_mixups.note_places(estimates.pose, objects, row_names(estimates.ids), run)


def note_mixups(
    estimates: Estimates,
    pairs: Pairs,
    targets: Targets,
    scenes: Scenes,
    objects: Objects | None,
    run: Run,
) -> None:
    """Compare each target's best estimate with its instances. A check may lack the `objects`."""
    ids, object_of = np.unique(targets.ids[:, 2], return_inverse=True)
    models = Models(_names(ids), _symmetries(objects) if objects else [None] * ids.size)
    if objects:
        pose_mixups.note_sizes(objects.diameter, models.name, run)
    rows = np.flatnonzero(pairs.file_rank == 0)
    rows = rows[np.argsort(pairs.target[rows], kind="stable")]
    target = pairs.target[rows]
    paired = Paired(pairs.pred[rows], pairs.truth[rows], target, object_of[target])
    seen = partial(_seen, estimates, targets, scenes)
    pose_mixups.note_mixups(paired, models, row_names(targets.ids[target]), seen, run)


def objects_at_hand(root: Path, dataset: Dataset, targets: Targets, run: Run) -> Objects | None:
    """Read the models for a check, which can do without them."""
    reader = run.for_truth()
    reader.settle(errors=["mssd"])  # Their faces are not needed.
    with contextlib.suppress(InputError):
        return read_objects(root, dataset, np.unique(targets.ids[:, 2]), reader)
    return None


def _note_consecutive(used: list[int], known: list[int], run: Run) -> None:
    """Note ids that count the data set's objects from 0 or 1, as a network's classes do."""
    if used != known and used in ([*range(len(known))], [*range(1, len(known) + 1)]):
        ids = ", ".join(map(str, known))
        run.note("consecutive-ids", len(used), lowest=used[0], highest=used[-1], ids=ids)


def _names(ids: Ints) -> list[str]:
    return [f"object {k}" for k in ids]


def _symmetries(objects: Objects) -> list[Floats | None]:
    """ADI forgives any turn that leaves the shape alike, even where none is declared."""
    pairs = zip(objects.symmetries, objects.by_adi, strict=True)
    return [None if by_adi and len(each) == 1 else each for each, by_adi in pairs]


def _seen(estimates: Estimates, targets: Targets, scenes: Scenes) -> tuple[Seen, Seen, list[str]]:
    """Return the best estimate of each id in each image, the instances, and the ids' names."""
    image = find_rows(estimates.ids[:, :2], targets.image_ids)
    rows = np.lexsort((-estimates.score, estimates.ids[:, 2], image))
    rows = rows[opens_run(image[rows], estimates.ids[rows, 2]) & (image[rows] >= 0)]
    both = np.concatenate([estimates.ids[rows, 2], targets.ids[scenes.target, 2]])
    ids, number = np.unique(both, return_inverse=True)
    pred = Seen(estimates.pose[rows], image[rows], number[: rows.size])
    return pred, Seen(scenes.pose, targets.image[scenes.target], number[rows.size :]), _names(ids)
