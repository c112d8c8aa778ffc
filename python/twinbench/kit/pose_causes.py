"""Why a pose is wrong, and what mending each cause would regain. Poses are (n, 3, 4)."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Floats, Ints, expand, is_first, starts_of
from twinbench.core.run import Run
from twinbench.kit.causes import Cause
from twinbench.kit.items import NOISE, largest_first
from twinbench.kit.pose_bias import bias_of, centred, moved, signed_offsets
from twinbench.kit.poses import LARGEST, add, adds
from twinbench.kit.rates import ratio

CAUSES = (
    *("missing", "flip", "rotation", "depth", "lateral", "another object", "elsewhere"),
    *("rotation bias", "depth bias", "lateral bias"),
)

# Which numbers of an offset belong to each bias.
_BIAS_AXES = {"rotation bias": [3, 4, 5], "depth bias": [2], "lateral bias": [0, 1]}
_PARTS = np.array([CAUSES.index(name) for name in ("rotation", "depth", "lateral", *_BIAS_AXES)])
_LARGE_DEGREES = 45
_ALIKE_DIAMETERS = 0.1
_TURNED_POINTS = 256
# How many radii an estimate may be off in the image before it is elsewhere, if it is turned too.
_TURNED_REACH = 0.75
_BOX_MARGIN = 0.05  # in diameters
# The drawing of a pose this many diameters off shows little but two dots.
_FAR = 4


@dataclass(frozen=True)
class Models:
    """A row for each object. Errors are measured on the first `used` of its points.

    The `symmetric` ones are scored by ADD-S. A unit of length is `millimetres` long.
    """

    name: list[str]
    points: list[Floats]
    used: Ints
    diameter: Floats
    symmetric: Bools
    millimetres: float


@dataclass(frozen=True)
class Placed:
    """True poses. `image` numbers their images from 0, and `object` is a row of the models."""

    image: Ints
    object: Ints
    pose: Floats


@dataclass(frozen=True)
class Attempts:
    """`pred` has a pose, or NaN, for each of `truth`. `annotated` is all that the images show."""

    models: Models
    truth: Placed
    pred: Floats
    annotated: Placed


@dataclass(frozen=True)
class Diagnosis:
    """A row for each attempt, right or wrong, and the `bias` that they share, as an offset.

    `cause` is an index into CAUSES. `size` orders the drawings: it is the largest part of the error
    without the bias, in diameters, or for a large turn its lead over the shift. `other` is the
    annotated pose that the estimate lies on, or -1. `is_near` marks those of the (n, 6) `offsets`
    that no gross miss or symmetry distorts.
    """

    cause: Ints
    size: Floats
    other: Ints
    centre: Floats
    offsets: Floats
    is_near: Bools
    bias: Floats


def pose_offsets(pred: Floats, truth: Floats) -> Table:
    """Return the rotation error in degrees, and the shift along and across the optical axis."""
    with np.errstate(all="ignore"):
        # From the distance between the matrices: an arc cosine of the trace is noisy near 0.
        chord = np.sqrt(((pred - truth)[:, :, :3] ** 2).sum(axis=(1, 2)) / 8)
        shift = (pred - truth)[:, :, 3]
        rotation = np.degrees(2 * np.arcsin(np.minimum(np.round(chord, 12), 1)))
        return {
            "rotation": rotation,
            "depth": np.abs(shift[:, 2]),
            "lateral": np.hypot(*shift.T[:2]),
        }


def centres(models: Models) -> Floats:
    """Return the middle of each model's box, as (objects, 3)."""
    return np.array([(points.min(axis=0) + points.max(axis=0)) / 2 for points in models.points])


