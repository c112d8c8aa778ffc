"""Array operations on groups of rows, which stand in for loops over items."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def starts_of(counts: Ints) -> Ints:
    """Return where each group begins when groups of these sizes lie end to end."""
    return np.cumsum(counts) - counts


def expand(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Return the group and the index of every member of the ranges [start, start + count)."""
    group = np.arange(counts.size).repeat(counts)
    return group, np.arange(group.size) + (starts - starts_of(counts))[group]


def is_first(keys: NDArray[Any]) -> Bools:
    """Mark the first occurrence of each key."""
    first = np.zeros(keys.size, bool)
    first[np.unique(keys, return_index=True)[1]] = True
    return first


def opens_run(*columns: NDArray[Any]) -> Bools:
    """Mark the rows that differ from the row before in any column."""
    opens = np.zeros(columns[0].size, bool)
    opens[:1] = True
    for column in columns:
        opens[1:] |= column[1:] != column[:-1]
    return opens


def find_sorted(keys: Ints, sorted_keys: Ints) -> Ints:
    """Return the position of each key among distinct sorted keys, or -1."""
    if not sorted_keys.size:
        return np.full(keys.size, -1)
    position = np.minimum(np.searchsorted(sorted_keys, keys), sorted_keys.size - 1)
    return np.where(sorted_keys[position] == keys, position, -1)


def first_largest(group: Ints, values: Floats) -> Ints:
    """Return the row of each run of `group` that has its largest value, the first on a tie."""
    opens = opens_run(group)
    largest = np.maximum.reduceat(values, np.flatnonzero(opens))
    rows = np.flatnonzero(values == largest[np.cumsum(opens) - 1])
    return rows[opens_run(group[rows])]


def stable_order(keys: NDArray[np.integer[Any]]) -> Ints:
    """Return a stable argsort of whole numbers below 2**32, through the far quicker plain sort."""
    packed = keys.astype(np.uint64)
    packed <<= np.uint64(32)
    packed |= np.arange(keys.size, dtype=np.uint32)
    packed.sort()
    packed &= np.uint64(2**32 - 1)
    return packed.view(np.int64)


def place_in_run(group: Ints) -> Ints:
    """Return each row's place in its run of equal values, from 0."""
    rows = np.arange(group.size)
    return rows - np.maximum.accumulate(rows * opens_run(group))


def find_rows(sought: Ints, distinct: Ints) -> Ints:
    """Return the position of each row of a matrix among the `distinct` rows of another, or -1."""
    both = np.vstack([distinct, sought])
    order = np.lexsort(both.T[::-1])
    opens = opens_run(*both[order].T)
    first = np.empty_like(order)
    first[order] = order[opens][np.cumsum(opens) - 1]
    return np.where(first < len(distinct), first, -1)[len(distinct) :]


def batches(sizes: Ints, most: int) -> Iterator[slice]:
    """Cut items into runs whose sizes, less the last item's, add up to under `most`."""
    cuts = opens_run(starts_of(sizes) // most).nonzero()[0].tolist()
    return (slice(*ends) for ends in pairwise([*cuts, sizes.size]))
