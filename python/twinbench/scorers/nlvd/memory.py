"""Read a prediction in memory, ``{image_id: {text_id: rows}}``, whose rows are 0-based."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints, is_first, place_in_run
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.scorers.nlvd.batches import NO_ID, Batch, rows_in_table, wrong_rows
from twinbench.scorers.nlvd.ids import ID_LIMIT, id_marks
from twinbench.scorers.nlvd.truth import Truth, listed_texts

_BATCH_BOXES = 100_000
_CAUSE = "nlvd:prediction"
_NO_ROWS = np.empty((0, 5))
_NOT_AN_ID = f"is not a whole number from 0 to {ID_LIMIT - 1}."
# Ragged rows, words, or a tensor that is on a GPU or tracks gradients.
_NOT_NUMBERS = (TypeError, ValueError, OverflowError, RuntimeError)


def memory_batches(pred: Any, truth: Truth | None, run: Run) -> Iterator[Batch]:
    """Yield the lines that `set_results` would write, with a wrong box for each bad one."""
    if not isinstance(pred, Mapping):
        message = (
            "The prediction must be a path or a dict {image_id: {text_id: rows}}, or a list of"
            " records with an image_id and a text_id."
        )
        raise InputError(_CAUSE, message)
    images = _ids(list(pred))
    if images.size and (images == NO_ID).all() and not run.is_check:
        raise InputError(_CAUSE, _bad_image(0))
    run.set_aside(_CAUSE, images == NO_ID, _bad_image)

    blocks: list[tuple[Ints, Ints, Floats]] = []
    box_total = 0
    with progress("Reading the prediction", len(pred)) as advance:
        for done, (image, answers) in enumerate(
            zip(images.tolist(), pred.values(), strict=True), 1
        ):
            # An image that was set aside counts as one fault, whatever it holds.
            blocks.append(_block(image, answers, truth, run.aside() if image == NO_ID else run))
            box_total += len(blocks[-1][2])
            if box_total >= _BATCH_BOXES or done == len(pred):
                yield _batch_of(blocks)
                blocks, box_total = [], 0
            advance()


def to_one_based(rows: ArrayLike) -> NDArray[np.float64]:
    """Return n x 5 rows ``[y1, x1, y2, x2, score]`` with 1 added to each coordinate.

    The result is a new array of doubles. Nothing is rounded, and scores keep every bit. This is the
    one place where Python's 0-based boxes become the 1-based boxes of result files.
    """
    shifted = np.array(rows, dtype=np.float64)
    shifted[..., :4] += 1
    return shifted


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


def _bad_image(row: int) -> str:
    return f"The id of the prediction's image number {row + 1} {_NOT_AN_ID}"


def _block(image: int, answers: Any, truth: Truth | None, run: Run) -> tuple[Ints, Ints, Floats]:
    """Return the ids and the box counts of the header and the lines, and the 0-based rows."""
    texts, given = _lines(image, answers, truth, run)
    message = f"Image {image}: text id number {{}} {_NOT_AN_ID}"
    run.set_aside(_CAUSE, texts == NO_ID, lambda row: message.format(row + 1))
    table = stack_arrays(given)
    if table is None:
        given = [*map(_rows, given)]
        table = np.concatenate([_NO_ROWS, *given])
    count = np.array([0, *map(len, given)])
    if not np.isfinite(table).all():
        _set_aside_boxes(image, texts, count[1:], table, run)
    return np.append(image, texts), count, table


def _lines(image: int, answers: Any, truth: Truth | None, run: Run) -> tuple[Ints, list[Any]]:
    """Return the text id of each line, and the rows as they were given."""
    if isinstance(answers, Mapping):
        texts, given = _ids(list(answers)), list(answers.values())
        if truth is None or not truth.repeats.size:
            return texts, given
        # A dict cannot repeat an id, so its answer serves each time that the id is asked.
        listed, place = listed_texts(truth, image), {t: k for k, t in enumerate(texts.tolist())}
        again = [place[text] for text in listed[~is_first(listed)].tolist() if text in place]
        return np.append(texts, texts[again]), given + [given[k] for k in again]
    if isinstance(answers, list | tuple) and all(map(_is_pair, answers)):
        return _ids([pair[0] for pair in answers]), [pair[1] for pair in answers]
    message = f"Image {image}: the answers must give a table of boxes for each text id."
    run.set_aside(_CAUSE, 1, lambda _: message)
    texts = _ids([]) if truth is None else listed_texts(truth, image)
    return texts, [_NO_ROWS] * texts.size


def _is_pair(answer: Any) -> bool:
    return isinstance(answer, list | tuple) and len(answer) == 2


def _ids(given: list[Any]) -> Ints:
    numbers = _numbers(given)
    if numbers is None or numbers.ndim != 1:
        each = map(_numbers, given)
        numbers = np.array([np.nan if one is None or one.ndim else one for one in each])
    return np.where(id_marks(numbers), numbers, NO_ID).astype(np.int64)


def _rows(given: Any) -> Floats:
    """Return (n, 5) rows, with NaN for each that is not five numbers."""
    table = _numbers(given)
    if table is not None and (not table.size or (table.ndim <= 2 and table.shape[-1:] == (5,))):
        return table.reshape(-1, 5)
    is_table = isinstance(given, list | tuple) if table is None else table.ndim == 2
    rows = map(_numbers, given) if is_table else [None]
    return np.array([r if r is not None and r.shape == (5,) else [np.nan] * 5 for r in rows])


def _numbers(given: Any) -> Floats | None:
    try:
        return np.asarray(given, float)
    except _NOT_NUMBERS:
        return None


def _set_aside_boxes(image: int, texts: Ints, count: Ints, table: Floats, run: Run) -> None:
    """Turn each row of `table` that is not finite into a wrong box."""
    is_bad, line = ~np.isfinite(table).all(axis=1), np.repeat(np.arange(texts.size), count)

    def message(row: int) -> str:
        return (
            f"Image {image}, text {texts[line[row]]}: box {place_in_run(line)[row] + 1} is not a"
            " row of five finite numbers, [y1, x1, y2, x2, score], on the CPU."
        )

    run.set_aside(_CAUSE, is_bad & (texts[line] != NO_ID), message)
    table[is_bad] = wrong_rows(table[is_bad, 4]) - to_one_based(np.zeros(5))


def _batch_of(blocks: list[tuple[Ints, Ints, Floats]]) -> Batch:
    ids, count, rows = map(np.concatenate, zip(*blocks, strict=True))
    is_header = np.concatenate([np.arange(block[0].size) == 0 for block in blocks])

    def rows_of(lines: Ints) -> Floats:
        return to_one_based(rows_in_table(rows, count, lines))

    return Batch(is_header, ids, count, rows[:, 4], rows_of)
