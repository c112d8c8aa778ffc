"""Read a prediction and its ground truth, and line them up frame by frame."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.formats.files import is_file, is_path
from twinbench.scorers.stereobj.mixups import (
    class_indices,
    note_coverage,
    note_far_poses,
    note_mixups,
    note_names,
    note_submission,
    note_truth_units,
)
from twinbench.scorers.stereobj.objects import Objects, read_objects
from twinbench.scorers.stereobj.poses import Key, Poses, place, read_poses
from twinbench.scorers.stereobj.truth import is_root, one_class, read_true_poses

_FINGERPRINT_SCALE = 1e9


@dataclass(frozen=True)
class Data:
    """A row for each true frame, in the ground truth's order. `pred` is NaN where there is none."""

    objects: Objects
    keys: list[Key]
    object: Ints
    gt: Floats
    pred: Floats
    answered: Bools


@dataclass(frozen=True)
class Truth:
    """All that belongs to the ground truth, which `read` takes in place of its files."""

    poses: Poses
    objects: Objects
    is_root: bool


def read_truth(gt: Any, options: Options, run: Run) -> Truth:
    """Read every class's poses and model. A root is read for the option split, else for val."""
    _require_models(gt, options)
    poses = read_true_poses(gt, None, options["split"] or "val", options["labels_dir"], run)
    return Truth(poses, _objects(gt, poses, options, run), is_root(gt))


def read(pred: Any, gt: Any, options: Options, run: Run) -> tuple[Data, Options]:
    """Read the prediction first, since its form and split say which truth is needed."""
    _require_models(gt, options)
    poses, form = _read_prediction(pred, options, run)
    truth = _truth_for(poses, form, gt, options, run)
    object_of, matched, answered = _lined_up(poses, form, truth, run)
    objects = _objects(gt, truth, options, run)
    note_truth_units(objects, truth.pose, object_of, run)
    settled = {"form": form, "split": truth.split, "symmetric": objects.cited_symmetric()}
    return Data(objects, truth.keys, object_of, truth.pose, matched, answered), {
        **options,
        **settled,
    }


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many frames have a pose, and how many need one. No model is read."""
    poses, form = _read_prediction(pred, options, run)
    if gt is not None:
        *_, answered = _lined_up(poses, form, _truth_for(poses, form, gt, options, run), run)
        return int(answered.sum()), answered.size
    if not poses.keys:
        raise InputError("stereobj:noMatch", f"{poses.source} has no poses.")
    if options["split"] and poses.split not in (None, options["split"]):
        run.note("other-split", 1, claimed=poses.split, split=options["split"])
    note_names(poses, form, run)
    note_far_poses(poses, run)
    return int((~poses.is_null).sum()), None


def coverage(data: Data) -> tuple[int, int]:
    """Return how many of the true frames have a pose, and their total."""
    return int(data.answered.sum()), data.answered.size


def fingerprint(data: Data) -> list[Any]:
    """Return the scored frames' names, their true poses and the models, in units of 1e-9."""
    names, codes = [], []
    for part in range(3):
        column = [key[part] for key in data.keys]
        names.append(sorted(set(column)))
        index = {name: k for k, name in enumerate(names[-1])}
        codes.append(np.fromiter(map(index.__getitem__, column), np.int64, len(column)))
    order = np.lexsort(codes[::-1])
    with np.errstate(over="ignore"):
        scaled = [values * _FINGERPRINT_SCALE for values in (data.gt[order], *data.objects.points)]
    return [*names, np.column_stack(codes)[order], *scaled]


def only_class(poses: Poses) -> str:
    """Return the class of poses that are to be in the single-class form."""
    if len(poses.classes) != 1:
        message = f"{poses.source} has {len(poses.classes)} classes; the single form needs one."
        raise InputError("stereobj:form", message)
    return poses.classes[0]


def _require_models(gt: Any, options: Options) -> None:
    if options["objects_dir"] or isinstance(gt, Truth) or is_root(gt):
        return
    if not is_path(gt) or is_file(gt):
        message = "Give the option objects_dir, the folder of models, with this ground truth."
        raise InputError("stereobj:objects", message)


def _objects(gt: Any, truth: Poses, options: Options, run: Run) -> Objects:
    if isinstance(gt, Truth):
        return gt.objects.only(truth.classes[0]) if len(truth.classes) == 1 else gt.objects
    folder = Path(options["objects_dir"] or Path(gt, "objects"))
    return read_objects(folder, truth.classes, options["symmetric"], run)


def _read_prediction(pred: Any, options: Options, run: Run) -> tuple[Poses, str]:
    poses = read_poses(pred, "The prediction", run)
    form = options["form"] or poses.form
    run.note("no-split", is_path(pred) and form == "merged" and poses.split is None)
    note_submission(poses, run)
    return poses, form


def _truth_for(poses: Poses, form: str, gt: Any, options: Options, run: Run) -> Poses:
    only = only_class(poses) if form == "single" else None
    if isinstance(gt, Truth):
        truth, from_root = gt.poses if only is None else one_class(gt.poses, only), gt.is_root
    else:
        split, from_root = options["split"] or poses.split or "val", is_root(gt)
        truth = read_true_poses(gt, only, split, options["labels_dir"], run.for_truth())
    _check_split(poses, truth, options["split"], form == "merged" and not from_root, run)
    return truth


def _lined_up(poses: Poses, form: str, truth: Poses, run: Run) -> tuple[Ints, Floats, Bools]:
    """Return each true frame's class, its predicted pose, and whether it has one."""
    match, object_of = _match(poses, truth), class_indices(truth)
    answered = (match >= 0) & ~poses.is_null[match]
    matched = np.where(answered[:, None, None], poses.pose[match], np.nan)
    note_coverage(poses, truth, match, answered, form, run)
    note_mixups(matched, truth, object_of, run)
    return object_of, matched, answered


def _check_split(poses: Poses, truth: Poses, asked: str | None, must_agree: bool, run: Run) -> None:
    if truth.split is None:
        return
    if asked not in (None, truth.split):
        message = f"The option split is {asked!r}, but {truth.source} holds {truth.split!r}."
        raise InputError("stereobj:split", message)
    if poses.split not in (None, truth.split):
        if must_agree:
            message = (
                f"{poses.source} is for the split {poses.split!r}, but {truth.source} holds"
                f' {truth.split!r}. Check both files, or correct "split".'
            )
            raise InputError("stereobj:split", message)
        run.note("other-split", 1, claimed=poses.split, split=truth.split)


def _match(poses: Poses, truth: Poses) -> Ints:
    """Return the prediction's row for each true frame, or -1."""
    row_of = dict(zip(poses.keys, range(len(poses.keys)), strict=True))
    match = np.array([row_of.get(key, -1) for key in truth.keys])
    if match.max() < 0:
        seen = f"starts with {place(poses.keys[0])}" if poses.keys else "has no poses"
        # A true frame of the same class and sequence shows the difference best.
        first = poses.keys[0] if poses.keys else ("", "", "")
        alike = max(truth.keys, key=lambda key: 2 * (key[0] == first[0]) + (key[1] == first[1]))
        message = (
            f"{poses.source} matches no frame of the ground truth. It {seen}, and the ground truth"
            f" has {place(alike)} (class/sequence/frame). Names must be exactly equal, leading"
            " zeros included."
        )
        raise InputError("stereobj:noMatch", message)
    return match
