"""Read a result and its data set, and measure the pairs that either protocol needs."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_rows
from twinbench.core.run import Run, Source
from twinbench.formats.files import find_file, is_folder
from twinbench.scorers.bop import mixups
from twinbench.scorers.bop.datasets import Dataset, dataset_of, note_copy_mark, require_errors
from twinbench.scorers.bop.estimates import (
    read_estimates,
    result_name,
    row_names,
    sound_estimates,
    time_per_image,
)
from twinbench.scorers.bop.identity import require_own_folder, require_shared_image
from twinbench.scorers.bop.layout import find_depth, has_poses, root_of, scene_folder
from twinbench.scorers.bop.pairs import Pairs, measure, pair_up
from twinbench.scorers.bop.truth import Targets, Truth, read_objects, read_scenes, read_targets

ERRORS = ("vsd", "mssd", "mspd", "ad", "add", "adi", "proj", "re", "te", "rete")
AVERAGED = ("vsd", "mssd", "mspd")

_FINGERPRINT_SCALE = 1e6


@dataclass(frozen=True)
class Measured:
    """`errors` has a row for each pair, and `has_estimate` for each target."""

    name: str
    truth: Truth
    pairs: Pairs
    errors: dict[str, Floats]
    has_estimate: Bools
    time_per_image: float


@dataclass(frozen=True)
class Data:
    """`answered` marks the images with an estimate of a target. A check measures nothing."""

    answered: Bools
    measured: Measured | None = None


def read_truth(gt: Source, run: Run) -> Truth:
    """Read all but the depth images, which are too many to hold. The options name the data set."""
    dataset, errors = dataset_of("", run.options), run.options["errors"]
    root, targets = _root_and_targets(dataset, gt, run)
    first_scene = scene_folder(root, dataset, targets.ids[0, 0])
    if dataset.is_fisheye and not find_file(first_scene, "scene_camera.json"):
        message = (
            f"{dataset.name} has fisheye cameras, which are not covered. Score it with the toolkit,"
            " or give a copy with pinhole cameras in scene_camera.json."
        )
        raise InputError("bop:fisheye", message)
    require_errors(dataset, run)
    scenes = read_scenes(root, dataset, targets, run)
    object_ids, object_of = np.unique(targets.ids[:, 2], return_inverse=True)
    depth = find_depth(root, dataset, targets.image_ids) if "vsd" in errors else []
    objects = read_objects(root, dataset, object_ids, run)
    return Truth(dataset, targets, scenes, objects, object_of, depth)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Measuring belongs here: it reads depth images, and every set of quirks shares it."""
    if run.is_check:
        return Data(_read_unmeasured(pred, run))
    if run.options["scores_dir"] and not set(AVERAGED) <= set(run.options["errors"]):
        message = "The option scores_dir needs vsd, mssd and mspd among the errors."
        raise InputError("options:value", message)
    estimates, name = read_estimates(pred, run), result_name(pred)
    # The result's name says which truth to read.
    dataset = dataset_of(name, run.options)
    note_copy_mark(name, run)
    run.settle(dataset=dataset.name, split=dataset.split, split_type=dataset.split_type)
    run.settle(errors=[error for error in ERRORS if error in run.options["errors"]])
    truth = run.truth()
    assert truth is not None

    require_shared_image(estimates, truth.targets, dataset.name, run)
    target, sound = find_rows(estimates.ids, truth.targets.ids), sound_estimates(estimates)
    mixups.note_poses(sound, dataset.object_ids, run)
    has_estimate = _note_coverage(estimates.ids, target, truth.targets, run)
    pairs = pair_up(estimates, target, truth.targets, truth.scenes, run.options["n_top"])
    mixups.note_mixups(estimates, pairs, truth.targets, truth.scenes, truth.objects, run)
    measured = Measured(
        name=name or f"results_{dataset.name}-{dataset.split}",
        truth=truth,
        pairs=pairs,
        errors=measure(truth, pairs, run),
        has_estimate=has_estimate,
        time_per_image=time_per_image(sound, run),
    )
    return Data(_answered_images(truth.targets, has_estimate), measured)


