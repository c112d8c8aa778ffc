"""Decide what is scored: the entries, and the order of each one's boxes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench._boxes import pixel_iou
from twinbench._errors import InputError
from twinbench._evaluate import Quirks
from twinbench._groups import Floats, Ints, expand, find_sorted, is_first, starts_of
from twinbench._notes import Notes
from twinbench.nlvd._results import Results
from twinbench.nlvd._truth import ID_LIMIT, Truth


@dataclass(frozen=True)
class Entries:
    """The scored queries in block order, and their boxes end to end.

    Each entry has its own copy of its query's true boxes, since a repeated line may claim them
    again. A pair is one predicted box with one copy from the same entry.
    """

    block: Ints
    image_index: Ints
    text: Ints
    box_count: Ints
    truth_count: Ints
    scores: Floats
    copy_entry: Ints
    copy_truth: Ints
    pair_box: Ints
    pair_copy: Ints
    pair_iou: Floats
    pair_top: Floats  # the first row of the pair's overlap


def select_entries(
    truth: Truth, results: Results, level: int, quirks: Quirks, notes: Notes
) -> Entries:
    """Keep the lines that count, and add the queries that have none."""
    block_image = find_sorted(results.block_image, truth.images)
    line = np.flatnonzero(block_image[results.line_block] >= 0)
    block = results.line_block[line]
    query = block_image[block] * ID_LIMIT + results.line_text[line]

    first, asked = is_first(query), find_sorted(query, truth.asked) >= 0
    notes.add("repeated-lines", np.sum(~first))
    notes.add("extra-queries", np.sum(~asked))
    is_empty = results.line_box_count[line] == 0
    notes.add("empty-answers", np.sum(find_sorted(query[is_empty], truth.positive) >= 0))
    if "repeated-lines" not in quirks:
        block = _first_block_of_image(truth, query, block)[query // ID_LIMIT]
    added_block, added_query, has_dummy = _unanswered(truth, query, block, level, quirks, notes)
    kept = (first | ("repeated-lines" in quirks)) & (asked | ("extra-queries" in quirks))

    # The dummy box lies after the last box of the results.
    box_start = starts_of(results.line_box_count)[line[kept]]
    box_start = np.concatenate([box_start, np.full(added_query.size, results.scores.size)])
    box_count = np.concatenate([results.line_box_count[line[kept]], has_dummy])
    block = np.concatenate([block[kept], added_block])
    query = np.concatenate([query[kept], added_query])
    order = np.argsort(block, kind="stable")
    block, query, box_count = block[order], query[order], box_count[order]

    box_entry, row = expand(box_start[order], box_count)
    scores = np.append(results.scores, 0.0)[row]
    rises = (scores[1:] > scores[:-1]) & (box_entry[1:] == box_entry[:-1])
    unsorted = np.unique(box_entry[1:][rises])
    notes.add("file-order", unsorted.size)
    if "file-order" not in quirks:
        entry, box = expand(starts_of(box_count)[unsorted], box_count[unsorted])
        by_score = box[np.lexsort((-scores[box], entry))]
        row[box], scores[box] = row[by_score], scores[by_score]

    place = find_sorted(query, truth.positive)
    truth_count = np.where(place >= 0, truth.box_count[place], 0)
    if not truth_count.any():
        message = (
            "No scored query has a true box, so there is no score. Check that the results answer"
            " the queries of this level and these annotations."
        )
        raise InputError("nlvd:noPositives", message)
    copy_entry, copy_truth = expand(truth.box_start[place], truth_count)
    positive_box = np.flatnonzero((truth_count > 0)[box_entry])
    entry = box_entry[positive_box]
    pair, pair_copy = expand(starts_of(truth_count)[entry], truth_count[entry])
    predicted = _boxes_at(results, row[positive_box])[pair]
    true = truth.boxes[copy_truth[pair_copy]]
    return Entries(
        block=block,
        image_index=query // ID_LIMIT,
        text=query % ID_LIMIT,
        box_count=box_count,
        truth_count=truth_count,
        scores=scores,
        copy_entry=copy_entry,
        copy_truth=copy_truth,
        pair_box=positive_box[pair],
        pair_copy=pair_copy,
        pair_iou=pixel_iou(predicted, true),
        pair_top=np.maximum(predicted[:, 0], true[:, 0]),
    )


def _boxes_at(results: Results, rows: Ints) -> Floats:
    boxes = np.zeros((rows.size, 4))
    is_real = rows < results.scores.size
    boxes[is_real] = results.boxes[rows[is_real]]
    return boxes


def _first_block_of_image(truth: Truth, query: Ints, block: Ints) -> Ints:
    """Return each image's first block that has a line, or -1."""
    image, line = np.unique(query // ID_LIMIT, return_index=True)
    first_block = np.full(truth.images.size, -1)
    first_block[image] = block[line]
    return first_block


def _unanswered(
    truth: Truth, query: Ints, block: Ints, level: int, quirks: Quirks, notes: Notes
) -> tuple[Ints, Ints, Ints]:
    """Return the block, the query and the number of dummy boxes of each entry to add."""
    first_block = _first_block_of_image(truth, query, block)
    asked_image = truth.asked // ID_LIMIT
    asked_count = np.bincount(asked_image, minlength=truth.images.size)
    answered = first_block[asked_image] >= 0
    absent_count = np.sum((asked_count > 0) & (first_block < 0))
    notes.add("missing-images", absent_count, total=np.count_nonzero(asked_count))

    if level and "missing-queries" in quirks:
        # The published tool completes each block by itself, also where an image has several.
        blocks, line = np.unique(block, return_index=True)
        image = query[line] // ID_LIMIT
        owner, place = expand(starts_of(asked_count)[image], asked_count[image])
        wanted = blocks[owner] * ID_LIMIT + truth.asked[place] % ID_LIMIT
        lacks = find_sorted(wanted, np.unique(block * ID_LIMIT + query % ID_LIMIT)) < 0
        added_block, added = blocks[owner[lacks]], truth.asked[place[lacks]]
        has_dummy = find_sorted(added, truth.positive) >= 0
    else:
        added = truth.asked[answered & (find_sorted(truth.asked, np.unique(query)) < 0)]
        added_block, has_dummy = first_block[added // ID_LIMIT], np.zeros(added.size, bool)
    notes.add("missing-queries", added.size)
    if not level and "missing-queries" in quirks:
        added_block, added, has_dummy = added_block[:0], added[:0], has_dummy[:0]

    absent = truth.asked[~answered & ("missing-images" not in quirks)]
    return (
        np.concatenate([added_block, block.max(initial=-1) + 1 + absent // ID_LIMIT]),
        np.concatenate([added, absent]),
        np.concatenate([has_dummy, np.zeros(absent.size, np.int64)]),
    )
