"""Pair the items of two sides one to one, so that the total weight is as large as it can be."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, expand, starts_of
from twinbench.kit.items import NOISE

_THRIFTY_ROUNDS = 4


def assign(weights: Floats) -> Ints:
    """Return the column of each row, or -1. As many are paired as the smaller side has.

    Of the matchings whose totals tie, the first row takes the earliest column that it can, then
    the second row, and so on. Having no column comes last.
    """
    rows, columns = weights.shape
    partner = np.full(rows, -1)
    if not weights.size:
        return partner
    wide = weights if rows <= columns else weights.T
    # Usually each item of the smaller side can simply have its favourite.
    favourite = np.argmax(wide >= wide.max(axis=1, keepdims=True) - NOISE, axis=1)
    if len(set(favourite.tolist())) == len(wide):
        if rows <= columns:
            return np.asarray(favourite)
        partner[favourite] = np.arange(columns)
        return partner
    holder, is_tight = _heaviest(wide)
    if rows <= columns:
        partner = _earliest(np.argsort(holder), is_tight, rows)
    else:
        partner = _earliest(holder, is_tight.T, rows)
    return np.where(partner < columns, partner, -1)[:rows]


def list_pairs(counts: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the group, the left item and the right item of every pair within a group.

    A row of `counts` has a group's numbers of left and right items. Each side's items are numbered
    group after group, and the pairs come by left item and then by right.
    """
    group, place = expand(np.zeros(len(counts), np.int64), counts.prod(axis=1))
    left, right = np.divmod(place, counts[group, 1])
    return group, left + starts_of(counts[:, 0])[group], right + starts_of(counts[:, 1])[group]


def assign_groups(
    counts: Ints, bounds: Floats, weigh: Callable[[Ints], Floats]
) -> tuple[Ints, Floats]:
    """`assign` within each group, and return the rows of the chosen pairs in `list_pairs`.

    ``weigh(rows)`` gives those pairs' weights, of which none may exceed its entry in `bounds`. A
    matching that wins while its rivals still have their bounds wins outright, so most pairs are
    never weighed. The second result has the weight of each pair that was, as every chosen pair is,
    and the bounds of the others.
    """
    sizes = counts.prod(axis=1)
    first = starts_of(sizes)
    group = expand(first, sizes)[0]
    weights, is_weighed = bounds.astype(float), np.zeros(group.size, bool)
    is_chosen, undecided = sizes[group] == 1, np.flatnonzero(sizes > 1)
    rounds = 0
    while True:
        for k in undecided.tolist():
            own = slice(first[k], first[k] + sizes[k])
            partner = assign(weights[own].reshape(counts[k]))
            is_chosen[own] = (partner[:, None] == np.arange(counts[k, 1])).ravel()
        is_due = is_chosen & ~is_weighed
        if not is_due.any():
            return np.flatnonzero(is_chosen), weights
        rounds += 1
        if rounds > _THRIFTY_ROUNDS:  # These groups' bounds do not tell the pairs apart.
            is_due = (np.bincount(group, is_due, sizes.size) > 0)[group] & ~is_weighed
        weights[is_due] = weigh(np.flatnonzero(is_due))
        is_weighed |= is_due
        # A matching stands while its group's weights are what it was chosen by.
        is_changed = np.bincount(group, is_due & (weights != bounds), sizes.size) > 0
        undecided = np.flatnonzero(is_changed & (sizes > 1))


def _heaviest(weights: Floats) -> tuple[Ints, Bools]:
    """Solve a matrix that is at least as wide as high, by the Hungarian method.

    Rows of zeros make it square. Return each column's row, and mark the tight pairs: a matching is
    among the best if, and only if, all its pairs are tight.
    """
    rows, size = weights.shape
    holder, row_price, column_price = np.full(size, -1), np.zeros(size), np.zeros(size)
    for new_row in range(rows):
        # Dijkstra's search for the cheapest chain of moves that ends in a free column.
        loss, before, is_seen = np.full(size, np.inf), np.full(size, -1), np.zeros(size, bool)
        row, column, least = new_row, -1, 0.0
        while row >= 0:
            through = least + row_price[row] + column_price - weights[row]
            is_closer = (through < loss) & ~is_seen
            loss[is_closer], before[is_closer] = through[is_closer], column
            waiting = np.where(is_seen, np.inf, loss)
            least = waiting.min()
            column = int(np.argmax((waiting == least) * (1 + (holder < 0))))
            is_seen[column], row = True, holder[column]
        rise = np.where(is_seen, least - loss, 0)
        column_price += rise
        row_price[holder[holder >= 0]] -= rise[holder >= 0]
        row_price[new_row] -= least
        while before[column] >= 0:
            holder[column], column = holder[before[column]], before[column]
        holder[column] = new_row
    holder[holder < 0] = np.arange(rows, size)
    slack = row_price[:, None] + column_price
    slack[:rows] -= weights
    return holder, slack <= NOISE


def _earliest(partner: Ints, is_tight: Bools, rows: int) -> Ints:
    """Give each of the first `rows` in turn the earliest column that the later ones can yield."""
    for row in range(rows):
        is_later = np.arange(partner.size) > row
        if not (is_later & is_tight[row, partner] & (partner < partner[row])).any():
            continue
        # A later row can yield its column if it can take this row's, or one that is yielded.
        takes_from, givers = np.full(partner.size, -1), np.array([row])
        while givers.size:
            can_take = is_tight[:, partner[givers]] & (is_later & (takes_from < 0))[:, None]
            takers = np.flatnonzero(can_take.any(axis=1))
            takes_from[takers], givers = givers[can_take[takers].argmax(axis=1)], takers
        offers = np.append(np.flatnonzero((takes_from >= 0) & is_tight[row, partner]), row)
        chain = [offers[np.argmin(partner[offers])]]
        while chain[-1] != row:
            chain.append(takes_from[chain[-1]])
        partner[chain] = partner[chain[1:] + chain[:1]]
    return partner
