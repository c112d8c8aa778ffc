"""Read a result and its data set, and measure the pairs that either protocol needs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, find_rows
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.formats.files import find_file, is_folder
from twinbench.scorers.bop import mixups
from twinbench.scorers.bop.datasets import Dataset, dataset_of, find_depth, scene_folder
from twinbench.scorers.bop.estimates import name_of, read_estimates
from twinbench.scorers.bop.pairs import Pairs, measure, pair_up
from twinbench.scorers.bop.truth import (
    Targets,
    Truth,
    read_objects,
    read_scenes,
    read_targets,
    root_of,
)

ERRORS = ("vsd", "mssd", "mspd", "ad", "add", "adi", "proj", "re", "te", "rete")
AVERAGED = ERRORS[:3]

_SCALE = 1e6


@dataclass(frozen=True)
class Data:
    """`errors` and `score` have a row for each pair, and `answered` for each target."""

    name: str
    truth: Truth
    pairs: Pairs
    score: Floats
    errors: dict[str, Floats]
    answered: Bools
    time_per_image: float


def read_truth(gt: Any, options: Options, run: Run) -> Truth:
    """Read all but the depth images, which are too many to hold. The options name the data set."""
    return _read_truth(gt, dataset_of("", options), options, run)


def read(pred: Any, gt: Any, options: Options, run: Run) -> tuple[Data, Options]:
    """Measuring belongs here: it reads depth images, and every set of switches shares it."""
    if options["scores_dir"] and not set(AVERAGED) <= set(options["errors"]):
        message = "The option scores_dir needs vsd, mssd and mspd among the errors."
        raise InputError("options:value", message)
    found, name = read_estimates(pred, run), name_of(pred)
    if not isinstance(gt, Truth):
        gt = _read_truth(gt, dataset_of(name, options), options, run)
    dataset, target = gt.dataset, find_rows(found.ids, gt.targets.ids)
    mixups.note_poses(found, dataset, run)
    answered = mixups.note_coverage(found, target, gt.targets, run)
    pairs = pair_up(found, target, gt.targets, gt.scenes, options["n_top"])
    mixups.note_mixups(pairs, gt.targets, run)
    data = Data(
        name=name or f"results_{dataset.name}-{dataset.split}",
        truth=gt,
        pairs=pairs,
        score=found.score[pairs.estimate],
        errors=measure(gt, pairs, options),
        answered=answered,
        time_per_image=mixups.time_per_image(found, run),
    )
    settled = {"dataset": dataset.name, "split": dataset.split, "split_type": dataset.split_type}
    return data, options | settled | {"errors": [e for e in ERRORS if e in options["errors"]]}


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Count the images with an estimate. It needs no model, depth image or true pose."""
    found, name, dataset = read_estimates(pred, run), name_of(pred), None
    try:
        dataset = dataset_of(name, options) if name or options["dataset"] or gt else None
    except InputError as error:
        run.refuse_error(error)
    mixups.time_per_image(found, run)
    mixups.note_poses(found, dataset, run)
    if gt is None or dataset is None:
        mixups.note_near_poses(found, run)
        return len(np.unique(found.ids[:, :2], axis=0)), None

    root = root_of(gt)
    targets = read_targets(root, options, run.for_truth())
    target = find_rows(found.ids, targets.ids)
    answered = mixups.note_coverage(found, target, targets, run)
    first = scene_folder(root, dataset, targets.ids[0, 0])
    if is_folder(first) and not find_file(first, "scene_gt.json"):
        mixups.note_near_poses(found, run)
    else:
        scenes = read_scenes(root, dataset, targets, options, run.for_truth())
        mixups.note_mixups(pair_up(found, target, targets, scenes, 1), targets, run)
    return _images(targets, answered)


def coverage(data: Data) -> tuple[int, int]:
    """Return how many images have an estimate of a target, and how many have a target."""
    return _images(data.truth.targets, data.answered)


def fingerprint(data: Data) -> list[Any]:
    """Return the targets, valid poses, cameras and models. Depth images are left out."""
    targets, scenes, objects = data.truth.targets, data.truth.scenes, data.truth.objects
    measures = [scenes.pose, scenes.camera, objects.diameter]
    for model, declared in zip(objects.model, objects.declared, strict=True):
        measures += [model.points, declared.discrete, declared.continuous]
    return [targets.ids, targets.inst_count, scenes.target, *(each * _SCALE for each in measures)]


def _images(targets: Targets, answered: Bools) -> tuple[int, int]:
    return np.unique(targets.image[answered]).size, len(targets.image_ids)


def _read_truth(gt: Any, dataset: Dataset, options: Options, run: Run) -> Truth:
    root = root_of(gt)
    if "mspd" in options["errors"] and dataset.width is None:
        message = f"MSPD needs the image width, and {dataset.name} is not a known data set."
        raise InputError("bop:width", f"{message} Give the option im_width.")
    run.note("fixed-tables", dataset.object_ids is None, dataset=dataset.name)
    targets = read_targets(root, options, run)
    scenes = read_scenes(root, dataset, targets, options, run)
    object_ids, object_of = np.unique(targets.ids[:, 2], return_inverse=True)
    depth = find_depth(root, dataset, targets.image_ids) if "vsd" in options["errors"] else []
    objects = read_objects(root, dataset, object_ids, options, run)
    return Truth(dataset, targets, scenes, objects, object_of, depth)
