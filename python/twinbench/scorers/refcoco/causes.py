"""Why expressions are missed, and the drawings of the worst."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from twinbench.core.contract import Tables
from twinbench.core.groups import Bools, Floats, Ints, opens_run, place_in_run
from twinbench.core.options import value_text
from twinbench.core.run import Run
from twinbench.formats.files import as_disk_name
from twinbench.kit import causes
from twinbench.kit.average_precision import close_pairs, ranked
from twinbench.kit.boxes import area, iou, overlap
from twinbench.kit.causes import Cause, Losses
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.items import largest_first
from twinbench.scorers.refcoco import scoring
from twinbench.scorers.refcoco.scoring import Detail
from twinbench.scorers.refcoco.truth import Expressions

MOSTLY = 0.8  # of a box, when another is said to hold it

_FAR_OFF = 0.1  # the IoU below which a box is not meant for the object
_MOST_OF_AN_IMAGE = 200  # expressions whose objects are tried, which keeps the pairs few
_CAPTIONS = {  # in the order in which the causes are tried
    "no answer": "There is no record for it, or one was set aside.",
    "format or scale": "The box is a hit with {frame}.",
    "misread answer": "The answer is a hit as the strict protocol reads it.",
    "no box": "No box can be read from the answer, or it ends before it starts.",
    "ranked too low": "The first box has an IoU of {iou}, and a later one is a hit.",
    "another object": "The box lies on the object of another expression.",
    "too large": "The box takes in more than the object, for an IoU of {iou}.",
    "too small": "The box holds only a part of the object, for an IoU of {iou}.",
    "far off": "The box lies elsewhere, with an IoU of {iou}.",
    "displaced": "The box lies partly beside the object, for an IoU of {iou}.",
}


@dataclass(frozen=True)
class _Verdicts:
    """A row for each expression."""

    metric: str
    is_hit: Bools
    cause: Ints  # a place in _CAPTIONS, or -1 for a hit
    mended: dict[str, Bools]  # the hits after each mending that does not just give the true box
    better: Floats  # the box that such a mending puts first, or NaN
    other: Ints  # the expression on whose object the first box lies, or -1


def tables(detail: Detail, ious: Floats, run: Run) -> Tables:
    """Return the builders of causes and of the drawings' tables, given the first boxes' `ious`."""
    verdicts = cache(lambda: _judge(detail, ious, run))
    return causes.tables(
        lambda: _losses(verdicts(), detail, ious),
        lambda row, name: _draw(verdicts(), detail, ious[row], run, row, name),
    )


def _judge(detail: Detail, ious: Floats, run: Run) -> _Verdicts:
    data, true, first = detail.data, detail.truth.box, detail.first
    thresholds = run.options["thresholds"]
    least = 0.5 if 0.5 in thresholds else thresholds[0]
    is_hit, later = _hits(detail, least, run.aside())
    reframed = run.aside()
    reframed.settle(**data.other_frame)
    readings = {"format or scale": reframed, "misread answer": run.aside().under(frozenset())}
    mended, better = {}, later
    for name, reading in reversed(readings.items()):
        mended[name], box = _hits(detail, least, reading)
        better = np.where(mended[name][:, None], box, better)
    mended["misread answer"] = mended["misread answer"] & ~mended["format or scale"] | is_hit

    other = _other_objects(detail.truth, first, ~is_hit)
    with np.errstate(all="ignore"):
        shared = overlap(first, true, inclusive=False)
        fits = [
            is_hit,
            ~data.answered | data.is_spoilt,
            *(mended[name] for name in readings),
            ~(first[:, 2:] >= first[:, :2]).all(axis=1),
            ~np.isnan(later[:, 0]),
            other >= 0,
            *(
                (shared > 0) & (shared >= MOSTLY * area(one, inclusive=False))
                for one in (true, first)
            ),
            ious < _FAR_OFF,
            np.ones(shared.size, bool),
        ]
    return _Verdicts(
        f"acc@{value_text(least)}", is_hit, np.argmax(fits, 0) - 1, mended, better, other
    )


def _hits(detail: Detail, least: float, run: Run) -> tuple[Bools, Floats]:
    """Mark the expressions whose first box is a hit, and give each one's first hit or NaN."""
    item, pixels, overlaps = scoring.ranked_boxes(detail.data.boxes, detail.truth, run)
    hits = np.flatnonzero(overlaps >= least)
    hits = hits[opens_run(item[hits])]
    is_hit, box = np.zeros(len(detail.first), bool), np.full(detail.first.shape, np.nan)
    is_hit[item[hits]], box[item[hits]] = opens_run(item)[hits], pixels[hits]
    return is_hit, box


