"""Compare errors with their thresholds, and match estimates to instances."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, opens_run, place_in_run
from twinbench.core.run import Run
from twinbench.kit.surface import SHARES
from twinbench.scorers.bop.reading import Measured

_IN_DIAMETERS = ("mssd", "ad", "add", "adi")
_USUAL_WIDTH = 640


def thresholds(name: str, te_in_mm: bool) -> Floats:
    """Return an error's thresholds as (thresholds, criteria). Only rete has two criteria.

    With `te_in_mm`, the threshold of 5 cm is taken as 5 mm.
    """
    degrees, millimetres = 5.0, 5.0 if te_in_mm else 50.0
    match name:
        case "vsd" | "mssd":
            return SHARES[:, None]
        case "mspd":
            return np.arange(5.0, 51, 5)[:, None]
        case "mssd_mm":
            return np.arange(2.0, 21, 2)[:, None]
        case "proj":
            return np.array([[5.0]])
        case "re":
            return np.array([[degrees]])
        case "te":
            return np.array([[millimetres]])
        case "rete":
            return np.array([[degrees, millimetres]])
    return np.array([[0.1]])  # ad, add and adi


def scaled_errors(measured: Measured, name: str) -> Floats:
    """Return an error in the unit of its thresholds, as (pairs, taus, criteria).

    Only VSD has more than one tau.
    """
    if name == "rete":
        return np.dstack([measured.errors["re"], measured.errors["te"]])
    errors = measured.errors[name.removesuffix("_mm")]
    if name == "mspd":
        errors = _USUAL_WIDTH / (measured.truth.dataset.width or _USUAL_WIDTH) * errors
    elif name in _IN_DIAMETERS:
        errors = errors / _diameters(measured)[:, None]
    return errors[:, :, None]


def compared_errors(measured: Measured, name: str, run: Run) -> Floats:
    """Return `scaled_errors` as the protocol sees them: the toolkit measures no far pair."""
    errors = scaled_errors(measured, name)
    if run.has("far-origin"):
        errors = np.where(has_far_origin(measured, name)[:, None, None], np.inf, errors)
    return errors


@np.errstate(all="ignore")
def has_far_origin(measured: Measured, name: str) -> Bools:
    """Mark the pairs that the toolkit takes to be far apart, by their origins alone."""
    pairs = measured.pairs
    if name in (*_IN_DIAMETERS, "mssd_mm"):
        return ~(measured.errors["te"][:, 0] < _diameters(measured))
    if name != "vsd":
        return np.zeros(pairs.target.size, bool)
    # The spheres about the two origins must overlap in the image.
    (x, y, z), (true_x, true_y, true_z) = pairs.pred[:, :, 3].T, pairs.truth[:, :, 3].T
    apart = np.sqrt((x / z - true_x / true_z) ** 2 + (y / z - true_y / true_z) ** 2)
    overlaps = apart < _diameters(measured) / 2 * (1 / z + 1 / true_z)
    return np.asarray(~overlaps | (z == 0) | (true_z == 0))


def lost_as_far(measured: Measured, names: list[str]) -> Bools:
    """Mark the pairs that would pass a threshold of these errors, but for their far origins."""
    is_lost = np.zeros(measured.pairs.target.size, bool)
    for name in names:
        passes = could_match(scaled_errors(measured, name), thresholds(name, False))
        is_lost |= passes & has_far_origin(measured, name)
    return is_lost


def could_match(errors: Floats, limits: Floats) -> Bools:
    """Mark the pairs that pass the widest of the thresholds `limits`, at any tau."""
    return np.asarray((errors < limits.max(axis=0)).all(axis=2).any(axis=1))


def match(measured: Measured, ranks: Ints, errors: Floats, limits: Floats) -> Ints:
    """Return the pair that each instance is matched in, or -1, as (instances, taus, thresholds).

    `errors` and `limits` are shaped as by `scaled_errors` and `thresholds`. At each tau and
    threshold, a target's estimates choose in order of `ranks`. Each starts with the threshold as
    its best error, goes through the free instances in file order, and takes the last that was
    below its best so far on every criterion. `matches` in tests/naive/bop.py does that for one
    target. Here the loops run over ranks and places within a target, for all targets at once.
    """
    pairs, instance_target = measured.pairs, measured.truth.scenes.target
    shape = errors.shape[1], len(limits)
    matched = np.full((instance_target.size, *shape), -1)
    place = place_in_run(instance_target)[pairs.instance]
    rows = np.flatnonzero((ranks >= 0) & could_match(errors, limits))
    rows = rows[np.lexsort((place[rows], ranks[rows]))]
    for ranked in np.split(rows, np.flatnonzero(opens_run(ranks[rows])))[1:]:
        targets, owner = np.unique(pairs.target[ranked], return_inverse=True)
        best = np.tile(limits, (targets.size, shape[0], 1, 1))
        chosen = np.full((targets.size, *shape), -1)
        for part in np.split(np.arange(ranked.size), np.flatnonzero(opens_run(place[ranked])))[1:]:
            pair, own = ranked[part], owner[part]
            error = errors[pair][:, :, None]
            improves = (error < best[own]).all(axis=3) & (matched[pairs.instance[pair]] < 0)
            best[own] = np.where(improves[..., None], error, best[own])
            chosen[own] = np.where(improves, pair[:, None, None], chosen[own])
        _, tau, limit = taken = np.nonzero(chosen >= 0)
        matched[pairs.instance[chosen[taken]], tau, limit] = chosen[taken]
    return matched


def _diameters(measured: Measured) -> Floats:
    return measured.truth.objects.diameter[measured.truth.object[measured.pairs.target]]
