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
from twinbench.core.groups import Bools, Floats, Ints, expand, opens_run, starts_of
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.files import is_folder
from twinbench.formats.json import read_json
from twinbench.formats.models import Model, read_model
from twinbench.kit.pose_causes import Placed
from twinbench.kit.poses import LARGEST, diameter
from twinbench.kit.surface import are_cameras
from twinbench.kit.symmetries import Declared, as_declared, expanded
from twinbench.scorers.bop import layout
from twinbench.scorers.bop.datasets import Dataset
from twinbench.scorers.bop.estimates import row_names
from twinbench.scorers.bop.result_rows import are_ids

_TARGET_KEYS = ("scene_id", "im_id", "obj_id", "inst_count")
_SYMMETRY_KEYS = ("symmetries_discrete", "symmetries_continuous")
_WRITTEN_ID = re.compile(r" *[0-9]+(\.0*)? *")

# A model's box is between one and 1.8 diameters across; this far out, the units differ.
_SCALE_SLACK = 5


@dataclass(frozen=True)
class Targets:
    """Rows sorted by `ids`: scene, image and object. `image` is a row of `image_ids`.

    In detection, an image may have no target, and `image_rank` is its place in the list's order.
    """

    ids: Ints
    inst_count: Ints
    image: Ints
    image_ids: Ints
    image_rank: Ints


@dataclass(frozen=True)
class Instances:
    """All true poses of some images, in file order; then the images' cameras.

    `ids` has scene, image and object. `visibility` is NaN where it is to be derived.
    """

    image: Ints
    ids: Ints
    pose: Floats
    visibility: Floats
    camera: Floats
    depth_scale: Floats


@dataclass(frozen=True)
class Scenes:
    """The valid instances, by target and in file order; then the images' cameras.

    In detection the hidden instances are here too, and are those that are not `is_counted`.
    `annotated` has every true pose of the images, with its object's id.
    """

    target: Ints
    pose: Floats
    visibility: Floats
    is_counted: Bools
    camera: Floats
    depth_scale: Floats
    annotated: Placed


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
    root: Path


def read_targets(path: Path, run: Run) -> Ints:
    """Read a list of targets as sorted rows of scene, image, object and instance count."""
    listed = _listed_targets(path, run)
    if all(isinstance(each, dict) and "im_id" in each and "obj_id" not in each for each in listed):
        message = (
            f"{path} lists images without obj_id, as test_targets_bop24.json does for detection."
            " Set the option task to that, or give targets with obj_id and inst_count."
        )
        raise InputError("bop:truth", message)
    place = _places(path, "target", range(1, len(listed) + 1))
    rows = np.column_stack([_whole_numbers(listed, key, place) for key in _TARGET_KEYS])
    rows = rows[np.lexsort(rows.T[::-1])]
    if not (is_new := opens_run(*rows.T[:3])).all():
        message = f"{path} lists {row_names(rows[:, :3])(int(is_new.argmin()))} twice. Keep one."
        raise InputError("bop:truth", message)
    return rows


def read_image_list(path: Path, run: Run) -> Ints:
    """Read the scene and image id of each entry of a list of targets, in its order."""
    listed = _listed_targets(path, run)
    place = _places(path, "target", range(1, len(listed) + 1))
    return np.column_stack([_whole_numbers(listed, key, place) for key in _TARGET_KEYS[:2]])


def read_instances(root: Path, dataset: Dataset, image_ids: Ints, run: Run) -> Instances:
    """Read the images with these sorted rows of scene and image id."""
    parts, scene_ids = [], np.unique(image_ids[:, 0]).tolist()
    with progress("Reading scenes", len(scene_ids)) as advance:
        for scene in scene_ids:
            images = image_ids[image_ids[:, 0] == scene, 1].tolist()
            paths = layout.scene_files(root, dataset, scene, run)
            derives_from_depth = not paths[1] and is_folder(paths[0].parent / "depth")
            needs_depth = derives_from_depth or "vsd" in run.options["errors"]
            parts.append(_read_scene(paths, images, needs_depth, run))
            advance()
    counts, object_ids, *columns = map(np.concatenate, zip(*parts, strict=True))
    image = expand(starts_of(counts), counts)[0]
    return Instances(image, np.column_stack([image_ids[image], object_ids]), *columns)


