"""Outlines of models in their true and predicted poses, from the camera and from above."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, opens_run
from twinbench.formats.images import read_image
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.pose_causes import Attempts, Diagnosis, pose_offsets

_PANEL = 400.0
_FILLED = 0.8  # of a panel's side
_INSET = 0.45  # of a picture's shorter side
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
        "elsewhere": "lies neither on it nor on another annotated object",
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
    """Draw over the picture, with the view from above in a corner, or else in two panels.

    A model that reaches behind the camera shows only from above.
    """
    posed = [_with_axes(one.points) @ one.pose[:, :3].T + one.pose[:, 3] for one in shown]
    is_ahead = [(points[:, 2] > 0).all() for points in posed]
    ahead = [one for one, is_so in zip(shown, is_ahead, strict=True) if is_so]
    rays = [p / p[:, 2:] for p, is_so in zip(posed, is_ahead, strict=True) if is_so]
    size = _picture_size(view)
    if size is None:
        layers = _panel("from the camera", ahead, [r[:, :2] for r in rays], np.zeros(2), _PANEL)
        corner, side = np.array([1.02 * _PANEL, 0]), _PANEL
    else:
        assert view.camera is not None
        # A camera matrix counts from the middle of the first pixel, and a drawing from its corner.
        pixels = [each @ view.camera[:2].T + 0.5 for each in rays]
        layers = [*map(_silhouette, ahead, pixels)]
        side = _INSET * size.min()
        corner = _free_corner(size, side, pixels)
    if size is None or len(shown) > 1:
        layers += _panel("from above", shown, [p[:, [0, 2]] * [1, -1] for p in posed], corner, side)
    picture = None if size is None else view.picture
    return Drawing(layers, caption, picture, (2.02 * _PANEL, _PANEL), view.item, facts)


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


def _free_corner(size: Floats, side: float, pixels: list[Floats]) -> Floats:
    """Return the place of a square in the picture's corner that is furthest from the models."""
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]]) * (size - side)
    gaps = np.full(len(corners), np.inf)
    for points in pixels:
        gaps = np.minimum(gaps, np.abs(corners + side / 2 - points[0]).max(axis=1))
    return np.asarray(corners[np.round(gaps, 6).argmax()])


def _panel(
    title: str, shown: list[Shown], flat: list[Floats], corner: Floats, side: float
) -> list[Layer]:
    """Fit the models' (N, 2) points into a square. Without axes, a half turn would not show."""
    layers = [Layer.of_boxes("context", np.hstack([corner, corner + side])[None], [title])]
    if flat:
        low, high = np.vstack(flat).min(axis=0), np.vstack(flat).max(axis=0)
        scale = _FILLED * side / ((high - low).max() or 1)
        for one, points in zip(shown, flat, strict=True):
            fitted = (points - (low + high) / 2) * scale + corner + side / 2
            layers.append(_silhouette(one, fitted))
            if one.role != "context":
                layers.append(
                    Layer(one.role, "polygon", fitted[[0, 1, 0, 2, 0, 3]], np.arange(6) // 2)
                )
    return layers


def _silhouette(one: Shown, flat: Floats) -> Layer:
    """Return the convex outline of what follows the axes' four points."""
    points = flat[4:]
    outermost = np.floor(points @ [np.cos(_ANGLES), np.sin(_ANGLES)] * 1e6 + 0.5).argmax(axis=0)
    corners = points[outermost[opens_run(outermost)]]
    return Layer(one.role, "polygon", corners, np.zeros(len(corners), np.int64), [one.label])
