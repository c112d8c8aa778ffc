"""Evidence that poses were given under the ids or names of other objects."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from twinbench.core.groups import Floats, Ints, expand, starts_of
from twinbench.core.run import Run
from twinbench.kit.pose_conventions import hits, view_count
from twinbench.kit.pose_search import are_enough, are_varied, is_convincing

_MOST_TRIED = 200  # Of one object's estimates, evenly spread.


class Seen(NamedTuple):
    """Poses (n, 3, 4), with the number of each one's image and object, from 0."""

    pose: Floats
    image: Ints
    object: Ints


def note_renumbering(pred: Seen, truth: Seen, names: list[str], run: Run) -> None:
    """Note objects whose estimates hit another object. `names` has the objects of both sides."""
    is_usable = np.isin(pred.image, truth.image) & np.isfinite(pred.pose).all(axis=(1, 2))
    listed = np.flatnonzero(are_enough(np.bincount(pred.object[is_usable])))
    for by_place in (True, False):
        counts = np.zeros((len(names), 6), np.int64)
        for k in listed:
            counts[k] = _best_match(
                pred, np.flatnonzero(is_usable & (pred.object == k)), truth, by_place
            )
        meant, other, given, chance, tried, views = counts.T
        # An object that is also found under its own id has only been mistaken for another.
        rival = np.maximum(given, given[meant])
        is_moved = [is_convincing(other[k], rival[k], chance[k], tried[k]) for k in listed]
        moved = listed[is_moved]
        moved = moved[np.bincount(meant[moved])[meant[moved]] == 1]
        # A system may confuse a few objects that look alike, but not a third of them.
        if 3 * moved.size >= listed.size and are_varied(views[moved].sum()):
            run.note(
                "renumbered-objects",
                moved.size,
                hits=other[moved].sum(),
                given=given[moved].sum(),
                total=tried[moved].sum(),
                changes=", ".join(f"{names[k]} to {names[meant[k]]}" for k in moved),
            )
            return


def _best_match(pred: Seen, rows: Ints, truth: Seen, by_place: bool) -> list[int]:
    """Find the true object that these estimates of one object hit most.

    Returns it; the hits on it, on their own object, and on it by chance; how many estimates were
    tried; and how many views the hits come from.
    """
    own, rows = pred.object[rows[0]], rows[:: 1 + rows.size // _MOST_TRIED]
    sizes, image = np.bincount(truth.image), pred.image[rows]
    estimate, place = expand(starts_of(sizes)[image], sizes[image])
    instance = np.argsort(truth.image, kind="stable")[place]
    true_pose, true_object = truth.pose[instance], truth.object[instance]
    is_hit, is_luck = (
        hits(pred.pose[each[estimate]], true_pose, by_place)
        for each in (rows, np.roll(rows, rows.size // 2))
    )
    meant = np.bincount(true_object[is_hit], minlength=1).argmax()
    is_meant = true_object == meant
    marks = is_hit & is_meant, is_hit & (true_object == own), is_luck & is_meant
    views = view_count(true_pose[marks[0]], true_object[marks[0]], by_place)
    return [int(meant), *(np.unique(estimate[each]).size for each in marks), rows.size, views]
