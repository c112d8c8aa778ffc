"""Read a data set's targets, true poses, cameras and models."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import (
    Bools,
    Floats,
    Ints,
    expand,
    find_rows,
    opens_run,
    place_in_run,
    starts_of,
)
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.files import is_folder
from twinbench.formats.json import read_json
from twinbench.formats.models import Model, read_model
from twinbench.kit.poses import LARGEST
from twinbench.kit.surface import are_cameras
from twinbench.kit.symmetries import Declared, as_declared, expanded
from twinbench.scorers.bop.datasets import Dataset, file_in, scene_folder
from twinbench.scorers.bop.estimates import LARGEST_ID, row_names

_TARGET_KEYS = ("scene_id", "im_id", "obj_id", "inst_count")

# A model's box is between one and 1.8 diameters across; this far out, the units differ.
_SCALE_SLACK = 5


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


@dataclass(frozen=True)
class Objects:
    """A row for each object with a target, by id.

    `by_adi` marks those that the error ad scores by ADI. `listed` counts the data set's objects.
    """

    id: Ints
    diameter: Floats
    by_adi: Bools
    model: list[Model]
    declared: list[Declared]
    symmetries: list[Floats]
    listed: int


@dataclass(frozen=True)
class Truth:
    """All of the ground truth but the depth images' pixels. `object` has a row for each target."""

    dataset: Dataset
    targets: Targets
    scenes: Scenes
    objects: Objects
    object: Ints
    depth: list[Path]


def read_targets(root: Path, run: Run) -> Targets:
    """Read the list of targets."""
    path = run.options["targets_file"] or file_in(root, "test_targets_bop19.json")
    listed = read_json(path, run)
    if not isinstance(listed, list) or not listed:
        raise InputError("bop:truth", f"{path} must be a list of one or more targets.")
    rows = np.column_stack([_whole_numbers(listed, key, path) for key in _TARGET_KEYS])
    rows = rows[np.lexsort(rows.T[::-1])]
    if not (is_new := opens_run(*rows.T[:3])).all():
        message = f"{path} lists {row_names(rows[:, :3])(int(is_new.argmin()))} twice. Keep one."
        raise InputError("bop:truth", message)
    opens = opens_run(*rows.T[:2])
    return Targets(rows[:, :3], rows[:, 3], np.cumsum(opens) - 1, rows[opens, :2])


def read_scenes(root: Path, dataset: Dataset, targets: Targets, run: Run) -> Scenes:
    """Read the scenes that the targets name, and keep the instances that count."""
    parts, scene_ids = [], np.unique(targets.image_ids[:, 0]).tolist()
    with progress("Reading scenes", len(scene_ids)) as advance:
        for scene in scene_ids:
            images = targets.image_ids[targets.image_ids[:, 0] == scene, 1].tolist()
            folder = scene_folder(root, dataset, scene)
            parts.append(_read_scene(folder, images, "vsd" in run.options["errors"], run))
            advance()
    counts, object_ids, pose, visibility, camera, scale = map(
        np.concatenate, zip(*parts, strict=True)
    )
    image = expand(starts_of(counts), counts)[0]
    target = find_rows(np.column_stack([targets.image_ids[image], object_ids]), targets.ids)

    rows = _valid_instances(target, visibility, targets, run)
    return Scenes(target[rows], pose[rows], visibility[rows], camera, scale)


def read_objects(root: Path, dataset: Dataset, ids: Ints, run: Run) -> Objects:
    """Read ``models_eval`` for the objects with these sorted `ids`."""
    folder = root / "models_eval"
    path = file_in(folder, "models_info.json")
    infos, described = _by_id(path, ids.tolist(), "object", run)
    diameter = _finite_numbers(infos, "diameter", path)
    if not (diameter > 0).all():
        raise InputError("bop:truth", f"{path}: every diameter must be above 0.")
    declared = [
        as_declared(info, f"{path}, object {k}") for k, info in zip(ids, infos, strict=True)
    ]
    symmetries = [expanded(each, run.options["max_sym_disc_step"]) for each in declared]
    models = [_read_mesh(file_in(folder, f"obj_{k:06}.ply"), run) for k in ids]

    across = np.array([np.abs(np.ptp(model.points, axis=0)).max() for model in models]) / diameter
    odd = (across > _SCALE_SLACK) | (across < 1 / _SCALE_SLACK)
    run.note("model-scale", odd, ids.tolist())
    has_symmetry = np.array([len(each.discrete) + len(each.continuous) > 0 for each in declared])
    by_adi = has_symmetry if dataset.adi_ids is None else np.isin(ids, dataset.adi_ids)
    listed = len({*ids.tolist(), *(dataset.object_ids or described)})
    return Objects(ids, diameter, by_adi, models, declared, symmetries, listed)


