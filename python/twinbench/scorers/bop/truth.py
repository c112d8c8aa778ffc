"""Read a data set's targets, true poses, cameras and models."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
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
from twinbench.formats.json import read_json
from twinbench.formats.models import Model, read_model
from twinbench.kit.poses import LARGEST
from twinbench.kit.surface import are_cameras
from twinbench.kit.symmetries import Declared, as_declared, expanded
from twinbench.scorers.bop.datasets import Dataset
from twinbench.scorers.bop.estimates import row_names
from twinbench.scorers.bop.layout import model_file, scene_files, targets_file
from twinbench.scorers.bop.result_rows import are_ids

_TARGET_KEYS = ("scene_id", "im_id", "obj_id", "inst_count")
_SYMMETRY_KEYS = ("symmetries_discrete", "symmetries_continuous")
_WRITTEN_ID = re.compile(r" *[0-9]+(\.0*)? *")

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


def read_targets(root: Path, dataset: Dataset, run: Run) -> Targets:
    """Read the list of targets."""
    path = targets_file(root, dataset, run)
    listed = _as_list(read_json(path, run))
    if not isinstance(listed, list) or not listed:
        raise InputError("bop:truth", f"{path} must be a list of one or more targets.")
    if all(isinstance(each, dict) and "im_id" in each and "obj_id" not in each for each in listed):
        message = (
            f"{path} lists images without obj_id, as test_targets_bop24.json does for the detection"
            " task, which is not covered. Give targets with obj_id and inst_count."
        )
        raise InputError("bop:truth", message)
    place = _places(path, "target", range(1, len(listed) + 1))
    rows = np.column_stack([_whole_numbers(listed, key, place) for key in _TARGET_KEYS])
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
            paths = scene_files(root, dataset, scene, run)
            parts.append(_read_scene(paths, images, "vsd" in run.options["errors"], run))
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
    path = model_file(root, "models_info.json")
    infos, described = _by_id(path, ids.tolist(), "object", run)
    place = _places(path, "object", ids)
    diameter = _finite_numbers(infos, "diameter", place)
    if not (is_sound := diameter > 0).all():
        raise InputError("bop:truth", f"{place(int(is_sound.argmin()))}: diameter must be above 0.")
    declared = [as_declared(info, place(k)) for k, info in enumerate(infos)]
    run.note("symmetry-keys", [*map(_has_other_symmetry_key, infos)], ids.tolist())
    symmetries = [expanded(each, run.options["max_sym_disc_step"]) for each in declared]
    models = [_read_mesh(model_file(root, f"obj_{k:06}.ply"), run) for k in ids]

    across = np.array([np.abs(np.ptp(model.points, axis=0)).max() for model in models]) / diameter
    odd = (across > _SCALE_SLACK) | (across < 1 / _SCALE_SLACK)
    run.note("model-scale", odd, ids.tolist())
    has_symmetry = np.array([len(each.discrete) + len(each.continuous) > 0 for each in declared])
    by_adi = has_symmetry if dataset.adi_ids is None else np.isin(ids, dataset.adi_ids)
    if dataset.object_ids:
        is_unlisted = ~np.isin(ids, dataset.object_ids)
        run.note("unlisted-objects", is_unlisted, ids.tolist(), dataset=dataset.name)
    listed = len({*ids.tolist(), *(dataset.object_ids or described)})
    return Objects(ids, diameter, by_adi, models, declared, symmetries, listed)


def described_ids(path: Path) -> list[int]:
    """Return the sorted ids of the objects in a ``models_info.json``."""
    return _by_id(path, [], "object", None)[1]


def _read_scene(paths: list[Path], images: list[int], needs_depth: bool, run: Run) -> list[Any]:
    """Return each image's instance count, the instances' columns, and the images' columns."""
    poses, infos, cameras = (_by_id(path, images, "image", run)[0] for path in paths)
    poses, infos = [*map(_as_list, poses)], [*map(_as_list, infos)]
    for image, first, second in zip(images, poses, infos, strict=True):
        if not isinstance(first, list) or not isinstance(second, list) or len(first) != len(second):
            message = (
                f"{paths[0]} and {paths[1].name} need equally long lists for image {image}, with"
                " an entry for each instance."
            )
            raise InputError("bop:truth", message)
    counts = np.array([*map(len, poses)])
    poses, infos = ([record for each in lists for record in each] for lists in (poses, infos))
    in_poses, in_infos = (_places(path, "image", np.repeat(images, counts)) for path in paths[:2])
    in_cameras = _places(paths[2], "image", images)

    rotation = _finite_numbers(poses, "cam_R_m2c", in_poses, 9).reshape(-1, 3, 3)
    pose = np.dstack([rotation, _finite_numbers(poses, "cam_t_m2c", in_poses, 3)])
    camera = _finite_numbers(cameras, "cam_K", in_cameras, 9).reshape(-1, 3, 3)
    scale = np.ones(len(images))
    if needs_depth:
        scale = _finite_numbers(cameras, "depth_scale", in_cameras)
    if not (is_sound := are_cameras(camera) & (scale > 0)).all():
        message = (
            f"{in_cameras(int(is_sound.argmin()))}: cam_K must be written by rows, with focal"
            " lengths, and end in 0, 0, 1; depth_scale must be above 0."
        )
        raise InputError("bop:truth", message)
    object_ids = _whole_numbers(poses, "obj_id", in_poses)
    return [
        counts,
        object_ids,
        pose,
        _finite_numbers(infos, "visib_fract", in_infos),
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
        message = f"{path} has over {most} points, which is the limit. Use a coarser model."
        raise InputError("limit:points", message)
    if "vsd" in run.options["errors"] and not model.faces.size:
        message = f"{path} has no faces, so VSD cannot draw it. Leave vsd out of the option errors."
        raise InputError("pose:model", message)
    return model


def _has_other_symmetry_key(info: dict[str, Any]) -> bool:
    return any("sym" in key.lower() and key not in _SYMMETRY_KEYS for key in info)


def _as_list(value: Any) -> Any:
    """Put an object back in its list: MATLAB's jsonencode writes a list of one without it."""
    return [value] if isinstance(value, dict) else value


def _places(path: Path, what: str, ids: Sequence[int] | Ints) -> Callable[[int], str]:
    """Return a function that says where a record is, for a message."""
    return lambda row: f"{path}, {what} {ids[row]}"


def _by_id(path: Path, ids: list[int], what: str, run: Run | None) -> tuple[list[Any], list[int]]:
    """Return the values for `ids` in a JSON object whose keys are ids, and all of its ids."""
    content = read_json(path, run)
    every_key = content if isinstance(content, dict) else ()
    keys = [key for key in every_key if key.isascii() and key.isdigit() and len(key) < 16]
    counts, found = Counter(map(int, keys)), {int(key): content[key] for key in keys}
    if absent := [each for each in ids if each not in found]:
        message = (
            f'{path} has no key "{absent[0]}", although a target names that {what}. Check that the'
            " targets are those of this data set and split."
        )
        raise InputError("bop:truth", message)
    if repeated := [each for each in ids if counts[each] > 1]:
        message = f"{path} has {what} {repeated[0]} under keys that differ in zeros. Keep one."
        raise InputError("bop:truth", message)
    return [found[each] for each in ids], sorted(found)


def _finite_numbers(
    records: list[Any], key: str, place: Callable[[int], str], count: int = 0
) -> Floats:
    """Return each record's finite number under `key`, or its list of `count` of them."""
    if (found := _numbers_under(records, key, count)) is not None:
        return found
    row = next(k for k, each in enumerate(records) if _numbers_under([each], key, count) is None)
    wanted = f"a list of {count} finite numbers" if count else "a finite number"
    raise InputError("bop:truth", f"{place(row)}: it needs {key}, as {wanted}.")


def _numbers_under(records: list[Any], key: str, count: int) -> Floats | None:
    shape = (len(records), count) if count else (len(records),)
    with contextlib.suppress(LookupError, TypeError, ValueError, OverflowError):
        values = np.array([record[key] for record in records], object)
        if (values.shape == shape or not records) and set(map(type, values.flat)) <= {int, float}:
            found = values.astype(np.float64).reshape(shape)
            if (np.abs(found) <= LARGEST).all():
                return found
    return None


def _whole_numbers(records: list[Any], key: str, place: Callable[[int], str]) -> Ints:
    """Return each record's id or count, which may be written as "12" or 12.0."""
    given = [record.get(key) if isinstance(record, dict) else None for record in records]
    values = np.array([*map(_as_number, given)], np.float64)
    if not (is_sound := are_ids(values[:, None]) & (values >= 0)).all():
        message = f"{place(int(is_sound.argmin()))}: it needs {key}, as a whole number from 0."
        raise InputError("bop:truth", message)
    return values.astype(np.int64)


def _as_number(value: Any) -> float:
    if isinstance(value, str):
        return float(value) if _WRITTEN_ID.fullmatch(value) else np.nan
    return value if type(value) in (int, float) and abs(value) <= LARGEST else np.nan
