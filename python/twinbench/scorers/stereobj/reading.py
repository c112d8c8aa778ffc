"""Read a prediction and its ground truth, and line them up frame by frame."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run, Source
from twinbench.formats.files import is_file, is_folder, is_path
from twinbench.scorers.stereobj import mixups
from twinbench.scorers.stereobj.objects import Objects, cited_symmetric, one_object, read_objects
from twinbench.scorers.stereobj.poses import (
    Key,
    Poses,
    coded,
    column_codes,
    only_class,
    read_poses,
    row_names,
)
from twinbench.scorers.stereobj.truth import Truth, is_root, one_class, read_true_poses

_FINGERPRINT_SCALE = 1e9
_NO_OBJECTS = Objects([], [], np.zeros(0), np.zeros(0, bool))


@dataclass(frozen=True)
class Data:
    """A row for each true frame, in the ground truth's order.

    `object` is a row of `objects`. Poses are (F, 3, 4), and NaN where there is none. Without
    labels only `answered` has rows, one for each given frame. `root` is the truth's.
    """

    objects: Objects
    keys: list[Key]
    object: Ints
    truth: Floats
    pred: Floats
    answered: Bools
    root: Path | None = None


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read every class's poses and model. A root is read for the option split, else for val."""
    return _read_part(None, run.options["split"], gt, run)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read the prediction first, since its form and split say which truth is needed."""
    if is_path(pred) and is_folder(pred):
        message = (
            f"{pred} is a folder, but a submission is one file. Join single-class files with"
            " merge_submissions, or the command twinbench pose merge."
        )
        raise InputError("file:missing", message)
    poses = read_poses(pred, "The prediction", run, takes_numbers=True)
    run.settle(form=run.options["form"] or poses.form)
    run.note("no-split", is_path(pred) and run.options["form"] == "merged" and not poses.split)
    mixups.note_poses(poses, run)
    truth = _truth_for(poses, run)
    if truth is None:
        return _without_labels(poses, run)

    _check_split(poses, truth, run)
    data = _line_up(poses, truth, run)
    mixups.note_mixups(poses, data.pred, truth.poses, data.object, run)
    if not run.is_check:
        mixups.note_truth_units(truth.objects, data.truth, data.object, run)
        _note_own_classes(truth.objects.name, run)
        run.settle(split=truth.poses.split, symmetric=cited_symmetric(truth.objects))
    return data


def fingerprint(data: Data) -> list[Part]:
    """Return the scored frames' names, their true poses and the models, in units of 1e-9."""
    codes, names = coded(data.keys)
    order = np.lexsort(codes.T[::-1])
    with np.errstate(over="ignore"):
        scaled = [each * _FINGERPRINT_SCALE for each in (data.truth[order], *data.objects.points)]
    return [*names, codes[order], *scaled]


def _read_part(only: str | None, split: str | None, gt: Source, run: Run[Truth]) -> Truth:
    """Read the class `only`, or every class."""
    root = Path(gt).absolute() if is_root(gt) else None
    if run.is_check:
        return Truth(read_true_poses(gt, only, split, run), _NO_OBJECTS, root)
    folder = _models_folder(gt, run)
    poses = read_true_poses(gt, only, split, run)
    return Truth(poses, read_objects(folder, poses.classes, run), root)


def _models_folder(gt: Source, run: Run[Truth]) -> Path | None:
    """Return the folder of models, or None if the option models holds them."""
    if run.options["models"] and run.options["objects_dir"]:
        raise InputError("stereobj:objects", "Give the option models or objects_dir, not both.")
    if run.options["models"]:
        return None
    if run.options["objects_dir"]:
        return Path(run.options["objects_dir"])
    if not is_path(gt) or is_file(gt):
        message = (
            "Give the option objects_dir, the folder of models, with this ground truth. In code,"
            " the option models takes them as arrays."
        )
        raise InputError("stereobj:objects", message)
    return Path(gt, "objects")


def _truth_for(poses: Poses, run: Run[Truth]) -> Truth | None:
    """Return the part of the truth that this prediction is scored on."""
    only = only_class(poses) if run.options["form"] == "single" and run.has_labels else None
    split = run.options["split"] or poses.split
    truth = run.truth(partial(_read_part, only, split))
    if truth is None or only is None or truth.poses.classes == [only]:
        return truth
    # An Evaluator has read every class.
    true_poses = one_class(truth.poses, only)
    return replace(truth, poses=true_poses, objects=one_object(truth.objects, only))


