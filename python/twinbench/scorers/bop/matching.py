"""Greedy matching of estimates to instances, for all targets and thresholds at once."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Floats, Ints, opens_run, place_in_run
from twinbench.scorers.bop.pairs import Pairs


def match(pairs: Pairs, rank: Ints, errors: Floats, limits: Floats, instance_target: Ints) -> Ints:
    """Return the pair that each instance is matched in, or -1, as (instances, variants, limits).

    `errors` is (pairs, variants, criteria) and `limits` is (limits, criteria). In order of `rank`,
    an estimate goes through its target's free instances, and keeps the last that improves on every
    criterion. The loops run over ranks and places within a target, never over targets.
    """
    shape = errors.shape[1], len(limits)
    matched = np.full((instance_target.size, *shape), -1)
    slot = place_in_run(instance_target)[pairs.instance]
    rows = np.flatnonzero((rank >= 0) & (errors < limits.max(axis=0)).all(axis=2).any(axis=1))
    rows = rows[np.lexsort((slot[rows], rank[rows]))]
    for ranked in np.split(rows, np.flatnonzero(opens_run(rank[rows])))[1:]:
        targets, owner = np.unique(pairs.target[ranked], return_inverse=True)
        best = np.tile(limits, (targets.size, shape[0], 1, 1))
        chosen = np.full((targets.size, *shape), -1)
        for part in np.split(np.arange(ranked.size), np.flatnonzero(opens_run(slot[ranked])))[1:]:
            pair, own = ranked[part], owner[part]
            error = errors[pair][:, :, None]
            improves = (error < best[own]).all(axis=3) & (matched[pairs.instance[pair]] < 0)
            best[own] = np.where(improves[..., None], error, best[own])
            chosen[own] = np.where(improves, pair[:, None, None], chosen[own])
        _, variant, limit = found = np.nonzero(chosen >= 0)
        matched[pairs.instance[chosen[found]], variant, limit] = chosen[found]
    return matched
