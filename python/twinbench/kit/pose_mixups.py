"""Notes on poses, as (n, 3, 4), in another convention or unit, or under other objects' ids.

The benchmark's catalog entry has the notes' texts, and in its data the `unit` of lengths: metres or
millimetres. The usual mix-up, between those two, has a note named after the wrong one.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, opens_run
from twinbench.core.run import Run
from twinbench.kit.pose_conventions import distances
from twinbench.kit.pose_renumbering import Seen, note_renumbering
from twinbench.kit.pose_search import Models, Paired, convincing, note_conventions

_THOUSANDFOLD = (300, 3000)
_FARTHEST_METRES = 50
_NEAREST_MILLIMETRES = 10
_MODEL_MILLIMETRES = (2, 5000)


@np.errstate(all="ignore")
def note_mixups(
    pairs: Paired,
    models: Models,
    names: Callable[[int], str],
    seen: Callable[[], tuple[Seen, Seen, list[str]]],
    run: Run,
) -> None:
    """Note every mix-up that the truth shows.

    `names` names a row of `pairs`. `seen` gives the arguments of `note_renumbering`, and is called
    only where many objects are missed.
    """
    is_first, object_of = opens_run(pairs.estimate), pairs.object
    distance = np.where(is_first, distances(pairs.pred), np.nan)
    ratio = (distance / distances(pairs.truth)) ** (1 if _is_metres(run) else -1)
    is_scaled = (ratio > _THOUSANDFOLD[0]) & (ratio < _THOUSANDFOLD[1])
    is_scaled = _mostly(is_scaled, distance, object_of)
    has_unit_note = np.bincount(object_of[is_scaled], minlength=len(models.name)) > 0
    explained, is_lost = note_conventions(pairs, models, has_unit_note, run)

    # What shows without the truth counts here too, unless a convention says more.
    is_open = is_first & ~explained[object_of]
    is_odd = is_open & is_implausible(distance, object_of, run)
    run.note(_unit_note(run), is_scaled | is_odd, names)
    is_judged = is_open & (pairs.truth[:, 2, 3] > 0)
    run.note("behind-camera", _is_behind(pairs.pred[:, 2, 3], is_judged, object_of), names)
    if 3 * np.count_nonzero(is_lost) >= is_lost.size:
        note_renumbering(*seen(), run)


def note_places(poses: Floats, object_of: Ints, names: Callable[[int], str], run: Run) -> None:
    """Without the truth, note the objects that lie where no camera could have seen them."""
    run.note(_unit_note(run), is_implausible(distances(poses), object_of, run), names)
    is_finite = np.asarray(np.isfinite(poses).all(axis=(1, 2)))
    run.note("behind-camera", _is_behind(poses[:, 2, 3], is_finite, object_of), names)


def is_implausible(distance: Floats, object_of: Ints, run: Run) -> Bools:
    """Mark the poses of objects that lie too far to be in metres, or too near for millimetres."""
    if _is_metres(run):
        return _mostly(distance > _FARTHEST_METRES, distance, object_of)
    return _mostly((distance > 0) & (distance < _NEAREST_MILLIMETRES), distance, object_of)


def note_sizes(diameters: Floats, names: list[str], run: Run) -> None:
    """Note the models that are too small or too large to be in the benchmark's unit."""
    millimetres = diameters * (1000 if _is_metres(run) else 1)
    is_odd = (millimetres < _MODEL_MILLIMETRES[0]) | (millimetres > _MODEL_MILLIMETRES[1])
    if is_odd.any():
        run.note("model-size", is_odd, names, width=float(f"{millimetres[is_odd][0]:.2g}"))


def _is_metres(run: Run) -> bool:
    return bool(run.entry.data["unit"] == "metres")


def _unit_note(run: Run) -> str:
    return "millimetres" if _is_metres(run) else "metres"


def _mostly(suspect: Bools, measured: Floats, object_of: Ints) -> Bools:
    """Keep the suspects that are most of their object's finite measures, not a few wild poses."""
    finite = np.isfinite(measured)
    most = 2 * np.bincount(object_of, suspect & finite) > np.bincount(object_of, finite)
    return np.asarray(suspect & finite & most[object_of])


def _is_behind(depth: Floats, is_judged: Bools, object_of: Ints) -> Bools:
    """Mark the poses behind the camera, if all are, or too many of an object's to be wild ones."""
    is_judged = is_judged & np.isfinite(depth)
    is_behind = is_judged & (depth < 0)
    if not is_behind.any() or (depth[np.isfinite(depth)] < 0).all():
        return np.asarray(is_behind)
    behind, judged = (np.bincount(object_of, each) for each in (is_behind, is_judged))
    counts = np.column_stack([behind, judged - behind, 0 * behind, judged]).astype(np.int64)
    return np.asarray(is_behind & convincing(counts)[object_of])
