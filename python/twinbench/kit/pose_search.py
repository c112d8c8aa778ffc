"""Search for a convention under which predicted poses hit the truth, and weigh the evidence."""

from __future__ import annotations

from itertools import compress
from typing import NamedTuple

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, opens_run, place_in_run, starts_of
from twinbench.core.run import Run
from twinbench.kit import pose_conventions
from twinbench.kit.mixups import reads_better
from twinbench.kit.pose_conventions import Convention, converted, hits

_FEWEST_HITS = 10
_LEAST_VIEWS = 6
_MOST_TRIED = 1000  # Of one object's estimates, evenly spread.
_MOST_FITTED = 200
# One still scene can fit another reading by luck, so a good part of an object's poses must.
_LEAST_SHARE = 0.2
# Weak systems often turn an object that looks alike from two sides, but seldom this steadily.
_TURN_MARGIN = 10
_SHARE_OF_TURNS = 0.75
_WITH_OWN_NOTE = {
    "transposed-rotation": Convention("transposed"),
    "inverted-pose": Convention("inverted"),
}


class Paired(NamedTuple):
    """A row for each estimate and each true pose that it may mean, both (n, 3, 4).

    The rows of one `estimate` lie together. `object` is a row of `Models`.
    """

    pred: Floats
    truth: Floats
    estimate: Ints
    object: Ints


class Models(NamedTuple):
    """Each object's name in messages, and its (S, 3, 4) symmetries: None if any turn may be one."""

    name: list[str]
    symmetries: list[Floats | None]


def note_conventions(
    pairs: Paired, models: Models, has_unit_note: Bools, run: Run
) -> tuple[Bools, Bools]:
    """Note the conventions that fit, for all objects or for some.

    Returns marks for the objects that a convention explains, and for the others whose places are
    mostly missed. A unit alone is not noted again for an object that `has_unit_note`.
    """
    count = len(models.name)
    sample = _sampled(pairs, count)
    tried = _estimates(sample, np.ones(sample.object.size, bool), count)
    given = [_estimates(sample, hits(sample.pred, sample.truth, p), count) for p in (False, True)]
    # Nothing can triple the hits of an object with over a third, so a good run stops early.
    is_poor, is_lost = (3 * each <= tried for each in given)
    explained = np.zeros(count, bool)
    for code, convention in _WITH_OWN_NOTE.items() if is_poor.any() else ():
        counts = _tally(sample, convention, False, given[0], tried)[0]
        chosen = convincing(counts)
        if chosen.any():
            total = counts[chosen].sum(axis=0)
            run.note(code, total[0], given=total[1], total=total[3])
            explained |= chosen | _put_in_place(sample, convention, models, tried)

    # A symmetric object that is in its place may be turned in any way.
    is_poor &= is_lost | np.array([each is not None for each in models.symmetries], bool)
    found: dict[Convention, Ints] = {}
    for by_place, is_doubtful in ((False, is_poor), (True, is_lost)):
        for group in _groups(is_doubtful & ~explained, tried):
            part = _rows(sample, (group & ~explained)[sample.object])
            convention, counts = _search(part, models, by_place, given[by_place], run)
            if not counts.any():
                continue
            explained |= counts[:, 3] > 0
            explained |= _put_in_place(sample, convention, models, tried)
            if convention == Convention(factor=convention.factor):
                counts[has_unit_note] = 0
            if counts.any():
                found[convention] = found.get(convention, 0) + counts
    _note_found(found, models, is_lost | is_poor, run)
    return explained, is_lost & ~explained


def are_enough(counts: Ints | int) -> Bools:
    """Mark the counts of poses that could convince: with under ten, nothing `reads_better`."""
    return np.asarray(counts >= _FEWEST_HITS)


def are_varied(views: int) -> bool:
    """Judge how many `views` the hits come from. A still scene is one piece of evidence."""
    return views >= _LEAST_VIEWS


def is_convincing(other: int, given: int, chance: int, tried: int) -> bool:
    """Judge the hits under another reading, as given and by chance, among `tried` estimates."""
    return reads_better(other, given, chance) and other >= _LEAST_SHARE * tried


def convincing(counts: Ints) -> Bools:
    """Mark the objects whose row `is_convincing`. If none is, mark all if their sum is."""
    chosen = are_enough(counts[:, 0])
    chosen[chosen] = [is_convincing(*row) for row in counts[chosen]]
    return chosen if chosen.any() else chosen | is_convincing(*counts.sum(axis=0))


def _rows(pairs: Paired, rows: Ints | Bools) -> Paired:
    return Paired(pairs.pred[rows], pairs.truth[rows], pairs.estimate[rows], pairs.object[rows])


def _sampled(pairs: Paired, count: int) -> Paired:
    """Return some finite estimates of each object, by object."""
    rows = np.flatnonzero(np.isfinite(pairs.pred).all(axis=(1, 2)))
    rows = rows[np.argsort(pairs.object[rows], kind="stable")]
    opens = opens_run(pairs.estimate[rows])
    object_of = pairs.object[rows[opens]]
    step = 1 + np.bincount(object_of, minlength=count) // _MOST_TRIED
    is_kept = place_in_run(object_of) % step[object_of] == 0
    return _rows(pairs, rows[is_kept[np.cumsum(opens) - 1]])


