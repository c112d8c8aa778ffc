"""Decide which images, targets and instances count."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_rows, opens_run, place_in_run
from twinbench.core.run import Run
from twinbench.kit.pose_causes import Placed
from twinbench.scorers.bop import derived, truth
from twinbench.scorers.bop.datasets import Dataset
from twinbench.scorers.bop.estimates import row_names
from twinbench.scorers.bop.layout import targets_file
from twinbench.scorers.bop.tasks import is_detection
from twinbench.scorers.bop.truth import Scenes, Targets

_LEAST_VISIBLE = 0.1


def read_listed(root: Path, dataset: Dataset, run: Run) -> Targets:
    """Return what is known without the true poses: the targets, or else only their images."""
    path = targets_file(root, dataset, run)
    if path is None:
        return _without_targets(derived.every_image(root, dataset, run))
    if is_detection(run):
        return _without_targets(truth.read_image_list(path, run))
    rows = truth.read_targets(path, run)
    rows = rows[_are_chosen(rows[:, 2], run)]
    if not rows.size:
        raise InputError("options:value", f"{path} has no target of an id in the option objects.")
    return _as_targets(rows[:, :3], rows[:, 3])


def select(root: Path, dataset: Dataset, listed: Targets, run: Run) -> tuple[Targets, Scenes]:
    """Read the `listed` images, and return all targets with the instances that take part."""
    found = truth.read_instances(root, dataset, listed.image_ids, run)
    is_wanted = _are_wanted(root, dataset, listed, found.ids, run)
    visibility = derived.visibility(root, dataset, found, is_wanted, run)
    if is_detection(run):
        least = _LEAST_VISIBLE if run.options["visib_gt_min"] < 0 else run.options["visib_gt_min"]
        is_counted = is_wanted & (visibility >= least)
        targets = _detection_targets(found.ids, is_counted, listed, least)
        target = find_rows(found.ids, targets.ids)
        rows = np.flatnonzero(target >= 0)
    else:
        is_counted, targets = is_wanted, listed
        if not listed.ids.size:
            targets = _derived_targets(found.ids, is_wanted & (visibility >= _LEAST_VISIBLE))
        target = find_rows(found.ids, targets.ids)
        rows = _valid_instances(target, visibility, targets, run)
    rows = rows[np.lexsort((rows, target[rows]))]
    image = find_rows(targets.image_ids, listed.image_ids)
    seen_in = find_rows(found.ids[:, :2], targets.image_ids)
    is_seen = seen_in >= 0
    return targets, Scenes(
        target=target[rows],
        pose=found.pose[rows],
        visibility=visibility[rows],
        is_counted=is_counted[rows],
        camera=found.camera[image],
        depth_scale=found.depth_scale[image],
        annotated=Placed(seen_in[is_seen], found.ids[is_seen, 2], found.pose[is_seen]),
    )


def _as_targets(ids: Ints, inst_count: Ints) -> Targets:
    opens = opens_run(*ids.T[:2])
    return Targets(ids, inst_count, np.cumsum(opens) - 1, ids[opens, :2], np.arange(opens.sum()))


def _without_targets(mentions: Ints) -> Targets:
    """Rank the scenes by their first mention, and the images within a scene likewise."""
    image_ids, first = np.unique(mentions, axis=0, return_index=True)
    scenes, scene_first = np.unique(mentions[:, 0], return_index=True)
    order = np.lexsort((first, scene_first[np.searchsorted(scenes, image_ids[:, 0])]))
    none = np.zeros(0, np.int64)
    return Targets(none.reshape(0, 3), none, none, image_ids, np.argsort(order))


def _are_chosen(object_ids: Ints, run: Run) -> Bools:
    return np.isin(object_ids, run.options["objects"] or object_ids)


def _are_wanted(root: Path, dataset: Dataset, listed: Targets, ids: Ints, run: Run) -> Bools:
    """Mark the instances that could count if they are visible. No other needs a model."""
    if listed.ids.size:
        return find_rows(ids, listed.ids) >= 0
    if not is_detection(run):
        return _are_chosen(ids[:, 2], run)
    is_known = np.isin(ids[:, 2], truth.known_ids(root, dataset, run))
    run.note("unknown-instances", ~is_known, row_names(ids))
    return is_known


def _detection_targets(ids: Ints, is_counted: Bools, listed: Targets, least: float) -> Targets:
    """Make a target of each object in each image, unless it has no counted instance anywhere."""
    _require_instances(is_counted, least)
    distinct = np.unique(ids[np.isin(ids[:, 2], ids[is_counted, 2])], axis=0)
    return replace(
        listed,
        ids=distinct,
        inst_count=np.bincount(find_rows(ids[is_counted], distinct), minlength=len(distinct)),
        image=find_rows(distinct[:, :2], listed.image_ids),
    )


def _derived_targets(ids: Ints, is_visible: Bools) -> Targets:
    _require_instances(is_visible, _LEAST_VISIBLE)
    return _as_targets(*np.unique(ids[is_visible], axis=0, return_counts=True))


def _require_instances(is_counted: Bools, least: float) -> None:
    if not is_counted.any():
        message = (
            f"There is nothing to find: no instance of the objects has a visib_fract of {least:g}"
            " or more. Check the object ids, the visibilities and the list of images."
        )
        raise InputError("bop:truth", message)


def _valid_instances(target: Ints, visibility: Floats, targets: Targets, run: Run) -> Ints:
    """Return each target's `inst_count` most visible instances, or all from ``visib_gt_min``."""
    rows = np.lexsort((-visibility, target))
    rows = rows[target[rows] >= 0]
    if run.options["visib_gt_min"] >= 0:
        rows = rows[visibility[rows] >= run.options["visib_gt_min"]]
    else:
        rows = rows[place_in_run(target[rows]) < targets.inst_count[target[rows]]]
        short = np.bincount(target[rows], minlength=len(targets.ids)) < targets.inst_count
        run.note("few-instances", short, row_names(targets.ids))
    return rows
