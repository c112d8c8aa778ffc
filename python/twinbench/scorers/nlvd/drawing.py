"""Draw a query with the boxes that show one cause."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from twinbench.core.groups import Floats, Ints
from twinbench.kit.boxes import iou as box_iou
from twinbench.kit.drawings import Drawing, Layer
from twinbench.scorers.nlvd.batches import are_set_aside
from twinbench.scorers.nlvd.breakdown import Matches, coordinates
from twinbench.scorers.nlvd.ids import ID_LIMIT
from twinbench.scorers.nlvd.truth import Truth, phrases_of, query_names

_MOST_BOXES = 5
_MOST_REGIONS = 3
_MOST_SCORES = 10

_SET_ASIDE = "A box could not be used, so it counts as wrong."
_REMARKS = {
    "loose box": "it overlaps the true box too little",
    "box elsewhere": "it fits no described region",
    "top edge": "the published tool takes that as 0, since the overlap starts at row -1",
}


def draw(matches: Matches, row: int, cause: str) -> Drawing:
    """Draw one of a cause's rows.

    That is a box, but an entry of the matches if the cause is about true boxes, and an entry of the
    detections if the phrase is absent.
    """
    if cause == "box for an absent phrase":
        return _absent(matches, row)
    truth, is_about_truth = matches.truth, cause in ("no answer", "empty true box")
    entry = row if is_about_truth else int(matches.box_entry[row])
    image, text = int(matches.image_index[entry]), int(matches.text[entry])
    start = np.searchsorted(matches.box_entry, entry)
    boxes = start + np.arange(matches.box_count[entry] * (matches.first_row[entry] >= 0))
    copies = np.flatnonzero(matches.copy_entry == entry)
    true = truth.boxes[matches.copy_truth[copies]]
    is_faint = np.isin(copies, matches.copy[boxes[matches.correct[boxes]]]) & is_about_truth
    layers = [_layer("truth", true[~is_faint]), _layer("truth", true[is_faint], is_faint=True)]
    facts = _facts(matches.score[boxes])

    if is_about_truth:
        shown, caption = boxes[:_MOST_BOXES], _truth_caption(cause, boxes.size, len(true))
    else:
        shown, remark = np.array([row]), _REMARKS.get(cause, "")
        if cause == "another described object":
            texts, regions = _regions(truth, image)
            regions, texts = regions[texts != text], texts[texts != text]
            ious = box_iou(coordinates(matches, shown), regions, inclusive=True)
            other = np.argmax(ious, keepdims=True)
            (facts["found instead"],) = _wording(truth, texts[other])
            layers.append(_layer("context", regions[other], [facts["found instead"]]))
            remark = f"it fits another phrase's region, with IoU {ious.max():.2f}"
        elif cause == "duplicate box":
            (found,) = boxes[matches.correct[boxes] & (matches.copy[boxes] == matches.copy[row])]
            shown = np.append(shown, found)
            remark = f"the one with {_figures(matches, found)} has already found that true box"
        elif cause == "right box ranked low":
            later = boxes[boxes != row]
            shown = np.append(shown, later[np.argmax(matches.iou[later])])
            remark = f"it is ranked above one with {_figures(matches, shown[1])}"
        caption = f"A box has {_figures(matches, row)}: {remark}."
        if are_set_aside(coordinates(matches, shown[:1])).any():
            caption = _SET_ASIDE

    # Far boxes would shrink a small, loose one until its fault could not be seen.
    others = boxes[: 0 if cause == "loose box" else _MOST_BOXES]
    others = others[~np.isin(others, shown)]
    layers.append(_predicted(coordinates(matches, shown), matches.score[shown]))
    layers.append(_predicted(coordinates(matches, others)))
    return _named(truth, int(truth.images[image]), text, layers, caption, facts)


def _absent(matches: Matches, entry: int) -> Drawing:
    truth, detections = matches.truth, matches.detections
    image = int(detections.entry_image[entry])
    text = int(detections.phrase_text[detections.entry_phrase[entry]])
    start = detections.entry_score_start[entry]
    scores = detections.results.scores[start : start + int(detections.entry_box_count[entry])]
    texts, regions = _regions(truth, int(np.searchsorted(truth.images, image)))
    box = detections.results.bold_boxes[detections.results.bold_start == start]
    # The regions that the box overlaps most may be what it was taken for.
    shown = np.argsort(-box_iou(box, regions, inclusive=True), kind="stable")[:_MOST_REGIONS]
    layers = [
        _layer("context", regions[shown], _wording(truth, texts[shown])),
        _predicted(box, scores.max(keepdims=True)),
    ]
    caption = f"A box has score {scores.max():.3g}, but no region of the image has this phrase."
    caption = _SET_ASIDE if are_set_aside(box).any() else caption
    return _named(truth, image, text, layers, caption, _facts(scores))


def _named(
    truth: Truth, image: int, text: int, layers: list[Layer], caption: str, facts: dict[str, str]
) -> Drawing:
    (item,) = query_names(truth, np.array([image]), np.array([text]))
    picture = Path(truth.picture_folder, f"{image}.jpg") if truth.picture_folder else None
    return Drawing(layers, caption, picture, item=item, facts=facts)


def _truth_caption(cause: str, box_count: int, true_count: int) -> str:
    if cause == "empty true box":
        return "A true box has no area, so no box can overlap it."
    if not box_count:
        return "The query has no box."
    return f"Of the query's {true_count} true boxes, some have no box left to answer them."


def _regions(truth: Truth, image_index: int) -> tuple[Ints, Floats]:
    """Return the text ids and the boxes of an image's regions."""
    ends = np.searchsorted(truth.positive, [image_index * ID_LIMIT, (image_index + 1) * ID_LIMIT])
    own = slice(*ends)
    texts = np.repeat(truth.positive[own] % ID_LIMIT, truth.box_count[own])
    return texts, truth.boxes[truth.box_count[: ends[0]].sum() + np.arange(texts.size)]


def _facts(scores: Floats) -> dict[str, str]:
    listed = ", ".join(_numbers(scores[:_MOST_SCORES]) + ["..."] * (scores.size > _MOST_SCORES))
    return {"scores": listed} if listed else {}


def _wording(truth: Truth, texts: Ints) -> list[str]:
    """Return the phrases, or their ids where the annotations have none."""
    return [words or f"text {k}" for k, words in zip(texts, phrases_of(truth, texts), strict=True)]


def _figures(matches: Matches, box: int) -> str:
    return f"score {matches.score[box]:.3g} and IoU {matches.iou[box]:.2f}"


def _numbers(scores: Floats) -> list[str]:
    return [f"{score:.3g}" for score in scores]


def _predicted(boxes: Floats, scores: Floats | None = None) -> Layer:
    """Outline the boxes that lie anywhere: with their scores, or else faintly."""
    lies = ~are_set_aside(boxes)
    labels = [] if scores is None else _numbers(scores[lies])
    return _layer("prediction", boxes[lies], labels, is_faint=scores is None)


def _layer(
    role: str, boxes: Floats, labels: list[str] | None = None, is_faint: bool = False
) -> Layer:
    """Outline 1-based, inclusive rows (y1, x1, y2, x2) along their pixels' outer edges."""
    return Layer.of_boxes(role, boxes[:, [1, 0, 3, 2]] - [1, 1, 0, 0], labels or (), is_faint)
