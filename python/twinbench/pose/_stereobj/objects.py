"""Each scored class's model, its diameter, and whether it is symmetric."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinbench import _catalog
from twinbench._errors import InputError
from twinbench._groups import Bools, Floats
from twinbench._notes import Notes
from twinbench.pose._measures import diameter
from twinbench.pose._models import SUFFIXES, read_model
from twinbench.pose._stereobj.truth import names_in


@dataclass(frozen=True)
class Objects:
    """A row for each class, sorted by name."""

    name: list[str]
    points: list[Floats]
    diameter: Floats
    symmetric: Bools


def read_objects(
    folder: Path, classes: list[str], symmetric: list[str] | None, notes: Notes
) -> tuple[Objects, list[str] | None]:
    """Return the objects, and `symmetric` as it is cited: None if it changes nothing."""
    # Choosing among the folder's entries keeps any class name inside it.
    entries = [Path(name) for name in names_in(folder)]
    files = {
        entry.stem: folder / entry
        for suffix in reversed(SUFFIXES)
        for entry in entries
        if entry.suffix.lower() == suffix
    }
    names = sorted(classes)
    for name in names:
        if name not in files:
            message = f"{folder} has no {name}.xyz, .ply or .obj. Check the option objects_dir."
            raise InputError("file:missing", message)

    catalog = _catalog.entry("stereobj").data
    usual = [name for name in names if name in catalog["symmetric"]]
    chosen = (
        usual if symmetric is None else _chosen(symmetric, names, {*files, *catalog["classes"]})
    )
    points = [read_model(files[name], notes).points for name in names]
    diameters = np.array([diameter(model) for model in points])
    objects = Objects(names, points, diameters, np.array([name in chosen for name in names]))
    return objects, None if chosen == usual else chosen or ["none"]


def _chosen(symmetric: list[str], names: list[str], known: set[str]) -> list[str]:
    if symmetric in (["all"], ["none"]):
        if symmetric[0] in names:
            message = f"symmetric={symmetric[0]} could mean the class of that name. Rename it."
            raise InputError("stereobj:name", message)
        return names if symmetric == ["all"] else []
    for name in symmetric:
        if name not in known:
            message = (
                f"The option symmetric names {name!r}, which has no model. The scored classes are:"
                f" {', '.join(names)}."
            )
            raise InputError("options:value", message)
    return [name for name in names if name in symmetric]
