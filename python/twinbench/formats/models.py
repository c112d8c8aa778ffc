"""Read an object's model from an .xyz, .ply, .obj or .stl file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.formats.files import PathLike, find_file
from twinbench.formats.ply import fans, read_ply
from twinbench.formats.stl import read_stl
from twinbench.formats.text import read_bytes
from twinbench.formats.words import numbers_of

_SUFFIXES = (".xyz", ".ply", ".obj", ".stl")
_HEADING = re.compile(rb'\A(\s*)[/"]*x[", \t;]+y[", \t;]+z[^0-9\n]*', re.IGNORECASE)


@dataclass(frozen=True)
class Model:
    """Points (N, 3) in the file's order and unit and 0-based triangles (M, 3), if any were read."""

    points: Floats
    faces: Ints


def find_model(folder: PathLike, name: str) -> Path | None:
    """Return the model file of this name in the most preferred format."""
    return next(filter(None, (find_file(folder, name + suffix) for suffix in _SUFFIXES)), None)


def read_model(path: PathLike, run: Run | None) -> Model:
    """Read a model in the format that its suffix names, which ``.gz`` may follow.

    The faces of an .obj file are passed over. With no `run` to note it, what may be misread is
    refused.
    """
    suffix = _suffix(path)
    faces = np.zeros((0, 3), np.int64)
    if suffix == ".ply":
        points, faces = read_ply(path)
    elif suffix == ".stl":
        points, faces = read_stl(path)
    elif suffix == ".obj":
        points = _read_obj(path)
    elif suffix == ".xyz":
        points = _read_xyz(path, run)
    else:
        raise InputError("pose:model", f"{path}: a model must be an .xyz, .ply, .obj or .stl file.")
    if not points.size:
        raise InputError("pose:model", f"{path} holds no points. Export the model again.")
    if not np.isfinite(points).all():
        first = np.argmin(np.isfinite(points).all(axis=1)) + 1
        raise InputError("pose:model", f"{path}: point {first} is not finite. Remove it.")
    return Model(points, faces)


def read_mesh(path: PathLike) -> Model:
    """Read a model outside a run, with the faces of any format that has them."""
    model = read_model(path, None)
    return Model(model.points, _obj_faces(path)) if _suffix(path) == ".obj" else model


def _suffix(path: PathLike) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def _read_xyz(path: PathLike, run: Run | None) -> Floats:
    saved = read_bytes(path, run)
    text = _HEADING.sub(rb"\1", re.sub(rb"#[^\n]*", b"", saved))
    has_commas = b"," in text
    if has_commas and re.search(rb";|[0-9.][ \t]+[-+0-9.]", text):
        message = (
            f"{path} has commas and another separator, so the commas may be decimal marks."
            " Write decimal points, with one kind of separator between the numbers."
        )
        raise InputError("pose:model", message)
    text = text.replace(b",", b" ").replace(b";", b" ")
    values = numbers_of(text, path)

    counts = np.fromiter(map(len, map(bytes.split, text.split(b"\n"))), np.int64)
    odd = np.flatnonzero((counts != 0) & (counts != 3))
    # Only bare numbers can be read by threes across lines, as the published scripts read them.
    if text != saved or run is None:
        if odd.size:
            cause = "Commas may be decimal marks: write decimal points, and" if has_commas else ""
            message = (
                f"{path}, line {odd[0] + 1} has {counted(counts[odd[0]], 'number')}."
                f" {cause or 'Leave out normals and colours:'} give x, y and z alone on each line."
            )
            raise InputError("pose:model", message)
        if run:
            run.note("model-text", 1, name=Path(path).name)
    if values.size % 3:
        held = counted(values.size, "number")
        message = f"{path} holds {held}, but each point needs three: x, y and z."
        raise InputError("pose:model", message)
    if run and odd.size and np.count_nonzero(counts) > 1:
        run.note("model-columns", 1, name=Path(path).name, line=odd[0] + 1, columns=counts[odd[0]])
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


def _obj_faces(path: PathLike) -> Ints:
    # A corner's texture and normal follow it after slashes.
    text = re.sub(rb"#[^\n]*|/\S*", b"", read_bytes(path))
    lines = re.findall(rb"(?m)^[ \t]*([vf])[ \t]+(\S[^\n]*)", text)
    is_vertex = np.array([kind == b"v" for kind, _ in lines])
    faces = [corners for kind, corners in lines if kind == b"f"]
    lengths = np.fromiter(map(len, map(bytes.split, faces)), np.int64)
    corners = numbers_of(b"\n".join(faces), path, place="face")
    # A negative number counts back from the latest vertex.
    latest = np.repeat(np.cumsum(is_vertex)[~is_vertex], lengths)
    corners = np.where(corners < 0, latest + corners, corners - 1)
    if not np.isin(corners, np.arange(is_vertex.sum())).all():
        message = f"{path}: a face names a vertex that it does not have. Export the model again."
        raise InputError("pose:model", message)
    return fans(lengths, corners.astype(np.int64))