def _note_own_classes(classes: list[str], run: Run[Truth]) -> None:
    if run.options["symmetric"] is None:
        own = [name for name in classes if name not in run.entry.data["classes"]]
        run.note("assumed-asymmetric", len(own), classes=", ".join(own))


def _without_labels(poses: Poses, run: Run[Truth]) -> Data:
    if not poses.keys:
        raise InputError("stereobj:noMatch", f"{poses.source} has no poses. Add them to it.")
    if run.options["split"] and poses.split not in (None, run.options["split"]):
        run.note("other-split", 1, claimed=poses.split, split=run.options["split"])
    mixups.note_without_truth(poses, run)
    no_poses = np.zeros((0, 3, 4))
    return Data(_NO_OBJECTS, [], np.zeros(0, np.int64), no_poses, no_poses, ~poses.is_null)


def _check_split(poses: Poses, truth: Truth, run: Run[Truth]) -> None:
    asked, held, source = run.options["split"], truth.poses.split, truth.poses.source
    if held is None:
        return
    if asked not in (None, held):
        message = (
            f"The option split is {asked!r}, but {source} holds {held!r}. Leave the option out, or"
            " give that split's ground truth."
        )
        raise InputError("stereobj:split", message)
    if poses.split in (None, held):
        return
    # Of the published scripts, only the overall one, which takes two merged files, compares them.
    if run.options["form"] == "merged" and not truth.root:
        message = (
            f"{poses.source} is for the split {poses.split!r}, but {source} holds {held!r}."
            ' Check both files, or correct "split".'
        )
        raise InputError("stereobj:split", message)
    run.note("other-split", 1, claimed=poses.split, split=held)


def _line_up(poses: Poses, truth: Truth, run: Run[Truth]) -> Data:
    """Give each true frame its predicted pose, and note what is left on either side."""
    keys = truth.poses.keys
    row_of = dict(zip(poses.keys, range(len(poses.keys)), strict=True))
    match = np.array([row_of.get(key, -1) for key in keys])
    if match.max() < 0:
        raise InputError("stereobj:noMatch", _no_match(poses, keys))
    answered = (match >= 0) & ~poses.is_null[match]
    pred = np.where(answered[:, None, None], poses.pose[match], np.nan)
    object_of, classes = column_codes([key[0] for key in keys])
    data = Data(truth.objects, keys, object_of, truth.poses.pose, pred, answered, truth.root)
    _note_missing(data, classes, poses, run)

    unknown = np.ones(len(poses.keys), bool)
    unknown[match[match >= 0]] = False
    if unknown.any():
        extra = list(compress(poses.keys, unknown))
        _note_unknown(extra, keys, run)
        mixups.note_padding(extra, list(compress(keys, match < 0)), run)
    return data


def _no_match(poses: Poses, keys: list[Key]) -> str:
    seen = f"starts with {row_names(poses.keys)(0)}" if poses.keys else "has no poses"
    # A true frame of the same class and sequence shows the difference best.
    first = poses.keys[0] if poses.keys else ("", "", "")
    alike = max(keys, key=lambda key: 2 * (key[0] == first[0]) + (key[1] == first[1]))
    return (
        f"{poses.source} matches no frame of the ground truth. It {seen}, and the ground truth has"
        f" {'/'.join(alike)} (class/sequence/frame). Names must be exactly equal, leading zeros"
        " included."
    )


def _note_missing(data: Data, classes: list[str], poses: Poses, run: Run[Truth]) -> None:
    missing = ~data.answered
    run.note("missing-frames", missing, row_names(data.keys), total=missing.size)
    run.note("missing-frame-nan", missing & (run.options["form"] == "single"))
    absent = list(compress(classes, np.bincount(data.object, data.answered) == 0))
    run.note("missing-classes", len(absent), classes=", ".join(absent))
    run.note("merge-drops-tube", "centrifuge_tube" in {*absent} - {*poses.classes})


def _note_unknown(extra: list[Key], keys: list[Key], run: Run[Truth]) -> None:
    """Count the extra poses by the first of their three names that the truth lacks."""
    true_sequences = {key[:2] for key in keys}
    true_classes = {name for name, _ in true_sequences}
    classes = sum(key[0] not in true_classes for key in extra)
    frames = sum(key[:2] in true_sequences for key in extra)
    counts = {"classes": classes, "sequences": len(extra) - classes - frames, "frames": frames}
    run.note("silent-extras", len(extra), row_names(extra), **counts)
