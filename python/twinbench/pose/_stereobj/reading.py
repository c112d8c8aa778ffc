"""Read a prediction and its ground truth, and line them up frame by frame."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench._errors import InputError
from twinbench._groups import Bools, Floats, Ints
from twinbench._notes import Notes
from twinbench._options import Options
from twinbench.pose._stereobj.findings import note_coverage, note_submission, note_units
from twinbench.pose._stereobj.objects import Objects, read_objects
from twinbench.pose._stereobj.poses import Key, Poses, is_path, place, read_poses
from twinbench.pose._stereobj.truth import is_root, read_truth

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


def read(pred: Any, gt: Any, options: Options, notes: Notes) -> tuple[Data, Options]:
    """Read the prediction first, since its form and split say which truth is needed."""
    if not options["objects_dir"] and not is_root(gt) and (not is_path(gt) or Path(gt).exists()):
        message = "Give the option objects_dir, the folder of models, with this ground truth."
        raise InputError("stereobj:objects", message)
    poses = read_poses(pred, "The prediction", notes)
    form = options["form"] or poses.form
    only = only_class(poses) if form == "single" else None
    split = options["split"] or poses.split or "val"
    truth = read_truth(gt, only, split, options["labels_dir"], notes)
    _check_split(poses, truth, options["split"], form == "merged" and not is_root(gt), notes)
    notes.add("no-split", is_path(pred) and form == "merged" and poses.split is None)

    match = _match(poses, truth)
    folder = Path(options["objects_dir"] or Path(gt, "objects"))
    objects, symmetric = read_objects(folder, truth.classes, options["symmetric"], notes)
    index = {name: k for k, name in enumerate(objects.name)}
    object_of = np.array([index[key[0]] for key in truth.keys])
    answered = (match >= 0) & ~poses.is_null[match]
    matched = np.where(answered[:, None, None], poses.pose[match], np.nan)

    note_submission(poses, notes)
    note_coverage(poses, truth, match, answered, form, notes)
    note_units(objects, truth, object_of, matched, notes)
    data = Data(objects, truth.keys, object_of, truth.pose, matched, answered)
    return data, {**options, "form": form, "split": truth.split, "symmetric": symmetric}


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


def _check_split(
    poses: Poses, truth: Poses, asked: str | None, must_agree: bool, notes: Notes
) -> None:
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
        notes.add("other-split", 1, claimed=poses.split, split=truth.split)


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
