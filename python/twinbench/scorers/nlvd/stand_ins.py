"""Count the blocks and lines whose ids cannot be read as wrong answers.

The published protocol leaves out what is not answered, so dropping them would raise the score.
Each stands for an image, or a query of its block, that has no answer, and all its boxes are wrong.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from twinbench.core.groups import Bools, Ints, find_sorted, place_in_run
from twinbench.scorers.nlvd.batches import NO_ID, wrong_rows
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.results import Results, answered_images
from twinbench.scorers.nlvd.truth import Truth, asked_counts, listed_texts

_EXTRA_TEXT = ID_LIMIT - 1  # for a line whose block lacks none, which makes it an extra query


def with_stand_ins(results: Results, truth: Truth) -> Results:
    """Give those blocks and lines their ids. A block for which no image is left keeps `NO_ID`."""
    image, text = results.block_image, results.line_text
    if NO_ID not in image and NO_ID not in text:
        return results
    is_wrong = (image == NO_ID)[results.line_block] | (text == NO_ID)
    image, text = image.copy(), text.copy()
    edges = np.searchsorted(results.line_block, np.arange(image.size + 1))

    blocks = np.flatnonzero((image == NO_ID) & (np.diff(edges) > 0))
    lacking = _lacking_images(results, truth)
    image[blocks[: lacking.size]] = lacking[: blocks.size]
    for block in np.unique(results.line_block[text == NO_ID]).tolist():
        own = text[edges[block] : edges[block + 1]]
        lines = np.flatnonzero(own == NO_ID)
        lacking = _lacking_texts(listed_texts(truth, image[block]), own)
        own[lines] = np.append(lacking, np.full(lines.size, _EXTRA_TEXT))[: lines.size]
    return _located(replace(results, block_image=image, line_text=text), is_wrong, truth)


def _lacking_images(results: Results, truth: Truth) -> Ints:
    """Return the images that are asked something and have no line, in the dataset's order."""
    order = np.array([*dict.fromkeys(truth.order)], np.int64)
    is_asked = np.isin(order, truth.images[asked_counts(truth) > 0])
    return order[is_asked & ~np.isin(order, answered_images(results))]


def _lacking_texts(listed: Ints, answered: Ints) -> Ints:
    """Return the ids that are `listed` more often than they are `answered`, in that order."""
    by_id, answered = np.argsort(listed, kind="stable"), np.sort(answered)
    earlier = np.empty_like(listed)
    earlier[by_id] = place_in_run(listed[by_id])
    lines = np.searchsorted(answered, listed, "right") - np.searchsorted(answered, listed)
    return listed[earlier >= lines]


def _located(results: Results, is_wrong: Bools, truth: Truth) -> Results:
    """Give coordinates that match nothing to the wrong lines that now answer a positive query."""
    count, before = results.line_box_count, results.located_line
    query = find_sorted(results.block_image, truth.images)[results.line_block] * ID_LIMIT
    is_positive = find_sorted(query + results.line_text, truth.positive) >= 0
    located = np.flatnonzero(is_positive & (count > 0))
    is_read = np.repeat(~is_wrong[located], count[located])
    boxes = wrong_rows(np.zeros(is_read.size))[:, :4]
    boxes[is_read] = results.boxes[np.repeat(~is_wrong[before], count[before])]
    return replace(results, located_line=located, boxes=boxes)
