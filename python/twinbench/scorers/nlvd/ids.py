"""Image and text ids, which users hold as ints, strings, NumPy scalars or tensors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, SupportsFloat

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats

Id = SupportsFloat | str

# Doubles hold every whole number below this, so MATLAB sees the same value.
LARGEST_WHOLE = 1e15

# A query is the one number image_index * ID_LIMIT + text_id, which a MATLAB double holds exactly.
ID_LIMIT = 2**32


class UnknownIdError(InputError, KeyError):
    """An id that the annotations or the given results do not hold."""


def as_id(value: Any) -> int | None:
    """Return the id that `value` stands for, or None if it is no whole number from 0 up."""
    if isinstance(value, bool) or (
        isinstance(value, str) and not (value.isascii() and value.isdigit())
    ):
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return int(number) if number.is_integer() and 0 <= number < LARGEST_WHOLE else None


def as_list(ids: Any) -> list[Any]:
    """Return any iterable of ids as a list. A single id, such as "12", is a list of one."""
    if hasattr(ids, "tolist"):
        ids = ids.tolist()
    return list(ids) if isinstance(ids, Iterable) and not isinstance(ids, str | bytes) else [ids]


def are_ids(values: Floats) -> bool:
    """Say whether all values can be image, region or text ids."""
    return bool(id_marks(values).all())


def id_marks(values: Floats) -> Bools:
    """Mark the values that can be image, region or text ids."""
    is_whole: Bools = values == np.floor(values)
    return is_whole & (values >= 0) & (values < ID_LIMIT)
