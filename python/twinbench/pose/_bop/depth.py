"""Find and read the depth images that VSD needs."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Ints
from twinbench.formats.files import find_file
from twinbench.formats.images import read_image
from twinbench.pose._bop.datasets import Dataset
from twinbench.pose._bop.truth import scene_folder

_DEEP_MODES = ("I", "F")
_PNG_BIT_DEPTH = 24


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
