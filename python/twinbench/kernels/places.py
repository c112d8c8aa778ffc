"""Where a few marked values would stand if a long list were sorted stably by falling value.

Nothing but the marked values is sorted: each other one is only counted between two of them.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Floats, Ints, expand, stable_order, starts_of
from twinbench.core.progress import progress
from twinbench.kernels.backends import Choice, native

_SLICE_VALUES = 1 << 20


@dataclass(frozen=True)
class Places:
    """For each mark, how many values are larger, equal (itself too), and equal and earlier."""

    larger: Ints
    equal: Ints
    equal_before: Ints

    @property
    def rank(self) -> Ints:
        """The place in the sorted list, from 0."""
        return self.larger + self.equal_before


def find_places(
    values: Floats, start: Ints, count: Ints, group: Ints, marks: Ints, choice: Choice
) -> tuple[Places, Places]:
    """Return the marks' places in the whole list, and within their groups.

    The list is the runs ``values[start : start + count]`` end to end, and the runs' `group`
    numbers never fall. `marks` are rising positions in the list. Values are finite.
    """
    overall, in_group = np.zeros((2, marks.size, 3), np.int64)
    if choice.backend == "native":
        native().find_places(values, start, count, group, marks, overall, in_group, choice.threads)
    elif marks.size:
        return _portable_places(values, start, count, group, marks)
    return Places(*overall.T), Places(*in_group.T)


def _portable_places(
    values: Floats, start: Ints, count: Ints, group: Ints, marks: Ints
) -> tuple[Places, Places]:
    position, total = starts_of(count), int(count.sum())
    run = np.searchsorted(position, marks, "right") - 1
    overall = _Tally(-values[start[run] + marks - position[run]])
    # A slot keeps a value's order against every mark, and fits into one key with the group.
    slot_count = overall.counts.size
    in_group = _Tally(group[run] * slot_count + overall.mark_slot)

    cuts = np.searchsorted(position, np.arange(0, total, _SLICE_VALUES))
    with progress("Ranking", total) as advance:
        for first, end in pairwise(np.unique(np.append(cuts, count.size))):
            owner, index = expand(start[first:end], count[first:end])
            here = slice(*np.searchsorted(run, [first, end]))
            marked = marks[here] - position[first]
            slot = overall.add(-values[index], here, marked)
            in_group.add(group[first:end][owner] * slot_count + slot, here, marked)
            advance(index.size)
    return overall.places(0), in_group.places(position[np.searchsorted(group, group[run])])


class _Tally:
    """Counts keys by slot: 2k + 1 for one that equals level k, and 2k for one just below it."""

    def __init__(self, marked_keys: NDArray[Any]) -> None:
        self.levels, level = np.unique(marked_keys, return_inverse=True)
        self.mark_slot = 2 * level + 1
        self.counts = np.zeros(2 * self.levels.size + 1, np.int64)
        self.equal_before = np.zeros(level.size, np.int64)

    def add(self, keys: NDArray[Any], marks: slice, marked: Ints) -> Ints:
        """Count the next keys, of which those at `marked` are the `marks`; return their slots."""
        # Searching the sorted keys for the levels is far quicker than the other way round.
        by_key = np.argsort(keys)
        rising = keys.take(by_key)
        edges = rising.searchsorted(self.levels), rising.searchsorted(self.levels, "right")
        counts = np.diff(np.column_stack(edges).ravel(), prepend=0, append=keys.size)
        slot = np.empty(keys.size, np.int64)
        slot[by_key] = np.repeat(np.arange(counts.size), counts)
        is_wanted = np.zeros(self.counts.size, bool)
        is_wanted[slot[marked]] = True
        tied = np.flatnonzero(is_wanted[slot])
        order = stable_order(slot[tied])
        rank = np.empty_like(order)
        rank[order] = np.arange(order.size)
        first_rank = np.searchsorted(slot[tied[order]], slot[marked])
        earlier_here = rank[np.searchsorted(tied, marked)] - first_rank
        self.equal_before[marks] = self.counts[slot[marked]] + earlier_here
        self.counts += counts
        return slot

    def places(self, skipped: Ints | int) -> Places:
        larger = starts_of(self.counts)[self.mark_slot] - skipped
        return Places(larger, self.counts[self.mark_slot], self.equal_before)
