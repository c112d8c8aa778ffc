"""Why a result loses points of its first headline metric, and the drawings of each cause.

A cause's rows are instances, or for the causes of false estimates, estimates.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, place_in_run
from twinbench.core.run import Run
from twinbench.kit import pose_causes, pose_drawings
from twinbench.kit.causes import Cause, Losses
from twinbench.kit.drawings import Drawing
from twinbench.kit.items import NOISE
from twinbench.kit.pose_bias import moved
from twinbench.kit.pose_causes import Attempts, Diagnosis
from twinbench.kit.pose_drawings import Shown, View
from twinbench.kit.poses import LARGEST
from twinbench.scorers.bop import matching, mending
from twinbench.scorers.bop.attempts import attempts_of, meant_pairs
from twinbench.scorers.bop.layout import picture_file
from twinbench.scorers.bop.reading import Measured
from twinbench.scorers.bop.scoring import Detail, joined_ids
from twinbench.scorers.bop.truth import Truth

# In diameters of MSSD: the widest threshold, and what is as good as exact.
_WIDEST = 0.5
_EXACT = 0.001


@dataclass(frozen=True)
class Examined:
    """A row for each instance. `pair` is that with its estimate, or -1."""

    pair: Ints
    attempts: Attempts
    diagnosis: Diagnosis


def examine(detail: Detail, error_name: str, run: Run) -> Examined:
    """Find what is most wrong with each instance's estimate, as that error sees it."""
    pair = meant_pairs(detail)
    attempts = attempts_of(detail.measured, pair, error_name)
    weights = _weights(detail.measured, attempts, pair, error_name, run)
    return Examined(pair, attempts, pose_causes.diagnose(attempts, weights, run))


def find_losses(detail: Detail, examined: Examined, run: Run) -> Losses:
    """Score the result anew with each cause put right."""
    run = mending.for_headline(run)
    measured, pairs, scenes = detail.measured, detail.measured.pairs, detail.measured.truth.scenes
    metric, score = mending.headline(measured, run)
    if score > 1 - NOISE:
        return Losses(metric, score, [])
    pair, diagnosis = examined.pair, examined.diagnosis
    is_lost = _are_lost(detail, pair, run)
    is_far = np.append(matching.lost_as_far(measured, run.options["errors"]), False)[pair]
    is_far &= is_lost & run.has("far-origin")
    is_unseen = is_lost & ~is_far & np.append(_are_unseen(measured, run), False)[pair]

    # For each pair, the instance that its estimate was meant for, if that loses points.
    wrong = np.flatnonzero(is_lost & (pair >= 0))
    meant = np.full(pairs.estimate.max(initial=0) + 1, -1)
    meant[pairs.estimate[pair[wrong]]] = wrong
    meant = meant[pairs.estimate]

    def scored(mended: Measured) -> float:
        return mending.headline(mended, run)[1]

    @cache
    def all_mended() -> Measured:
        rows, poses = np.flatnonzero(meant >= 0), pose_causes.mended_poses(diagnosis, scenes.pose)
        return mending.with_poses(measured, rows, poses[meant[rows]], run)

    def with_mended(marks: Bools) -> float:
        if (pair[marks] < 0).all():
            return scored(mending.with_answers(measured, np.flatnonzero(marks), run))
        return scored(mending.mixed(measured, all_mended(), np.append(marks, False)[meant]))

    def with_offset(offset: Floats) -> float:
        pred = moved(pairs.pred, diagnosis.centre[pairs.instance], offset)
        return scored(mending.with_poses(measured, np.arange(len(pred)), pred, run))

    is_lost &= ~is_far & ~is_unseen
    found = pose_causes.causes_of(diagnosis, is_lost, score, with_mended, with_offset)
    if (rows := np.flatnonzero(is_far)).size:
        mended = mending.headline(measured, run.without_quirks(frozenset(["far-origin"])))[1]
        found.append(Cause("far origin", rows.size, pair.size, mended, rows))
    if (rows := np.flatnonzero(is_unseen)).size:
        vsd = measured.errors["vsd"].copy()
        vsd[pair[rows]] = 0
        mended = scored(replace(measured, errors=measured.errors | {"vsd": vsd}))
        found.append(Cause("unseen", rows.size, pair.size, mended, rows))
    out_of = int(np.sum(scenes.is_counted | (pair >= 0)))
    found = [replace(cause, out_of=out_of) for cause in found]
    return Losses(metric, score, found + _false_estimates(detail, pair, run))


