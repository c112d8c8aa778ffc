"""Decide what is scored: the entries, and the order of each one's boxes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import (
    Bools,
    Floats,
    Ints,
    expand,
    find_sorted,
    is_first,
    opens_run,
    starts_of,
)
from twinbench.core.run import Run
from twinbench.kernels.backends import slices
from twinbench.kit.boxes import iou as box_iou
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.results import Results, first_boxes
from twinbench.scorers.nlvd.truth import Truth, asked_counts

_SLICE_ROWS = 1 << 14  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Entries:
    """The scored queries in block order, and how the positive ones' boxes meet the truth.

    Each entry has its own copy of its query's true boxes, since a repeated line may claim them
    again. The boxes are those of the positive entries only, in the order that they are matched.
    A pair is one such box with one copy from the same entry.
    """

    block: Ints
    line: Ints  # in the results, or -1 for an entry that was added
    image_index: Ints
    text: Ints
    score_start: Ints  # in the results' scores
    box_count: Ints
    truth_count: Ints
    box_entry: Ints
    box_rank: Ints  # from 0, within the entry
    box_position: Ints  # from 0, within the line
    copy_entry: Ints
    copy_truth: Ints
    pair_box: Ints
    pair_copy: Ints
    pair_iou: Floats
    pair_top: Floats  # the first row of the pair's overlap


def select_entries(truth: Truth, results: Results, run: Run) -> Entries:
    """Keep the lines that count, and add the queries that have none.

    The naive twins are `completed` (published) and `one_per_query` in tests/naive/nlvd.py.
    """
    block, line, text, box_count, block_image = _scored_queries(truth, results, run)
    # An added entry's dummy box has the last score.
    score_start = np.append(starts_of(results.line_box_count), results.scores.size - 1)[line]
    is_unsorted = np.append(results.line_is_unsorted, False)[line]
    run.note("file-order", np.count_nonzero(is_unsorted))

    # A line with boxes that was not located is known to be negative, and nearly all are such.
    may_be_positive = np.append(results.line_box_count == 0, True)
    may_be_positive[results.located_line] = True
    tried = np.flatnonzero(may_be_positive[line])
    place = find_sorted(block_image[block[tried]] * ID_LIMIT + text[tried], truth.positive)
    positive, place = tried[place >= 0], place[place >= 0]
    copy_count = truth.box_count[place]
    if not copy_count.any():
        message = (
            "No scored query has a true box, so there is no score. Check that the results answer"
            " the queries of this level and these annotations."
        )
        raise InputError("nlvd:noPositives", message)
    copy_owner, copy_truth = expand(truth.box_start[place], copy_count)

    owner, box_rank = expand(np.zeros_like(positive), box_count[positive])
    box_entry, position = positive[owner], box_rank
    if not run.has("file-order"):
        box, position = np.flatnonzero(is_unsorted[box_entry]), box_rank.copy()
        scores = results.scores[score_start[box_entry[box]] + position[box]]
        position[box] = position[box[np.lexsort((-scores, owner[box]))]]

    pair_box, pair_copy = expand(starts_of(copy_count)[owner], copy_count[owner])
    is_read = (line[positive] >= 0) & (box_count[positive] > 0)
    first_row = np.full(positive.size, -1)
    first_row[is_read] = first_boxes(results, line[positive[is_read]])
    pair_iou, pair_top = np.empty((2, pair_box.size))
    for part in slices(pair_box.size, _SLICE_ROWS):
        row = first_row[owner[pair_box[part]]] + position[pair_box[part]]
        true_boxes = truth.boxes.take(copy_truth[pair_copy[part]], axis=0)
        pair_iou[part], pair_top[part] = _overlaps(results.boxes, row, true_boxes)
    truth_count = np.zeros(line.size, np.int64)
    truth_count[positive] = copy_count
    return Entries(
        block=block,
        line=line,
        image_index=block_image[block],
        text=text,
        score_start=score_start,
        box_count=box_count,
        truth_count=truth_count,
        box_entry=box_entry,
        box_rank=box_rank,
        box_position=position,
        copy_entry=positive[copy_owner],
        copy_truth=copy_truth,
        pair_box=pair_box,
        pair_copy=pair_copy,
        pair_iou=pair_iou,
        pair_top=pair_top,
    )


def _overlaps(boxes: Floats, row: Ints, true_boxes: Floats) -> tuple[Floats, Floats]:
    """Return the IoU and the top of each pair's overlap. Row -1 is the dummy box, all zeros."""
    predicted = boxes.take(row, axis=0) if len(boxes) else np.zeros((row.size, 4))
    predicted[row < 0] = 0
    top = np.maximum(predicted[:, 0], true_boxes[:, 0])
    return box_iou(predicted, true_boxes, inclusive=True), top