def _estimates(pairs: Paired, marked: Bools, count: int) -> Ints:
    """Count, for each object, the estimates that have a marked row."""
    return np.bincount(pairs.object[marked][opens_run(pairs.estimate[marked])], minlength=count)


def _tally(
    pairs: Paired, convention: Convention, by_place: bool, given: Ints, tried: Ints
) -> tuple[Ints, Bools]:
    """Return the arguments of `is_convincing` for each object, and mark the rows that hit."""
    other, sizes = converted(pairs.pred, convention), np.bincount(pairs.object)
    size = sizes[pairs.object]
    unrelated = starts_of(sizes)[pairs.object] + (place_in_run(pairs.object) - size // 2) % size
    is_hit, is_luck = (hits(other, t, by_place) for t in (pairs.truth, pairs.truth[unrelated]))
    found, chance = (_estimates(pairs, each, tried.size) for each in (is_hit, is_luck))
    return np.column_stack([found, given, chance, tried]) * (tried > 0)[:, None], is_hit


def _put_in_place(pairs: Paired, convention: Convention, models: Models, tried: Ints) -> Bools:
    """Mark the symmetric objects that a convention explains as far as their places can tell."""
    return convincing(_tally(pairs, convention, True, 0 * tried, tried)[0]) & _are_symmetric(models)


def _are_symmetric(models: Models) -> Bools:
    return np.array([each is None or len(each) > 1 for each in models.symmetries])


def _groups(is_doubtful: Bools, tried: Ints) -> list[Bools]:
    """Mark the objects to search together: first all of them, then each with enough poses."""
    doubtful = np.flatnonzero(is_doubtful & (tried > 0))
    alone = doubtful[are_enough(tried[doubtful])] if doubtful.size > 1 else ()
    return [is_doubtful] * (doubtful.size > 0) + [np.arange(tried.size) == k for k in alone]


def _search(
    pairs: Paired, models: Models, by_place: bool, given: Ints, run: Run
) -> tuple[Convention, Ints]:
    """Fit a convention. Its tally has zeros for all but the objects on which it is convincing."""
    nothing = Convention(), np.zeros((given.size, 4), np.int64)
    if not are_enough(pairs.object.size):
        return nothing
    number = np.cumsum(opens_run(pairs.estimate)) - 1
    few = _rows(pairs, number % (1 + number.size // _MOST_FITTED) == 0)
    convention = pose_conventions.fitted(few.pred, few.truth, _given_unit(run), by_place)
    if convention == Convention():
        return nothing

    tried = _estimates(pairs, np.ones(number.size, bool), given.size)
    counts, is_hit = _tally(pairs, convention, by_place, given, tried)
    chosen = convincing(counts)
    if convention.turn and chosen.any():
        is_alike = _looks_alike(convention.turn, models)
        if convention == Convention(turn=convention.turn):
            counts[~_is_steady(pairs, models, counts[:, 0]), 0] = 0
            chosen = _turned(counts, is_alike, convention.turn, given)
        elif is_alike[chosen].all():
            convention = convention._replace(turn=0)
    is_hit &= chosen[pairs.object]
    views = pose_conventions.view_count(pairs.truth[is_hit], pairs.object[is_hit], by_place)
    return (convention, counts * chosen[:, None]) if are_varied(views) else nothing


def _looks_alike(turn: int, models: Models) -> Bools:
    """Mark the objects on which this turn may be no error."""
    return np.array([pose_conventions.is_symmetry(turn, each) for each in models.symmetries])


def _is_steady(pairs: Paired, models: Models, found: Ints) -> Bools:
    """Mark the objects that are turned this one way, unlike a box that is taken from any side."""
    is_turned = pose_conventions.hits_when_turned(pairs.pred, pairs.truth)
    least = _SHARE_OF_TURNS * _estimates(pairs, is_turned, found.size)
    return np.asarray((found >= least) | _are_symmetric(models))


def _turned(counts: Ints, is_alike: Bools, turn: int, given: Ints) -> Bools:
    """Mark the objects whose model is turned, where nothing else is amiss."""
    chosen = convincing(counts * ~is_alike[:, None]) & ~is_alike
    # A system may mistake one object's back for its front, so a half turn must hold for all.
    rivals = ~is_alike if pose_conventions.is_half_turn(turn) else chosen
    return np.asarray(chosen & (counts[chosen, 0].sum() >= _TURN_MARGIN * given[rivals].sum()))


def _note_found(found: dict[Convention, Ints], models: Models, is_poor: Bools, run: Run) -> None:
    sentences, total = [], np.zeros(4, np.int64)
    for convention, counts in found.items():
        names = ", ".join(compress(models.name, counts[:, 3]))
        whose = "them" if len(found) == 1 and is_poor.all() else f"those of {names}"
        steps = pose_conventions.steps_of(convention, _given_unit(run))
        sentences.append(f"To convert {whose}, {steps}.")
        total += counts.sum(axis=0)
    run.note("pose-convention", total[0], given=total[1], total=total[3], steps=" ".join(sentences))


def _given_unit(run: Run) -> str:
    """Return the unit in which the user gave the poses, and so must convert them to."""
    names = {"cm": "centimetres", "mm": "millimetres"}
    return str(names.get(run.options.get("unit", ""), run.entry.data["unit"]))
