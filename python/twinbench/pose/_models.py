"""Read an object's model from an .xyz, .ply or .obj file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinbench._errors import InputError
from twinbench._files import PathLike, read_bytes
from twinbench._groups import Floats, Ints
from twinbench._notes import Notes
from twinbench.pose._ply import read_ply
from twinbench.pose._words import numbers_of

SUFFIXES = (".xyz", ".ply", ".obj")


@dataclass(frozen=True)
class Model:
    """Points (N, 3) in the file's order and unit and, from a .ply, 0-based triangles (M, 3)."""

    points: Floats
    faces: Ints


def read_model(path: PathLike, notes: Notes) -> Model:
    """Read a model in the format that its suffix names."""
    suffix, faces = Path(path).suffix.lower(), np.zeros((0, 3), np.int64)
    if suffix == ".ply":
        points, faces = read_ply(path)
    elif suffix == ".obj":
        points = _read_obj(path)
    elif suffix == ".xyz":
        points = _read_xyz(path, notes)
    else:
        raise InputError("pose:model", f"{path}: a model must be an .xyz, .ply or .obj file.")
    if not points.size:
        raise InputError("pose:model", f"{path} holds no points. Export the model again.")
    if not np.isfinite(points).all():
        first = np.argmin(np.isfinite(points).all(axis=1)) + 1
        raise InputError("pose:model", f"{path}: point {first} is not finite. Remove it.")
    return Model(points, faces)


def _read_xyz(path: PathLike, notes: Notes) -> Floats:
    text = re.sub(rb"#[^\n]*", b"", read_bytes(path, notes))
    if b"," in text and re.search(rb";|[0-9.][ \t]+[-+0-9.]", text):
        message = (
            f"{path} has commas and another separator, so the commas may be decimal marks."
            " Write decimal points, with one kind of separator between the numbers."
        )
        raise InputError("pose:model", message)
    text = text.replace(b",", b" ").replace(b";", b" ")
    values = numbers_of(text, path)
    if values.size % 3:
        message = f"{path} holds {values.size} numbers, but each point needs three: x, y and z."
        raise InputError("pose:model", message)
    counts = [count for count in map(len, map(bytes.split, text.split(b"\n"))) if count]
    if len(counts) > 1 and min(counts) == max(counts) > 3:
        notes.add("model-columns", 1, name=Path(path).name, columns=counts[0])
    return values.reshape(-1, 3)


def _read_obj(path: PathLike) -> Floats:
    text = re.sub(rb"#[^\n]*", b"", read_bytes(path))
    # A weight or a colour may follow the coordinates.
    vertices = re.findall(rb"(?m)^[ \t]*v((?:[ \t]+\S+){1,3})", text)
    values = numbers_of(b"\n".join(vertices), path, place="vertex")
    if values.size != 3 * len(vertices):
        first = next(k for k, vertex in enumerate(vertices, 1) if len(vertex.split()) < 3)
        raise InputError("pose:model", f"{path}, vertex {first}: x, y and z are needed.")
    return values.reshape(-1, 3)
