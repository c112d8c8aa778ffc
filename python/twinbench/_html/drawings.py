"""The worst items as SVG paths, each over its picture if there is one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench._groups import Floats
from twinbench._html.pictures import small_copy
from twinbench._report import Table

_MOST_DRAWN = 12
_ROLES = ("context", "truth", "prediction")  # from the bottom layer up
_ROLE_BYTES = 40_000
# The longer side of every frame, so that coordinates are short whole numbers.
_SIDE = 2000
# Points differ in form as well as in colour: a dot, or for a prediction a cross.
_DOT, _CROSS = "h0", "m-7-7l14 14m0-14l-14 14"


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
    rows: dict[tuple[str, str], dict[tuple[str, float], list[int]]] = {}
    for k in np.flatnonzero(np.isfinite(vertices).all(axis=1)).tolist():
        of_role = rows.setdefault((shapes["item"][k], shapes["role"][k]), {})
        of_role.setdefault((shapes["kind"][k], numbers[k]), []).append(k)

    drawings = []
    for k, item in enumerate(worst["item"][:_MOST_DRAWN]):
        frame = np.array([worst["width"][k], worst["height"][k]], float)
        if not (np.isfinite(frame) & (frame > 0)).all():
            frame = np.full(2, float(_SIDE))
        longest = frame.max()
        layers, left_out = [], 0
        for role in _ROLES:
            # What lies far outside the frame is unseen wherever it is put.
            found = [
                (kind, vertices[each].clip(-50 * longest, 50 * longest) / longest * _SIDE)
                for (kind, _), each in rows.get((item, role), {}).items()
            ]
            paths, cut = _paths(found, _CROSS if role == "prediction" else _DOT)
            layers += [(role, kind, path) for kind, path in paths.items() if path]
            left_out += cut
        width, height = np.ceil(frame / longest * _SIDE).astype(int).tolist()
        picture = small_copy(worst["picture"][k]) if worst["picture"][k] else ""
        lacks = bool(worst["picture"][k]) and not picture
        caption = worst["caption"][k]
        drawings.append(Drawing(item, caption, width, height, picture, lacks, layers, left_out))
    return drawings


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
