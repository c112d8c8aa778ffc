"""Outlines of models in their true and predicted poses, from the camera and from above."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, opens_run
from twinbench.formats.images import read_image
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.pose_causes import Attempts, Diagnosis, pose_offsets

_SIDE = 400.0  # of the view from the camera, where there is no picture
# The share of a view that the models fill, and of a picture's shorter side that is always shown.
_FILLED, _FILLED_ON_PICTURE, _LEAST_SHOWN = 0.8, 0.6, 0.2
# The view from above is narrower beside a picture, which leaves that more room.
_WIDTH_BY_PICTURE = 0.6
# Askew, so that no edge of an upright box has two corners that lie equally far out.
_ANGLES = (np.arange(48) + 0.3) * np.pi / 24


@dataclass(frozen=True)
class View:
    """An item's name, and its picture with the (3, 3) camera matrix, if there is one."""

    item: str
    picture: Path | None = None
    camera: Floats | None = None


@dataclass(frozen=True)
class Shown:
    """A model's (N, 3) points in a (3, 4) pose."""

    role: str
    points: Floats
    pose: Floats
    label: str = ""


def draw_attempt(
    view: View, attempts: Attempts, diagnosis: Diagnosis, row: int, cause: str
) -> Drawing:
    """Draw one attempt, with the figures that show its `cause`."""
    models, k = attempts.models, attempts.truth.object[row]
    pred, truth = attempts.pred[row], attempts.truth.pose[row]
    name, facts = models.name[k], {"object": models.name[k]}
    shown = [Shown("truth", models.points[k], truth)]
    if cause == "missing":
        return draw_poses(view, f"There is no usable estimate of {name}.", facts, shown)
    shown.append(Shown("prediction", models.points[k], pred))
    x, y, z = diagnosis.offsets[row, :3] * models.millimetres
    bias = diagnosis.bias * np.repeat([models.millimetres, 1], 3)
    turn = f"{_tenths(pose_offsets(pred[None], truth[None])['rotation'][0]):.1f} degrees"
    facts |= {"shift": f"{_sideways(x, y)}, {_in_depth(z)}", "turn": turn}
    turn_bias = _tenths(np.linalg.norm(bias[3:]))
    words = {
        "flip": f"is turned by {turn}, and looks much the same",
        "rotation": f"is turned by {turn}",
        "depth": f"is {_in_depth(z)}",
        "lateral": f"is {_sideways(x, y)}",
        "elsewhere": "is well off it, and on no other annotated object",
        "rotation bias": f"is turned by {turn}; the bias is {turn_bias:.1f}",
        "depth bias": f"is {_in_depth(z)}; the bias is {_in_depth(bias[2])}",
        "lateral bias": f"is {_sideways(x, y)}; the bias is {_sideways(*bias[:2])}",
        "far origin": "is near enough, but the model's origin is not",
        "unseen": "is right, but the depth image hides all of it",
    }
    if cause == "another object":
        other = diagnosis.other[row]
        j = attempts.annotated.object[other]
        words[cause] = f"lies on {'another ' * int(j == k)}{models.name[j]}"
        shown.append(
            Shown("context", models.points[j], attempts.annotated.pose[other], models.name[j])
        )
    return draw_poses(view, f"The estimate of {name} {words[cause]}.", facts, shown)


