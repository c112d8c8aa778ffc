"""What the comparisons of pairs of tables share: limits, batches, and names for a list of pairs.

A row of `pairs` has a true table and a predicted one, as places among the tables of both sides.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from twinbench.core import groups
from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, starts_of
from twinbench.core.progress import progress

Limit = tuple[str, int, Floats]
"""A limit's name and value, and what each pair takes: with a perfect prediction, and as it is."""

_BATCH_VALUES = 1 << 20
_LEAST_CHARACTERS = 1000


def pair_limits(cells: Ints, characters: Floats) -> list[Limit]:
    """Return the limits on cells and on text, given the amounts of each pair's two tables."""
    sizes = {"cell_pairs": cells, "character_pairs": np.maximum(characters, _LEAST_CHARACTERS)}
    return [(name, limit(name), size * size[:, :1].astype(float)) for name, size in sizes.items()]


def is_past(limits: list[Limit]) -> Bools:
    """Mark the pairs that are past any of the limits."""
    return np.asarray(np.any([amounts[:, 1] > most for _, most, amounts in limits], axis=0))


def blocks_of(counts: Ints, pairs: Ints) -> Ints:
    """Return the kernels' blocks for items that lie table after table, with these counts."""
    return np.array([starts_of(counts), counts]).T.take(pairs.ravel(), axis=0).reshape(-1, 4)


def pair_batches(sizes: Ints) -> Iterator[slice]:
    """Cut the pairs into runs whose matrices, of these sizes, take little memory."""
    if sizes.size == 1:  # There is nothing to cut, and no progress to show.
        yield slice(0, 1)
        return
    with progress("Comparing tables", sizes.size) as advance:
        for batch in groups.batches(sizes, _BATCH_VALUES):
            yield batch
            advance(batch.stop - batch.start)


def named(pred: Any, gt: Any) -> tuple[dict[str, Any], dict[str, Any], bool]:
    """Return one pair, or two lists of them, by names that sort in order; and whether it is lists.

    The truth decides, since a prediction may be anything.
    """
    if not _is_list(gt):
        return {"the given pair": pred}, {"the given pair": gt}, False
    if not _is_list(pred) or len(pred) != len(gt):
        message = (
            f"The truth is a list of {len(gt)}, so the prediction must be a list of as many. Repeat"
            " a true table for each answer to it."
        )
        raise InputError("evaluate:pairs", message)
    names = [f"pair {k + 1:0{len(str(len(gt)))}}" for k in range(len(gt))]
    return dict(zip(names, pred, strict=True)), dict(zip(names, gt, strict=True)), True


def _is_list(value: Any) -> bool:
    """An array or a pandas Series is one too; a DataFrame is not."""
    return isinstance(value, list | tuple) or getattr(value, "ndim", None) == 1
