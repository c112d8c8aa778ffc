"""Each scored class's model, its diameter, and whether it is symmetric."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats
from twinbench.core.run import Run
from twinbench.formats.files import find_file
from twinbench.formats.models import find_model, read_model
from twinbench.kit.own_poses import per_metre
from twinbench.kit.poses import as_points, diameter


@dataclass(frozen=True)
class Objects:
    """A row for each class, sorted by name."""

    name: list[str]
    points: list[Floats]
    diameter: Floats
    symmetric: Bools


def read_objects(folder: Path | None, classes: list[str], run: Run) -> Objects:
    """Read the models of `classes`, which are plain names, from `folder` or the option models."""
    names = sorted(classes)
    if run.options["symmetric"] is not None:
        _check_symmetric(run.options["symmetric"], names, folder, run)
    points = [_points_of(name, folder, run) / per_metre(run.options["unit"]) for name in names]
    diameters = np.array([diameter(model) for model in points])
    return Objects(names, points, diameters, are_symmetric(names, run))


def are_symmetric(names: list[str], run: Run) -> Bools:
    """Mark the classes that are scored by ADD-S."""
    chosen = run.options["symmetric"]
    if chosen in (["all"], ["none"]):
        return np.full(len(names), chosen == ["all"])
    return np.isin(names, _usual(names) if chosen is None else chosen)


def one_object(objects: Objects, name: str) -> Objects:
    """Return the row of one class."""
    k = objects.name.index(name)
    return Objects([name], [objects.points[k]], objects.diameter[[k]], objects.symmetric[[k]])


def cited_symmetric(objects: Objects) -> list[str] | None:
    """Return the option `symmetric` as it is cited: None if it changes nothing."""
    chosen = list(compress(objects.name, objects.symmetric))
    return None if chosen == _usual(objects.name) else chosen or ["none"]


def _model_file(folder: Path, name: str, run: Run) -> Path:
    if file := find_model(folder, name):
        # Meshes beside an .xyz file are usual, and the published scripts pass over them too.
        meshes = sum(bool(find_file(folder, name + suffix)) for suffix in (".ply", ".obj", ".stl"))
        run.note("two-meshes", meshes > 1 and not find_file(folder, f"{name}.xyz"), first=name)
        return file
    message = f"{folder} has no {name}.xyz, .ply, .obj or .stl. Check the option objects_dir."
    raise InputError("file:missing", message)


def _points_of(name: str, folder: Path | None, run: Run) -> Floats:
    if folder:
        file = _model_file(folder, name, run)
        source, points = str(file), read_model(file, run).points
    elif name in run.options["models"]:
        source = f"The model {name}"
        points = as_points(run.options["models"][name], source, (3,))
    else:
        held = ", ".join(sorted(run.options["models"]))
        raise InputError("stereobj:objects", f"The option models has no {name}. It has: {held}.")
    if len(points) > (most := catalog.limit("model_points", "stereobj")):
        message = f"{source} has {len(points)} points; the limit is {most}. Use a coarser model."
        raise InputError("limit:points", message)
    return points


def _usual(names: list[str]) -> list[str]:
    return [name for name in names if name in catalog.entry("stereobj").data["symmetric"]]


def _check_symmetric(symmetric: list[str], names: list[str], folder: Path | None, run: Run) -> None:
    if symmetric in (["all"], ["none"]):
        if symmetric[0] in names:
            message = f"symmetric={symmetric[0]} could mean the class of that name. Rename it."
            raise InputError("stereobj:name", message)
        return
    for name in symmetric:
        has_model = find_model(folder, name) if folder else name in run.options["models"]
        if not has_model and name not in [*names, *run.entry.data["classes"]]:
            message = (
                f"The option symmetric names {name!r}, which has no model. The scored classes are:"
                f" {', '.join(names)}."
            )
            raise InputError("options:value", message)
