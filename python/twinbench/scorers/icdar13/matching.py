"""Pair true tables with results, page by page."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Bools, Ints, opens_run
from twinbench.kit.matching import greedy_match


@dataclass(frozen=True)
class Pairs:
    """Every true table with every result on its `sheet`: one page of one reading."""

    sheet: Ints
    truth: Ints
    result: Ints
    overlap: Ints
    result_size: Ints


def match(pairs: Pairs, task: str, *, first_come: bool, wrong_removal: bool) -> tuple[Ints, Ints]:
    """Return the pairs that are matches, and the result that each of them uses up.

    Args:
        first_come: True tables choose in turn, rather than the largest overlap going first.
        wrong_removal: For reg, a match uses up the first of the results that overlap as much.
    """
    takes_anything = first_come and task == "str"
    size = np.zeros_like(pairs.result_size) if takes_anything else pairs.result_size
    turn = pairs.truth if first_come else pairs.sheet
    order = np.lexsort((pairs.result, pairs.truth, size, -pairs.overlap, turn, pairs.sheet))
    if takes_anything:
        return _match_in_rounds(pairs, order, task)
    order = order[pairs.overlap[order] > 0]
    if wrong_removal and task == "reg":
        return _match_in_rounds(pairs, order, task)
    chosen = order[greedy_match(pairs.truth[order], pairs.result[order])]
    return chosen, pairs.result[chosen]


def _match_in_rounds(pairs: Pairs, live: Ints, task: str) -> tuple[Ints, Ints]:
    # In a round each sheet takes its first live pair. The competition's tool then strikes off a
    # result that it cannot tell from the match, which a plain greedy matching cannot express.
    matches, used_up = [live[:0]], [live[:0]]
    while live.size:
        opens = opens_run(pairs.sheet[live])
        sheet = np.cumsum(opens) - 1
        leader = live[opens][sheet]
        same_truth = pairs.truth[live] == pairs.truth[leader]
        alike = same_truth & _alike(pairs, live, leader, task)
        pick = np.minimum if task == "reg" else np.maximum
        used = pick.reduceat(pairs.result[live[alike]], np.flatnonzero(opens_run(sheet[alike])))
        matches.append(live[opens])
        used_up.append(used)
        live = live[~same_truth & (pairs.result[live] != used[sheet])]
    return np.concatenate(matches), np.concatenate(used_up)


def _alike(pairs: Pairs, live: Ints, leader: Ints, task: str) -> Bools:
    if task == "reg":
        return np.equal(pairs.overlap[live], pairs.overlap[leader])
    both_empty = (pairs.result_size[live] == 0) & (pairs.result_size[leader] == 0)
    return np.where(both_empty, True, live == leader)
