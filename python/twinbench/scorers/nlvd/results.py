"""Result files, and the same content in memory, as columns."""

from __future__ import annotations

import os
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, expand, find_sorted, starts_of
from twinbench.core.progress import progress
from twinbench.core.run import Run, Source
from twinbench.formats.compression import GZIP_MARK
from twinbench.formats.files import PathLike, is_file
from twinbench.formats.text import read_chunks
from twinbench.kernels import scan
from twinbench.kernels.backends import Choice, choose
from twinbench.scorers.nlvd.ids import ID_LIMIT, are_ids
from twinbench.scorers.nlvd.truth import Truth

SAMPLED_LINES = 20_000

_BATCH_BOXES = 100_000


@dataclass(frozen=True)
class Results:
    """Blocks, their query lines and those lines' boxes, all in file order.

    A box on a negative query is wrong wherever it lies, so only its score is kept. The located
    lines, which also keep their coordinates, are those with boxes on a positive query; without
    ground truth, they are the first `SAMPLED_LINES` with boxes.
    """

    block_image: Ints
    line_block: Ints
    line_text: Ints
    line_box_count: Ints
    line_is_unsorted: Bools  # whether a score in the line is above the one before it
    scores: Floats  # of every box, and then a 0 for the published protocol's dummy box
    located_line: Ints
    boxes: Floats  # (n, 4) as y1, x1, y2, x2, 1-based and inclusive; the located lines' only


@dataclass(frozen=True)
class _Batch:
    """Some consecutive lines, of which the first may belong to an earlier batch's block."""

    is_header: Bools
    ids: Ints
    box_count: Ints
    scores: Floats
    rows_of: Callable[[Ints], Floats]  # the 1-based (n, 5) rows of the lines with these indexes


def read_results(pred: Source, truth: Truth | None, run: Run) -> Results:
    """Read a result file, or ``{image_id: {text_id: rows}}`` with 0-based rows."""
    if isinstance(pred, str | os.PathLike):
        choice = choose(run.options["backend"], run.options["threads"])
        return _collect(_file_batches(pred, choice, run), truth)
    return _collect(_dict_batches(pred), truth)


def first_boxes(results: Results, lines: Ints) -> Ints:
    """Return the row of ``results.boxes`` at which each of these located lines starts."""
    starts = starts_of(results.line_box_count[results.located_line])
    return starts[np.searchsorted(results.located_line, lines)]


def answered_images(results: Results) -> Ints:
    """Return the distinct ids of the images that have a query line."""
    edges = np.searchsorted(results.line_block, np.arange(results.block_image.size + 1))
    return np.unique(results.block_image[np.diff(edges) > 0])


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


def _collect(batches: Iterable[_Batch], truth: Truth | None) -> Results:
    # These grow in place, where joining the batches at the end would need twice the memory.
    images, blocks, texts, counts, located = (array("q") for _ in range(5))
    unsorted, scores, boxes = array("b"), array("d"), array("d")
    for batch in batches:
        line = np.flatnonzero(~batch.is_header)
        block = np.cumsum(batch.is_header)[line]
        # The lines before the batch's first header continue the last block.
        image = np.append(images[-1] if images else -1, batch.ids[batch.is_header])
        text, count = batch.ids[line], batch.box_count[line]
        if truth is None:
            chosen = np.flatnonzero(count)[: SAMPLED_LINES - len(located)]
        else:
            query = find_sorted(image, truth.images)[block] * ID_LIMIT + text
            chosen = np.flatnonzero((find_sorted(query, truth.positive) >= 0) & (count > 0))
        parts = (
            (located, len(texts) + chosen),
            (blocks, len(images) - 1 + block),
            (images, image[1:]),
            (texts, text),
            (counts, count),
            (unsorted, _have_rises(batch.scores, count)),
            (scores, batch.scores),
            (boxes, batch.rows_of(line[chosen])[:, :4]),
        )
        for column, part in parts:
            column.frombytes(part.tobytes())
    scores.append(0.0)
    return Results(
        block_image=np.frombuffer(images, np.int64),
        line_block=np.frombuffer(blocks, np.int64),
        line_text=np.frombuffer(texts, np.int64),
        line_box_count=np.frombuffer(counts, np.int64),
        line_is_unsorted=np.frombuffer(unsorted, bool),
        scores=np.frombuffer(scores),
        located_line=np.frombuffer(located, np.int64),
        boxes=np.frombuffer(boxes).reshape(-1, 4),
    )


def _have_rises(scores: Floats, count: Ints) -> Bools:
    rises = np.zeros(scores.size + 1, bool)
    np.greater(scores[1:], scores[:-1], out=rises[1:-1])
    starts = starts_of(count)
    rises[starts] = False
    return np.logical_or.reduceat(rises, starts)


