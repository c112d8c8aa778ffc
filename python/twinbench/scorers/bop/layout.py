"""Where a data set's files lie, what to do about one that is missing, and its depth images."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Ints
from twinbench.core.run import Run, Source
from twinbench.formats.files import find_file, is_folder, is_path
from twinbench.formats.images import read_image
from twinbench.scorers.bop.datasets import Dataset

_DEEP_MODES = ("I", "F")
_PNG_BIT_DEPTH = 24  # its place in the file, before the colour type


def root_of(gt: Source) -> Path:
    """Check that the ground truth is a folder."""
    if not is_path(gt) or not is_folder(gt):
        message = f"The ground truth must be a BOP data set's folder, which {gt!s:.200} is not."
        raise InputError("file:missing", message)
    return Path(gt)


def scene_folder(root: Path, dataset: Dataset, scene: int) -> Path:
    """Return where a scene's files are."""
    return root / dataset.folder / f"{scene:06}"


def targets_file(root: Path, dataset: Dataset, run: Run) -> Path:
    """Return the list of targets."""
    if run.options["targets_file"]:
        return Path(run.options["targets_file"])
    if is_folder(root / dataset.name):
        advice = f"Give the data set's own folder, {root / dataset.name}, as the ground truth."
    elif find_file(root, "test_targets_bop24.json"):
        advice = (
            "test_targets_bop24.json is for the detection task, which is not covered. Give a list"
            " for localisation as the option targets_file."
        )
    else:
        advice = (
            "It lists the targets, and comes in a BOP data set's base archive: unpack that here,"
            " or give the option targets_file. For your own data, write a list such as"
            ' [{"scene_id": 1, "im_id": 0, "obj_id": 1, "inst_count": 1}], with an entry for each'
            " object in each image."
        )
    return _required(root, "test_targets_bop19.json", advice)


def has_poses(folder: Path, dataset: Dataset) -> bool:
    """Tell whether a scene's `folder` has true poses."""
    return any(find_file(folder, f"scene_gt{suffix}.json") for suffix in (dataset.suffix, ""))


def scene_files(root: Path, dataset: Dataset, scene: int, run: Run) -> list[Path]:
    """Return a scene's files of true poses, of visibility and of cameras."""
    folder, suffix = scene_folder(root, dataset, scene), dataset.suffix
    if not is_folder(folder.parent):
        message = (
            f"There is no folder {folder.parent}. The result file's name gives the split and its"
            " type, as METHOD_DATASET-SPLIT[-SPLITTYPE].csv, unless the options split and"
            " split_type do. Correct the name or the options, or unpack that split here."
        )
        raise InputError("file:missing", message)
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
        ' {"0": [{"visib_fract": 1}]} with an entry for each instance of each image.',
        "camera": "It holds each image's camera matrix, cam_K. Unpack the whole split, or for your"
        ' own data write {"0": {"cam_K": [fx, 0, cx, 0, fy, cy, 0, 0, 1]}} with every image.',
    }
    return [_required(folder, f"scene_{kind}{suffix}.json", advice[kind]) for kind in advice]


def model_file(root: Path, name: str) -> Path:
    """Return a file of ``models_eval``."""
    advice = (
        "The folder models_eval comes in a BOP data set's archive of models. For your own data, it"
        " needs each object's mesh, named like obj_000001.ply, and its diameter in"
        " models_info.json, both in millimetres."
    )
    return _required(root / "models_eval", name, advice)


def find_depth(root: Path, dataset: Dataset, image_ids: Ints) -> list[Path]:
    """Return the absolute path of each image's depth."""
    paths = []
    for scene, image in image_ids.tolist():
        folder = scene_folder(root, dataset, scene) / "depth"
        path = find_file(folder, f"{image:06}.png") or find_file(folder, f"{image:06}.tif")
        if path is None:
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


def _required(folder: Path, name: str, advice: str) -> Path:
    """Return a file however it was saved."""
    if path := find_file(folder, name):
        return path
    raise InputError("file:missing", f"There is no file {folder / name}. {advice}")
