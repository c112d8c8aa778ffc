"""Result files, and the same content in memory, as columns."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted, first_largest, starts_of
from twinbench.core.run import Run, Source
from twinbench.formats.files import is_path
from twinbench.kernels.backends import core_count
from twinbench.scorers.nlvd.batches import NO_ID, Batch
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.memory import memory_batches
from twinbench.scorers.nlvd.result_file import file_batches
from twinbench.scorers.nlvd.truth import Truth

SAMPLED_LINES = 20_000

_MOST_BOLD = 64  # far more than are drawn, since a protocol may leave some of the lines out
_MOST_WAITING = 32  # batches whose scores have yet to be stored


@dataclass(frozen=True)
class Results:
    """Blocks, their query lines and those lines' boxes, all in file order.

    A box on a negative query is wrong wherever it lies, so only its score is kept. The located
    lines, which also keep their coordinates, are those with boxes on a positive query; without
    ground truth, they are the first `SAMPLED_LINES` with boxes. For drawings, the few bold lines
    keep their top box: they are the negative ones with the highest scores, from the highest down.
    """

    block_image: Ints
    line_block: Ints
    line_text: Ints
    line_box_count: Ints
    line_is_unsorted: Bools  # whether a score in the line is above the one before it
    scores: Floats  # of every box, and then a 0 for the published protocol's dummy box
    located_line: Ints
    boxes: Floats  # (n, 4) as y1, x1, y2, x2, 1-based and inclusive; the located lines' only
    bold_start: Ints  # in the scores
    bold_boxes: Floats


def read_results(pred: Source, truth: Truth | None, run: Run) -> Results:
    """Read a result file, or ``{image_id: {text_id: rows}}`` with 0-based rows."""
    if run.options["box_format"] or run.options["box_scale"] != "pixels":
        message = (
            "box_format and box_scale are for records with an image_id and a text_id. Other"
            " results are always [y1, x1, y2, x2] in pixels, so leave both options out."
        )
        raise InputError("options:value", message)
    if is_path(pred):
        threads = run.options["threads"] or core_count()
        # After Ctrl-C, a notebook keeps the traceback, and would keep the file and its scanners.
        with closing(file_batches(pred, run)) as batches:
            return _collect(batches, truth, threads)
    return results_of(memory_batches(pred, truth, run), truth, run)


def results_of(batches: Iterable[Batch], truth: Truth | None, run: Run) -> Results:
    """Join lines that come from no result file, and whose boxes may well have decimals."""
    results = _collect(batches, truth, threads=1)
    if truth is not None:
        run.note("fractional-boxes", (results.boxes != np.floor(results.boxes)).any(axis=1))
    return results


def first_boxes(results: Results, lines: Ints) -> Ints:
    """Return the row of ``results.boxes`` at which each of these located lines starts."""
    starts = starts_of(results.line_box_count[results.located_line])
    return starts[np.searchsorted(results.located_line, lines)]


def answered_images(results: Results) -> Ints:
    """Return the distinct ids of the images that have a query line."""
    edges = np.searchsorted(results.line_block, np.arange(results.block_image.size + 1))
    return np.setdiff1d(results.block_image[np.diff(edges) > 0], NO_ID)


class _Growing:
    """A column that is written part by part.

    Parts that were joined at the end would need twice the memory. Here the spare room is never
    touched, so it takes none, and NumPy asks the system for large pages, which are quicker to get.
    """

    def __init__(self, dtype: type) -> None:
        self.size = 0
        self._room: NDArray[Any] = np.empty(0, dtype)

    def extend(self, part: NDArray[Any]) -> None:
        end = self.size + part.size
        if end > self._room.size:
            filled, self._room = self._room[: self.size], np.empty(4 * end, self._room.dtype)
            self._room[: self.size] = filled
        self._room[self.size : end] = part.ravel()
        self.size = end

    def finish(self) -> NDArray[Any]:
        self._room.resize(self.size, refcheck=False)
        return self._room


class _Boldest:
    """The lines with the highest scores so far, and their top boxes. The earlier wins a tie."""

    def __init__(self) -> None:
        self.start, self.rows = np.zeros(0, np.int64), np.zeros((0, 5))
        self._scores_before = 0

    def offer(self, batch: Batch, lines: Ints, are_sorted: bool, may_enter: Bools) -> None:
        """Take the next batch, and some marks on its query `lines`: only those `may_enter`."""
        before, count = self._scores_before, batch.box_count[lines]
        self._scores_before += batch.scores.size
        filled = np.flatnonzero(count)
        start = starts_of(count)[filled]
        top = batch.scores[start] if are_sorted else np.maximum.reduceat(batch.scores, start)
        to_beat = self.rows[-1, 4] if self.start.size == _MOST_BOLD else -np.inf
        new = np.flatnonzero((top > to_beat) & may_enter[filled])
        if not new.size:
            return
        new = np.sort(new[np.argsort(-top[new], kind="stable")[:_MOST_BOLD]])
        rows = batch.rows_of(lines[filled[new]])
        rows = rows[first_largest(new.repeat(count[filled[new]]), rows[:, 4])]
        rows, start = np.vstack([self.rows, rows]), np.append(self.start, before + start[new])
        kept = np.argsort(-rows[:, 4], kind="stable")[:_MOST_BOLD]
        self.start, self.rows = start[kept], rows[kept]


def _storing_scores(batches: Iterable[Batch], scores: _Growing, threads: int) -> Iterator[Batch]:
    """Yield the batches, and add their scores to the column; all are there once this has ended.

    The scores take most of the memory. Waiting for that can take as long as the scan, above all in
    a virtual machine, so it is left to a thread of its own.
    """
    waiting = deque[Future[None]]()
    with ThreadPoolExecutor(1) as pool:
        for batch in batches:
            if threads == 1:
                scores.extend(batch.scores)
            else:
                waiting.append(pool.submit(scores.extend, batch.scores))
            if len(waiting) > _MOST_WAITING:
                waiting.popleft().result()
            yield batch
    for stored in waiting:
        stored.result()


def _collect(batches: Iterable[Batch], truth: Truth | None, threads: int) -> Results:
    images, blocks, texts, counts, located = (_Growing(np.int64) for _ in range(5))
    unsorted, scores, boxes = _Growing(np.bool_), _Growing(np.float64), _Growing(np.float64)
    image, boldest = np.array([NO_ID]), _Boldest()
    for batch in _storing_scores(batches, scores, threads):
        line = np.flatnonzero(~batch.is_header)
        block = np.cumsum(batch.is_header)[line]
        # The lines before the batch's first header continue the last block.
        image = np.append(image[-1], batch.ids[batch.is_header])
        text, count = batch.ids[line], batch.box_count[line]
        has_rise = _have_rises(batch.scores, count)
        if truth is None:
            chosen = np.flatnonzero(count)[: SAMPLED_LINES - located.size]
        else:
            query = find_sorted(image, truth.images)[block] * ID_LIMIT + text
            is_positive = find_sorted(query, truth.positive) >= 0
            chosen = np.flatnonzero(is_positive & (count > 0))
            boldest.offer(batch, line, not has_rise.any(), ~is_positive & (query >= 0))
        located.extend(texts.size + chosen)
        blocks.extend(images.size - 1 + block)
        images.extend(image[1:])
        texts.extend(text)
        counts.extend(count)
        unsorted.extend(has_rise)
        boxes.extend(batch.rows_of(line[chosen])[:, :4])
    scores.extend(np.zeros(1))
    return Results(
        block_image=images.finish(),
        line_block=blocks.finish(),
        line_text=texts.finish(),
        line_box_count=counts.finish(),
        line_is_unsorted=unsorted.finish(),
        scores=scores.finish(),
        located_line=located.finish(),
        boxes=boxes.finish().reshape(-1, 4),
        bold_start=boldest.start,
        bold_boxes=boldest.rows[:, :4],
    )


def _have_rises(scores: Floats, count: Ints) -> Bools:
    rises = np.zeros(scores.size + 1, bool)
    np.greater(scores[1:], scores[:-1], out=rises[1:-1])
    starts = starts_of(count)
    rises[starts] = False
    return np.logical_or.reduceat(rises, starts) if rises.any() else np.zeros(count.size, bool)