def fingerprint(data: Data) -> list[Part]:
    """Return the targets, valid poses, cameras and models. Depth images are left out."""
    assert data.measured is not None
    truth = data.measured.truth
    targets, scenes, objects = truth.targets, truth.scenes, truth.objects
    measures = [scenes.pose, scenes.camera, objects.diameter]
    for model, declared in zip(objects.model, objects.declared, strict=True):
        measures += [model.points, declared.discrete, declared.continuous]
    return [
        targets.ids,
        targets.inst_count,
        scenes.target,
        *(each * _FINGERPRINT_SCALE for each in measures),
    ]


def _read_unmeasured(pred: Source, run: Run) -> Bools:
    """For a check, which needs no model, depth image or true pose. Mark the answered images."""
    estimates, name, object_ids = read_estimates(pred, run), result_name(pred), None
    if name or run.options["dataset"] or run.has_labels:
        try:
            dataset = dataset_of(name, run.options)
            object_ids = dataset.object_ids
            note_copy_mark(name, run)
        except InputError as error:
            run.refuse_error(error)
            run.drop_labels()
    sound = sound_estimates(estimates)
    time_per_image(sound, run)
    mixups.note_poses(sound, object_ids, run)
    labels = run.truth(lambda gt, reader: _root_and_targets(dataset, gt, reader))
    if labels is None:
        mixups.note_near_poses(estimates, run)
        return np.ones(len(np.unique(estimates.ids[:, :2], axis=0)), bool)

    root, targets = labels
    require_shared_image(estimates, targets, dataset.name, run)
    target = find_rows(estimates.ids, targets.ids)
    has_estimate = _note_coverage(estimates.ids, target, targets, run)
    first_scene = scene_folder(root, dataset, targets.ids[0, 0])
    poses_are_withheld = is_folder(first_scene) and not has_poses(first_scene, dataset)
    if poses_are_withheld:
        mixups.note_near_poses(estimates, run)
    else:
        scenes = read_scenes(root, dataset, targets, run.for_truth())
        pairs = pair_up(estimates, target, targets, scenes, 1)
        objects = mixups.objects_at_hand(root, dataset, targets, run)
        mixups.note_mixups(estimates, pairs, targets, scenes, objects, run)
    return _answered_images(targets, has_estimate)


def _root_and_targets(dataset: Dataset, gt: Source, run: Run) -> tuple[Path, Targets]:
    root = root_of(gt)
    require_own_folder(root, dataset)
    return root, read_targets(root, dataset, run)


def _note_coverage(ids: Ints, target: Ints, targets: Targets, run: Run) -> Bools:
    """Note what has no estimate and what does not count; mark the targets with an estimate."""
    counts = np.bincount(target[target >= 0], minlength=len(targets.ids))
    has_estimate, n_top = counts > 0, run.options["n_top"]
    run.note("missing-targets", ~has_estimate, row_names(targets.ids), total=has_estimate.size)
    scenes = np.unique(targets.ids[:, 0])
    is_missing = ~np.isin(scenes, targets.ids[has_estimate, 0])
    run.note("missing-scenes", is_missing, row_names(scenes[:, None]), total=scenes.size)
    run.note("ignored-rows", target < 0, row_names(ids), total=target.size)
    if n_top:
        surplus = np.maximum(counts - (targets.inst_count if n_top < 0 else n_top), 0)
        first = row_names(targets.ids)(int(np.argmax(surplus > 0)))
        run.note("surplus-estimates", surplus.sum(), first=first, total=target.size)
    return has_estimate


def _answered_images(targets: Targets, has_estimate: Bools) -> Bools:
    return np.bincount(targets.image, has_estimate) > 0
