"""The conventions in which poses get written, and which one fits the truth. Poses are (n, 3, 4)."""

from __future__ import annotations

from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints

# The 48 ways to flip and exchange three axes. The identity comes first, then the flips alone.
AXES = np.array(
    [
        np.diag(signs) @ np.eye(3, dtype=np.int64)[list(order)]
        for order in permutations(range(3))
        for signs in product((1, -1), repeat=3)
    ],
    np.float64,
)
FORMS = ("plain", "transposed", "inverted")

# A hit is within a fifth of the distance, and within 15 degrees of the true rotation or else
# within 3 degrees of the true line of sight. Neither needs a model.
_SHARE_OF_DISTANCE = 0.2
_LEAST_TRACE = 1 + 2 * np.cos(np.radians(15))
_LEAST_COSINE = np.cos(np.radians(3))

_METRES_IN = {
    "metres": 1,
    "decimetres": 0.1,
    "centimetres": 0.01,
    "millimetres": 0.001,
    "micrometres": 1e-6,
    "inches": 0.0254,
    "feet": 0.3048,
}
_LEAST_FACTOR = 1.8  # Nearer to 1, it is a system's bias in depth and no unit.
_UNIT_SLACK = 1.15
_NEARLY_BEST = 0.8


class Convention(NamedTuple):
    """The steps that convert poses, in their order. The defaults change nothing.

    Undo the `form`, multiply t by `factor`, multiply the pose on the left by ``AXES[camera]``, and
    multiply R on the right by ``AXES[turn]``.
    """

    form: str = "plain"
    factor: float = 1
    camera: int = 0
    turn: int = 0


def converted(poses: Floats, convention: Convention) -> Floats:
    """Return the poses after the steps of `convention`."""
    rotation, shift = poses[:, :, :3], poses[:, :, 3:] * convention.factor
    if convention.form != "plain":
        rotation = rotation.swapaxes(1, 2)
    if convention.form == "inverted":
        shift = -rotation @ shift
    if convention.camera or convention.turn:
        camera = AXES[convention.camera]
        rotation, shift = camera @ rotation @ AXES[convention.turn], camera @ shift
    return np.concatenate([rotation, shift], axis=2)


@np.errstate(all="ignore")
def distances(poses: Floats) -> Floats:
    """Return the length of each translation."""
    return np.asarray(np.sqrt(_dots(poses[:, :, 3], poses[:, :, 3])))


def hits(pred: Floats, truth: Floats, by_place: bool) -> Bools:
    """Mark the poses that are close to the truth: wholly, or `by_place` whatever their rotation.

    The place alone can tell where the rotation cannot, as on a round object.
    """
    along = _dots(pred[:, :, 3], truth[:, :, 3])
    is_near = _is_near(along, distances(pred), distances(truth), by_place)
    if by_place:
        return is_near
    return np.asarray(
        is_near & (np.einsum("fij,fij->f", pred[:, :, :3], truth[:, :, :3]) > _LEAST_TRACE)
    )


def hits_when_turned(pred: Floats, truth: Floats) -> Bools:
    """Mark the poses that some turn among `AXES` would bring close to the truth."""
    along = _dots(pred[:, :, 3], truth[:, :, 3])
    is_near = _is_near(along, distances(pred), distances(truth), False)
    return np.asarray(is_near & _aligning_turns(pred[:, :, :3], truth[:, :, :3]).any(axis=1))


def view_count(truth: Floats, object_of: Ints, by_place: bool) -> int:
    """Count the true poses that `hits` tells apart. A still scene has one for each object."""
    if by_place:
        cells = 20 * truth[:, :, 3] / distances(truth)[:, None]
    else:
        cells = 4 * truth[:, :, :3].reshape(-1, 9)
    return len(np.unique(np.column_stack([object_of, np.floor(cells + 0.5)]), axis=0))


def is_symmetry(turn: int, symmetries: Floats | None) -> bool:
    """Tell whether ``AXES[turn]`` is close to one of the (S, 3, 4) `symmetries`.

    Where they are not known, any rotation may be one.
    """
    if symmetries is None:
        return bool(np.linalg.det(AXES[turn]) > 0)
    return bool(((symmetries[:, :, :3] * AXES[turn]).sum(axis=(1, 2)) > _LEAST_TRACE).any())


