"""Where a data set's files lie, what to do about one that is missing, and its depth images."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Ints
from twinbench.core.run import Run, Source
from twinbench.formats.files import find_file, is_folder, is_path
from twinbench.formats.folders import list_files, without_ending
from twinbench.formats.images import read_image
from twinbench.scorers.bop.datasets import Dataset
from twinbench.scorers.bop.tasks import is_detection

_DEEP_MODES = ("I", "F")
_PNG_BIT_DEPTH = 24  # its place in the file, before the colour type
_OR_DERIVE = " Or set the option derive, to have it worked out from the poses and meshes."


def root_of(gt: Source) -> Path:
    """Check that the ground truth is a folder."""
    if not is_path(gt) or not is_folder(gt):
        message = f"The ground truth must be a BOP data set's folder, which {gt!s:.200} is not."
        raise InputError("file:missing", message)
    return Path(gt)


def scene_folder(root: Path, dataset: Dataset, scene: int) -> Path:
    """Return where a scene's files are."""
    return root / dataset.folder / f"{scene:06}"


def scene_ids(root: Path, dataset: Dataset) -> list[int]:
    """Return the sorted ids of the split's scene folders."""
    _require_split(root, dataset)
    folders = filter(is_folder, (root / dataset.folder).glob("*"))
    return sorted({int(each.name) for each in folders if re.fullmatch("[0-9]{1,9}", each.name)})


def targets_file(root: Path, dataset: Dataset, run: Run) -> Path | None:
    """Return the list of targets, or None if it is to be derived."""
    if run.options["targets_file"]:
        return Path(run.options["targets_file"])
    name = f"test_targets_bop{24 if is_detection(run) else 19}.json"
    if run.options["derive"]:
        return find_file(root, name)
    if is_folder(root / dataset.name):
        advice = f"Give the data set's own folder, {root / dataset.name}, as the ground truth."
    elif is_detection(run):
        advice = (
            'It lists the images to score, as [{"scene_id": 1, "im_id": 0}]. Give such a list, or'
            f" test_targets_bop19.json, as the option targets_file.{_OR_DERIVE}"
        )
    elif find_file(root, "test_targets_bop24.json"):
        advice = (
            "test_targets_bop24.json is for detection: set the option task to that, or give a list"
            f" for localisation as the option targets_file.{_OR_DERIVE}"
        )
    else:
        advice = (
            "It lists the targets, and comes in a BOP data set's base archive: unpack that here,"
            " or give the option targets_file. For your own data, write a list such as"
            ' [{"scene_id": 1, "im_id": 0, "obj_id": 1, "inst_count": 1}], with an entry for each'
            f" object in each image.{_OR_DERIVE}"
        )
    return _required(root, name, advice)


def has_poses(folder: Path, dataset: Dataset) -> bool:
    """Tell whether a scene's `folder` has true poses."""
    return any(find_file(folder, f"scene_gt{suffix}.json") for suffix in (dataset.suffix, ""))


def scene_files(
    root: Path, dataset: Dataset, scene: int, run: Run
) -> tuple[Path, Path | None, Path]:
    """Return a scene's files of true poses, of visibility unless it is derived, and of cameras."""
    folder, suffix = scene_folder(root, dataset, scene), dataset.suffix
    _require_split(root, dataset)
    if not is_folder(folder):
        message = (
            f"There is no folder {folder}, although a target names scene {scene}. Unpack the whole"
            " split, or give this split's targets as the option targets_file."
        )
        raise InputError("file:missing", message)
    if has_poses(folder, dataset) and not find_file(folder, f"scene_gt{suffix}.json"):
        run.note("no-sensor-suffix", 1, first=scene, suffix=suffix)
        suffix = ""
    advice = {
        "gt": "It holds the true poses, which some data sets withhold for their test split. Then"
        " only the BOP server can score it: check the file, or score the val split.",
        "gt_info": "It holds each instance's visibility, visib_fract, which decides the instances"
        " that count. For your own data, make it with the toolkit's calc_gt_info.py, or write"
        ' {"0": [{"visib_fract": 1}]} with an entry for each instance of each image.' + _OR_DERIVE,
        "camera": "It holds each image's camera matrix, cam_K. Unpack the whole split, or for your"
        ' own data write {"0": {"cam_K": [fx, 0, cx, 0, fy, cy, 0, 0, 1]}} with every image.',
    }
    poses, infos, cameras = (f"scene_{kind}{suffix}.json" for kind in advice)
    return (
        _required(folder, poses, advice["gt"]),
        _derivable(folder, infos, advice["gt_info"], run),
        _required(folder, cameras, advice["camera"]),
    )


