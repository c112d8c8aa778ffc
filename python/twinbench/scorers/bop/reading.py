"""Read a result and its data set, and measure the pairs that either protocol needs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_rows
from twinbench.core.run import Run, Source
from twinbench.formats.files import find_file, is_folder
from twinbench.scorers.bop import mixups, tasks
from twinbench.scorers.bop.claims import Claims, capped_ranks, claims_of, timed_rows
from twinbench.scorers.bop.datasets import Dataset, dataset_of, note_copy_mark, require_errors
from twinbench.scorers.bop.estimates import (
    Estimates,
    read_estimates,
    result_name,
    row_names,
    taken,
    time_per_image,
)
from twinbench.scorers.bop.identity import require_own_folder, require_shared_image
from twinbench.scorers.bop.layout import find_depth, has_poses, root_of, scene_folder
from twinbench.scorers.bop.pairs import Pairs, measure, pair_up
from twinbench.scorers.bop.selection import read_listed, select
from twinbench.scorers.bop.truth import Targets, Truth, read_objects

_FINGERPRINT_SCALE = 1e6


@dataclass(frozen=True)
class Measured:
    """`errors` has a row for each pair, `has_estimate` for each target. Detection has `claims`."""

    name: str
    truth: Truth
    pairs: Pairs
    errors: dict[str, Floats]
    has_estimate: Bools
    time_per_image: float
    claims: Claims | None


@dataclass(frozen=True)
class Data:
    """`answered` marks the images with an estimate that can count. A check measures nothing."""

    answered: Bools
    measured: Measured | None = None


def read_truth(gt: Source, run: Run) -> Truth:
    """Read all but the depth images, which are too many to hold. The options name the data set."""
    tasks.settle_options(run)
    dataset, errors = dataset_of("", run.options), run.options["errors"]
    root, listed = _root_and_listed(dataset, gt, run)
    first_scene = scene_folder(root, dataset, listed.image_ids[0, 0])
    if dataset.is_fisheye and not find_file(first_scene, "scene_camera.json"):
        message = (
            f"{dataset.name} has fisheye cameras, which are not covered. Score it with the toolkit,"
            " or give a copy with pinhole cameras in scene_camera.json."
        )
        raise InputError("bop:fisheye", message)
    require_errors(dataset, run)
    targets, scenes = select(root, dataset, listed, run)
    object_ids, object_of = np.unique(targets.ids[:, 2], return_inverse=True)
    depth = find_depth(root, dataset, targets.image_ids) if "vsd" in errors else []
    objects = read_objects(root, dataset, object_ids, run)
    return Truth(dataset, targets, scenes, objects, object_of, depth, root.absolute())


def read(pred: Source, run: Run[Truth]) -> Data:
    """Measuring belongs here: it reads depth images, and every set of quirks shares it."""
    tasks.settle_options(run)
    if run.is_check:
        return Data(_read_unmeasured(pred, run))
    tasks.require_summary_errors(run)
    estimates, name = read_estimates(pred, run), result_name(pred)
    # The result's name says which truth to read.
    dataset = dataset_of(name, run.options)
    note_copy_mark(name, run)
    run.settle(dataset=dataset.name, split=dataset.split, split_type=dataset.split_type)
    truth = run.truth()
    assert truth is not None

    require_shared_image(estimates, truth.targets, dataset.name, run)
    target, sound = (
        find_rows(estimates.ids, truth.targets.ids),
        taken(estimates, estimates.is_sound),
    )
    mixups.note_poses(sound, dataset.object_ids, run)
    answered = _note_coverage(estimates.ids, truth.targets, run)
    if tasks.is_detection(run):
        ranks = capped_ranks(estimates, dataset.most_estimates, run)
        claims = claims_of(estimates, ranks, truth, run)
        timed = taken(estimates, timed_rows(estimates, ranks))
        pairs = pair_up(estimates, target, truth.targets, truth.scenes, 0, ranks < 0)
    else:
        claims, timed = None, sound
        pairs = pair_up(estimates, target, truth.targets, truth.scenes, run.options["n_top"])
    mixups.note_mixups(estimates, pairs, truth.targets, truth.scenes, truth.objects, run)
    measured = Measured(
        name=name or f"results_{dataset.name}-{dataset.split}",
        truth=truth,
        pairs=pairs,
        errors=measure(truth, pairs, run),
        has_estimate=np.isin(np.arange(len(truth.targets.ids)), target),
        time_per_image=time_per_image(timed, run),
        claims=claims,
    )
    return Data(answered, measured)


def fingerprint(data: Data) -> list[Part]:
    """Return the targets, valid poses, cameras and models. Depth images are left out."""
    assert data.measured is not None
    truth = data.measured.truth
    targets, scenes, objects = truth.targets, truth.scenes, truth.objects
    measures = [scenes.pose, scenes.camera, objects.diameter]
    for model, declared in zip(objects.model, objects.declared, strict=True):
        measures += [model.points, declared.discrete, declared.continuous]
    parts: list[Part] = [targets.ids, targets.inst_count, scenes.target]
    if data.measured.claims:
        parts += [targets.image_ids, targets.image_rank, scenes.is_counted]
    return [*parts, *(each * _FINGERPRINT_SCALE for each in measures)]


def _read_unmeasured(pred: Source, run: Run) -> Bools:
    """For a check, which needs no model, depth image or true pose. Mark the answered images."""
    estimates, name, dataset = read_estimates(pred, run), result_name(pred), None
    if name or run.options["dataset"] or run.has_labels:
        try:
            dataset = dataset_of(name, run.options)
            note_copy_mark(name, run)
        except InputError as error:
            run.refuse_error(error)
            run.drop_labels()
    timed = sound = taken(estimates, estimates.is_sound)
    if dataset and tasks.is_detection(run):
        ranks = capped_ranks(estimates, dataset.most_estimates, run)
        timed = taken(estimates, timed_rows(estimates, ranks))
    time_per_image(timed, run)
    mixups.note_poses(sound, dataset.object_ids if dataset else None, run)
    labels = run.truth(partial(_root_and_listed, dataset)) if dataset else None
    if dataset and labels:
        return _check_against(estimates, dataset, labels[0], labels[1], run)
    mixups.note_near_poses(estimates, run)
    return np.ones(len(np.unique(estimates.ids[:, :2], axis=0)), bool)


def _check_against(
    estimates: Estimates, dataset: Dataset, root: Path, listed: Targets, run: Run
) -> Bools:
    require_shared_image(estimates, listed, dataset.name, run)
    first_scene = scene_folder(root, dataset, listed.image_ids[0, 0])
    poses_are_withheld = is_folder(first_scene) and not has_poses(first_scene, dataset)
    if poses_are_withheld:
        mixups.note_near_poses(estimates, run)
        return _note_coverage(estimates.ids, listed, run)
    targets, scenes = select(root, dataset, listed, run.for_truth())
    pairs = pair_up(estimates, find_rows(estimates.ids, targets.ids), targets, scenes, 1)
    objects = mixups.objects_at_hand(root, dataset, targets, run)
    mixups.note_mixups(estimates, pairs, targets, scenes, objects, run)
    return _note_coverage(estimates.ids, targets, run)


def _root_and_listed(dataset: Dataset, gt: Source, run: Run) -> tuple[Path, Targets]:
    root = root_of(gt)
    require_own_folder(root, dataset)
    return root, read_listed(root, dataset, run)


def _note_coverage(ids: Ints, targets: Targets, run: Run) -> Bools:
    """Note what has no estimate and what does not count; mark the answered images."""
    image_ids = targets.image_ids
    if tasks.is_detection(run):
        image = find_rows(ids[:, :2], image_ids)
        answered = np.isin(np.arange(len(image_ids)), image)
        run.note("missing-images", ~answered, row_names(image_ids), total=answered.size)
        run.note("unlisted-images", image < 0, row_names(ids[:, :2]), total=image.size)
    else:
        answered = np.bincount(targets.image, _note_targets(ids, targets, run)) > 0
    scenes = np.unique(image_ids[:, 0])
    is_missing = ~np.isin(scenes, image_ids[answered, 0])
    run.note("missing-scenes", is_missing, row_names(scenes[:, None]), total=scenes.size)
    return answered


def _note_targets(ids: Ints, targets: Targets, run: Run) -> Bools:
    """Note localisation's missed targets and spare estimates; mark the targets with an estimate."""
    target = find_rows(ids, targets.ids)
    counts = np.bincount(target[target >= 0], minlength=len(targets.ids))
    has_estimate, n_top = counts > 0, run.options["n_top"]
    run.note("missing-targets", ~has_estimate, row_names(targets.ids), total=has_estimate.size)
    run.note("ignored-rows", target < 0, row_names(ids), total=target.size)
    if n_top:
        surplus = np.maximum(counts - (targets.inst_count if n_top < 0 else n_top), 0)
        first = row_names(targets.ids)(int(np.argmax(surplus > 0)))
        run.note("surplus-estimates", surplus.sum(), first=first, total=target.size)
    return has_estimate
