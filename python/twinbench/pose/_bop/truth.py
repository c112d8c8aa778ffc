"""Read the targets of a data set's folder, and their true poses and cameras."""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import (
    Floats,
    Ints,
    expand,
    find_rows,
    opens_run,
    place_in_run,
    starts_of,
)
from twinbench.core.options import Options
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.files import find_file, is_folder
from twinbench.formats.json import read_json
from twinbench.kit.poses import LARGEST
from twinbench.kit.surface import are_cameras
from twinbench.pose._bop.datasets import Dataset
from twinbench.pose._bop.estimates import LARGEST_ID, place

_TARGET_KEYS = ("scene_id", "im_id", "obj_id", "inst_count")


@dataclass(frozen=True)
class Targets:
    """Rows sorted by `ids`: scene, image and object. `image` is a row of `image_ids`."""

    ids: Ints
    inst_count: Ints
    image: Ints
    image_ids: Ints


@dataclass(frozen=True)
class Scenes:
    """The valid instances, by target and in file order; then the images' cameras."""

    target: Ints
    pose: Floats
    visibility: Floats
    camera: Floats
    depth_scale: Floats


def root_of(gt: Any) -> Path:
    """Check that the ground truth is a folder."""
    if not isinstance(gt, str | os.PathLike) or not is_folder(gt):
        message = f"The ground truth must be a BOP data set's folder, which {gt!s:.200} is not."
        raise InputError("file:missing", message)
    return Path(gt)


def scene_folder(root: Path, dataset: Dataset, scene: int) -> Path:
    """Return where a scene's files are."""
    return root / dataset.folder / f"{scene:06}"


def file_in(folder: Path, name: str) -> Path:
    """Return a file however it was saved, or else where it should be."""
    return find_file(folder, name) or folder / name


def read_targets(root: Path, options: Options, run: Run) -> Targets:
    """Read the list of targets."""
    path = options["targets_file"] or file_in(root, "test_targets_bop19.json")
    listed = read_json(path, run)
    if not isinstance(listed, list) or not listed:
        raise InputError("bop:truth", f"{path} must be a list of one or more targets.")
    rows = np.column_stack([whole_numbers(listed, key, path) for key in _TARGET_KEYS])
    rows = rows[np.lexsort(rows.T[::-1])]
    if not (is_new := opens_run(*rows.T[:3])).all():
        message = f"{path} lists {place(rows[is_new.argmin()])} twice. Keep one."
        raise InputError("bop:truth", message)
    opens = opens_run(*rows.T[:2])
    return Targets(rows[:, :3], rows[:, 3], np.cumsum(opens) - 1, rows[opens, :2])


def read_scenes(
    root: Path, dataset: Dataset, targets: Targets, options: Options, run: Run
) -> Scenes:
    """Read the scenes that the targets name, and keep the instances that count."""
    parts, scene_ids = [], np.unique(targets.image_ids[:, 0]).tolist()
    with progress("Reading scenes", len(scene_ids)) as advance:
        for scene in scene_ids:
            images = targets.image_ids[targets.image_ids[:, 0] == scene, 1].tolist()
            folder = scene_folder(root, dataset, scene)
            parts.append(_read_scene(folder, images, "vsd" in options["errors"], run))
            advance()
    counts, object_ids, pose, visibility, camera, scale = map(
        np.concatenate, zip(*parts, strict=True)
    )
    image = expand(starts_of(counts), counts)[0]
    target = find_rows(np.column_stack([targets.image_ids[image], object_ids]), targets.ids)

    rows = np.lexsort((-visibility, target))
    rows = rows[target[rows] >= 0]
    if options["visib_gt_min"] >= 0:
        rows = rows[visibility[rows] >= options["visib_gt_min"]]
    else:
        rows = rows[place_in_run(target[rows]) < targets.inst_count[target[rows]]]
        short = np.bincount(target[rows], minlength=len(targets.ids)) < targets.inst_count
        run.note("few-instances", short.sum(), target=place(targets.ids[short.argmax()]))
    rows = rows[np.lexsort((rows, target[rows]))]
    return Scenes(target[rows], pose[rows], visibility[rows], camera, scale)