def models_folder(root: Path, run: Run) -> Path:
    """Return ``models_eval``, or ``models`` where it may stand in for that."""
    stands_in = run.options["derive"] and not is_folder(root / "models_eval")
    return root / ("models" if stands_in else "models_eval")


def info_file(root: Path, run: Run) -> Path | None:
    """Return ``models_info.json``, or None if it is to be derived."""
    advice = (
        "The folder models_eval comes in a BOP data set's archive of models. For your own data, it"
        " needs each object's mesh, named like obj_000001.ply, and its diameter in"
        f" models_info.json, both in millimetres.{_OR_DERIVE}"
    )
    return _derivable(models_folder(root, run), "models_info.json", advice, run)


def mesh_file(root: Path, object_id: int, run: Run) -> Path:
    """Return an object's mesh."""
    advice = (
        "Each object needs its mesh, in millimetres. They come in a BOP data set's archive of"
        " models, in the folder models_eval."
    )
    return _required(models_folder(root, run), f"obj_{object_id:06}.ply", advice)


def mesh_ids(root: Path, run: Run) -> list[int]:
    """Return the sorted ids of the objects that have a mesh."""
    names = (without_ending(f.name, ".ply") for f in list_files(models_folder(root, run), ".ply"))
    return sorted({int(name[4:]) for name in names if re.fullmatch("obj_[0-9]{1,9}", name)})


def depth_file(root: Path, dataset: Dataset, scene: int, image: int) -> Path | None:
    """Return an image's depth, if it has any."""
    folder = scene_folder(root, dataset, scene) / "depth"
    return find_file(folder, f"{image:06}.png") or find_file(folder, f"{image:06}.tif")


def picture_file(root: Path, dataset: Dataset, scene: int, image: int) -> Path | None:
    """Return an image's colour or grey picture, if it has one."""
    folder = scene_folder(root, dataset, scene)
    paths = (
        find_file(folder / f"{kind}{suffix}", f"{image:06}.{ending}")
        for suffix in dict.fromkeys([dataset.suffix, ""])
        for kind in ("rgb", "gray")
        for ending in ("png", "jpg", "tif")
    )
    return next(filter(None, paths), None)


def find_depth(root: Path, dataset: Dataset, image_ids: Ints) -> list[Path]:
    """Return the absolute path of each image's depth."""
    paths = []
    for scene, image in image_ids.tolist():
        path = depth_file(root, dataset, scene, image)
        if path is None:
            folder = scene_folder(root, dataset, scene) / "depth"
            message = (
                f"There is no file {folder / f'{image:06}.png'}, which VSD needs. Without depth"
                " images, set the option errors to mssd,mspd."
            )
            raise InputError("file:missing", message)
        paths.append(path.absolute())
    return paths


def read_depth(path: Path) -> NDArray[Any]:
    """Return the stored values. Eight bits would give a wrong score without any other sign."""
    image = read_image(path)
    if image.mode.partition(";")[0] not in _DEEP_MODES:
        with path.open("rb") as file:
            head = file.read(_PNG_BIT_DEPTH + 2)
        if head[1:4] == b"PNG" and head[_PNG_BIT_DEPTH:] == b"\x10\x00":
            message = f"{path} has 16 bits, but Pillow cut it to 8. Install another Pillow."
        else:
            message = f"{path} is not a 16-bit grey image. Use the data set's own depth images."
        raise InputError("bop:depth", message)
    values = np.asarray(image)
    if values.dtype.kind != "u" and not (np.isfinite(values) & (values >= 0)).all():
        raise InputError("bop:depth", f"{path} has negative or non-finite depths. Unknown is 0.")
    return values


def _require_split(root: Path, dataset: Dataset) -> None:
    if not is_folder(root / dataset.folder):
        message = (
            f"There is no folder {root / dataset.folder}. The result file's name gives the split"
            " and its type, as METHOD_DATASET-SPLIT[-SPLITTYPE].csv, unless the options split and"
            " split_type do. Correct the name or the options, or unpack that split here."
        )
        raise InputError("file:missing", message)


def _derivable(folder: Path, name: str, advice: str, run: Run) -> Path | None:
    return find_file(folder, name) if run.options["derive"] else _required(folder, name, advice)


def _required(folder: Path, name: str, advice: str) -> Path:
    """Return a file however it was saved."""
    if path := find_file(folder, name):
        return path
    raise InputError("file:missing", f"There is no file {folder / name}. {advice}")
