"""The labels of a long list's values, gap by gap between a few marked ones.

Imagine each group of the list sorted stably by falling value, and cut after each mark. The native
back end writes every label straight into its gap, and the portable one does sort.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.groups import Floats, Ints, expand, stable_order, starts_of
from twinbench.kernels.backends import Choice, native


@dataclass(frozen=True)
class Runs:
    """The list ``values[start : start + count]`` end to end. Values are finite."""

    values: Floats
    start: Ints
    count: Ints
    group: Ints  # from 0, and never falling
    label: NDArray[Any]  # of an unsigned type, up to 32 bits


@dataclass(frozen=True)
class Marks:
    """Some of a list's values, with how many of its group's come before the cut after each."""

    run: Ints
    offset: Ints  # from 0, within the run
    taken: Ints  # from `find_places`
    splits_ties: bool  # If not, the cut comes after all the values that equal the mark.


def labels_by_gap(runs: Runs, marks: Marks, choice: Choice) -> NDArray[Any]:
    """Return the label of each value down to its group's last cut, rising within each gap."""
    mark_group = runs.group[marks.run]
    length = np.zeros(runs.group[-1] + 1, np.int64)
    np.maximum.at(length, mark_group, marks.taken)
    ends = starts_of(length)[mark_group] + marks.taken
    if choice.backend != "native":
        return _portable_labels(runs, marks, length, np.sort(ends))

    order = _by_group_and_label(runs)
    label = runs.label.astype(np.promote_types(runs.label.dtype, np.uint16))
    labels = np.empty(length.sum(), label.dtype)
    cuts = np.column_stack([marks.run, marks.offset, ends])[np.argsort(ends)]
    columns = runs.values, runs.start, runs.count, runs.group, order, label
    native().labels_by_gap(*columns, cuts, marks.splits_ties, labels, choice.threads)
    return labels.astype(runs.label.dtype, copy=False)


def _by_group_and_label(runs: Runs) -> Ints:
    if not runs.group[-1]:
        return stable_order(runs.label)
    label_count = int(runs.label.max()) + 1
    if (int(runs.group[-1]) + 1) * label_count >= 2**32:
        return np.lexsort((runs.label, runs.group))
    keys = runs.group.astype(np.uint32)
    keys *= np.uint32(label_count)
    keys += runs.label
    return stable_order(keys)


def _portable_labels(runs: Runs, marks: Marks, length: Ints, ends: Ints) -> NDArray[Any]:
    values, group, lowest = runs.values, runs.group, np.full(length.size, np.inf)
    np.minimum.at(lowest, group[marks.run], values[runs.start[marks.run] + marks.offset])
    run, index = expand(runs.start, runs.count)
    matters = values[index] >= lowest[group][run]
    run, index = run[matters], index[matters]
    run = run[np.argsort(-values[index], kind="stable")]
    if length.size > 1:
        run = run[stable_order(group[run])]
    first = starts_of(np.bincount(group[run], minlength=length.size))
    keys = np.repeat(np.arange(ends.size) << 32, np.diff(ends, prepend=0))
    keys += runs.label[run[expand(first, length)[1]]]
    keys.sort()
    return (keys & (2**32 - 1)).astype(runs.label.dtype)
