"""What a store records of the files it was made from, and whether they still match it."""

from __future__ import annotations

import time
from functools import cache
from pathlib import Path
from typing import TypedDict

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats

# A smaller file is always compared by content, which costs a few milliseconds.
ALWAYS_READ_BYTES = 2**24
_COARSEST_CLOCK_SECONDS = 2
_SIDE = 256
_BLOCK_BYTES = 4 * _SIDE * _SIDE
_PRIME = 4294967291
_BLOCK_WEIGHT = 1000003


class Stamp(TypedDict):
    role: str
    name: str
    bytes: int
    checksum: int
    status: list[int]


def checksum(data: bytes, earlier: int = 0) -> int:
    """Return a position-weighted sum of 32-bit words, modulo a prime.

    MATLAB has no hash function, but it can multiply matrices, and every sum here is exact in
    doubles. It finds edits and damage; it is no defence against forgery.
    """
    words = np.frombuffer(data + bytes(-len(data) % _BLOCK_BYTES), "<u4")
    inner, outer = _weights()
    for block in words.reshape(-1, _SIDE, _SIDE):
        sums = (block.astype(float) @ inner) % _PRIME
        earlier = (earlier * _BLOCK_WEIGHT + int(sums @ outer)) % _PRIME
    return earlier


def stamp_of(role: str, path: Path) -> Stamp:
    """Describe a file that is about to be read."""
    size, status = _size_and_status(path)
    if size > ALWAYS_READ_BYTES:
        # An edit within the same tick of the file system's clock would leave the times unchanged.
        age = time.time() - max(status[:2])
        time.sleep(min(max(_COARSEST_CLOCK_SECONDS - age, 0), _COARSEST_CLOCK_SECONDS))
    return Stamp(role=role, name=path.name, bytes=size, checksum=_sum_of(path), status=status)


def first_changed(files: dict[str, Path], stamps: list[Stamp]) -> Path | None:
    """Return a file, of those given by role, that is not the one stamped for its role."""
    by_role = {stamp["role"]: stamp for stamp in stamps}
    changed = (path for role, path in files.items() if not _matches(path, by_role.get(role)))
    return next(changed, None)


def _matches(path: Path, stamp: Stamp | None) -> bool:
    size, status = _size_and_status(path)
    if stamp is None or size != stamp["bytes"]:
        return False
    untouched = size > ALWAYS_READ_BYTES and status == stamp["status"]
    return untouched or _sum_of(path) == stamp["checksum"]


def _size_and_status(path: Path) -> tuple[int, list[int]]:
    # Whole seconds are all that Octave sees. An editor can set back mtime, but not ctime.
    status = path.stat()
    return status.st_size, [status.st_mtime_ns // 10**9, status.st_ctime_ns // 10**9, status.st_ino]


def _sum_of(path: Path) -> int:
    total = 0
    try:
        with path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                total = checksum(block, total)
    except OSError as error:
        raise InputError("file:read", f"Cannot read {path}: {error.strerror}.") from None
    return total


@cache
def _weights() -> tuple[Floats, Floats]:
    """Return the last 512 primes below 2**13: being distinct, they keep edits from cancelling."""
    is_prime = np.ones(2**13, bool)
    for factor in range(2, 91):
        is_prime[2 * factor :: factor] = False
    primes = np.flatnonzero(is_prime)[-2 * _SIDE :].astype(float)
    return primes[:_SIDE], primes[_SIDE:]
