"""Refuse a result and a folder that are of different data sets."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from twinbench.core.catalog import entry
from twinbench.core.errors import InputError
from twinbench.core.groups import find_rows
from twinbench.core.run import Run
from twinbench.formats.files import find_file
from twinbench.scorers.bop.datasets import Dataset
from twinbench.scorers.bop.estimates import Estimates, row_names
from twinbench.scorers.bop.truth import Targets, described_ids

_FEWEST_OBJECTS = 8  # A shorter list of ids can equal a data set's by chance.


def require_own_folder(root: Path, dataset: Dataset) -> None:
    """Refuse a folder whose name, or else whose objects, are another known data set's."""
    if dataset.object_ids is None:
        return
    table = entry("bop").data["datasets"]
    name = re.sub(r"[^a-z0-9]", "", root.absolute().name.lower())
    evidence, rows = "name", [row for row in table if row["name"] == name]
    if not rows and (path := find_file(root / "models_eval", "models_info.json")):
        ids = described_ids(path)
        # A copy that is cut down to its first objects is still the data set.
        if len(ids) >= _FEWEST_OBJECTS and ids != dataset.object_ids[: len(ids)]:
            evidence, rows = "objects", [row for row in table if row["objects"] == ids]
    if rows and all(row.get("family", row["name"]) != dataset.family for row in rows):
        message = (
            f"The result is for {dataset.name}, but {root} has the {evidence} of"
            f" {' or '.join(row['name'] for row in rows)}. Give the folder of {dataset.name}, or"
            " correct the data set in the result file's name or the option dataset."
        )
        raise InputError("bop:dataset", message)


def require_shared_image(estimates: Estimates, targets: Targets, name: str, run: Run) -> None:
    """Refuse estimates for the data set `name` of which none is in an image with a target."""
    images = estimates.ids[:, :2]
    if estimates.is_sound.any() and not np.any(find_rows(images, targets.image_ids) >= 0):
        message = (
            f"No estimate is in an image with a target: the first is in {row_names(images)(0)}, and"
            f" the first target in {row_names(targets.image_ids)(0)}. Check that the result, the"
            f" folder and the targets are all of {name} and of one split."
        )
        run.refuse("bop:noMatch", 1, lambda _: message)