def is_half_turn(turn: int) -> bool:
    """Tell whether ``AXES[turn]`` is a rotation by 180 degrees."""
    return bool(np.trace(AXES[turn]) == -1 and np.linalg.det(AXES[turn]) > 0)


def fitted(pred: Floats, truth: Floats, unit: str, by_place: bool) -> Convention:
    """Return the simplest convention that gives nearly the most `hits`. The truth is in `unit`."""
    factor, axes = _factor(distances(truth) / distances(pred), unit), AXES.reshape(-1, 9)
    counts = np.zeros((len(FORMS), len(AXES), len(AXES)))
    for k, form in enumerate(FORMS[:1] if by_place else FORMS):
        poses = converted(pred, Convention(form, factor))
        # The places choose the camera's axes; the turn is what is then left between the rotations.
        along = (truth[:, :, 3:] * poses[:, None, :, 3]).reshape(-1, 9) @ axes.T
        lengths = distances(poses)[:, None], distances(truth)[:, None]
        row, camera = np.nonzero(_is_near(along, *lengths, by_place))
        turn = np.zeros_like(camera)
        if not by_place:
            rotations = AXES[camera] @ poses[row, :, :3], truth[row, :, :3]
            pair, turn = np.nonzero(_aligning_turns(*rotations))
            camera = camera[pair]
        np.add.at(counts[k], (camera, turn), 1)
    first = np.argmax(counts >= _NEARLY_BEST * counts.max())
    form_number, *axes_numbers = map(int, np.unravel_index(first, counts.shape))
    return Convention(FORMS[form_number], factor, *axes_numbers)


def steps_of(convention: Convention, unit: str) -> str:
    """Say how to convert poses to the benchmark's convention, whose lengths are in `unit`."""
    form, factor, camera, turn = convention
    steps = {"plain": [], "transposed": ["transpose R"], "inverted": ["invert the pose"]}[form]
    if factor != 1:
        named = [name for name, metres in _METRES_IN.items() if metres / _METRES_IN[unit] == factor]
        steps.append(f"multiply t by {factor:g}" + "".join(f", from {n} to {unit}" for n in named))
    if camera:
        axes = ", ".join(
            "-" * int(row.sum() < 0) + "xyz"[abs(row).argmax()] for row in AXES[camera]
        )
        known = ", as from OpenGL to OpenCV" * (axes == "x, -y, -z")
        steps.append(
            f"change the camera's axes (x, y, z) to ({axes}){known}, by multiplying R and t on the"
            f" left by {_matrix_text(camera)}"
        )
    if turn:
        steps.append(
            f"change the model's axes, by multiplying R on the right by {_matrix_text(turn)}"
        )
    return "; then ".join(steps)


def _dots(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("fi,fi->f", first, second))


def _aligning_turns(pred: Floats, truth: Floats) -> Bools:
    """Mark, as (n, 48), the turns that bring each rotation close to the true one."""
    rest = (pred.swapaxes(1, 2) @ truth).reshape(-1, 9)
    return np.asarray(np.einsum("fe,ae->fa", rest, AXES.reshape(-1, 9)) > _LEAST_TRACE)


def _is_near(along: Floats, length: Floats, true_length: Floats, by_place: bool) -> Bools:
    """Judge two translations by their dot product, `along`, and their lengths."""
    is_near = length**2 + true_length**2 - 2 * along < (_SHARE_OF_DISTANCE * true_length) ** 2
    if by_place:
        is_near &= along > _LEAST_COSINE * length * true_length
    return np.asarray(is_near)


def _factor(ratios: Floats, unit: str) -> float:
    """Return the median ratio, as that of a known unit if one is near, or else to two digits."""
    ratios = ratios[(ratios > 0) & (ratios < np.inf)]
    median = float(np.median(ratios)) if ratios.size else 1
    if 1 / _LEAST_FACTOR < median < _LEAST_FACTOR:
        return 1
    known = (metres / _METRES_IN[unit] for metres in _METRES_IN.values())
    near = (factor for factor in known if 1 / _UNIT_SLACK < median / factor < _UNIT_SLACK)
    return next(near, float(f"{median:.2g}"))


def _matrix_text(number: int) -> str:
    return "[" + "; ".join(" ".join(map(str, row)) for row in AXES[number].astype(int)) + "]"
