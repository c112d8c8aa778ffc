"""The ways to write a box as four numbers. The catalog lists them, under ``box_formats``."""

from __future__ import annotations

from typing import Any

import numpy as np

from twinbench.core.catalog import common
from twinbench.core.groups import Floats
from twinbench.kit.boxes import corners


def names() -> list[str]:
    """Return the formats' names, such as ``xyxy`` and ``cxcywh``, the commonest first."""
    return [one["name"] for one in common()["box_formats"]]


def entry(box_format: str) -> dict[str, Any]:
    """Return a format's `numbers` in words, what it `holds`, and the `places` of x, y, x and y."""
    return dict(common()["box_formats"][names().index(box_format)])


def as_corners(numbers: Floats, box_format: str) -> Floats:
    """Return (n, 4) rows in a format as ``[x1, y1, x2, y2]``."""
    form = entry(box_format)
    boxes: Floats = numbers[:, form["places"]]
    if form["holds"] == "centre":
        return np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2])
    return corners(boxes) if form["holds"] == "sizes" else boxes
