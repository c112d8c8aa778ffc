"""Read the models, diameters and symmetries of the objects that the targets name."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.formats.models import Model, read_model
from twinbench.kit.symmetries import Declared
from twinbench.pose._bop.datasets import Dataset
from twinbench.pose._bop.truth import by_id, file_in, numbers

# A model's box is between one and 1.8 diameters across; this far out, the units differ.
_SCALE_SLACK = 5


@dataclass(frozen=True)
class Objects:
    """A row for each object with a target, by id. `listed` counts the data set's objects."""

    id: Ints
    diameter: Floats
    by_adi: Bools
    model: list[Model]
    declared: list[Declared]
    symmetries: list[Floats]
    listed: int


def read_objects(
    root: Path, dataset: Dataset, object_ids: Ints, options: Options, run: Run
) -> Objects:
    """Read ``models_eval`` for the sorted `object_ids`."""
    folder, ids = root / "models_eval", object_ids.tolist()
    path = file_in(folder, "models_info.json")
    infos, described = by_id(path, ids, "object", run)
    diameter = numbers(infos, "diameter", path)
    if not (diameter > 0).all():
        raise InputError("bop:truth", f"{path}: every diameter must be above 0.")
    declared = [
        Declared.of(info, f"{path}, object {k}") for k, info in zip(ids, infos, strict=True)
    ]
    symmetries = [each.expanded(options["max_sym_disc_step"]) for each in declared]
    models = [_read_mesh(file_in(folder, f"obj_{k:06}.ply"), options, run) for k in ids]

    across = np.array([np.abs(np.ptp(model.points, axis=0)).max() for model in models]) / diameter
    odd = (across > _SCALE_SLACK) | (across < 1 / _SCALE_SLACK)
    run.note("model-scale", odd.sum(), object=ids[odd.argmax()])
    has_symmetry = np.array([len(each.discrete) + len(each.continuous) > 0 for each in declared])
    by_adi = has_symmetry if dataset.adi_ids is None else np.isin(ids, dataset.adi_ids)
    listed = len({*ids, *(dataset.object_ids or described)})
    return Objects(object_ids, diameter, by_adi, models, declared, symmetries, listed)


def _read_mesh(path: Path, options: Options, run: Run) -> Model:
    model, most = read_model(path, run), limit("model_points", "bop")
    if len(model.points) > most:
        raise InputError("limit:points", f"{path} has over {most} points, which is the limit.")
    if "vsd" in options["errors"] and not model.faces.size:
        message = f"{path} has no faces, so VSD cannot draw it. Leave vsd out of the option errors."
        raise InputError("pose:model", message)
    return model