def _scored_queries(truth: Truth, results: Results, run: Run) -> tuple[Ints, ...]:
    """Return each entry's block, line, text id and number of boxes, and each block's image.

    Where the entries are just the lines, as is usual, they share the results' columns.
    """
    block_image = find_sorted(results.block_image, truth.images)
    is_known = (block_image >= 0)[results.line_block]
    known = slice(None) if is_known.all() else is_known
    block, text = results.line_block[known], results.line_text[known]
    line, box_count = np.flatnonzero(is_known), results.line_box_count[known]
    query = (block_image * ID_LIMIT)[block] + text
    run.note("empty-answers", np.sum(find_sorted(query[box_count == 0], truth.positive) >= 0))
    if _is_complete(truth, query, block_image):
        return block, line, text, box_count, block_image

    asked_place = find_sorted(query, truth.asked)
    asked = asked_place >= 0
    is_answered = np.zeros(truth.asked.size, bool)
    is_answered[asked_place[asked]] = True
    # Where each line answers a query of its own, none needs to be looked for twice.
    first = asked if np.count_nonzero(is_answered) == query.size else is_first(query)
    run.note("repeated-lines", np.count_nonzero(~first))
    run.note("extra-queries", np.count_nonzero(~asked))
    if not run.has("repeated-lines"):
        block = _first_block_of_image(truth, query, block)[block_image][block]
    added_block, added_query, has_dummy = _unanswered(
        truth, query, asked_place, is_answered, block, run
    )
    kept = (first | run.has("repeated-lines")) & (asked | run.has("extra-queries"))

    if kept.all() and not added_query.size and (block[1:] >= block[:-1]).all():
        return block, line, text, box_count, block_image
    # An image that has no block gets one after all others.
    block_image = np.resize(block_image, max(block_image.size, added_block.max(initial=-1) + 1))
    block_image[added_block] = added_query // ID_LIMIT
    block = np.append(block[kept], added_block)
    order = np.argsort(block, kind="stable")
    return (
        block[order],
        np.append(line[kept], np.full(added_query.size, -1))[order],
        np.append(text[kept], added_query % ID_LIMIT)[order],
        np.append(box_count[kept], has_dummy)[order],
        block_image,
    )


def _is_complete(truth: Truth, query: Ints, block_image: Ints) -> bool:
    """Tell whether each query has one line and no image has two blocks, so that nothing is noted.

    Sorting the queries is several times quicker than searching for each.
    """
    if query.size != truth.asked.size or not is_first(block_image[block_image >= 0]).all():
        return False
    return np.array_equal(np.sort(query), truth.asked)


def _first_block_of_image(truth: Truth, query: Ints, block: Ints) -> Ints:
    """Return each image's first block that has a line, or -1."""
    opening = np.flatnonzero(opens_run(block))
    image, first = np.unique(query[opening] // ID_LIMIT, return_index=True)
    first_block = np.full(truth.images.size, -1)
    first_block[image] = block[opening[first]]
    return first_block


def _unanswered(
    truth: Truth,
    query: Ints,
    asked_place: Ints,
    is_answered: Bools,
    block: Ints,
    run: Run,
) -> tuple[Ints, Ints, Ints]:
    """Return the block, the query and the number of dummy boxes of each entry to add."""
    first_block = _first_block_of_image(truth, query, block)
    asked_count = asked_counts(truth)
    answered = np.repeat(first_block >= 0, asked_count)
    absent_count = np.sum((asked_count > 0) & (first_block < 0))
    run.note("missing-images", absent_count, total=np.count_nonzero(asked_count))

    level = run.options["level"]
    if level and run.has("missing-queries"):
        # The published tool completes each block by itself, also where an image has several.
        opening = np.flatnonzero(opens_run(block))
        blocks, first = np.unique(block[opening], return_index=True)
        image = query[opening[first]] // ID_LIMIT
        list_start, list_count = starts_of(asked_count)[image], asked_count[image]
        list_end = np.cumsum(list_count)
        # With the blocks' query lists end to end, a block's shift leads to its own list.
        shift = np.zeros(block.max(initial=-1) + 1, np.int64)
        shift[blocks] = list_end - list_count - list_start
        lacks = np.ones(list_count.sum(), bool)
        for part in slices(block.size, _SLICE_ROWS):
            lacks[(asked_place[part] + shift[block[part]])[asked_place[part] >= 0]] = False
        place = np.flatnonzero(lacks)
        added_block = blocks[np.searchsorted(list_end, place, "right")]
        added = truth.asked[place - shift[added_block]]
        has_dummy = find_sorted(added, truth.positive) >= 0
    else:
        added = truth.asked[answered & ~is_answered]
        added_block, has_dummy = first_block[added // ID_LIMIT], np.zeros(added.size, bool)
    run.note("missing-queries", added.size)
    if not level and run.has("missing-queries"):
        added_block, added, has_dummy = added_block[:0], added[:0], has_dummy[:0]

    absent = truth.asked[~answered & (not run.has("missing-images"))]
    return (
        np.concatenate([added_block, block.max(initial=-1) + 1 + absent // ID_LIMIT]),
        np.concatenate([added, absent]),
        np.concatenate([has_dummy, np.zeros(absent.size, np.int64)]),
    )
