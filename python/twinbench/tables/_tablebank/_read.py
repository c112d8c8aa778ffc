"""The `read` and `check` steps."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.formats.files import is_path
from twinbench.tables._tablebank import _coco
from twinbench.tables._tablebank._lines import require_opencv
from twinbench.tables._tablebank._mixups import note_mixups
from twinbench.tables._tablebank._model import empty_pages, is_unfinished, run_model
from twinbench.tables._tablebank._truth import GroundTruth, Labels, read_truth


@dataclass(frozen=True)
class Subset:
    """One ground truth with its detections; `page` is a detection's row among the pages.

    `answered` is how many of the pages the prediction names.
    """

    labels: Labels
    page: Ints
    box: Floats
    score: Floats
    answered: int


def read(pred: Any, gt: Any, options: Options, run: Run) -> tuple[list[Subset], Options]:
    """Read everything else before running a model, so that a mistake shows at once."""
    whole = read_truth(gt, options, run)
    preds, source, model = _one_for_each(pred, whole), whole.line_source, options["model"]
    if model is not None:
        if not all(is_path(one) and Path(one).suffix.lower() != ".gz" for one in preds):
            message = "With a model, the prediction is a plain JSON file to save detections in."
            raise InputError("tablebank:model", message)
        if source == "images" and options["protocol"] == "published":
            require_opencv()
    subsets = []
    for one, labels in zip(preds, whole.subsets, strict=True):
        if model is not None and labels.images_dir is not None:
            run_model(model, Path(one), labels.truth, labels.images_dir, run)
        found = _detections(one, labels.truth, run)
        subsets.append(_placed(found, _named_pages(found, one), labels, run))
    return subsets, {**options, "line_correction": source is not None, "line_source": source}


def check(pred: Any, gt: Any, options: Options, run: Run) -> tuple[int, int | None]:
    """Return how many pages the prediction names, and how many there are."""
    whole = None if gt is None else read_truth(gt, options | {"model": None}, run.for_truth())
    answered = 0
    for k, one in enumerate(_one_for_each(pred, whole)):
        labels = None if whole is None else whole.subsets[k]
        found = _detections(one, None if labels is None else labels.truth, run)
        run.note("empty-results", found.is_empty)
        named = _named_pages(found, one)
        if labels is None:
            answered += named.size
        else:
            subset = _placed(found, named, labels, run)
            pages_without_tables(labels.truth, subset.page, run)
            answered += subset.answered
    if whole is None:
        return answered, None
    return answered, sum(labels.truth.image_id.size for labels in whole.subsets)


def coverage(data: list[Subset]) -> tuple[int, int]:
    """Return how many pages the prediction names, and how many there are."""
    return sum(one.answered for one in data), sum(one.labels.truth.image_id.size for one in data)


def fingerprint(data: list[Subset]) -> list[Any]:
    """Return each subset's image ids and true boxes, in hundredths of a pixel."""
    parts = []
    for truth in (subset.labels.truth for subset in data):
        rows = np.column_stack([truth.image_id[truth.page], truth.box * 100])
        parts += [np.sort(truth.image_id), rows[np.lexsort(rows.T[::-1])]]
    return parts


def pages_without_tables(truth: _coco.Truth, page: Ints, run: Run) -> Ints:
    """Note and return the pages that have one of these detections, but no table."""
    count = truth.image_id.size
    detections, tables = (np.bincount(rows, minlength=count) for rows in (page, truth.page))
    empty = np.flatnonzero((detections > 0) & (tables == 0))
    if empty.size:
        place = {"image": truth.image_id[empty[0]], "page": empty[0] + 1, "total": count}
        run.note("empty-page-abort", empty.size, **place)
    return empty


def _detections(pred: Any, truth: _coco.Truth | None, run: Run) -> _coco.Detections:
    found = _coco.read_detections(pred, run)
    note_mixups(found, truth, run)
    run.note("inverted-detections", (found.box[:, 2:] < found.box[:, :2]).any(axis=1).sum())
    run.note("unfinished-run", is_path(pred) and is_unfinished(Path(pred)))
    return found


def _named_pages(found: _coco.Detections, pred: Any) -> Ints:
    seen_empty = list(empty_pages(Path(pred))) if is_path(pred) else []
    return np.union1d(found.named, np.array(seen_empty, np.int64))


def _placed(found: _coco.Detections, named: Ints, labels: Labels, run: Run) -> Subset:
    truth = labels.truth
    _coco.require_a_match(found.source, truth.page_of(found.named), truth)
    page = truth.page_of(found.image_id)
    known = page >= 0
    if not known.all():
        run.note("unknown-images", (~known).sum(), image=found.image_id[~known][0])
    count, most = truth.image_id.size, limit("pairs_on_page", "tablebank")
    pairs = np.bincount(page[known], minlength=count) * np.bincount(truth.page, minlength=count)
    if pairs.max() > most:
        message = (
            f"{found.source}: the detections of image {truth.image_id[pairs.argmax()]}, times its"
            f" tables, are over {most}, which is the limit."
        )
        raise InputError("limit:pairs", message)
    answered = np.count_nonzero(truth.page_of(named) >= 0)
    return Subset(labels, page[known], found.box[known], found.score[known], int(answered))


def _one_for_each(pred: Any, whole: GroundTruth | None) -> list[Any]:
    is_list = isinstance(pred, list | tuple) and (
        (whole is not None and whole.is_list) or any(map(is_path, pred))
    )
    preds = list(pred) if is_list else [pred]
    if whole is not None and len(preds) != len(whole.subsets):
        message = "Give one prediction for each ground truth, in the same order."
        raise InputError("tablebank:subsets", message)
    paths = [Path(one).resolve() for one in preds if is_path(one)]
    if len(set(paths)) < len(paths):
        message = "Each subset needs a prediction file of its own, because image ids collide."
        raise InputError("tablebank:subsets", message)
    return preds
