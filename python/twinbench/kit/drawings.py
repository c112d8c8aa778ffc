"""Drawings of the worst items, with y downwards."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.formats.files import as_text_name
from twinbench.formats.images import read_image

_MOST_POINTS = 6000  # Of one layer, so that a page of drawings stays small.


@dataclass(frozen=True)
class Layer:
    """Shapes of one role. `shape` numbers those of the (n, 2) `points`, in order from 0."""

    role: str
    kind: str
    points: Floats
    shape: Ints
    labels: Sequence[str] = ()  # one for each shape, or none
    is_faint: bool = False  # for shapes that the drawing's cause is not about

    @classmethod
    def of_boxes(
        cls, role: str, boxes: Floats, labels: Sequence[str] = (), is_faint: bool = False
    ) -> Layer:
        """Return the outlines of rows (x1, y1, x2, y2)."""
        corners = boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2)
        return cls(role, "polygon", corners, np.arange(len(corners)) // 4, labels, is_faint)


@dataclass(frozen=True)
class Grid:
    """The cells of a true or a predicted table, with their text."""

    role: str
    place: Ints  # (n, 2): the first row and column, from 0
    spans: Ints  # (n, 2): how many rows and columns
    text: Sequence[str]
    partner: Ints  # the cell of the other grid that each is set against, or -1
    fault: Sequence[str]  # "", or a word or two for how it differs, such as "text" or "span"


@dataclass(frozen=True)
class Drawing:
    """One item. Its frame is the picture's if that can be read, else `size`, else one that fits."""

    layers: list[Layer]
    caption: str = ""
    picture: Path | None = None
    size: tuple[float, float] | None = None
    item: str = ""  # its name
    facts: Mapping[str, str] = field(default_factory=dict)  # texts to show beside it, by label
    grids: Sequence[Grid] = ()


def tables(draw_all: Callable[[], list[tuple[str, Drawing]]]) -> Tables:
    """Return the builders of worst, shapes, drawn_facts and drawn_cells.

    ``draw_all()`` gives each drawing after the name of its cause.
    """
    caused = cache(draw_all)

    def drawn() -> list[Drawing]:
        return [drawing for _, drawing in caused()]

    return {
        "worst": lambda: _worst(drawn()) | {"cause": [cause for cause, _ in caused()]},
        "shapes": lambda: _shapes(drawn()),
        "drawn_facts": lambda: _facts(drawn()),
        "drawn_cells": lambda: _cells(drawn()),
    }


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
    points = np.vstack([np.empty((0, 2)), *(layer.points for layer in drawing.layers)])
    if drawing.size or not points.size:
        return "", drawing.size or (1, 1)
    # The far margins mirror the near ones.
    return "", tuple(np.maximum(points.max(axis=0) + np.maximum(points.min(axis=0), 0), 1))


def _shapes(drawn: list[Drawing]) -> Table:
    texts: dict[str, list[str]] = {"item": [], "role": [], "kind": []}
    points, shapes, count = [np.empty((0, 2))], [np.empty(0, np.int64)], 0
    labels: list[str] = []
    faint: list[bool] = []
    for drawing in drawn:
        for layer in drawing.layers:
            kept = min(layer.shape.size, _MOST_POINTS)
            if kept < layer.shape.size and layer.kind == "polygon":
                kept = int(np.count_nonzero(layer.shape < layer.shape[kept]))
            repeated = drawing.item, layer.role, layer.kind
            for column, text in zip(texts.values(), repeated, strict=True):
                column.extend([text] * kept)
            points.append(layer.points[:kept])
            shapes.append(count + 1 + layer.shape[:kept])
            count = int(shapes[-1].max(initial=count))
            labels += [layer.labels[k] for k in layer.shape[:kept]] if layer.labels else [""] * kept
            faint += [layer.is_faint] * kept
    x, y = np.vstack(points).T
    placed = {"item": texts.pop("item"), "shape": np.concatenate(shapes), **texts, "x": x, "y": y}
    return placed | {"label": labels, "faint": np.array(faint, np.int64)}


def _facts(drawn: list[Drawing]) -> Table:
    return {
        "item": [drawing.item for drawing in drawn for _ in drawing.facts],
        "label": [label for drawing in drawn for label in drawing.facts],
        "text": [text for drawing in drawn for text in drawing.facts.values()],
    }


def _cells(drawn: list[Drawing]) -> Table:
    grids = [grid for drawing in drawn for grid in drawing.grids]
    numbers = [np.column_stack([g.place + 1, g.spans, g.partner + 1]) for g in grids]
    columns = np.vstack([np.empty((0, 5), np.int64), *numbers]).T
    return {
        "item": [drawing.item for drawing in drawn for grid in drawing.grids for _ in grid.text],
        "role": [grid.role for grid in grids for _ in grid.text],
        **dict(zip(("row", "column", "rows", "columns", "partner"), columns, strict=True)),
        "text": [text for grid in grids for text in grid.text],
        "fault": [fault for grid in grids for fault in grid.fault],
    }