def by_id(path: Path, ids: list[int], what: str, run: Run) -> tuple[list[Any], list[int]]:
    """Return the values for `ids` in a JSON object whose keys are ids, and all of its ids."""
    content = read_json(path, run)
    items = content.items() if isinstance(content, dict) else ()
    found = {int(k): value for k, value in items if k.isascii() and k.isdigit() and len(k) < 16}
    if absent := [each for each in ids if each not in found]:
        message = f"{path} has nothing under {what} {absent[0]}, which a target names."
        raise InputError("bop:truth", message)
    return [found[each] for each in ids], sorted(found)


def numbers(records: list[Any], key: str, path: Path, count: int = 0) -> Floats:
    """Return each record's finite number under `key`, or its list of `count` of them."""
    shape = (len(records), count) if count else (len(records),)
    with contextlib.suppress(LookupError, TypeError, ValueError, OverflowError):
        values = np.array([record[key] for record in records], object)
        is_numeric = set(map(type, values.flat)) <= {int, float}
        if is_numeric and (values.shape == shape or not records):
            found = values.astype(np.float64).reshape(shape)
            if (np.abs(found) <= LARGEST).all():
                return found
    wanted = f"a list of {count} finite numbers" if count else "a finite number"
    raise InputError("bop:truth", f"{path}: every entry needs {key}, as {wanted}.")


def whole_numbers(records: list[Any], key: str, path: Path) -> Ints:
    """Return each record's id or count, which may be written as "12" or 12.0."""
    with contextlib.suppress(LookupError, TypeError, ValueError, OverflowError):
        given = [record[key] for record in records]
        values = np.fromiter(map(float, given), np.float64, len(given))
        is_whole = (values >= 0) & (values <= LARGEST_ID) & (values == np.floor(values))
        if is_whole.all() and bool not in set(map(type, given)):
            return values.astype(np.int64)
    raise InputError("bop:truth", f"{path}: every entry needs {key}, as a whole number from 0.")


def _read_scene(folder: Path, images: list[int], needs_depth: bool, run: Run) -> list[Any]:
    if not is_folder(folder):
        message = f"There is no folder {folder}. Check the data set, the split and the split type."
        raise InputError("file:missing", message)
    paths = [file_in(folder, f"scene_{name}.json") for name in ("gt", "gt_info", "camera")]
    poses, infos, cameras = (by_id(path, images, "image", run)[0] for path in paths)
    for image, first, second in zip(images, poses, infos, strict=True):
        if not isinstance(first, list) or not isinstance(second, list) or len(first) != len(second):
            message = f"{paths[0]} and {paths[1].name} need equally long lists for image {image}."
            raise InputError("bop:truth", message)
    counts = np.array([*map(len, poses)])
    poses, infos = ([record for each in lists for record in each] for lists in (poses, infos))
    rotation = numbers(poses, "cam_R_m2c", paths[0], 9).reshape(-1, 3, 3)
    pose = np.dstack([rotation, numbers(poses, "cam_t_m2c", paths[0], 3)])
    camera = numbers(cameras, "cam_K", paths[2], 9).reshape(-1, 3, 3)
    scale = numbers(cameras, "depth_scale", paths[2]) if needs_depth else np.ones(len(images))
    if not (is_sound := are_cameras(camera) & (scale > 0)).all():
        message = (
            f"{paths[2]}, image {images[is_sound.argmin()]}: cam_K must be written by rows, with"
            " focal lengths, and end in 0, 0, 1; depth_scale must be above 0."
        )
        raise InputError("bop:truth", message)
    object_ids = whole_numbers(poses, "obj_id", paths[0])
    return [counts, object_ids, pose, numbers(infos, "visib_fract", paths[1]), camera, scale]
