"""Turn a user's model files, rotations and translations into points and poses."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.core.options import one_of
from twinbench.formats.files import PathLike, is_path
from twinbench.formats.models import read_mesh
from twinbench.kit.poses import LARGEST, as_numbers

_PER_METRE = {"m": 1, "cm": 100, "mm": 1000}
_SHAPES = {"matrix": (3, 3), "wxyz": (4,), "xyzw": (4,), "rotvec": (3,)}


def read_model(path: PathLike) -> tuple[Floats, Ints]:
    """Read an object's model from a .ply, .obj, .stl or .xyz file, which ``.gz`` may follow.

    Returns:
        (N, 3) points in the file's order and unit, and (M, 3) triangles as 0-based rows of them;
        an .xyz file has none. The corners that an STL file repeats are one point each.
    """
    if not is_path(path):
        raise InputError("evaluate:usage", "Call read_model with the path of a file.")
    model = read_mesh(path)
    return model.points, model.faces


def make_poses(
    rotations: ArrayLike, translations: ArrayLike, *, form: str, unit: str, to_unit: str = "m"
) -> Floats:
    """Return poses ``[R | t]`` as (F, 3, 4), or as (3, 4) for a single rotation.

    Args:
        rotations: F rotations from model to camera, or a single one.
        translations: (F, 3), or a single one. Vectors may be columns, as OpenCV's are.
        form: ``"matrix"`` for (F, 3, 3), used as given; ``"wxyz"`` or ``"xyzw"`` for (F, 4)
            Hamilton quaternions in that order, which are normalised; or ``"rotvec"`` for (F, 3)
            axes times angles in radians.
        unit: That of `translations`: ``"m"``, ``"cm"`` or ``"mm"``.
        to_unit: That of the result.

    Returns:
        The poses. One with a zero quaternion or a number that is not finite is NaN throughout,
        which scores as a miss.
    """
    form = one_of("form", form, [*_SHAPES])
    unit, to_unit = one_of("unit", unit, [*_PER_METRE]), one_of("to_unit", to_unit, [*_PER_METRE])
    turns, is_single = _as_rows(rotations, "rotations", _SHAPES[form])
    shifts, _ = _as_rows(translations, "translations", (3,))
    if len(turns) != len(shifts):
        message = f"rotations has {len(turns)} and translations {len(shifts)}. Give one for each."
        raise InputError("pose:count", message)
    usable = (np.abs(np.hstack([turns, shifts])) <= LARGEST).all(axis=1)
    if form in ("wxyz", "xyzw"):
        usable &= (np.abs(turns) >= 1 / LARGEST).any(axis=1)
    poses = np.full((len(turns), 3, 4), np.nan)
    if usable.any():
        poses[usable, :, :3] = _matrices(turns[usable], form)
        poses[usable, :, 3] = shifts[usable] * per_metre(to_unit) / per_metre(unit)
    return poses[0] if is_single else poses


def per_metre(unit: str) -> int:
    """Return how many of the `unit` m, cm or mm make a metre."""
    return _PER_METRE[unit]


def _as_rows(value: ArrayLike, name: str, shape: tuple[int, ...]) -> tuple[Floats, bool]:
    """Return a flat row for each item of this `shape`, and whether it came alone."""
    numbers = as_numbers(value, name, "pose:poses")
    shapes = (shape, (*shape, 1)) if len(shape) == 1 else (shape,)
    if numbers.shape not in shapes and numbers.shape[1:] not in shapes:
        sizes = ", ".join(map(str, shape))
        message = f"{name} must be (F, {sizes}) or a single one, not {numbers.shape}."
        raise InputError("pose:poses", message)
    return numbers.reshape(-1, np.prod(shape)), numbers.shape in shapes


def _matrices(turns: Floats, form: str) -> Floats:
    if form == "matrix":
        return turns.reshape(-1, 3, 3)
    from scipy.spatial.transform import Rotation  # It is slow to import, and scoring needs none.

    if form == "rotvec":
        return np.asarray(Rotation.from_rotvec(turns).as_matrix())
    return np.asarray(Rotation.from_quat(turns[:, [*map(form.index, "xyzw")]]).as_matrix())
