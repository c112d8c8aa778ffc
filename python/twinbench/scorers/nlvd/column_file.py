"""The HDF5 file under an annotation store: a version, a header, and columns with checksums.

Octave loads whole data sets only, so a column ``c`` is cut into ``c_0``, ``c_1`` and so on.
"""

from __future__ import annotations

import io
import json
import os
import threading
import weakref
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.formats.output import write_whole

VERSION = 1
# Octave's cost for one piece grows with the square of their number, so they cannot be small.
PIECE_BYTES = 2**22
BLOCK_BYTES = 2**18  # What one checksum covers.
PACK_AGAIN = "Run `twinbench nlvd pack` on its folder again"

_SEEK_LOCK = threading.Lock()

# The checksum takes its words a square at a time, and weighs each by its row and its column.
_SIDE = 256
_SQUARE_BYTES = 4 * _SIDE * _SIDE
_PRIME = 4294967291
_SQUARE_WEIGHT = 1000003


class UnsupportedStoreError(InputError):
    """A store that may be sound, but whose version is unknown or whose library is absent."""


def load_h5py() -> Any:
    """Return h5py, which is an extra on versions of Python for which it has no wheels."""
    try:
        import h5py
    except ImportError:
        message = "An annotation store needs twinbench's extra `store` (pip install h5py)."
        raise UnsupportedStoreError("nlvd:storeExtra", message) from None
    return h5py


def write_columns(path: Path, header: dict[str, Any], columns: Mapping[str, NDArray[Any]]) -> None:
    """Write the file whole or not at all. The columns are little-endian integers."""
    h5py = load_h5py()
    image, described = io.BytesIO(), {}
    # The format of HDF5 1.8 has checksums on its own records, and suits older MATLAB too.
    with h5py.File(image, "w", libver=("v108", "v108")) as file:
        file["version"] = np.array([VERSION], "<i4")
        for name, column in columns.items():
            step, block = PIECE_BYTES // column.itemsize, BLOCK_BYTES // column.itemsize
            for k, start in enumerate(range(0, column.size, step)):
                file[f"{name}_{k}"] = column[start : start + step]
            starts = range(0, column.size, block)
            sums = [checksum(column[start : start + block].tobytes()) for start in starts]
            described[name] = {
                "type": column.dtype.name,
                "count": column.size,
                "step": step,
                "block": block,
                "sums": sums,
            }
        text = json.dumps({**header, "columns": described}).encode()
        file["header"] = np.frombuffer(text, np.uint8)
        file["header_sum"] = np.array([checksum(text)], "<u4")
    write_whole(path, image.getvalue())


class ColumnFile:
    """Reads stretches of columns. A block is checked the first time that it is touched.

    h5py only says where the pieces lie. They are read by offset, because an open HDF5 file is not
    safe across a fork, and so that workers share the system's page cache and keep no copies.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._checked: set[tuple[str, int]] = set()
        try:
            self._file = path.open("rb", buffering=0)
        except OSError as error:
            raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None
        weakref.finalize(self, self._file.close)
        self._as_opened = self._status()
        try:
            self._read_directory()
        except InputError:
            raise
        except (OSError, LookupError, ValueError, TypeError, RuntimeError, AttributeError):
            raise self.damaged() from None

    def read(self, name: str, start: int = 0, stop: int | None = None) -> NDArray[Any]:
        """Return rows `start` to `stop` of a column, by default all."""
        kind = np.dtype(self.header["columns"][name]["type"]).newbyteorder("<")
        stop = self.header["columns"][name]["count"] if stop is None else stop
        return np.frombuffer(self.read_bytes(name, start, stop), kind)

    def read_bytes(self, name: str, start: int, stop: int) -> bytes:
        """Return the bytes of rows `start` to `stop` of a column."""
        column, parts = self.header["columns"][name], []
        block, width = column["block"], np.dtype(column["type"]).itemsize
        for k in range(start // block, -(-stop // block)):
            piece, row = divmod(k * block, column["step"])
            offset = self._offsets[name][piece] + row * width
            if (name, k) not in self._checked:
                size = min(block, column["count"] - k * block) * width
                if checksum(self._bytes_at(offset, size)) != column["sums"][k]:
                    raise self.damaged()
                self._checked.add((name, k))
            first, last = max(start - k * block, 0), min(stop - k * block, block)
            parts.append(self._bytes_at(offset + first * width, (last - first) * width))
        if self._status() != self._as_opened:
            # Written over in place, or merely touched: the checksums tell which.
            self._as_opened, self._checked = self._status(), set()
            return self.read_bytes(name, start, stop)
        return b"".join(parts)

    def damaged(self) -> InputError:
        """Return the error for content that is not what was written."""
        return InputError(
            "nlvd:storeDamaged",
            f"{self.path} is damaged, is no annotation store, or was overwritten while in use. "
            f"{PACK_AGAIN}, or delete it to use the annotation files.",
        )

    def _read_directory(self) -> None:
        h5py = load_h5py()
        with h5py.File(self._file, "r") as file:
            version = int(file["version"][0])
            if version != VERSION:
                message = (
                    f"{self.path} is a store of version {version}, but this twinbench reads "
                    f"version {VERSION}. {PACK_AGAIN}, or upgrade twinbench."
                )
                raise UnsupportedStoreError("nlvd:storeVersion", message)
            text = file["header"][()].tobytes()
            if checksum(text) != file["header_sum"][0]:
                raise self.damaged()
            self.header: dict[str, Any] = json.loads(text)
            self._offsets = {
                name: [
                    int(h5py.h5d.open(file.id, f"{name}_{k}".encode()).get_offset())
                    for k in range(-(-column["count"] // column["step"]))
                ]
                for name, column in self.header["columns"].items()
            }

    def _bytes_at(self, offset: int, size: int) -> bytes:
        try:
            if hasattr(os, "pread"):
                data = os.pread(self._file.fileno(), size, offset)
            else:  # Windows, where no fork shares the position.
                with _SEEK_LOCK:
                    self._file.seek(offset)
                    data = self._file.read(size)
        except OSError as error:
            raise InputError("file:read", f"Cannot read {self.path}: {error.strerror}.") from None
        if len(data) != size:
            raise self.damaged()
        return data

    def _status(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns


def checksum(data: bytes, earlier: int = 0) -> int:
    """Return a position-weighted sum of 32-bit words, modulo a prime.

    MATLAB has no hash function, but it can multiply matrices, and every sum here is exact in
    doubles. It finds edits and damage; it is no defence against forgery.
    """
    words = np.frombuffer(data + bytes(-len(data) % _SQUARE_BYTES), "<u4")
    inner, outer = _weights()
    for square in words.reshape(-1, _SIDE, _SIDE):
        sums = (square.astype(float) @ inner) % _PRIME
        earlier = (earlier * _SQUARE_WEIGHT + int(sums @ outer)) % _PRIME
    return earlier


@cache
def _weights() -> tuple[Floats, Floats]:
    """Return the last 512 primes below 2**13: being distinct, they keep edits from cancelling."""
    is_prime = np.ones(2**13, bool)
    for factor in range(2, 91):
        is_prime[2 * factor :: factor] = False
    primes = np.flatnonzero(is_prime)[-2 * _SIDE :].astype(float)
    return primes[:_SIDE], primes[_SIDE:]
