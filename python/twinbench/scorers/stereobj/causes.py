"""Why frames lose points of the area up to 0.1 m, which papers lead with, and their drawings."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from twinbench.core.contract import Scored
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats
from twinbench.core.run import Run
from twinbench.formats.files import find_file
from twinbench.formats.json import read_json
from twinbench.kit import pose_causes, pose_drawings
from twinbench.kit.causes import Losses
from twinbench.kit.drawings import Drawing
from twinbench.kit.pose_bias import moved
from twinbench.kit.pose_causes import Attempts, Diagnosis, Models, Placed
from twinbench.kit.surface import are_cameras
from twinbench.scorers.stereobj import scoring
from twinbench.scorers.stereobj.poses import as_numbers, coded, row_names
from twinbench.scorers.stereobj.reading import Data
from twinbench.scorers.stereobj.scoring import Detail

_ROUNDING_METRES = 1e-9


def attempts_of(detail: Detail) -> Attempts:
    """Return an attempt for each frame. An image is known to show only the scored classes."""
    data, objects = detail.data, detail.data.objects
    codes = coded(data.keys)[0]
    image = np.unique(codes[:, 1] * len(codes) + codes[:, 2], return_inverse=True)[1]
    models = Models(
        objects.name, objects.points, detail.points_used, objects.diameter, objects.symmetric, 1000
    )
    truth = Placed(image, data.object, data.truth)
    return Attempts(models, truth, data.pred, truth)


def find_losses(scored: Scored[Detail], diagnosis: Diagnosis, run: Run) -> Losses:
    """Score the prediction anew with each cause put right."""
    data, area = scored.detail.data, scored.parts["auc_m"]
    frames = np.bincount(data.object)

    def areas(pred: Floats) -> Floats:
        return scoring.score(replace(data, pred=pred), run.aside()).parts["auc_m"]

    def mean(parts: Floats) -> float:
        by_class = scoring.percent(np.bincount(data.object, parts), frames)
        return float(scoring.class_mean(by_class, frames))

    @cache
    def mended_areas() -> Floats:
        if not diagnosis.bias.any():
            return np.ones(area.size)
        return areas(pose_causes.mended_poses(diagnosis, data.truth))

    def with_mended(marks: Bools) -> float:
        return mean(np.where(marks, mended_areas(), area))

    def with_offset(offset: Floats) -> float:
        return mean(areas(moved(data.pred, diagnosis.centre, offset)))

    is_lost = scored.detail.error > _ROUNDING_METRES
    found = pose_causes.causes_of(diagnosis, is_lost, mean(area), with_mended, with_offset)
    return Losses("mean/auc@0.1m", mean(area), found)


def draw(
    data: Data, attempts: Attempts, diagnosis: Diagnosis, row: int, cause: str, run: Run
) -> Drawing:
    """Draw a frame, over its picture if the data set's root has that and the left camera."""
    view = pose_drawings.View(row_names(data.keys)(row))
    if data.root and (camera := _left_camera(data.root, run)) is not None:
        _, sequence, frame = data.keys[row]
        picture = find_file(run.options["labels_dir"] or data.root, f"{sequence}/{frame}.jpg")
        view = replace(view, picture=picture, camera=camera)
    return pose_drawings.draw_attempt(view, attempts, diagnosis, row, cause)


def _left_camera(root: Path, run: Run) -> Floats | None:
    """No score needs camera.json, so a drawing does without one that cannot be used."""
    with suppress(InputError, LookupError, TypeError):
        projection = as_numbers(read_json(root / "camera.json", run.aside())["left"]["P"])
        if projection.shape == (3, 4) and are_cameras(projection[None, :, :3])[0]:
            return projection[:, :3]
    return None
