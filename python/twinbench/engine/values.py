"""Copy and compare nested values of any kind, for the `Evaluator`."""

from __future__ import annotations

import math
from collections import UserString
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

import numpy as np

_COPIED_WHOLE = (str, bytes, bytearray, UserString, set, frozenset)


def snapshot(value: Any) -> Any:
    """Copy deeply, since a caller may reuse its buffers, and turn tensors into arrays."""
    if value is None or type(value) in (float, int, str, bytes, bool):
        return value
    if isinstance(value, Mapping):
        return {snapshot(key): snapshot(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(snapshot, value))
    if hasattr(value, "columns"):  # A DataFrame would lose its header as an array.
        return deepcopy(value)
    if hasattr(value, "__array__") or isinstance(value, memoryview):
        return _array_snapshot(value.detach() if hasattr(value, "detach") else value)
    if isinstance(value, Iterable) and not isinstance(value, _COPIED_WHOLE):
        return [*map(snapshot, value)]
    try:
        return deepcopy(value)
    except TypeError:  # It is no data, and the benchmark's reader will say so.
        return value


def are_identical(a: Any, b: Any) -> bool:
    """Tell whether two values have the same types and content. In doubt, they do not."""
    if type(a) is not type(b):
        return False
    if isinstance(a, np.ndarray) and object in (a.dtype, b.dtype):
        return are_identical(a.tolist(), b.tolist())
    if isinstance(a, np.ndarray):
        return np.array_equal(a, b, equal_nan=a.dtype.kind == b.dtype.kind == "f")
    if isinstance(a, float):
        return a == b or (math.isnan(a) and math.isnan(b))
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(map(are_identical, a, b))
    if isinstance(a, dict):
        return are_identical([*a.items()], [*b.items()])
    if isinstance(a, partial):
        return are_identical((a.func, a.args, a.keywords), (b.func, b.args, b.keywords))
    if is_dataclass(a):
        return all(are_identical(getattr(a, f.name), getattr(b, f.name)) for f in fields(a))
    try:
        return bool(a == b)
    except (ValueError, RuntimeError):  # A table or a tensor, which compares by element.
        return False


def _array_snapshot(value: Any) -> Any:
    array = np.array(np.asanyarray(value), subok=True)  # A masked array keeps its mask.
    if not array.ndim and type(array) is np.ndarray:
        return snapshot(array.item()) if array.dtype == object else array.item()
    if array.dtype == object:
        for place in np.ndindex(array.shape):
            array[place] = snapshot(array[place])
    return array