def read_objects(root: Path, dataset: Dataset, ids: Ints, run: Run) -> Objects:
    """Read the models of the objects with these sorted `ids`."""
    path = layout.info_file(root, run)
    described = _read_infos(path, ids, run) if path else None
    models = [read_mesh(root, k, run) for k in ids]
    run.note("derived-models", ids.size * (layout.models_folder(root, run).name == "models"))
    diameters, declared = described or _derived_infos(models, ids, run)
    symmetries = [expanded(each, run.options["max_sym_disc_step"]) for each in declared]

    across = np.array([np.abs(np.ptp(model.points, axis=0)).max() for model in models]) / diameters
    odd = (across > _SCALE_SLACK) | (across < 1 / _SCALE_SLACK)
    run.note("model-scale", odd, ids.tolist())
    has_symmetry = np.array([len(each.discrete) + len(each.continuous) > 0 for each in declared])
    by_adi = has_symmetry if dataset.adi_ids is None else np.isin(ids, dataset.adi_ids)
    known = known_ids(root, dataset, run)
    run.note("unlisted-objects", ~np.isin(ids, known), ids.tolist(), dataset=dataset.name)
    known = [*{*known, *ids.tolist()}]
    for option in ("adi_objects", "objects"):
        chosen = run.options[option] or []
        run.note("unknown-choice", ~np.isin(chosen, known), chosen, option=option)
    listed = len(run.options["objects"] or known)
    return Objects(ids, diameters, by_adi, models, declared, symmetries, listed)


def read_mesh(root: Path, object_id: int, run: Run) -> Model:
    """Read one object's model."""
    path = layout.mesh_file(root, object_id, run)
    model, most = read_model(path, run), limit("model_points", "bop")
    if len(model.points) > most:
        message = f"{path} has over {most} points, which is the limit. Use a coarser model."
        raise InputError("limit:points", message)
    if "vsd" in run.options["errors"] and not model.faces.size:
        message = f"{path} has no faces, so VSD cannot draw it. Leave vsd out of the option errors."
        raise InputError("pose:model", message)
    return model


def known_ids(root: Path, dataset: Dataset, run: Run) -> list[int]:
    """Return the objects' ids: the toolkit's, else those described, else those with a mesh."""
    if dataset.object_ids:
        return dataset.object_ids
    path = layout.info_file(root, run)
    return described_ids(path) if path else layout.mesh_ids(root, run)


def described_ids(path: Path) -> list[int]:
    """Return the sorted keys of a file that is by object or by image."""
    return _by_id(path, [], "object", None)[1]


def _listed_targets(path: Path, run: Run) -> list[Any]:
    listed = _as_list(read_json(path, run))
    if not isinstance(listed, list) or not listed:
        raise InputError("bop:truth", f"{path} must be a list of one or more targets.")
    return listed


def _read_infos(path: Path, ids: Ints, run: Run) -> tuple[Floats, list[Declared]]:
    infos, place = _by_id(path, ids.tolist(), "object", run)[0], _places(path, "object", ids)
    diameters = _finite_numbers(infos, "diameter", place)
    if not (is_sound := diameters > 0).all():
        raise InputError("bop:truth", f"{place(int(is_sound.argmin()))}: diameter must be above 0.")
    declared = [as_declared(info, place(k)) for k, info in enumerate(infos)]
    run.note("symmetry-keys", [*map(_has_other_symmetry_key, infos)], ids.tolist())
    return diameters, declared


def _derived_infos(models: list[Model], ids: Ints, run: Run) -> tuple[Floats, list[Declared]]:
    diameters = np.array([diameter(model.points) for model in models])
    if not diameters.all():
        message = f"The model of object {ids[diameters.argmin()]} is one point, with no diameter."
        raise InputError("pose:model", message)
    run.note("derived-diameters", ids.size)
    return diameters, [as_declared({}, "")] * ids.size


def _read_scene(
    paths: tuple[Path, Path | None, Path], images: list[int], needs_depth: bool, run: Run
) -> list[Any]:
    """Return each image's instance count, the instances' columns, and the images' columns."""
    poses, cameras = (_by_id(path, images, "image", run)[0] for path in (paths[0], paths[2]))
    poses = [*map(_as_list, poses)]
    infos = [*map(_as_list, _by_id(paths[1], images, "image", run)[0])] if paths[1] else poses
    for image, first, second in zip(images, poses, infos, strict=True):
        if not isinstance(first, list) or not isinstance(second, list) or len(first) != len(second):
            need = f"and {paths[1].name} need equally long lists" if paths[1] else "needs a list"
            message = f"{paths[0]} {need} for image {image}, with an entry for each instance."
            raise InputError("bop:truth", message)
    counts = np.array([*map(len, poses)])
    poses, infos = ([record for each in lists for record in each] for lists in (poses, infos))
    in_poses = _places(paths[0], "image", np.repeat(images, counts))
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
    visibility = np.full(len(poses), np.nan)
    if paths[1]:
        in_infos = _places(paths[1], "image", np.repeat(images, counts))
        visibility = _finite_numbers(infos, "visib_fract", in_infos)
    return [counts, object_ids, pose, visibility, camera, scale]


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
