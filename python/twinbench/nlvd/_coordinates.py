"""The one place where Python's 0-based boxes become the 1-based boxes of result files."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray


def to_one_based(rows: ArrayLike) -> NDArray[np.float64]:
    """Return n x 5 rows ``[y1, x1, y2, x2, score]`` with 1 added to each coordinate.

    The result is a new array of doubles. Nothing is rounded, and scores keep every bit.
    """
    shifted = np.array(rows, dtype=np.float64)
    shifted[..., :4] += 1
    return shifted