def _file_batches(path: PathLike, choice: Choice, run: Run) -> Iterator[_Batch]:
    """Yield the lines that can be used, and note or refuse the others."""
    lines_before, inside_block, faults, has_header = 0, False, 0, False
    most_faults = limit("malformed_lines")
    with progress(f"Reading {Path(path).name}", _plain_size(path)) as advance:
        for chunk in read_chunks(path, run):
            lines = scan.scan_lines(chunk, 5, choice)
            has_colon = lines.kind >= scan.MALFORMED
            is_header = has_colon & (np.frombuffer(chunk, np.uint8)[lines.start] > ord(" "))
            used = has_colon & (inside_block | np.logical_or.accumulate(is_header))
            is_blank = lines.kind == scan.BLANK
            numbers = range(lines_before + 1, lines_before + 1 + used.size)
            run.note("skipped-lines", ~used & ~is_blank, numbers)
            run.note("blank-lines", is_blank, numbers)

            label = lines.label
            is_id = (label >= 0) & (label < ID_LIMIT) & (label == np.floor(label))
            sound = (lines.kind == scan.SOUND) & is_id & ~(is_header & (lines.row_count > 0))
            faulty = np.flatnonzero(used & ~sound)[: most_faults - faults]
            fault = partial(_fault, path, chunk, lines.start[faulty], lines_before + 1 + faulty)
            run.refuse("nlvd:resultLine", faulty.size, fault)
            faults += faulty.size
            if faults == most_faults:
                message = f"{path} was not read beyond its first {faults} malformed lines."
                raise InputError("limit:faults", message)
            run.note("decimal-coordinates", lines.fractional_rows[used & sound].sum())

            # In a check, the header of the first lines may have been malformed and dropped.
            kept = sound & (has_header | np.logical_or.accumulate(is_header & sound))
            yield _batch_of(lines, is_header, kept)
            lines_before += used.size
            inside_block |= bool(used.any())
            has_header |= bool(kept.any())
            advance(len(chunk))


def _plain_size(path: PathLike) -> int | None:
    """Return the size of the text, unless it is compressed or comes through a pipe."""
    if not is_file(path):
        return None
    try:
        with Path(path).open("rb") as file:
            return None if file.read(2) == GZIP_MARK else Path(path).stat().st_size
    except OSError:
        return None  # Reading the text will name the cause.


def _batch_of(lines: scan.Lines, is_header: Bools, kept: Bools) -> _Batch:
    index, scores = np.flatnonzero(kept), lines.last_numbers
    return _Batch(
        is_header=is_header[index],
        ids=lines.label[index].astype(np.int64),
        box_count=lines.row_count[index],
        scores=scores if kept.all() else scores[np.repeat(kept, lines.row_count)],
        rows_of=lambda chosen: lines.rows_of(index[chosen]),
    )


def _fault(path: PathLike, chunk: bytes, starts: Ints, numbers: Ints, k: int) -> str:
    """Word the fault of the k-th of the lines with these offsets and line numbers."""
    line = chunk[starts[k] : chunk.index(b"\n", starts[k])]
    wanted = (
        "an image header, such as '7:'. Query lines start with a tab or a space"
        if line[0] > ord(" ")
        else "a query line, such as '3: [y1, x1, y2, x2, score]'. Each box needs five finite"
        " numbers, written with decimal points"
    )
    shown = re.sub(rb"[^\t -~]", b"?", line).strip()[:80].decode()
    return (
        f"{path}, line {numbers[k]}: '{shown}' is not {wanted}, and ids are whole numbers"
        f" from 0 to {ID_LIMIT - 1}."
    )


def _dict_batches(pred: Any) -> Iterator[_Batch]:
    """Yield the lines of ``{image_id: {text_id: rows}}``, whose rows are 0-based."""
    if not isinstance(pred, Mapping) or not all(map(_are_answers, pred.values())):
        message = "The prediction must be a path or a dict {image_id: {text_id: rows}}."
        raise InputError("nlvd:prediction", message)
    is_header: list[bool] = []
    ids: list[Any] = []
    counts: list[int] = []
    tables: list[Floats] = []
    box_total = 0
    with progress("Reading the prediction", len(pred)) as advance:
        for done, (image_id, answers) in enumerate(pred.items(), 1):
            pairs = answers.items() if isinstance(answers, Mapping) else answers
            text_ids, given = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
            table = stack_arrays(given)
            if table is None or not np.isfinite(table).all():
                given = [_rows(image_id, *pair) for pair in pairs]
                table = np.concatenate([np.empty((0, 5)), *given])
            is_header += [True] + [False] * len(given)
            ids += [image_id, *text_ids]
            counts += [0, *map(len, given)]
            tables.append(table)
            box_total += len(table)
            if box_total >= _BATCH_BOXES or done == len(pred):
                rows, count = np.concatenate(tables), np.array(counts, np.int64)
                rows_of = partial(_rows_in_table, rows, count)
                yield _Batch(np.array(is_header), _checked_ids(ids), count, rows[:, 4], rows_of)
                is_header, ids, counts, tables, box_total = [], [], [], [], 0
            advance()


def _rows_in_table(rows: Floats, count: Ints, lines: Ints) -> Floats:
    return to_one_based(rows[expand(starts_of(count)[lines], count[lines])[1]])


def _checked_ids(ids: list[Any]) -> Ints:
    try:
        numbers = np.array(ids, float)
    except (TypeError, ValueError):
        numbers = np.array([np.nan])
    if not are_ids(numbers):
        message = f"The prediction's ids must be whole numbers from 0 to {ID_LIMIT - 1}."
        raise InputError("nlvd:prediction", message)
    return numbers.astype(np.int64)


def _are_answers(answers: Any) -> bool:
    """A list of (text id, rows) may stand for the dict, since it can repeat an id as a file can."""
    return isinstance(answers, Mapping) or (
        isinstance(answers, list | tuple)
        and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in answers)
    )


def _rows(image_id: Any, text_id: Any, given: Any) -> Floats:
    try:
        rows = np.atleast_2d(np.asarray(given, float))
        if not rows.size or (rows.shape[1:] == (5,) and np.isfinite(rows).all()):
            return rows.reshape(-1, 5)
    except (TypeError, ValueError):
        pass
    message = (
        f"Image {image_id}, text {text_id}: boxes must be rows of five finite numbers,"
        " [y1, x1, y2, x2, score]."
    )
    raise InputError("nlvd:prediction", message)
