"""An object's symmetries, as BOP declares them and as a finite set of poses."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.kernels.deviation import composed
from twinbench.kit.poses import LARGEST, as_numbers

_MATRIX = ((16,), (4, 4))
_VECTOR = ((3,), (3, 1), (1, 3))


@dataclass(frozen=True)
class Declared:
    """Discrete symmetries as (D, 16), and continuous ones as (C, 6): an axis and a point on it."""

    discrete: Floats
    continuous: Floats


def as_declared(info: Any, source: str) -> Declared:
    """Check an entry of ``models_info.json``. A refusal names the `source`."""
    try:
        matrices = info.get("symmetries_discrete", [])
        turns = info.get("symmetries_continuous", [])
        # MATLAB's jsonencode writes a list of one without the list.
        matrices = [matrices] if _is_one_matrix(matrices) else matrices
        turns = [turns] if isinstance(turns, Mapping) else turns
        if isinstance(matrices, str | Mapping) or isinstance(turns, str):
            raise TypeError
        discrete = _rows(matrices, _MATRIX)
        axes, offsets = (
            _rows([turn[key] for turn in turns], _VECTOR) for key in ("axis", "offset")
        )
        is_pose = np.abs(discrete[:, 12:] - [0, 0, 0, 1]) <= 1e-6
        if is_pose.all() and (axes**2).sum(axis=1).all():
            return Declared(discrete, np.hstack([axes, offsets]))
    except (AttributeError, LookupError, TypeError, ValueError, InputError):
        pass
    message = (
        f"{source}: each of symmetries_discrete must be a 4x4 pose by rows, and each of"
        " symmetries_continuous needs an axis, not zero, and an offset, of three numbers each."
        " Write 1 and 0, not true and false."
    )
    raise InputError("pose:symmetries", message)


def expanded(declared: Declared, step: float) -> Floats:
    """Return the (S, 3, 4) products of a turn and a discrete symmetry, which acts first."""
    discrete = np.vstack([np.eye(4)[None], declared.discrete.reshape(-1, 4, 4)])[:, :3]
    most = limit("symmetries")
    steps = math.ceil(min(math.pi / step, most + 1))
    if len(discrete) * max(steps * len(declared.continuous), 1) > most:
        message = (
            f"An object would have over {most} symmetries, the limit. Declare fewer, or take a"
            " larger step, which is BOP's option max_sym_disc_step."
        )
        raise InputError("limit:symmetries", message)
    if not len(declared.continuous):
        return np.ascontiguousarray(discrete)
    angles = np.arange(steps, dtype=np.float64) * (2 * np.pi / steps)
    turns = np.vstack([_turns_about(row[:3], row[3:], angles) for row in declared.continuous])
    return composed(turns[None], discrete[:, None]).reshape(-1, 3, 4)


def _is_one_matrix(value: Any) -> bool:
    try:
        return np.shape(value) in _MATRIX
    except ValueError:  # A list may hold matrices in both shapes.
        return False


def _rows(entries: Any, shapes: tuple[tuple[int, ...], ...]) -> Floats:
    """Return a row for each entry, which must be finite numbers in one of the `shapes`."""
    rows = np.empty((len(entries), *shapes[0]))
    for row, entry in zip(rows, entries, strict=True):
        numbers = as_numbers(entry, "", "pose:symmetries")
        # Among numbers, NumPy takes True for 1.
        has_boolean = any(isinstance(x, bool | np.bool_) for x in np.array(entry, object).flat)
        if has_boolean or numbers.shape not in shapes or not (np.abs(numbers) <= LARGEST).all():
            raise ValueError
        row[:] = numbers.ravel()
    return rows


def _turns_about(axis: Floats, offset: Floats, angles: Floats) -> Floats:
    x, y, z = unit = axis / np.sqrt((axis**2).sum())
    cosine, sine = np.cos(angles)[:, None, None], np.sin(angles)[:, None, None]
    across = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    rotation = cosine * np.eye(3) + (1 - cosine) * np.outer(unit, unit) + sine * across
    return np.dstack([rotation, offset - (rotation * offset).sum(axis=2)])
