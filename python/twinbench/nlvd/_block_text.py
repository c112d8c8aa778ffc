"""The text of one block of a result file, from 1-based rows."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Floats

_BOX = " [%d, %d, %d, %d, %.6f]"  # %d truncates toward zero.
_LOWEST, _HIGHEST = -999, 9_999

Words = NDArray[np.uint64]


def block_text(image: int, ids: list[int], counts: list[int], rows: Floats) -> str:
    """Return the header and a line for each text id, with that many of the finite (n, 5) rows."""
    lines = "".join(f"\t{id_}:{_BOX * count}\n" for id_, count in zip(ids, counts, strict=True))
    return f"{image}:\n" + lines % tuple(rows.ravel().tolist())


def quick_block_text(image: int, ids: list[int], counts: list[int], rows: Floats) -> str | None:
    """Return the same as `block_text`, or None unless all numbers lie from -999 to 9,999.

    Each number's text is looked up as a machine word padded with zero bytes, which then go.
    """
    if not (rows.size and rows.min() >= _LOWEST and rows.max() <= _HIGHEST):
        return None
    first_coordinate, coordinate, whole_part, high_decimals, low_decimals = _tables()
    index = rows.T[:4].astype(np.intp, order="C") - _LOWEST
    millionths = _millionths(np.abs(rows[:, 4]))
    thousandths = millionths // 1_000
    whole = thousandths // 1_000

    # A line's start takes the room of one box.
    words = np.zeros((len(ids) + len(rows), 6), np.uint64)
    line_start = np.cumsum(counts) - counts + np.arange(len(ids))
    box = np.arange(len(rows)) + np.repeat(np.arange(1, len(ids) + 1), counts)
    starts = ("\n\t%-13d:" * len(ids) % tuple(ids)).encode().replace(b" ", b"\0")
    words[line_start, :2] = np.frombuffer(starts, np.uint64).reshape(-1, 2)
    columns = (
        first_coordinate[index[0]],
        *coordinate[index[1:]],
        whole_part[2 * whole + np.signbit(rows[:, 4])],
        high_decimals[thousandths - 1_000 * whole] | low_decimals[millionths - 1_000 * thousandths],
    )
    for target, column in zip(words.T, columns, strict=True):
        target[box] = column
    text = words.tobytes().translate(None, b"\0").decode()
    return f"{image}:{text}\n"


def _millionths(values: Floats) -> NDArray[np.intp]:
    scaled = values * 1e6
    rounded = np.rint(scaled)
    # The product is rounded too, so where it lands on a half, only the exact value can decide.
    for k in np.flatnonzero(np.abs(scaled - rounded) == 0.5):
        rounded[k] = int(f"{values[k]:.6f}".replace(".", ""))
    return rounded.astype(np.intp)


@cache
def _tables() -> tuple[Words, ...]:
    def words(texts: Iterable[str]) -> Words:
        return np.array([*texts], "S8").view(np.uint64)

    coordinates = range(_LOWEST, _HIGHEST + 1)
    return (
        words(f" [{value}, " for value in coordinates),
        words(f"{value}, " for value in coordinates),
        words(f"{sign}{value}." for value in range(_HIGHEST + 1) for sign in ("", "-")),
        words(f"{value:03}" for value in range(1_000)),
        words(f"\0\0\0{value:03}]" for value in range(1_000)),
    )