def draw(measured: Measured, examined: Examined, row: int, cause: str) -> Drawing:
    """Draw an instance with its estimate, or a false estimate with the instances of its object."""
    truth, attempts = measured.truth, examined.attempts
    if cause not in ("duplicate", "false estimate"):
        view = _view(truth, attempts.truth.image[row], attempts.truth.object[row])
        drawing = pose_drawings.draw_attempt(view, attempts, examined.diagnosis, row, cause)
        visible = f"{np.floor(100 * truth.scenes.visibility[row] + 0.5):.0f}%"
        return replace(drawing, facts={**drawing.facts, "visible": visible})
    claims = measured.claims
    assert claims is not None
    k, poses = claims.object[row], truth.scenes.pose[truth.scenes.target == claims.target[row]]
    name, points = attempts.models.name[k], attempts.models.points[k]
    shown = [Shown("truth", points, pose) for pose in poses]
    words = "repeats another" if cause == "duplicate" else "is near no instance of it"
    if not (np.abs(claims.pose[row]) <= LARGEST).all():
        words = "has no usable pose"
    else:
        shown.append(Shown("prediction", points, claims.pose[row]))
        words = words if len(poses) else "is in an image that does not show it"
    score = f"{claims.score[row]:.3g}" if np.isfinite(claims.score[row]) else "none"
    view, facts = _view(truth, claims.image[row], k), {"object": name, "score": score}
    return pose_drawings.draw_poses(view, f"The estimate of {name} {words}.", facts, shown)


def _weights(measured: Measured, attempts: Attempts, pair: Ints, name: str, run: Run) -> Floats:
    """Return how much an error minds each instance's turn, its depth and its lateral shift."""
    weights = np.ones((pair.size, 3))
    if name in ("mspd", "proj"):
        # In the image, a change of depth shows only as a change of size.
        radius = attempts.models.diameter[attempts.truth.object] / 2
        weights[:, 1] = radius / np.maximum(attempts.truth.pose[:, 2, 3], radius)
    elif name in ("re", "te"):
        weights[:] = np.array([True, False, False]) == (name == "re")
    elif name == "rete":
        errors = matching.scaled_errors(measured, name)[pair[pair >= 0], 0]
        fails = errors >= matching.thresholds(name, run.has("te-units"))
        weights[pair >= 0] = fails[:, [0, 1, 1]]
    return weights


def _view(truth: Truth, image: int, object_row: int) -> View:
    ids = np.append(truth.targets.image_ids[image], truth.objects.id[object_row])
    picture = picture_file(truth.root, truth.dataset, ids[0], ids[1])
    return View(joined_ids(ids[None])[0], picture, truth.scenes.camera[image])


def _are_lost(detail: Detail, pair: Ints, run: Run) -> Bools:
    """Mark the instances that cost points because they are not matched at some threshold."""
    measured, scenes = detail.measured, detail.measured.truth.scenes
    is_lost = np.zeros(pair.size, bool)
    for name in run.options["errors"]:
        errors = matching.compared_errors(measured, name, run)
        limits = matching.thresholds(name, run.has("te-units"))
        is_lost |= (matching.match(measured, detail.ranks, errors, limits) < 0).any(axis=(1, 2))
    if run.options["n_top"] > 0:
        # Only so many of a target's instances are asked for, and those with an estimate come first.
        order = np.lexsort((pair < 0, scenes.target))
        is_lost[order[place_in_run(scenes.target) >= run.options["n_top"]]] = False
    return is_lost & (scenes.is_counted | (pair >= 0))


def _are_unseen(measured: Measured, run: Run) -> Bools:
    """Mark the exact pairs that VSD fails, which it does where nothing of the object is visible."""
    if "vsd" not in run.options["errors"]:
        return np.zeros(measured.pairs.target.size, bool)
    is_exact = matching.scaled_errors(measured, "mssd").ravel() < _EXACT
    return np.asarray(is_exact & (measured.errors["vsd"] == 1).all(axis=1))


def _false_estimates(detail: Detail, pair: Ints, run: Run) -> list[Cause]:
    """Return detection's causes for the estimates that count, but were meant for no instance."""
    measured, pairs, claims = detail.measured, detail.measured.pairs, detail.measured.claims
    if not (detail.judged and claims):
        return []
    spare = np.setdiff1d(detail.judged.rows, pairs.estimate[pair[pair >= 0]])
    spare = spare[np.argsort(-claims.score[spare], kind="stable")]
    is_near = matching.scaled_errors(measured, "mssd").ravel() < _WIDEST
    repeats = np.isin(spare, pairs.estimate[is_near])
    found = []
    for name, rows in (("duplicate", spare[repeats]), ("false estimate", spare[~repeats])):
        if rows.size:
            mended = mending.headline(mending.without(measured, rows), run)[1]
            found.append(Cause(name, rows.size, detail.judged.rows.size, mended, rows))
    return found