def _read_scene(folder: Path, images: list[int], needs_depth: bool, run: Run) -> list[Any]:
    """Return each image's instance count, the instances' columns, and the images' columns."""
    if not is_folder(folder):
        message = f"There is no folder {folder}. Check the data set, the split and the split type."
        raise InputError("file:missing", message)
    paths = [file_in(folder, f"scene_{name}.json") for name in ("gt", "gt_info", "camera")]
    poses, infos, cameras = (_by_id(path, images, "image", run)[0] for path in paths)
    for image, first, second in zip(images, poses, infos, strict=True):
        if not isinstance(first, list) or not isinstance(second, list) or len(first) != len(second):
            message = f"{paths[0]} and {paths[1].name} need equally long lists for image {image}."
            raise InputError("bop:truth", message)
    counts = np.array([*map(len, poses)])
    poses, infos = ([record for each in lists for record in each] for lists in (poses, infos))
    rotation = _finite_numbers(poses, "cam_R_m2c", paths[0], 9).reshape(-1, 3, 3)
    pose = np.dstack([rotation, _finite_numbers(poses, "cam_t_m2c", paths[0], 3)])
    camera = _finite_numbers(cameras, "cam_K", paths[2], 9).reshape(-1, 3, 3)
    scale = (
        _finite_numbers(cameras, "depth_scale", paths[2]) if needs_depth else np.ones(len(images))
    )
    if not (is_sound := are_cameras(camera) & (scale > 0)).all():
        message = (
            f"{paths[2]}, image {images[is_sound.argmin()]}: cam_K must be written by rows, with"
            " focal lengths, and end in 0, 0, 1; depth_scale must be above 0."
        )
        raise InputError("bop:truth", message)
    object_ids = _whole_numbers(poses, "obj_id", paths[0])
    return [
        counts,
        object_ids,
        pose,
        _finite_numbers(infos, "visib_fract", paths[1]),
        camera,
        scale,
    ]


def _valid_instances(target: Ints, visibility: Floats, targets: Targets, run: Run) -> Ints:
    """Return the instances that count, by target and in file order.

    They are each target's `inst_count` most visible ones, or all that reach ``visib_gt_min``.
    """
    rows = np.lexsort((-visibility, target))
    rows = rows[target[rows] >= 0]
    if run.options["visib_gt_min"] >= 0:
        rows = rows[visibility[rows] >= run.options["visib_gt_min"]]
    else:
        rows = rows[place_in_run(target[rows]) < targets.inst_count[target[rows]]]
        short = np.bincount(target[rows], minlength=len(targets.ids)) < targets.inst_count
        run.note("few-instances", short, row_names(targets.ids))
    return rows[np.lexsort((rows, target[rows]))]


def _read_mesh(path: Path, run: Run) -> Model:
    model, most = read_model(path, run), limit("model_points", "bop")
    if len(model.points) > most:
        raise InputError("limit:points", f"{path} has over {most} points, which is the limit.")
    if "vsd" in run.options["errors"] and not model.faces.size:
        message = f"{path} has no faces, so VSD cannot draw it. Leave vsd out of the option errors."
        raise InputError("pose:model", message)
    return model


def _by_id(path: Path, ids: list[int], what: str, run: Run) -> tuple[list[Any], list[int]]:
    """Return the values for `ids` in a JSON object whose keys are ids, and all of its ids."""
    content = read_json(path, run)
    items = content.items() if isinstance(content, dict) else ()
    found = {int(k): value for k, value in items if k.isascii() and k.isdigit() and len(k) < 16}
    if absent := [each for each in ids if each not in found]:
        message = f"{path} has nothing under {what} {absent[0]}, which a target names."
        raise InputError("bop:truth", message)
    return [found[each] for each in ids], sorted(found)


def _finite_numbers(records: list[Any], key: str, path: Path, count: int = 0) -> Floats:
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


def _whole_numbers(records: list[Any], key: str, path: Path) -> Ints:
    """Return each record's id or count, which may be written as "12" or 12.0."""
    with contextlib.suppress(LookupError, TypeError, ValueError, OverflowError):
        given = [record[key] for record in records]
        values = np.fromiter(map(float, given), np.float64, len(given))
        is_whole = (values >= 0) & (values <= LARGEST_ID) & (values == np.floor(values))
        if is_whole.all() and bool not in set(map(type, given)):
            return values.astype(np.int64)
    raise InputError("bop:truth", f"{path}: every entry needs {key}, as a whole number from 0.")