def _other_objects(truth: Expressions, first: Floats, is_missed: Bools) -> Ints:
    """Return for each miss the expression of its image whose object it fits best, or -1."""
    numbers: dict[str, int] = {}
    image = np.array([numbers.setdefault(name, len(numbers)) for name in truth.image.tolist()])
    rows = np.argsort(image, kind="stable")
    rows = rows[truth.image[rows] != ""]
    tried, offered = rows[is_missed[rows]], rows[place_in_run(image[rows]) < _MOST_OF_AN_IMAGE]
    with np.errstate(all="ignore"):
        box, true_box = (
            np.hstack([one[:, :2], one[:, 2:] - one[:, :2]])
            for one in (first[tried], truth.box[offered])
        )
    pairs = close_pairs(image[tried], box, image[offered], true_box, offered < 0)
    order = ranked(pairs.pred, pairs.iou)
    order = order[opens_run(pairs.pred[order])]
    own, found = tried[pairs.pred[order]], offered[pairs.true[order]]
    # Several expressions may name one object.
    is_apart = iou(truth.box[own], truth.box[found], inclusive=False) < 0.5
    other = np.full(image.size, -1)
    other[own[is_apart]] = found[is_apart]
    return other


def _losses(verdicts: _Verdicts, detail: Detail, ious: Floats) -> Losses:
    can_be_hit, found = area(detail.truth.box, inclusive=False) > 0, []
    for place, name in enumerate(_CAPTIONS):
        is_own = verdicts.cause == place
        rows = np.flatnonzero(is_own)
        hits = verdicts.mended.get(name, verdicts.is_hit | is_own & can_be_hit)
        worst = rows[largest_first(-ious[rows])]
        found.append(Cause(name, rows.size, ious.size, float(hits.mean()), worst))
    return Losses(verdicts.metric, float(verdicts.is_hit.mean()), found)


def _draw(
    verdicts: _Verdicts, detail: Detail, first_iou: float, run: Run, row: int, name: str
) -> Drawing:
    truth, boxes, folder = detail.truth, detail.data.boxes, run.options["images_dir"]
    others = verdicts.other[[row] * (name == "another object")]
    first, better = detail.first[[row]], verdicts.better[[row]]
    better = better[~np.isnan(better[:, 0])]
    tag = "read otherwise" if name in verdicts.mended else "a later box"
    layers = [
        Layer.of_boxes("context", truth.box[others], ["another object"] * others.size),
        Layer.of_boxes("truth", truth.box[[row]]),
        Layer.of_boxes("prediction", better, [tag] * len(better), is_faint=True),
        Layer.of_boxes("prediction", first[np.isfinite(first).all(axis=1)]),
    ]
    facts = {
        "expression": truth.sentence[row],
        "answer": next(filter(None, boxes.answer[boxes.item == row]), ""),
        "the other object": "".join(truth.sentence[others]),
    }
    frame = " and ".join(f"{key} {value}" for key, value in detail.data.other_frame.items())
    # Rounding down keeps an IoU on its side of the threshold.
    shown = f"{np.floor(100 * first_iou + 1e-9) / 100:.2f}"
    (width, height), image = truth.size[row], truth.image[row]
    return Drawing(
        layers,
        _CAPTIONS[name].format(iou=shown, frame=frame),
        picture=Path(folder, as_disk_name(image)) if folder and image else None,
        size=None if np.isnan(width) else (width, height),
        item=truth.id[row],
        facts={label: text for label, text in facts.items() if text},
    )
