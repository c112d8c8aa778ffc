"""Check one image's detections and turn them into a block of the result file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.nlvd._block_text import block_text, quick_block_text
from twinbench.nlvd._coordinates import to_one_based
from twinbench.nlvd._ids import LARGEST_WHOLE, UnknownIdError, as_id, as_list
from twinbench.nlvd._truth import ID_LIMIT

_NO_ROWS = np.empty((0, 5))


def format_block(
    image: int, asked: list[int], text_ids: Any, boxes_and_scores: Any
) -> tuple[list[int], str]:
    """Return the text ids of the block's lines, and its text.

    `asked` are the image's queries, which stand in where `text_ids` is None.
    """
    ids, answers = _pair_up(image, asked, text_ids, boxes_and_scores)
    table = stack_arrays(answers)
    if table is None:
        answers = [_as_rows(image, id_, rows) for id_, rows in zip(ids, answers, strict=True)]
        table = np.concatenate([_NO_ROWS, *answers])
    counts, rows = [*map(len, answers)], to_one_based(table)
    if quick := quick_block_text(image, ids, counts, rows):
        return ids, quick
    usable = (np.abs(rows[:, :4]) < LARGEST_WHOLE).all(axis=1) & np.isfinite(rows[:, 4])
    if not usable.all():
        text_id = np.repeat(ids, counts)[usable.argmin()]
        problem = "a box holds NaN, infinity or a coordinate of 1e15 or more"
        raise InputError("nlvd:boxValue", _refusal(image, text_id, problem))
    return ids, block_text(image, ids, counts, rows)


def stack_arrays(tables: list[Any]) -> NDArray[np.float64] | None:
    """Join (n, 5) NumPy arrays of numbers at once; return None if there is anything else."""
    if set(map(type, tables)) != {np.ndarray}:
        return None
    if any(dtype.kind not in "iuf" for dtype in set(map(attrgetter("dtype"), tables))):
        return None
    try:
        table = np.concatenate(tables, dtype=np.float64)
    except ValueError:
        return None
    return table if table.shape[1:] == (5,) else None


def _pair_up(
    image: int, asked: list[int], text_ids: Any, answers: Any
) -> tuple[list[int], list[Any]]:
    if not isinstance(answers, Mapping):
        ids = asked if text_ids is None else _checked_ids(image, as_list(text_ids))
        listed = list(answers) if isinstance(answers, Iterable) else None
        if listed is None or len(listed) != len(ids):
            raise InputError(
                "nlvd:resultCount",
                f"Image {image}: boxes_and_scores must be a dict by text id, or a list with one "
                f"entry for each of the {len(ids)} text ids. Nothing was written.",
            )
        return ids, listed

    if _are_plain_ids(list(answers)):
        ids = asked if text_ids is None else _checked_ids(image, as_list(text_ids))
        if answers.keys() == set(ids):
            return ids, [*map(answers.__getitem__, ids)]
        text_ids = None if text_ids is None else ids  # An iterator has been used up.

    keys: dict[int | None, Any] = {}
    for key in answers:
        id_ = as_id(key)
        if id_ is not None and id_ in keys:
            problem = f"the dict has it twice, as {keys[id_]!r} and {key!r}"
            raise InputError("nlvd:textId", _refusal(image, id_, problem))
        keys[id_] = key
    if text_ids is None:
        is_asked = set(asked)
        others = [id_ for id_ in _checked_ids(image, list(answers)) if id_ not in is_asked]
        ids = [id_ for id_ in asked if id_ in keys] + others
    else:
        ids = _checked_ids(image, as_list(text_ids))
    return ids, [_answer(image, id_, answers, keys.get(id_, id_)) for id_ in ids]


def _answer(image: int, text_id: int, answers: Mapping[Any, Any], key: Any) -> Any:
    try:
        return answers[key]  # A defaultdict answers for keys that it does not list.
    except KeyError:
        problem = "boxes_and_scores has no such key; give [] for a query without boxes"
        raise UnknownIdError("nlvd:resultCount", _refusal(image, text_id, problem)) from None


def _are_plain_ids(values: list[Any]) -> bool:
    return set(map(type, values)) == {int} and min(values) >= 0 and max(values) < ID_LIMIT


def _checked_ids(image: int, values: list[Any]) -> list[int]:
    if _are_plain_ids(values):
        return values
    ids = []
    for value in values:
        id_ = as_id(value)
        if id_ is None or id_ >= ID_LIMIT:
            problem = f"an id must be a whole number from 0 to {ID_LIMIT - 1}"
            raise InputError("nlvd:textId", _refusal(image, repr(value), problem))
        ids.append(id_)
    return ids


def _as_rows(image: int, text_id: int, rows: Any) -> NDArray[np.float64]:
    try:
        table = np.asarray(rows)
        found = f"shape {table.shape} and type {table.dtype}"
        if table.shape[:1] == (0,):
            return _NO_ROWS
        if table.dtype.kind in "iufO" and table.ndim <= 2 and table.shape[-1:] == (5,):
            return table.astype(np.float64, copy=False).reshape(-1, 5)
    except (TypeError, ValueError, RuntimeError) as error:
        # Ragged rows, or a tensor that is on a GPU or tracks gradients.
        found = f"something that is not an array ({error})"
    problem = f"expected n x 5 numbers [y1, x1, y2, x2, score], but got {found}"
    raise InputError("nlvd:boxShape", _refusal(image, text_id, problem))


def _refusal(image: int, text_id: object, problem: str) -> str:
    return f"Image {image}, text id {text_id}: {problem}. Nothing was written."
