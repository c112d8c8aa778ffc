"""Read the true poses from a merged file, from memory, or from the data set's root."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.core.progress import progress
from twinbench.core.run import Run, Source
from twinbench.formats.files import (
    PathLike,
    as_disk_name,
    as_text_name,
    find_file,
    is_folder,
    is_path,
)
from twinbench.formats.json import read_json
from twinbench.kit.own_poses import per_metre
from twinbench.scorers.stereobj.objects import Objects
from twinbench.scorers.stereobj.poses import (
    Key,
    Poses,
    as_numbers,
    is_finite,
    read_poses,
    row_names,
    rows_where,
)

_USUAL_SPLIT = "val"


@dataclass(frozen=True)
class Truth:
    """The true poses, and their classes' models. A check reads no model.

    `root` is the data set's, if they come from one.
    """

    poses: Poses
    objects: Objects
    root: Path | None


def is_root(gt: Source) -> TypeGuard[PathLike]:
    """Tell the data set's root from the other kinds of ground truth."""
    return is_path(gt) and is_folder(gt)


def read_true_poses(gt: Source, only: str | None, split: str | None, run: Run) -> Poses:
    """Return the true poses of the class `only`, or of all. A root is read for `split` or val."""
    if is_root(gt):
        truth = _read_root(Path(gt), only, split or _USUAL_SPLIT, run)
        run.note("assumed-split", 0 if split else _other_split_files(Path(gt)))
    else:
        truth = read_poses(gt, "The ground truth", run, takes_numbers=True)
        truth = truth if only is None else one_class(truth, only)
    _check_names(truth.classes, truth.source)
    if "mean" in truth.classes:
        message = f"{truth.source}: 'mean' names the mean over the classes. Rename that class."
        raise InputError("stereobj:name", message)
    filled = {key[0] for key in truth.keys}
    for name in truth.classes or ["any class"]:
        if name not in filled:
            message = (
                f"{truth.source} has no frames of {name}, so there is nothing to score. Add them,"
                " or leave the class out."
            )
            raise InputError("stereobj:noFrames", message)
    if not (finite := is_finite(truth)).all():
        name = row_names(truth.keys)(int(np.argmin(finite)))
        message = (
            f"{truth.source}, {name}: a true pose cannot be null, NaN or infinite. Correct it, or"
            " leave the frame out."
        )
        raise InputError("stereobj:pose", message)
    return truth


def names_in(folder: Path) -> list[str]:
    """Return a folder's sorted entries without the hidden ones; none if it does not exist."""
    try:
        return sorted(as_text_name(path.name) for path in folder.iterdir() if path.name[0] != ".")
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise InputError("file:read", f"Cannot read {folder}: {error.strerror}.") from None


def one_class(truth: Poses, name: str) -> Poses:
    """Return the true poses of one class."""
    if name not in truth.classes:
        message = f"{truth.source} has no class {name!r}. It has: {', '.join(truth.classes)}."
        raise InputError("stereobj:noMatch", message)
    kept = np.array([key[0] == name for key in truth.keys])
    return replace(rows_where(truth, kept), classes=[name])


def _check_names(names: Iterable[str], source: PathLike) -> None:
    """Refuse names that would lead out of the folder in which they name a file."""
    for name in names:
        if name in ("", ".", "..") or re.search(r"[/\\\x00-\x1f]|^[A-Za-z]:", name):
            message = (
                f"{source}: {name!r} must be a plain name, not empty and not a path. Rename it."
            )
            raise InputError("stereobj:name", message)


def _other_split_files(root: Path) -> int:
    names = filter(re.compile(r"(?i)\.json(\.gz)?$").search, names_in(root / "split"))
    return sum(not name.startswith(f"{_USUAL_SPLIT}_") for name in names)


def _read_root(root: Path, only: str | None, split: str, run: Run) -> Poses:
    pattern = re.compile(rf"{re.escape(split)}_(.*)(?i:\.json(\.gz)?)")
    # In reverse order, a plain file replaces its compressed copy.
    found = filter(None, map(pattern.fullmatch, reversed(names_in(root / "split"))))
    files = {match[1]: root / "split" / as_disk_name(match[0]) for match in found}
    classes = sorted(files) if only is None else [only]
    if not files or classes[0] not in files:
        wanted = root / "split" / f"{split}_{only or 'CLASS'}.json"
        message = f"There is no file {wanted}. Check the root, the split and the class."
        raise InputError("file:missing", message)
    keys = [key for name in classes for key in _read_split(files[name], name, run)]
    pose, instances = _read_labels(keys, Path(run.options["labels_dir"] or root), run)
    pose[:, :, 3] /= per_metre(run.options["unit"])
    run.note("first-instance", instances > 1, row_names(keys))
    never = np.zeros(len(keys), bool)
    return Poses(str(root), "merged", split, classes, keys, pose, never, never, never)


def _read_labels(keys: list[Key], folder: Path, run: Run) -> tuple[Floats, Ints]:
    """Return each row's pose, and how many instances of its class the label has."""
    # A label file holds every object in its frame, so it is read once for all of them.
    rows_of: dict[tuple[str, ...], list[int]] = {}
    for row, key in enumerate(keys):
        rows_of.setdefault(key[1:], []).append(row)
    pose, instances = np.empty((len(keys), 3, 4)), np.zeros(len(keys), np.int64)
    with progress("Reading labels", len(rows_of)) as advance:
        for (sequence, frame), rows in rows_of.items():
            name = f"{sequence}/{frame}_rt_label.json"
            path = find_file(folder, name) or folder / as_disk_name(name)
            label = read_json(path, run)
            for row in rows:
                pose[row], instances[row] = _labelled_pose(label, keys[row][0], path)
            advance()
    return pose, instances


def _read_split(path: Path, name: str, run: Run) -> list[Key]:
    content = read_json(path, run)
    if not isinstance(content, dict) or not all(
        isinstance(frames, list) and set(map(type, frames)) <= {str} for frames in content.values()
    ):
        message = f'{path} must list frames as text by sequence: {{"seq_a": ["000007"]}}.'
        raise InputError("stereobj:layout", message)
    keys = [(name, sequence, frame) for sequence, frames in content.items() for frame in frames]
    _check_names(sorted({*content, *(key[2] for key in keys)}), path)
    if len(set(keys)) < len(keys):
        repeated = "/".join(Counter(keys).most_common(1)[0][0])
        raise InputError("stereobj:layout", f"{path} lists {repeated} twice. Keep one.")
    return keys


def _labelled_pose(label: Any, name: str, path: Path) -> tuple[Floats, int]:
    """Return the pose of the class's first instance, and how many instances it has."""
    try:
        instances = [key for key, value in label["class"].items() if value == name]
        entry = label["rt"][instances[0]]
        rotation, translation = as_numbers(entry["R"]), as_numbers(entry["t"])
        if rotation.shape == (3, 3) and translation.shape in ((3,), (3, 1), (1, 3)):
            return np.column_stack([rotation, translation.ravel()]), len(instances)
    except (LookupError, TypeError, AttributeError):
        pass
    message = (
        f'{path} has no pose of {name}. "class" must name it under a key for which "rt" has "R"'
        ' (3x3) and "t" (three numbers).'
    )
    raise InputError("stereobj:label", message)
