"""Read each ground truth, and the prediction that answers it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import count
from typing import Any, TypeVar

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools
from twinbench.core.run import Run, Source
from twinbench.formats.files import is_path
from twinbench.kit.part_names import names_of
from twinbench.scorers.refcoco.mixups import note_mixups
from twinbench.scorers.refcoco.predictions import Boxes, read_prediction
from twinbench.scorers.refcoco.truth import Expressions, read_expressions

_Columns = TypeVar("_Columns", Boxes, Expressions)


@dataclass(frozen=True)
class Truth:
    """The expressions of each ground truth, and what to call it."""

    parts: list[Expressions]
    names: list[str]


@dataclass(frozen=True)
class Data:
    """All expressions and all boxes; a check without labels has no `truth`."""

    truth: Expressions | None
    boxes: Boxes
    answered: Bools
    is_spoilt: Bools  # the expressions with a record that was set aside
    other_frame: dict[str, str]  # the box_format and box_scale that fit far better, if any


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read one ground truth, or a list of them."""
    if min(run.options["thresholds"]) <= 0:
        raise InputError("options:value", "The option thresholds must be above 0.")
    gts = _as_several(gt)
    names = names_of(run.origin.as_given(gts), "split", [], may_join=True)
    return Truth([read_expressions(one, run) for one in gts], names)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Read a prediction for each ground truth, and pool them."""
    truth, preds = run.truth(), _as_several(pred)
    parts: list[Any] = [None] * len(preds) if truth is None else truth.parts
    if len(preds) != len(parts):
        message = "Give one prediction for each ground truth, in the same order."
        raise InputError("refcoco:splits", message)
    boxes, answered, is_spoilt, start = [], [], [], 0
    for one, part in zip(preds, parts, strict=True):
        found, has_answer, has_fault = read_prediction(one, part, run)
        boxes.append(replace(found, item=found.item + start))
        answered.append(has_answer)
        is_spoilt.append(has_fault)
        start += has_answer.size
    expressions = None if truth is None else _pooled(truth)
    data = Data(
        expressions, _joined(boxes), np.concatenate(answered), np.concatenate(is_spoilt), {}
    )
    if expressions is not None:
        run.note("missing-expressions", ~data.answered, expressions.id, total=start)
        data = replace(data, other_frame=note_mixups(data.boxes, expressions, run))
    return data


def fingerprint(data: Data) -> list[Part]:
    """Return the ids, which of them share an image, and the boxes and sizes in hundredths."""
    assert data.truth is not None
    truth, first = data.truth, {"": 0}
    shared = np.fromiter(map(first.setdefault, truth.image.tolist(), count(1)), np.int64)
    return [["\n".join(truth.id.tolist())], shared, np.hstack([truth.box, truth.size]) * 100]


def _as_several(given: Any) -> list[Any]:
    """Tell a list of files, or of their contents, from one list of records."""

    def is_whole(one: object) -> bool:
        is_coco = isinstance(one, Mapping) and "images" in one and "annotations" in one
        return is_coco or is_path(one) or isinstance(one, list | tuple)

    is_several = isinstance(given, list | tuple) and len(given) > 0 and all(map(is_whole, given))
    return list(given) if is_several else [given]


def _pooled(truth: Truth) -> Expressions:
    """Put each file's name before its ids, which repeat between files, and before its splits."""
    if len(truth.parts) == 1:
        return truth.parts[0]
    parts = []
    for part, name in zip(truth.parts, truth.names, strict=True):
        is_one_split = (part.split == part.split[0]).all()
        split = np.full(part.id.size, name, object) if is_one_split else f"{name}/" + part.split
        parts.append(replace(part, id=f"{name}/" + part.id, split=split))
    return _joined(parts)


def _joined(parts: list[_Columns]) -> _Columns:
    names = [field.name for field in fields(parts[0])]
    return type(parts[0])(*(np.concatenate([getattr(one, n) for one in parts]) for n in names))
