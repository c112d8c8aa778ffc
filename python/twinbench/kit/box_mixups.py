"""Find the format and scale in which predicted boxes would hit the truth.

Each format is tried in each frame of `box_frames`. The best fixed reading and the best fitted one
are chosen on samples, and then judged on all pairs by `mixups.reads_better`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from twinbench.core.groups import Floats, Ints, opens_run, place_in_run
from twinbench.kit import box_formats
from twinbench.kit.box_fits import closeness, fit_images, without_bias
from twinbench.kit.box_frames import Pairs, Reading, best_in_frames, both_sides, in_formats
from twinbench.kit.boxes import iou
from twinbench.kit.matching import pairs_within
from twinbench.kit.mixups import reads_better

_FEWEST_HITS = 10  # Fewer never satisfy `reads_better`.
_FEW_IMAGES = 15
_MOST_PAIRS = 50_000
_MOST_ON_AN_ITEM = 50
_FIXED_SAMPLE, _FITTED_SAMPLE, _NEAR_SAMPLE = 4000, 600, 100
_LARGEST = 1e12
# At 0.5, a large box in the middle of its image would still hit its own mirror image.
_LEAST_IOUS = (0.5, 0.75, 0.8)
_FITTED_WEIGHT = 0.85  # Of a fitted reading against a fixed one.


def find_reading(
    numbers: Floats,
    item: Ints,
    true_boxes: Floats,
    true_item: Ints,
    box_format: str,
    sizes: Floats | None = None,
    image: Ints | None = None,
    shifts: Sequence[int] = (),
) -> Reading | None:
    """Return a reading that hits far more true boxes than the expected one, if there is one.

    Args:
        numbers: (n, 4) predicted boxes as written. Give the most confident, some thousands at most.
        item: (n,) whole numbers. A box can hit only the true boxes of its item.
        true_boxes: (m, 4) true boxes as ``[x1, y1, x2, y2]``.
        true_item: (m,) their items.
        box_format: The format in which the benchmark reads `numbers`.
        sizes: (m, 2) width and height of each true box's image; 0 or NaN where unknown.
        image: (m,) the image of each true box, if an image has several items.
        shifts: What else to try adding to `item`, where items may be misnumbered.
    """
    if min(len(numbers), len(true_boxes)) < _FEWEST_HITS:
        return None
    sizes = np.zeros((len(true_boxes), 2)) if sizes is None else sizes
    image = true_item if image is None else image
    with np.errstate(all="ignore"):
        paired = _pair_up(numbers, item, true_boxes, true_item, sizes, image, [0, *shifts])
        return _search(paired, box_format)


def _pair_up(
    numbers: Floats,
    item: Ints,
    true_boxes: Floats,
    true_item: Ints,
    sizes: Floats,
    image: Ints,
    shifts: list[int],
) -> dict[int, Pairs]:
    usable = np.flatnonzero((np.abs(numbers) < _LARGEST).all(axis=1))
    rows = np.argsort(true_item, kind="stable")
    is_kept = place_in_run(true_item[rows]) < _MOST_ON_AN_ITEM
    rows = rows[is_kept & (np.abs(true_boxes[rows]) < _LARGEST).all(axis=1)]
    paired = {}
    for shift in shifts:
        box, row = pairs_within(item[usable] + shift, true_item[rows])
        order = np.argsort(image[rows[row[:_MOST_PAIRS]]], kind="stable")
        crowd, box, row = np.bincount(box)[box[order]], usable[box[order]], rows[row[order]]
        size = np.where((sizes[row] > 0) & (sizes[row] < _LARGEST), sizes[row], 1)
        paired[shift] = Pairs(
            numbers[box], true_boxes[row], size, image[row], item[box], row, crowd
        )
    return paired


def _search(paired: dict[int, Pairs], expected: str) -> Reading | None:
    own, as_written = paired[0], Reading(expected)
    overlaps = _ious(as_written, own, expected)
    given = _hits(overlaps, own)
    # Each pair is one of `crowd` for its predicted box, so the sum counts those boxes.
    most = max(min(_total(pairs), int(np.sum(1 / pairs.crowd) + 0.25)) for pairs in paired.values())
    if most < max(3 * given[-1], _FEWEST_HITS):
        return None

    # Where most boxes lie near their targets, a small sample will do and few trials are needed.
    is_near, formats = bool(most < 2 * given[0]), _formats(expected)
    stages = [(False, _FIXED_SAMPLE), (True, _FITTED_SAMPLE)]
    if is_near:
        stages = [(False, _NEAR_SAMPLE)]
        if _are_lopsided(_take(own, np.flatnonzero(overlaps >= _LEAST_IOUS[0])), expected):
            stages.append((True, _NEAR_SAMPLE))
        paired = {
            shift: pairs
            for shift, pairs in paired.items()
            if not shift or _hits(_ious(as_written, pairs, expected), pairs)[-1] > given[-1]
        }
    found, merit = None, 0.0
    for is_fitted, size in stages:
        best = _best(formats, paired, size, is_fitted, expected)
        if best == as_written:
            continue
        pairs = paired[best.shift]
        ious = _ious(best, pairs, expected)
        its_merit = closeness(ious).sum() * (_FITTED_WEIGHT if is_fitted else 1)
        if its_merit > merit:
            chance = _chance(best, ious, pairs, expected)
            if is_fitted:
                chance = np.maximum(chance, _luck_of_a_fit(best, pairs, size, expected))
            judged = _with_evidence(best, ious, pairs, given, chance)
            if judged and _beats_bias(judged, ious, own, expected):
                found, merit = judged, its_merit
    if is_near or own.row.size < _FEWEST_HITS or (found and found.shift):
        return found
    return _by_image(formats, own, found or as_written, expected) or found


def _are_lopsided(pairs: Pairs, expected: str) -> bool:
    """Tell whether some edge is nearly always off to one side, as by a scale and not by noise."""
    sides = np.sign(box_formats.as_corners(pairs.numbers, expected) - pairs.true)
    return bool(np.abs(sides.sum(axis=0)).max() > 0.7 * len(sides))


def _formats(expected: str) -> list[Reading]:
    """Return a reading for each format, the expected one first."""
    formats = [Reading(name) for name in dict.fromkeys([expected, *box_formats.names()])]
    if box_formats.entry(expected)["holds"] == "corners":
        return formats
    others = [name for name in box_formats.names() if name not in ("xyxy", "yxyx")]
    return formats + [Reading(name, is_converted=True) for name in others]


def _best(
    formats: list[Reading], paired: dict[int, Pairs], size: int, is_fitted: bool, expected: str
) -> Reading:
    """Return the best reading of any shift, by a sample of `size` pairs for each."""
    best, most = formats[0], 0.0
    for shift, pairs in paired.items():
        if pairs.row.size >= _FEWEST_HITS:
            sample = _sample(pairs, size)
            reading, merit = best_in_frames(formats, sample, is_fitted, expected)
            if (merit := merit * pairs.row.size / sample.row.size) > most:
                best, most = replace(reading, shift=shift), merit
    return best


def _by_image(
    formats: list[Reading], pairs: Pairs, so_far: Reading, expected: str
) -> Reading | None:
    """Try a scale for each image. It must also beat the reading `so_far` with a shift for each."""
    pairs = _take(pairs, np.arange(min(pairs.row.size, _FITTED_SAMPLE)))

    def fitted(readings: list[Reading], one: Pairs) -> Floats:
        boxes = in_formats(readings, one, expected)
        return fit_images(boxes, one.true[:, :, None], one.image, by_scale=True)

    ious = fitted(formats, pairs)
    k = int(np.argmax(closeness(ious).sum(axis=0)))
    shifted = fit_images(*both_sides(so_far, pairs, expected), pairs.image, by_scale=False)
    rivals = [_hits(fitted([formats[k]], one), one) for one in _unrelated(pairs)]
    chance = np.max([*rivals, _hits(shifted, pairs)], axis=0)
    given = _hits(_ious(formats[0], pairs, expected), pairs)
    reading = replace(formats[k], box_scale="frame", basis="each_image")
    found = _with_evidence(reading, ious[:, k], pairs, given, chance)
    return found if found and _beats_bias(found, ious[:, k], pairs, expected) else None


def _with_evidence(
    reading: Reading, ious: Floats, pairs: Pairs, given: Ints, chance: Ints
) -> Reading | None:
    counts = zip(_LEAST_IOUS, _hits(ious, pairs).tolist(), given.tolist(), chance, strict=True)
    for least, hits, as_written, by_chance in counts:
        if reads_better(hits, as_written, by_chance):
            return replace(reading, hits=hits, total=_total(pairs), least=least, given=as_written)
    return None


def _beats_bias(reading: Reading, ious: Floats, own: Pairs, expected: str) -> bool:
    """Boxes that are all too large, say, miss as written, so almost any reading hits more."""
    if own.row.size < _FEWEST_HITS:
        return True
    boxes, true = both_sides(Reading(expected), own, expected)
    unbiased = iou(without_bias(boxes, true), true, inclusive=False)
    # The bias is fitted too, so the margin goes by how free the reading is.
    margin = {"frame": 0.98, "padded": 1.1}.get(reading.box_scale, 0.75)
    margin = 1.1 if reading.basis == "each_image" else margin
    return bool(closeness(ious).sum() > margin * closeness(unbiased).sum())


def _chance(reading: Reading, ious: Floats, pairs: Pairs, expected: str) -> Ints:
    """Count a reading's hits by chance.

    One box for all of an image's items may land on a cluster of true boxes there. So where the
    hits come from few images, they must also beat those that the items' neighbours would have.
    """
    far, *near = (_hits(_ious(reading, one, expected), one) for one in _unrelated(pairs))
    starts = np.flatnonzero(opens_run(pairs.image))
    by_image = np.add.reduceat((ious >= _LEAST_IOUS).astype(np.int64), starts)
    is_few = by_image.sum(axis=0) ** 2 < _FEW_IMAGES * (by_image**2).sum(axis=0)
    return np.asarray(np.maximum(far, near[0] * is_few if near else 0))


def _luck_of_a_fit(reading: Reading, pairs: Pairs, sample_size: int, expected: str) -> Ints:
    """Return the hits to allow a fit, beyond `_chance`.

    The best of many fits finds a few in any sample. And a box that only follows its image's size
    can be fitted to the usual true box, but then another item's box of that size does as well.
    Half of those hits count, since sound boxes of one size are somewhat alike too.
    """
    order = np.argsort(np.abs(pairs.numbers).max(axis=1), kind="stable")
    donor = np.roll(np.arange(order.size), pairs.crowd.max())
    traded = _traded(_take(pairs, order), donor)
    alike = _hits(_ious(reading, traded, expected), traded)
    few = min(pairs.row.size, sample_size) // 100
    if reading.box_scale == "padded":
        few = _total(pairs) // 30  # An offset can herd any boxes to where true ones are common.
    return np.asarray(np.maximum(alike // 2, few))


def _unrelated(pairs: Pairs) -> list[Pairs]:
    """Give the true boxes the predictions of far-off items, and of others in their image if any."""
    far = pairs._replace(numbers=np.roll(pairs.numbers, pairs.row.size // 2, axis=0))
    group, place = np.cumsum(opens_run(pairs.image)) - 1, place_in_run(pairs.image)
    counts = np.bincount(group)[group]
    near = _traded(pairs, np.arange(place.size) - place + (place + counts // 2) % counts)
    return [far, near] if near.row.size else [far]


def _traded(pairs: Pairs, donor: Ints) -> Pairs:
    """Give each pair its donor's prediction, and drop it if that is of its own item."""
    others = np.flatnonzero(pairs.item[donor] != pairs.item)
    return _take(pairs._replace(numbers=pairs.numbers[donor]), others)


def _ious(reading: Reading, pairs: Pairs, expected: str) -> Floats:
    return iou(*both_sides(reading, pairs, expected), inclusive=False)


def _hits(ious: Floats, pairs: Pairs) -> Ints:
    """Count true boxes, not predicted ones: near copies of one box are a single piece of luck."""
    hit = (pairs.row[ious.ravel() >= least] for least in _LEAST_IOUS)
    return np.array([np.count_nonzero(np.bincount(rows)) for rows in hit])


def _total(pairs: Pairs) -> int:
    return int(np.count_nonzero(np.bincount(pairs.row)))


def _sample(pairs: Pairs, size: int) -> Pairs:
    """Take pairs from all over, first from items with few true boxes, where fewer are wrong."""
    scattered = np.arange(pairs.row.size) * 0.6180339887 % 1
    return _take(pairs, np.argsort(pairs.crowd + scattered, kind="stable")[:size])


def _take(pairs: Pairs, rows: Ints) -> Pairs:
    return Pairs._make(column[rows] for column in pairs)