@np.errstate(all="ignore")
def diagnose(attempts: Attempts, weights: Floats, run: Run) -> Diagnosis:
    """Set the gross misses apart, find the bias of the rest, and judge what is left without it.

    `weights`, (n, 3) or (1, 3), say how much the score minds a turn, depth and a lateral shift.
    """
    models, object_of = attempts.models, attempts.truth.object
    centre, diameter = centres(models)[object_of], models.diameter[object_of]
    is_given = np.asarray((np.abs(attempts.pred) <= LARGEST).all(axis=(1, 2)))
    truth = centred(attempts.truth.pose, centre)
    pred = np.where(is_given[:, None, None], centred(attempts.pred, centre), truth)
    offsets, place = signed_offsets(pred, truth), truth[:, :, 3]
    is_symmetric = models.symmetric[object_of]
    is_turned = (pose_offsets(pred, truth)["rotation"] > _LARGE_DEGREES) & ~is_symmetric
    other = _other_object(attempts, pred[:, :, 3], place, is_turned)
    is_near = (is_given & ~is_turned & (other < 0))[:, None].repeat(6, axis=1)
    is_near[is_symmetric, 3:] = False

    # A bias may exceed the objects' size, so a first guess of it decides what is a gross miss.
    rough = pred[:, :, 3] - bias_of(offsets, is_near)[:3]
    apart = np.minimum(
        _radii_apart(pred[:, :, 3], place, diameter), _radii_apart(rough, place, diameter)
    )
    # An estimate that is too far away looks smaller, and then has a smaller radius.
    reach = np.where(is_turned, _TURNED_REACH / np.maximum(rough[:, 2] / place[:, 2], 1), 1)
    is_elsewhere = (apart > reach) & (place[:, 2] > 0)
    is_near &= (~is_elsewhere & (np.abs(rough - place)[:, 2] < diameter))[:, None]
    bias = bias_of(offsets, is_near)

    is_judged = is_given & (other < 0) & ~is_elsewhere
    unbiased = moved(pred, 0 * centre, -bias)
    parts, is_flip = _parts(attempts, unbiased, truth, bias, is_judged, is_turned, run)
    parts *= np.tile(weights, 2)
    is_turned &= weights[:, 0] > 0
    cause = _PARTS[np.round(parts * models.millimetres, 9).argmax(axis=1)]
    # Seen from a wrong side, an object seems nearer or further too, so a large turn comes first.
    for name, marked in (
        ("rotation", is_turned),
        ("flip", is_flip & is_turned),
        ("elsewhere", is_elsewhere),
        ("another object", other >= 0),
        ("missing", ~is_given),
    ):
        cause[marked] = CAUSES.index(name)
    shift = parts[:, 1:3].max(axis=1)
    size = np.where(is_turned & is_judged, parts[:, 0] - shift, np.maximum(parts[:, 0], shift))
    size = ratio(size * is_given, diameter)
    return Diagnosis(cause, size, other, centre, offsets, is_near, bias)


def mended_poses(diagnosis: Diagnosis, truth: Floats) -> Floats:
    """Return each attempt with its cause put right. Only a gross miss sheds the bias as well."""
    return np.where(
        _is_gross(diagnosis)[:, None, None], truth, moved(truth, diagnosis.centre, diagnosis.bias)
    )


def causes_of(
    diagnosis: Diagnosis,
    is_lost: Bools,
    score: float,
    with_mended: Callable[[Bools], float],
    with_offset: Callable[[Floats], float],
) -> list[Cause]:
    """Return the causes of the attempts that lose points of the `score`.

    ``with_mended(marks)`` is the score with the marked attempts as in `mended_poses`, and
    ``with_offset(offset)`` the score with that added to every estimate.
    """
    found, size = [], diagnosis.size
    for k, name in enumerate(CAUSES):
        has_it = is_lost & (diagnosis.cause == k)
        if name in _BIAS_AXES:
            bias = diagnosis.bias * np.isin(np.arange(6), _BIAS_AXES[name])
            mended = with_offset(-bias) if bias.any() else score
            if mended > score + NOISE:
                along = np.where(diagnosis.is_near, diagnosis.offsets, 0) @ bias
                has_it |= is_lost & (np.round(along, 15) > 0)
            # A bias shows best where little else is wrong.
            priority = -size
        else:
            mended = with_mended(has_it) if has_it.any() else score
            priority = np.where(size < _FAR, size, -size)
        rows = np.flatnonzero(has_it)
        found.append(Cause(name, rows.size, size.size, mended, rows[largest_first(priority[rows])]))
    return found


def cause_counts(cause: Ints, group: Ints, group_count: int) -> Table:
    """Return a column for each cause, with its count in each group. A right pose has cause -1."""
    return {
        name.replace(" ", "_"): np.bincount(group[cause == k], minlength=group_count)
        for k, name in enumerate(CAUSES)
    }


def cause_table(cause: Ints) -> Table:
    """Return each cause's count, and its share of all poses."""
    count = np.bincount(cause[cause >= 0], minlength=len(CAUSES))
    return {"error": list(CAUSES), "count": count, "share": count / max(cause.size, 1)}


def _is_gross(diagnosis: Diagnosis) -> Bools:
    gross = [CAUSES.index(name) for name in ("missing", "another object", "elsewhere")]
    return np.isin(diagnosis.cause, gross)


def _radii_apart(seen: Floats, place: Floats, diameter: Floats) -> Floats:
    """Return how far in the image each point is from an object, in that object's radii."""
    across = seen[:, :2] / seen[:, 2:] * place[:, 2:] - place[:, :2]
    radii = np.round(np.hypot(*across.T) / (diameter / 2), 9)
    return np.where((seen[:, 2] > 0) & (place[:, 2] > 0), np.nan_to_num(radii), np.inf)


