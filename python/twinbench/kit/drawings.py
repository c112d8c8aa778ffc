"""Drawings of the worst items, with y downwards."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.formats.files import as_text_name
from twinbench.formats.images import read_image

_MOST_DRAWN = 12
_MOST_POINTS = 6000  # Of one layer, so that a page of drawings stays small.


@dataclass(frozen=True)
class Layer:
    """Shapes of one role. `shape` numbers those of the (n, 2) `points`, in order from 0."""

    role: str
    kind: str
    points: Floats
    shape: Ints

    @classmethod
    def of_boxes(cls, role: str, boxes: Floats) -> Layer:
        """Return the outlines of rows (x1, y1, x2, y2)."""
        corners = boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2)
        return cls(role, "polygon", corners, np.arange(len(corners)) // 4)


@dataclass(frozen=True)
class Drawing:
    """One item. Its frame is the picture's if that can be read, else `size`, else one that fits."""

    layers: list[Layer]
    caption: str = ""
    picture: Path | None = None
    size: tuple[float, float] | None = None
    item: str = ""  # its name


def tables(order: Callable[[], Ints], draw: Callable[[int], Drawing]) -> Tables:
    """Return the builders of worst and shapes.

    ``order()`` gives the rows of the wrong items, worst first, and ``draw(row)`` draws one. Only
    the first few are drawn, and nothing is until a table is asked for.
    """

    @cache
    def drawn() -> list[Drawing]:
        return [draw(row) for row in order()[:_MOST_DRAWN].tolist()]

    return {"worst": lambda: _worst(drawn()), "shapes": lambda: _shapes(drawn())}


def _worst(drawn: list[Drawing]) -> Table:
    frames = [_frame(drawing) for drawing in drawn]
    width, height = np.array([size for _, size in frames], float).reshape(-1, 2).T
    return {
        "item": [drawing.item for drawing in drawn],
        "caption": [_caption(drawing) for drawing in drawn],
        "picture": [picture for picture, _ in frames],
        "width": width,
        "height": height,
    }


def _caption(drawing: Drawing) -> str:
    is_cut = any(layer.shape.size > _MOST_POINTS for layer in drawing.layers)
    return f"{drawing.caption} Only a part is drawn." if is_cut else drawing.caption


def _frame(drawing: Drawing) -> tuple[str, tuple[float, ...]]:
    if drawing.picture is not None:
        with suppress(InputError):
            return as_text_name(str(drawing.picture.absolute())), read_image(drawing.picture).size
    points = np.vstack([layer.points for layer in drawing.layers])
    if drawing.size or not points.size:
        return "", drawing.size or (1, 1)
    # The far margins mirror the near ones.
    return "", tuple(np.maximum(points.max(axis=0) + np.maximum(points.min(axis=0), 0), 1))


def _shapes(drawn: list[Drawing]) -> Table:
    texts: dict[str, list[str]] = {"item": [], "role": [], "kind": []}
    points, shapes, count = [np.empty((0, 2))], [np.empty(0, np.int64)], 0
    for drawing in drawn:
        for layer in drawing.layers:
            kept = min(layer.shape.size, _MOST_POINTS)
            if kept < layer.shape.size and layer.kind == "polygon":
                kept = int(np.count_nonzero(layer.shape < layer.shape[kept]))
            labels = drawing.item, layer.role, layer.kind
            for column, text in zip(texts.values(), labels, strict=True):
                column.extend([text] * kept)
            points.append(layer.points[:kept])
            shapes.append(count + 1 + layer.shape[:kept])
            count = int(shapes[-1].max(initial=count))
    x, y = np.vstack(points).T
    return {"item": texts.pop("item"), "shape": np.concatenate(shapes), **texts, "x": x, "y": y}
