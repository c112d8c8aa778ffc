"""What the readers of labelled boxes return, and the reader of a model's arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.formats.folders import without_ending
from twinbench.formats.records import RecordList


@dataclass(frozen=True)
class BoxList:
    """Boxes in the order in which they were given.

    Attributes:
        images: What the images are called; `image` has each box's place in it, or -1.
        labels: What the categories are called; `label` has each box's place in it, or -1.
        numbers: (n, 4) as written, or NaN for a faulty box.
        score: NaN where there is none, and infinite where it is of no use.
    """

    images: list[str]
    image: Ints
    labels: list[str]
    label: Ints
    numbers: Floats
    score: Floats


@dataclass(frozen=True)
class Stacked:
    """A row for each box of a prediction by image. An entry of the wrong form has one, of NaN."""

    entry: Ints
    values: Floats  # four numbers and a score
    labels: RecordList  # with the key label
    fault_of: Callable[[int], str]  # words what is wrong with a row that is not sound


def are_usable(coordinates: Floats) -> Bools:
    """Mark the rows whose numbers are all finite and within the limit."""
    most = limit("coordinate")
    # Looking at each row is slow, and seldom needed.
    if -most <= coordinates.min(initial=0) and coordinates.max(initial=0) <= most:
        return np.ones(len(coordinates), bool)
    return np.asarray((np.abs(coordinates) <= most).all(axis=1))


def image_names(paths: Sequence[Path], ending: str) -> list[str]:
    """Return the names of files, without folders, `ending` and any ``.gz``."""
    return [without_ending(path.name, ending) for path in paths]


def is_by_image(pred: object) -> bool:
    """Tell ``{image_id: answer}`` from a file's content."""
    return isinstance(pred, Mapping) and "image_id" not in pred and "annotations" not in pred


def entries_of(pred: Mapping[Any, Any]) -> list[dict[str, Any]]:
    """Return a record for each image, with its image_id and whatever else a dict there has."""
    return [
        {**(answer if isinstance(answer, Mapping) else {}), "image_id": key}
        for key, answer in pred.items()
    ]


def stacked(pred: Mapping[Any, Any], entries: RecordList, run: Run) -> Stacked:
    """Join the `answer_rows` of all images; `entries` has their records."""
    answers = [answer_rows(answer) for answer in pred.values()]
    parts = [answer or (np.full((1, 5), np.nan), [None]) for answer in answers]
    entry = np.repeat(np.arange(len(parts)), [len(rows) for rows, _ in parts])
    labels = [{"label": label} for _, labels in parts for label in labels]

    def fault_of(row: int) -> str:
        wanted = "must be boxes, as n rows (x1, y1, x2, y2), and n scores, with n labels or none"
        if answers[entry[row]] is not None:
            wanted = "has a box or score that is not finite, or a coordinate beyond 1e9"
        return f"The entry for image {entries.spellings('image_id')[entry[row]]} {wanted}."

    values = np.vstack([np.zeros((0, 5)), *(rows for rows, _ in parts)])
    return Stacked(entry, values, RecordList(labels, "", "", "", run), fault_of)


def answer_rows(answer: Any) -> tuple[Floats, list[Any]] | None:
    """Turn (boxes, scores), or a mapping with those keys, into rows of four numbers and a score.

    Also return a mapping's ``labels``, or None for each box. An answer of another form gives None.
    """
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        is_mapping = isinstance(answer, Mapping)
        boxes, scores = (answer["boxes"], answer["scores"]) if is_mapping else answer
        rows = np.column_stack([as_boxes(boxes), _as_array(scores, "iufO").astype(float).ravel()])
        rows[~are_usable(rows[:, :4]), :4] = np.nan
        if not is_mapping or answer.get("labels") is None:
            return rows, [None] * len(rows)
        return rows, _as_array(answer["labels"], "iufU").reshape(len(rows)).tolist()
    return None


def as_boxes(values: Any) -> Floats:
    """Return nothing, one box or rows of boxes as (n, 4), from lists, arrays or tensors.

    Raises:
        TypeError, ValueError: They are not numbers, or have another shape.
    """
    boxes = _as_array(values, "iufO").astype(float)
    if boxes.size and (boxes.ndim not in (1, 2) or boxes.shape[-1] != 4):
        raise ValueError("A box has four numbers.")
    return boxes.reshape(-1, 4)


def _as_array(values: Any, kinds: str) -> np.typing.NDArray[Any]:
    """Return an array of one of these NumPy `kinds`, so that true and "3" are no numbers."""
    # A list takes a tensor off its device, and has None where an array is masked.
    needs_list = hasattr(values, "tolist") and type(values) is not np.ndarray
    array = np.asarray(values.tolist() if needs_list else values)
    if array.dtype.kind not in kinds:
        raise TypeError(f"Values of the type {array.dtype} will not do.")
    return array
