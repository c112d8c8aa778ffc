"""The worst items as SVG paths, each over its picture if there is one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Floats
from twinbench.pages.pictures import small_copy

_MOST_DRAWN = 12
_ROLES = ("context", "truth", "prediction")  # from the bottom layer up
_ROLE_BYTES = 40_000
# The longer side of every frame, so that coordinates are short whole numbers.
_SIDE = 2000
# Coordinates are cut at this many widths of the view, which keeps a wild one short.
_FAR = 50
# Points differ in form as well as in colour: a dot, or for a prediction a cross.
_DOT, _CROSS = "h0", "m-12-12l24 24m0-24l-24 24"


@dataclass(frozen=True)
class Drawing:
    """One item. `layers` has the role, kind and path of each."""

    item: str
    caption: str
    width: int
    height: int
    picture: str  # a data URL, or ""
    lacks_picture: bool  # whether one is named that cannot be shown
    layers: list[tuple[str, str, str]]
    left_out: int


def of_worst(worst: Table, shapes: Table) -> list[Drawing]:
    """Return a drawing for each row of `worst`."""
    if not worst or not shapes:
        return []
    vertices = np.column_stack([shapes["x"], shapes["y"]]).astype(float)
    numbers = np.asarray(shapes["shape"]).tolist()
    rows: dict[str, dict[tuple[str, str, float], list[int]]] = {}
    for k in np.flatnonzero(np.isfinite(vertices).all(axis=1)).tolist():
        key = shapes["role"][k], shapes["kind"][k], numbers[k]
        rows.setdefault(shapes["item"][k], {}).setdefault(key, []).append(k)

    drawings = []
    for k, item in enumerate(worst["item"][:_MOST_DRAWN]):
        own = [(role, kind, vertices[at]) for (role, kind, _), at in rows.get(item, {}).items()]
        picture = small_copy(worst["picture"][k]) if worst["picture"][k] else ""
        frame = np.array([worst["width"][k], worst["height"][k]], float)
        corner, size = _view(frame, [] if picture else [points for *_, points in own])
        scale, far = _SIDE / size.max(), _FAR * size.max()
        layers, left_out = [], 0
        for layer in _ROLES:
            placed = [
                (kind, (points - corner).clip(-far, far) * scale)
                for role, kind, points in own
                if role == layer
            ]
            paths, cut = _paths(placed, _CROSS if layer == "prediction" else _DOT)
            layers += [(layer, kind, path) for kind, path in paths.items() if path]
            left_out += cut
        width, height = (size * scale).round().clip(1).astype(int).tolist()
        lacks = bool(worst["picture"][k]) and not picture
        caption = worst["caption"][k]
        drawings.append(Drawing(item, caption, width, height, picture, lacks, layers, left_out))
    return drawings


def _view(frame: Floats, shapes: list[Floats]) -> tuple[Floats, Floats]:
    """Return the corner and size of the part of a frame that `shapes` fill, or of all of it."""
    if not (np.isfinite(frame) & (frame > 0)).all():
        frame = np.full(2, float(_SIDE))
    if shapes:
        # A box may pass the edge, but a wild one must not shrink the others to nothing.
        inside = np.vstack(shapes).clip(-frame, 2 * frame)
        size = np.ptp(inside, axis=0)
        if size.min() > frame.max() / _SIDE:
            return inside.min(axis=0), size
    return np.zeros(2), frame


def _paths(shapes: list[tuple[str, Floats]], mark: str) -> tuple[dict[str, str], int]:
    """Return one path for each kind, and how many polygons and points did not fit."""
    paths = {"polygon": "", "points": ""}
    room, left_out = _ROLE_BYTES, 0
    for kind, vertices in shapes:
        places = vertices.round().astype(int)
        if kind == "points":
            pieces = [f"M{x} {y}{mark}" for x, y in places.tolist()]
        else:
            steps = " ".join(map(str, np.diff(places, axis=0).ravel().tolist())) or "0 0"
            pieces = [f"M{places[0, 0]} {places[0, 1]}l{steps}z".replace(" -", "-")]
        for piece in pieces:
            if len(piece) > room:
                left_out += 1
                continue
            room -= len(piece)
            paths["points" if kind == "points" else "polygon"] += piece
    return paths, left_out
