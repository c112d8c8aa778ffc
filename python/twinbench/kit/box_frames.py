"""The frames that boxes may be written in, and the choice of the one that fits best.

A frame measures the true boxes in pixels or against the size of their image, with y down or up.
Its scale is fixed, or fitted for each axis. An IoU is the same in any such frame.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.kit.box_fits import closeness, fit_axes, moved
from twinbench.kit.box_formats import as_corners
from twinbench.kit.boxes import iou, ordered

# box_scale, basis, is_flipped, whether it needs the images' sizes, and a weight. Freedom always
# helps a fit, so a freer or rarer frame must fit that much better.
_FIXED_FRAMES = (
    ("pixels", "pixels", False, False, 1),
    ("pixels", "pixels", True, True, 0.99),
    ("unit", "image", False, True, 0.98),
    ("thousand", "image", False, True, 0.98),
    ("unit", "image", True, True, 0.97),
    ("unit-square", "square", False, True, 0.97),
)
_FITTED_FRAMES = (
    ("frame", "pixels", False, False, 1),
    ("frame", "pixels", True, True, 0.99),
    ("frame", "image", False, True, 0.98),
    ("frame", "image", True, True, 0.97),
    ("frame", "long_side", False, True, 0.965),
    ("frame", "square", False, True, 0.96),
    ("frame", "short_side", False, True, 0.95),
    ("padded", "pixels", False, False, 0.91),
    ("padded", "pixels", True, False, 0.9),
)


@dataclass(frozen=True)
class Reading:
    """A way to read predicted boxes, with its evidence.

    Attributes:
        box_format: One of `box_formats.names`.
        is_converted: Whether numbers in that format were taken for corners, and converted to
            the expected format.
        shift: What to add to the items.
        box_scale: ``pixels``, ``unit``, ``thousand``, ``unit-square``, ``frame`` (the pixels of a
            resized image) or ``padded`` (the same with an offset).
        basis: The unit of length after `scale`: ``pixels``, the sides of the ``image``, its
            ``long_side`` or ``short_side``, or the side of the ``square`` it is centred in.
            With ``each_image`` no one scale serves, and `scale` and `factor` stay 1.
        is_flipped: Whether y runs the other way.
        scale: What to multiply x and y by.
        offset: What to add to them then.
        factor: The truth's units in one written unit of x and y, for a typical image.
        hits: How many of `total` true boxes are hit, at an IoU of `least`.
        given: How many are hit as written.
    """

    box_format: str
    is_converted: bool = False
    shift: int = 0
    box_scale: str = "pixels"
    basis: str = "pixels"
    is_flipped: bool = False
    scale: tuple[float, ...] = (1, 1)
    offset: tuple[float, ...] = (0, 0)
    factor: tuple[float, ...] = (1, 1)
    hits: int = 0
    total: int = 0
    least: float = 0
    given: int = 0


class Pairs(NamedTuple):
    """Each predicted box beside each true box of its item, in the order of their images."""

    numbers: Floats
    true: Floats
    size: Floats  # of the image; 1 where it is unknown
    image: Ints
    item: Ints
    row: Ints  # of the true box
    crowd: Ints  # how many true boxes the item has


def in_formats(readings: list[Reading], pairs: Pairs, expected: str) -> Floats:
    """Return the (n, 4, k) corners of the predicted boxes in each reading's format."""
    sources = pairs.numbers, as_corners(pairs.numbers, expected)
    boxes = [as_corners(sources[one.is_converted], one.box_format) for one in readings]
    return ordered(np.stack(boxes, axis=2))


def both_sides(reading: Reading, pairs: Pairs, expected: str) -> tuple[Floats, Floats]:
    """Return the (n, 4, 1) predicted and true boxes in a reading's frame."""
    scale, offset = (np.reshape(pair, (1, 2, 1)) for pair in (reading.scale, reading.offset))
    return moved(in_formats([reading], pairs, expected), scale, offset), _target(reading, pairs)[0]


def best_in_frames(
    formats: list[Reading], pairs: Pairs, is_fitted: bool, expected: str
) -> tuple[Reading, float]:
    """Return the best of the `formats` in the best fixed or fitted frame, and its merit."""
    boxes, has_sizes = in_formats(formats, pairs, expected), (pairs.size > 1).any()
    best, most = formats[0], 0.0
    for box_scale, basis, is_flipped, needs_sizes, weight in (
        _FITTED_FRAMES if is_fitted else _FIXED_FRAMES
    ):
        if needs_sizes and not has_sizes:
            continue
        frame = replace(best, box_scale=box_scale, basis=basis, is_flipped=is_flipped)
        target, unit = _target(frame, pairs)
        scale = np.full(boxes[:1, :2].shape, 0.001 if box_scale == "thousand" else 1.0)
        offset = np.zeros(scale.shape)
        if is_fitted:
            scale, offset = fit_axes(boxes, target, with_offset=box_scale == "padded")
        if basis not in ("pixels", "image"):
            scale[:] = (scale[:, :1] + scale[:, 1:]) / 2
        merits = closeness(iou(moved(boxes, scale, offset), target, inclusive=False)).sum(axis=0)
        k = int(np.argmax(merits))
        if merits[k] * weight > most:
            most, typical = merits[k] * weight, np.sort(unit, axis=0)[len(unit) // 2]
            best = replace(
                frame,
                box_format=formats[k].box_format,
                is_converted=formats[k].is_converted,
                scale=tuple(scale[0, :, k].tolist()),
                offset=tuple(offset[0, :, k].tolist()),
                factor=tuple((scale[0, :, k] * typical).tolist()),
            )
    return best, most


def _target(reading: Reading, pairs: Pairs) -> tuple[Floats, Floats]:
    """Return the (n, 4, 1) true boxes in a reading's frame, and its (n, 2) unit of length."""
    size = pairs.size
    unit = size if reading.basis == "image" else np.ones(size.shape)
    if reading.basis not in ("pixels", "image"):
        unit = (np.minimum if reading.basis == "short_side" else np.maximum)(size, size[:, ::-1])
    true = pairs.true + np.tile(unit - size, 2) / 2 * (reading.basis == "square")
    if reading.is_flipped:
        # A fitted offset stands for the height.
        true[:, 1::2] = size[:, 1:] * (reading.box_scale != "padded") - true[:, 1::2]
    return ordered(true / np.tile(unit, 2))[:, :, None], unit
