"""Why detections lose COCO's AP, and the drawings of the worst."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from twinbench.core.contract import Tables
from twinbench.core.errors import InputError
from twinbench.core.groups import is_first
from twinbench.core.run import Run
from twinbench.formats.files import as_disk_name
from twinbench.formats.images import read_image
from twinbench.kit import ap_causes, ap_drawings, causes
from twinbench.kit.ap_causes import Detections, Task, Truths, Verdicts
from twinbench.kit.average_precision import mean_figure
from twinbench.kit.drawings import Drawing
from twinbench.scorers.coco import scoring
from twinbench.scorers.coco.scoring import AT_50, USUAL_CAP, Detail
from twinbench.scorers.coco.truth import Truth

_ID_QUIRKS = frozenset(["id-zero", "duplicate-ids"])
_EXTENSIONS = (".jpg", ".png", ".jpeg", ".JPG", ".PNG", ".JPEG")
_SQUARE = (1000, 1000)  # for boxes in shares of an image whose picture is not there


def tables(detail: Detail, run: Run) -> Tables:
    """Return the builders of causes and of the drawings' tables."""
    verdicts = cache(lambda: ap_causes.judge(_task(detail, run)))
    return causes.tables(
        lambda: ap_causes.losses(verdicts(), detail.figures[verdicts().task.metric]),
        lambda row, name: _draw(verdicts(), row, name, detail.data.truth, run),
    )


def _task(detail: Detail, run: Run) -> Task:
    data, caps, count = detail.data, run.options["max_dets"], detail.curves.count
    pred, box = data.pred, data.pred.box
    if detail.crowded.size:
        is_crowded = np.isin(pred.image * count + pred.category, detail.crowded)
        box = np.where(is_crowded[:, None], np.nan, box)
    is_outside = ~scoring.size_ranges(box[:, 2] * box[:, 3], data, run.aside())[:, 0]
    has_ap = USUAL_CAP in caps or not run.has("ap-at-100")
    metric = "ap" if has_ap else "ap50"
    return Task(
        Detections(pred.image, pred.category, box, pred.score, is_outside),
        _truths(detail, run),
        noun="category",
        label_name=data.truth.categories.name,
        label_curve=np.arange(count),
        is_description=np.zeros(count, bool),
        cap=USUAL_CAP if has_ap and run.has("ap-at-100") else caps[-1],
        score_ties=run.has("score-ties"),
        recall_grid=run.has("recall-grid"),
        metric=metric,
        figure=lambda ap: mean_figure(ap if has_ap else ap[:, AT_50])[0],
        unspoilt=lambda: scoring.score(data, run.without_quirks(_ID_QUIRKS)).detail.figures[metric],
    )


def _truths(detail: Detail, run: Run) -> Truths:
    """The quirk duplicate-ids makes copies of some truths, and leaves out those they replace."""
    true, rows = detail.data.truth.annotations, detail.true_rows
    is_lost = (true.image >= 0) & np.append(detail.data.is_chosen, False)[true.category]
    is_lost[rows] = False
    lost = np.flatnonzero(is_lost)
    is_void = (true.id[rows] == 0) & run.has("id-zero")
    # Of equal truths, a detection takes the last.
    is_spoilt = (is_void | ~is_first(rows[::-1])[::-1]) & detail.is_counted
    rows, no = np.append(rows, lost), np.zeros(lost.size, bool)
    return Truths(
        true.image[rows],
        true.category[rows],
        true.box[rows],
        is_counted=np.append(detail.is_counted, no),
        is_crowd=true.is_crowd[rows],
        is_void=np.append(is_void, no),
        is_spoilt=np.append(is_spoilt, ~no),
        is_absent=is_lost[rows],
    )


def _draw(verdicts: Verdicts, row: int, name: str, truth: Truth, run: Run) -> Drawing:
    image, drawing = ap_drawings.draw(verdicts, row, name)
    picture, (width, height) = _picture(truth, image, run), truth.images.size[image]
    layers = drawing.layers
    if truth.form == "yolo":
        width, height = _SQUARE
        with suppress(InputError):
            width, height = read_image(picture).size if picture else _SQUARE
        layers = [replace(one, points=one.points * [width, height]) for one in layers]
    size = (width, height) if 0 < width < np.inf and 0 < height < np.inf else None
    return replace(drawing, layers=layers, picture=picture, size=size, item=truth.images.id[image])


def _picture(truth: Truth, image: int, run: Run) -> Path | None:
    """JSON names the file. A folder of labels gives only its stem."""
    folder, images = run.options["images_dir"], truth.images
    names = [images.id[image] + extension for extension in _EXTENSIONS]
    if truth.form == "json":
        names = [images.file_name[image]]
    paths = [Path(folder, as_disk_name(name)) for name in names] if folder else []
    return next(filter(os.path.isfile, paths), None)