def _other_object(attempts: Attempts, seen: Floats, place: Floats, is_turned: Bools) -> Ints:
    """Return the annotated pose on whose box each centre `seen` lies in the image, or -1.

    It must be half a radius off its own object, or a quarter if it is turned too, and twice as near
    to the other. Depth plays no part, since a method that takes a small object for a large one puts
    it further away.
    """
    models, truth, annotated = attempts.models, attempts.truth, attempts.annotated
    diameter = models.diameter[truth.object]
    own = _radii_apart(seen, place, diameter)
    astray = np.flatnonzero((own > np.where(is_turned, 0.25, 0.5)) & (place[:, 2] > 0))
    counts = np.bincount(annotated.image)
    owner, listed = expand(starts_of(counts)[truth.image[astray]], counts[truth.image[astray]])
    rows, candidate = astray[owner], np.argsort(annotated.image, kind="stable")[listed]
    object_of = annotated.object[candidate]
    posed = centred(annotated.pose[candidate], centres(models)[object_of])
    there = posed[:, :, 3]
    radii = _radii_apart(seen[rows], there, models.diameter[object_of])
    angle = radii * models.diameter[object_of] / there[:, 2]
    is_on = (radii < 1) & _meets_box(seen[rows], posed, _half_sides(models)[object_of])
    fits = np.flatnonzero(is_on & (2 * angle < (own * diameter / place[:, 2])[rows]))
    fits = fits[np.argsort(radii[fits], kind="stable")]
    nearest = fits[is_first(rows[fits])]
    other = np.full(own.size, -1)
    other[rows[nearest]] = candidate[nearest]
    return other


def _half_sides(models: Models) -> Floats:
    """Return half of each model's box, with a margin. A single point gets a cube."""
    sides, diameter = np.array([np.ptp(p, axis=0) for p in models.points]), models.diameter[:, None]
    return np.where(sides.any(axis=1, keepdims=True), sides, diameter) / 2 + _BOX_MARGIN * diameter


def _meets_box(seen: Floats, posed: Floats, half_sides: Floats) -> Bools:
    """Mark the lines of sight through `seen` that pass through the boxes in these centred poses."""
    sight, middle = ((posed[:, :, :3] * v[:, :, None]).sum(axis=1) for v in (seen, posed[:, :, 3]))
    ends = np.array([middle - half_sides, middle + half_sides]) / sight
    return np.asarray(ends.min(axis=0).max(axis=1) < ends.max(axis=0).min(axis=1))


def _parts(
    attempts: Attempts,
    pred: Floats,
    truth: Floats,
    bias: Floats,
    is_judged: Bools,
    is_turned: Bools,
    run: Run,
) -> tuple[Floats, Bools]:
    """Return how far each of _PARTS alone moves the model, and mark the flips.

    The poses are centred, and `pred` is without the bias.
    """
    models, place = attempts.models, truth[:, :, 3]
    kernel = {"backend": run.options["backend"], "threads": run.options["threads"]}
    parts, is_flip = np.zeros((len(pred), _PARTS.size)), np.zeros(len(pred), bool)
    # An error in depth runs along the line of sight, which is slanted away from the image's middle.
    shift = pred[:, :, 3] - place
    along = shift[:, 2:] * np.where(place[:, 2:] > 0, place / place[:, 2:], [0, 0, 1])
    parts[:, 1:3] = np.linalg.norm([along, shift - along], axis=2).T
    parts[:, 4:] = abs(bias[2]), math.hypot(*bias[:2])
    turned, still = np.dstack([pred[:, :, :3], place]), np.eye(3, 4)[None]
    by_bias = moved(still, np.zeros((1, 3)), bias * [0, 0, 0, 1, 1, 1])
    for k, centre in enumerate(centres(models)):
        rows = np.flatnonzero(is_judged & (attempts.truth.object == k))
        points = models.points[k][: models.used[k]] - centre
        sample = points[:: math.ceil(len(points) / _TURNED_POINTS)]
        measure, measured = (adds, points) if models.symmetric[k] else (add, sample)
        parts[rows, 0] = measure(measured, turned[rows], truth[rows], **kernel)
        parts[rows, 3] = measure(measured, by_bias, still, **kernel)
        large = rows[is_turned[rows]]
        apart = adds(points, pred[large], truth[large], **kernel)
        is_flip[large] = apart < _ALIKE_DIAMETERS * models.diameter[k]
    return parts, is_flip
