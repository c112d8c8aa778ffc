"""Why detections lose OmniLabel's AP, and the drawings of the worst."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from twinbench.core.contract import Tables
from twinbench.core.groups import Floats
from twinbench.core.run import Run
from twinbench.formats.files import as_disk_name
from twinbench.kit import ap_causes, ap_drawings, causes
from twinbench.kit.ap_causes import Detections, Task, Truths, Verdicts
from twinbench.kit.causes import Cause, Losses
from twinbench.kit.drawings import Drawing
from twinbench.scorers.omnilabel import scoring
from twinbench.scorers.omnilabel.scoring import CAP, Detail
from twinbench.scorers.omnilabel.truth import Truth, parts_of

_ID_QUIRKS = frozenset(["id-zero", "repeated-description"])


def tables(detail: Detail, run: Run) -> Tables:
    """Return the builders of causes and of the drawings' tables."""
    verdicts = cache(lambda: ap_causes.judge(_task(detail, run)))
    return causes.tables(
        lambda: _losses(verdicts(), detail),
        lambda row, name: _draw(verdicts(), row, name, detail.truth, run),
    )


def _ap_by_kind(detail: Detail) -> Floats:
    return np.concatenate([detail.measures[name].ap for name in ("categ", "descr")], axis=2)


def _task(detail: Detail, run: Run) -> Task:
    data, true, labels = detail.data, detail.truth.boxes, detail.truth.labels
    image, label = parts_of(data.pair, labels.id.size)
    kept = slice(None) if detail.is_scored.all() else detail.is_scored[label]
    box, rows = data.box[kept], detail.true_rows
    is_outside = scoring.are_outside(box, run.aside())
    is_counted = ~true.is_crowd[rows] & ~scoring.are_outside(true.box[rows], run.aside())
    is_void = true.is_zero[rows] & run.has("id-zero")
    # Of a truth and its repeats, which follow it, a detection takes the last.
    is_repeated = np.roll(true.is_repeat, -1)[rows] & run.has("repeated-description")
    marks = is_counted, true.is_crowd[rows], is_void, (is_void | is_repeated) & is_counted

    # Where one kind of label has no truths, there is no harmonic mean.
    has_truths = np.bincount(detail.judged.true_curve, minlength=2) > 0
    place = 2 if has_truths.all() else int(has_truths[1])

    def figure(ap: Floats) -> float:
        means = ap.mean(axis=1).T
        return float(
            (scoring.harmonic_mean(means[0], means[1], run) if place == 2 else means[place])[0]
        )

    def unspoilt() -> float:
        return figure(_ap_by_kind(scoring.score(data, run.without_quirks(_ID_QUIRKS)).detail))

    return Task(
        Detections(image[kept], label[kept], box, data.score[kept], is_outside),
        Truths(*parts_of(true.pair[rows], labels.id.size), true.box[rows], *marks, rows < 0),
        noun="label",
        label_name=labels.text,
        label_curve=np.sign(labels.kind),
        is_description=labels.kind > 0,
        cap=CAP,
        score_ties=run.has("score-ties"),
        recall_grid=run.has("recall-grid"),
        metric=("ap_categ", "ap_descr", "ap")[place],
        figure=figure,
        unspoilt=unspoilt,
    )


def _losses(verdicts: Verdicts, detail: Detail) -> Losses:
    ap = _ap_by_kind(detail)
    found = ap_causes.losses(verdicts, verdicts.task.figure(ap))
    # The quirk mean-epsilon is too small to list, unless it is all that is lost.
    if not found.causes and (ap == 1).all() and found.score < 1:
        found.causes.append(Cause("published mean", 1, 1, 1, np.zeros(0, np.int64)))
    return found


def _draw(verdicts: Verdicts, row: int, name: str, truth: Truth, run: Run) -> Drawing:
    image, drawing = ap_drawings.draw(verdicts, row, name)
    folder, file_name, size = run.options["images_dir"], truth.file_name[image], truth.size[image]
    return replace(
        drawing,
        picture=Path(folder, as_disk_name(file_name)) if folder and file_name else None,
        size=tuple(size) if ((size > 0) & (size < np.inf)).all() else None,
        item=str(truth.image_id[image]),
    )
