"""The worst items as SVG paths, each over its picture if there is one, with its texts and cells."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Floats
from twinbench.pages import grids
from twinbench.pages.pictures import small_copy
from twinbench.pages.wording import clipped

_MOST_DRAWN = 12
_MOST_FACTS = 6
_MOST_LABELS = 10
_ROLES = ("context", "truth", "prediction")  # from the bottom layer up
_PANELS = ("context", "panel", False)  # the layer that hides the picture, under all others
# For each role. Beside tables of cells there is less room.
_ROLE_BYTES, _ROLE_BYTES_WITH_CELLS = 40_000, 8_000
# The longer side of every frame, so that coordinates are short whole numbers.
_SIDE = 2000
# A label's height, and about the width of one of its letters, in the same units.
_LINE, _LETTER = 86, 48
# Coordinates are cut at this many widths of the view, which keeps a wild one short.
_FAR = 50
# Points differ in form as well as in colour: a dot, or for a prediction a cross.
_DOT, _CROSS = "h0", "m-12-12l24 24m0-24l-24 24"


@dataclass(frozen=True)
class Drawing:
    """One item. `layers` has the role, kind, faintness and path of each."""

    item: str
    cause: str
    caption: str
    facts: list[tuple[str, str]]
    grids: list[grids.Grid]
    width: int
    height: int
    picture: str  # a data URL, or ""
    picture_place: list[int]  # its x, y, width and height
    lacks_picture: bool  # whether one is named that cannot be shown
    layers: list[tuple[str, str, bool, str]]
    labels: list[tuple[str, int, int, str]]  # the role, x, y and text of each
    left_out: int


@dataclass(frozen=True)
class _Shape:
    role: str
    kind: str
    is_faint: bool
    label: str
    points: Floats


def of_worst(worst: Table, shapes: Table, facts: Table, cells: Table) -> list[Drawing]:
    """Return a drawing for each row of `worst`. Other tables, and newer columns, may be absent."""
    by_item, drawings = _shapes_by_item(shapes), []
    said = list(zip(*(facts.get(name, ()) for name in ("item", "label", "text")), strict=True))
    for k, item in enumerate(worst.get("item", [])[:_MOST_DRAWN]):
        own, sides = by_item.get(item, []), grids.of_item(cells, item)
        picture = small_copy(worst["picture"][k]) if worst["picture"][k] else ""
        frame = np.array([worst["width"][k], worst["height"][k]], float)
        if not (np.isfinite(frame) & (frame > 0)).all():
            frame = np.full(2, float(_SIDE))
        corner, size = _view(frame, own, bool(picture))
        scale, far = _SIDE / size.max(), _FAR * size.max()
        placed = [replace(one, points=(one.points - corner).clip(-far, far) * scale) for one in own]
        layers, left_out = _layers(placed, _ROLE_BYTES_WITH_CELLS if sides else _ROLE_BYTES)
        width, height = (size * scale).round().clip(1).astype(int).tolist()
        drawings.append(
            Drawing(
                item=item,
                cause=worst["cause"][k] if "cause" in worst else "",
                caption=worst["caption"][k],
                facts=[(label, text) for of, label, text in said if of == item][:_MOST_FACTS],
                grids=sides,
                width=width,
                height=height,
                picture=picture,
                picture_place=(np.append(-corner, frame) * scale).round().astype(int).tolist(),
                lacks_picture=bool(worst["picture"][k]) and not picture,
                layers=layers,
                labels=_labels(placed, width, height),
                left_out=left_out,
            )
        )
    return drawings


def _shapes_by_item(table: Table) -> dict[str, list[_Shape]]:
    if not table:
        return {}
    vertices = np.column_stack([table["x"], table["y"]]).astype(float)
    numbers = np.asarray(table["shape"]).tolist()
    rows: dict[tuple[str, str, str, float], list[int]] = {}
    for k in np.flatnonzero(np.isfinite(vertices).all(axis=1)).tolist():
        key = table["item"][k], table["role"][k], table["kind"][k], numbers[k]
        rows.setdefault(key, []).append(k)
    shapes: dict[str, list[_Shape]] = {}
    for (item, role, kind, _), at in rows.items():
        is_faint = "faint" in table and bool(table["faint"][at[0]])
        label = table["label"][at[0]] if "label" in table else ""
        shapes.setdefault(item, []).append(_Shape(role, kind, is_faint, label, vertices[at]))
    return shapes


def _view(frame: Floats, shapes: list[_Shape], has_picture: bool) -> tuple[Floats, Floats]:
    """Return the corner and size of the part of a frame that `shapes` fill, or of all of it.

    A picture is shown whole, unless a panel tells that the drawing has been laid out.
    """
    has_panel = any(shape.kind == "panel" for shape in shapes)
    if has_panel or (shapes and not has_picture):
        # A box may pass the edge, but a wild one must not shrink the others to nothing.
        reach = frame * (_FAR if has_panel else 1)
        inside = np.vstack([shape.points for shape in shapes]).clip(-reach, frame + reach)
        size = np.ptp(inside, axis=0)
        if size.min() > frame.max() / _SIDE:
            return inside.min(axis=0), size
    return np.zeros(2), frame


def _layers(shapes: list[_Shape], allowance: int) -> tuple[list[tuple[str, str, bool, str]], int]:
    """Return the paths from the bottom up, and how many polygons and points did not fit."""
    kinds = ("polygon", "points")
    paths = {_PANELS: ""}
    paths |= {(r, kind, faint): "" for faint in (True, False) for r in _ROLES for kind in kinds}
    room, left_out = dict.fromkeys(_ROLES, allowance), 0
    for shape in sorted((s for s in shapes if s.role in _ROLES), key=lambda s: s.is_faint):
        places = shape.points.round().astype(int)
        if shape.kind == "points":
            mark = _CROSS if shape.role == "prediction" else _DOT
            pieces = [f"M{x} {y}{mark}" for x, y in places.tolist()]
        else:
            steps = " ".join(map(str, np.diff(places, axis=0).ravel().tolist())) or "0 0"
            pieces = [f"M{places[0, 0]} {places[0, 1]}l{steps}z".replace(" -", "-")]
        for piece in pieces:
            if len(piece) > room[shape.role]:
                left_out += 1
                continue
            room[shape.role] -= len(piece)
            layer = shape.role, kinds[shape.kind == "points"], shape.is_faint
            paths[_PANELS if shape.kind == "panel" else layer] += piece
    return [(*layer, path) for layer, path in paths.items() if path], left_out


def _labels(shapes: list[_Shape], width: int, height: int) -> list[tuple[str, int, int, str]]:
    """Write a prediction's label at its top and any other at its foot, clear of earlier ones."""
    labels: list[tuple[str, int, int, str]] = []
    for shape in sorted(
        (s for s in shapes if s.label and s.role in _ROLES), key=lambda s: s.is_faint
    ):
        text = clipped(shape.label, 40)
        (left, top), (_, foot) = shape.points.min(axis=0), shape.points.max(axis=0)
        x = round(max(min(left + 12, width - _LETTER * len(text)), 0))
        y, step = (top + _LINE, _LINE) if shape.role == "prediction" else (foot - 20, -_LINE)
        y = round(max(min(y, height - 10), _LINE))
        taken = [
            at_y
            for _, at_x, at_y, other in labels
            if at_x < x + _LETTER * len(text) and x < at_x + _LETTER * len(other)
        ]
        # A faint shape's label would only be in the way if it had to move.
        places = range(y, y + step * (1 if shape.is_faint else 4), step)
        free = [at for at in places if all(abs(at - other) >= _LINE for other in taken)]
        if free and len(labels) < _MOST_LABELS:
            labels.append((shape.role + " faint" * shape.is_faint, x, free[0], text))
    return labels
