"""Check one image's detections and turn them into a block of the result file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.scorers.nlvd.ids import ID_LIMIT, LARGEST_WHOLE, UnknownIdError, as_id, as_list
from twinbench.scorers.nlvd.memory import stack_arrays, to_one_based

_NO_ROWS = np.empty((0, 5))

_BOX = " [%d, %d, %d, %d, %.6f]"  # %d truncates toward zero.
_LOWEST, _HIGHEST = -999, 9_999

Words = NDArray[np.uint64]


def format_block(
    image: int, asked: list[int], text_ids: Any, boxes_and_scores: Any
) -> tuple[list[int], Floats, str]:
    """Return the text ids of the block's lines, its scores, and its text.

    `asked` are the image's queries, which stand in where `text_ids` is None.
    """
    ids, answers = _pair_up(image, asked, text_ids, boxes_and_scores)
    table = stack_arrays(answers)
    if table is None:
        answers = [_as_rows(image, id_, rows) for id_, rows in zip(ids, answers, strict=True)]
        table = np.concatenate([_NO_ROWS, *answers])
    counts, rows = [*map(len, answers)], to_one_based(table)
    if quick := quick_block_text(image, ids, counts, rows):
        return ids, rows[:, 4], quick
    usable = (np.abs(rows[:, :4]) < LARGEST_WHOLE).all(axis=1) & np.isfinite(rows[:, 4])
    if not usable.all():
        text_id = np.repeat(ids, counts)[usable.argmin()]
        problem = "a box holds NaN, infinity or a coordinate of 1e15 or more"
        raise InputError("nlvd:boxValue", _refusal(image, text_id, problem))
    return ids, rows[:, 4], block_text(image, ids, counts, rows)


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
                f"entry for each text id ({len(ids)} in all). Nothing was written.",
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


def block_text(image: int, ids: list[int], counts: list[int], rows: Floats) -> str:
    """Return the header and a line for each text id, with that many of the finite (n, 5) rows."""
    lines = "".join(f"\t{id_}:{_BOX * count}\n" for id_, count in zip(ids, counts, strict=True))
    return f"{image}:\n" + lines % tuple(rows.ravel().tolist())


def quick_block_text(image: int, ids: list[int], counts: list[int], rows: Floats) -> str | None:
    """Return the same as `block_text`, or None unless all numbers lie from -999 to 9,999.

    Each number's text is looked up as a machine word padded with zero bytes, which then go.
    """
    if not (rows.size and rows.min() >= _LOWEST and rows.max() <= _HIGHEST):
        return None
    first_coordinate, coordinate, whole_part, high_decimals, low_decimals = _tables()
    index = rows.T[:4].astype(np.intp, order="C") - _LOWEST
    millionths = _millionths(np.abs(rows[:, 4]))
    thousandths = millionths // 1_000
    whole = thousandths // 1_000

    # A line's start takes the room of one box.
    words = np.zeros((len(ids) + len(rows), 6), np.uint64)
    line_start = np.cumsum(counts) - counts + np.arange(len(ids))
    box = np.arange(len(rows)) + np.repeat(np.arange(1, len(ids) + 1), counts)
    starts = ("\n\t%-13d:" * len(ids) % tuple(ids)).encode().replace(b" ", b"\0")
    words[line_start, :2] = np.frombuffer(starts, np.uint64).reshape(-1, 2)
    columns = (
        first_coordinate[index[0]],
        *coordinate[index[1:]],
        whole_part[2 * whole + np.signbit(rows[:, 4])],
        high_decimals[thousandths - 1_000 * whole] | low_decimals[millionths - 1_000 * thousandths],
    )
    for target, column in zip(words.T, columns, strict=True):
        target[box] = column
    text = words.tobytes().translate(None, b"\0").decode()
    return f"{image}:{text}\n"


def _millionths(values: Floats) -> NDArray[np.intp]:
    scaled = values * 1e6
    rounded = np.rint(scaled)
    # The product is rounded too, so where it lands on a half, only the exact value can decide.
    for k in np.flatnonzero(np.abs(scaled - rounded) == 0.5):
        rounded[k] = int(f"{values[k]:.6f}".replace(".", ""))
    return rounded.astype(np.intp)


@cache
def _tables() -> tuple[Words, ...]:
    def words(texts: Iterable[str]) -> Words:
        return np.array([*texts], "S8").view(np.uint64)

    coordinates = range(_LOWEST, _HIGHEST + 1)
    return (
        words(f" [{value}, " for value in coordinates),
        words(f"{value}, " for value in coordinates),
        words(f"{sign}{value}." for value in range(_HIGHEST + 1) for sign in ("", "-")),
        words(f"{value:03}" for value in range(1_000)),
        words(f"\0\0\0{value:03}]" for value in range(1_000)),
    )
