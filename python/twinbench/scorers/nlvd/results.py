"""Result files, and the same content in memory, as columns."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, find_sorted, starts_of
from twinbench.core.run import Run, Source
from twinbench.formats.files import is_path
from twinbench.scorers.nlvd.batches import NO_ID, Batch
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.memory import memory_batches
from twinbench.scorers.nlvd.result_file import file_batches
from twinbench.scorers.nlvd.truth import Truth

SAMPLED_LINES = 20_000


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


def read_results(pred: Source, truth: Truth | None, run: Run) -> Results:
    """Read a result file, or ``{image_id: {text_id: rows}}`` with 0-based rows."""
    if run.options["box_format"] or run.options["box_scale"] != "pixels":
        message = (
            "box_format and box_scale are for records with an image_id and a text_id. Other"
            " results are always [y1, x1, y2, x2] in pixels, so leave both options out."
        )
        raise InputError("options:value", message)
    if is_path(pred):
        return _collect(file_batches(pred, run), truth)
    return results_of(memory_batches(pred, truth, run), truth, run)


def results_of(batches: Iterable[Batch], truth: Truth | None, run: Run) -> Results:
    """Join lines that come from no result file, and whose boxes may well have decimals."""
    results = _collect(batches, truth)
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


def _collect(batches: Iterable[Batch], truth: Truth | None) -> Results:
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
