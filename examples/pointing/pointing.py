"""A benchmark of one's own: point at what a phrase names. pointing.m is its twin."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench import Run, Scored
from twinbench.formats import records
from twinbench.kit import rates

Floats = NDArray[np.float64]
Source = str | list[Any] | Mapping[str, Any]


@dataclass(frozen=True)
class Truth:
    """A row for each phrase, by id. A box is [x1, y1, x2, y2] in pixels."""

    ids: list[str]
    images: list[str]
    boxes: Floats


@dataclass(frozen=True)
class Data:
    """The truth, with the point [x, y] of each phrase, or NaN."""

    truth: Truth
    points: Floats
    answered: NDArray[np.bool_]


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Sort the phrases, so that their order in the file changes no signature or interval."""
    phrases = records.read(gt, "phrase", run)
    ids, images = phrases.texts("id", distinct=True), phrases.texts("image")
    order = sorted(range(len(ids)), key=lambda k: ids[k])
    boxes = phrases.matrix("box", 4)[order]
    return Truth([ids[k] for k in order], [images[k] for k in order], boxes)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Put each point beside its phrase. Without labels, each point stands for a phrase."""
    answers = records.read(pred, "answer", run, set_aside=True)
    ids, given = answers.texts("id", distinct=True), answers.matrix("point", 2)
    truth = run.truth() or Truth(ids, ids, np.zeros((len(ids), 4)))
    row = records.line_up(ids, truth.ids, run, "unknown-phrases", sound=answers.sound)
    points = np.full((len(truth.ids), 2), np.nan)
    points[row[row >= 0]] = given[row >= 0]
    # A faulty answer is a miss. Were its phrase left out, the fault would raise the score.
    points[row[(row >= 0) & ~answers.sound]] = np.nan
    answered = np.isin(np.arange(len(truth.ids)), row)
    run.note("missing-left-out", ~answered, truth.ids)
    return Data(truth, points, answered)


def fingerprint(data: Data) -> list[Floats | list[str]]:
    """Return the phrases with their boxes, in hundredths of a pixel."""
    return [data.truth.ids, data.truth.images, 100 * data.truth.boxes]


def score(data: Data, run: Run[Truth]) -> Scored[None]:
    """Mark the points that lie in their box, or near enough."""
    truth, margin = data.truth, run.options["margin"]
    low, high = truth.boxes[:, :2] - margin, truth.boxes[:, 2:] + margin
    hits = ((data.points >= low) & (data.points <= high)).all(axis=1)
    phrases = data.answered | (not run.has("missing-left-out"))
    parts = {"hits": hits, "phrases": phrases}
    return Scored(item=truth.ids, score=hits.astype(float), unit=truth.images, parts=parts)


def reduce(sums: Mapping[str, Floats], run: Run[Truth]) -> dict[str, Floats]:
    """Return the share of the counted phrases that are hit, and their number."""
    return {"accuracy": rates.ratio(sums["hits"], sums["phrases"]), "phrases": sums["phrases"]}
