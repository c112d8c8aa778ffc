"""Which data set a result is for, where its files lie, and its depth images."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.catalog import entry
from twinbench.core.errors import InputError
from twinbench.core.groups import Ints
from twinbench.core.options import Options
from twinbench.core.run import Source
from twinbench.formats.files import find_file, is_folder, is_path
from twinbench.formats.images import read_image

_USUAL_DELTA = 15
_DEEP_MODES = ("I", "F")
_PNG_BIT_DEPTH = 24  # its place in the file, before the colour type


@dataclass(frozen=True)
class Dataset:
    """For a data set outside the toolkit's table, the id lists are None, and `width` may be."""

    name: str
    split: str
    split_type: str | None
    object_ids: list[int] | None
    adi_ids: list[int] | None
    width: float | None
    delta: float
    is_video: bool

    @property
    def folder(self) -> str:
        """The name of the folder of scenes."""
        return "_".join(filter(None, [self.split, self.split_type]))


def dataset_of(name: str, options: Options) -> Dataset:
    """Settle the data set from the options and a result's `name`, which may be empty."""
    # The name is METHOD_DATASET-SPLIT[-SPLITTYPE][_anything].
    words = [*name.split("_"), ""][1].split("-")
    is_named = len(words) in (2, 3) and all(words)
    if options["dataset"] and not (is_named and words[0].lower() == options["dataset"].lower()):
        words = [options["dataset"], "test"]
    elif not is_named:
        message = (
            f"Cannot tell the data set{f' from the name {name}' * bool(name)}. Give the option"
            " dataset, or name a result file METHOD_DATASET-SPLIT.csv, such as mine_lmo-test.csv."
        )
        raise InputError("bop:name", message)
    listed = (row for row in entry("bop").data["datasets"] if row["name"] == words[0].lower())
    row: dict[str, Any] = next(listed, {})
    split_type = options["split_type"] or [*words, ""][2] or row.get("split_type") or None
    width = row["wide_width"] if split_type == row.get("wide_type", "") else row.get("width")
    delta = row.get("delta", _USUAL_DELTA) if options["vsd_delta"] is None else options["vsd_delta"]
    return Dataset(
        name=row.get("name", words[0]),
        split=options["split"] or words[1],
        split_type=split_type,
        object_ids=row.get("objects"),
        adi_ids=row.get("adi"),
        width=options["im_width"] or width,
        delta=delta,
        is_video=row.get("video", False),
    )


def root_of(gt: Source) -> Path:
    """Check that the ground truth is a folder."""
    if not is_path(gt) or not is_folder(gt):
        message = f"The ground truth must be a BOP data set's folder, which {gt!s:.200} is not."
        raise InputError("file:missing", message)
    return Path(gt)


def scene_folder(root: Path, dataset: Dataset, scene: int) -> Path:
    """Return where a scene's files are."""
    return root / dataset.folder / f"{scene:06}"


def file_in(folder: Path, name: str) -> Path:
    """Return a file however it was saved, or else where it should be."""
    return find_file(folder, name) or folder / name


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