def draw_poses(view: View, caption: str, facts: dict[str, str], shown: list[Shown]) -> Drawing:
    """Draw from the camera, over that part of the picture if there is one, and from above.

    A model that reaches behind the camera shows only from above.
    """
    posed = [_with_axes(one.points) @ one.pose[:, :3].T + one.pose[:, 3] for one in shown]
    is_ahead = [(points[:, 2] > 0).all() for points in posed]
    ahead = [one for one, is_so in zip(shown, is_ahead, strict=True) if is_so]
    rays = [p / p[:, 2:] for p, is_so in zip(posed, is_ahead, strict=True) if is_so]
    size = _picture_size(view) if rays else None
    if size is None:
        frame, width = np.array([0, 0, _SIDE, _SIDE]), _SIDE
        seen = _fitted([each[:, :2] for each in rays], frame)
    else:
        assert view.camera is not None
        # A camera matrix counts from the middle of the first pixel, and a drawing from its corner.
        seen = [each @ view.camera[:2].T + 0.5 for each in rays]
        frame = _square_around(np.vstack(seen), size)
        width = _WIDTH_BY_PICTURE * (frame[2] - frame[0])
    beside = np.array([frame[2], frame[1], frame[2] + width, frame[3]])
    above = _fitted([p[:, [0, 2]] * [1, -1] for p in posed], beside)
    layers = [
        Layer.of_boxes("context", frame[None], ["from the camera"]),
        *_outlines(ahead, seen),
        replace(Layer.of_boxes("context", beside[None], ["from above"]), kind="panel"),
        *_outlines(shown, above),
    ]
    picture = None if size is None else view.picture
    return Drawing(layers, caption, picture, (2 * _SIDE, _SIDE), view.item, facts)


def _tenths(value: float | np.floating) -> float:
    """Round so that the last digits of a value halfway between two tenths play no part."""
    return float(np.floor(value * 10 + 0.500001) / 10)


def _in_depth(z: float) -> str:
    return f"{_tenths(abs(z)):.1f} mm too {'near' if _tenths(z) < 0 else 'far'}"


def _sideways(x: float, y: float) -> str:
    across, upright = "left" if _tenths(x) < 0 else "right", "up" if _tenths(y) < 0 else "down"
    return f"{_tenths(abs(x)):.1f} mm {across}, {_tenths(abs(y)):.1f} mm {upright}"


def _picture_size(view: View) -> Floats | None:
    if view.picture is not None:
        with suppress(InputError):
            return np.array(read_image(view.picture).size, float)
    return None


def _with_axes(points: Floats) -> Floats:
    """Put first the middle of the model's box, and the end of each of its axes from there."""
    low, high = points.min(axis=0), points.max(axis=0)
    return np.vstack([(low + high) / 2 + np.eye(4, 3, -1) * (high - low).max() / 2, points])


def _square_around(pixels: Floats, size: Floats) -> Floats:
    """Return a box with room around the (N, 2) pixels, as far inside the picture as they allow."""
    low, high = pixels.min(axis=0), pixels.max(axis=0)
    extent = (high - low).max()
    side = np.clip(extent / _FILLED_ON_PICTURE, _LEAST_SHOWN * size.min(), size.min())
    side = max(side, extent)
    corner = np.maximum(np.minimum((low + high - side) / 2, size - side), 0)
    corner = np.minimum(np.maximum(corner, high - side), low)
    return np.hstack([corner, corner + side])


def _fitted(flat: list[Floats], box: Floats) -> list[Floats]:
    """Scale and move the models' (N, 2) points, all alike, into a box."""
    if not flat:
        return []
    low, high = np.vstack(flat).min(axis=0), np.vstack(flat).max(axis=0)
    scale = _FILLED / (((high - low) / (box[2:] - box[:2])).max() or 1)
    return [(points - (low + high) / 2) * scale + (box[:2] + box[2:]) / 2 for points in flat]


def _outlines(shown: list[Shown], flat: list[Floats]) -> list[Layer]:
    """Outline each model's (N, 2) points. Without its axes, a half turn would not show."""
    layers = []
    for one, points in zip(shown, flat, strict=True):
        layers.append(_silhouette(one, points))
        if one.role != "context":
            layers.append(Layer(one.role, "polygon", points[[0, 1, 0, 2, 0, 3]], np.arange(6) // 2))
    return layers


def _silhouette(one: Shown, flat: Floats) -> Layer:
    """Return the convex outline of what follows the axes' four points."""
    points = flat[4:]
    outermost = np.floor(points @ [np.cos(_ANGLES), np.sin(_ANGLES)] * 1e6 + 0.5).argmax(axis=0)
    corners = points[outermost[opens_run(outermost)]]
    return Layer(one.role, "polygon", corners, np.zeros(len(corners), np.int64), [one.label])
