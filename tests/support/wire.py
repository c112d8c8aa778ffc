"""The binary form in which values cross to MATLAB and back; +bridge holds the other half.

A value is its class name, its size and its content in column order. JSON would round doubles and
rewrite keys, MAT files cut non-ASCII text in Octave, and matlabengine refuses struct arrays.
"""

import io
import math
import os
from collections.abc import Mapping

import numpy as np

DTYPES = {"double": "<f8", "single": "<f4", "logical": "?"} | {
    f"{sign}int{8 * size}": f"<{sign or 'i'}{size}" for sign in ("", "u") for size in (1, 2, 4, 8)
}
CLASSES_KEPT = {"float32": "single", "bool": "logical", "uint8": "uint8"}


def encode(value):
    """Return the bytes that bridge.read_value turns into the MATLAB twin of `value`."""
    if value is None:
        value = np.empty((0, 0))
    elif isinstance(value, bytes):
        value = np.frombuffer(value, np.uint8)

    if isinstance(value, str | os.PathLike):
        return _header("char", (1, 1)) + _text(os.fspath(value))
    if isinstance(value, Mapping):
        fields = b"".join(_text(name) + encode(item) for name, item in value.items())
        return _header("struct", (1, 1)) + _count(len(value)) + fields
    if isinstance(value, list | tuple):
        return _header("cell", (1, len(value))) + b"".join(map(encode, value))

    array = np.atleast_2d(float(value) if type(value) is int else value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{value!r} has no MATLAB form")
    name = CLASSES_KEPT.get(array.dtype.name, "double")
    return _header(name, array.shape) + array.astype(DTYPES[name]).tobytes(order="F")


def decode(data):
    """Return the Python twin of the value that bridge.write_value wrote."""
    return _read_value(io.BytesIO(data))


def _count(number):
    return number.to_bytes(4, "little")


def _text(text):
    data = text.encode()
    return _count(len(data)) + data


def _header(name, shape):
    return _text(name) + _count(len(shape)) + b"".join(map(_count, shape))


def _read_count(stream):
    return int.from_bytes(stream.read(4), "little")


def _read_text(stream):
    return stream.read(_read_count(stream)).decode(errors="backslashreplace")


def _read_value(stream):
    name = _read_text(stream)
    shape = [_read_count(stream) for _ in range(_read_count(stream))]
    size = math.prod(shape)
    if name == "char":
        return _read_text(stream)
    if name == "texts":
        lengths = [_read_count(stream) for _ in range(size)]
        return [stream.read(length).decode(errors="backslashreplace") for length in lengths]
    if name == "cell":
        return [_read_value(stream) for _ in range(size)]
    if name == "struct":
        return {_read_value(stream): _read_value(stream) for _ in range(_read_count(stream))}
    dtype = np.dtype(DTYPES[name])
    array = np.frombuffer(stream.read(size * dtype.itemsize), dtype).reshape(shape, order="F")
    return array.item() if size == 1 else array.copy()
