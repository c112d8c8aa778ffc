"""Why a detector loses points on TableBank, and the pages that show it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from twinbench.core.contract import Scored
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.boxes import iou
from twinbench.kit.causes import Cause, Losses
from twinbench.kit.drawings import Drawing
from twinbench.kit.items import NOISE
from twinbench.kit.matching import greedy_match, pairs_within
from twinbench.kit.region_causes import (
    Standing,
    blame_tables,
    box_layers,
    cut_to_three,
    describe,
    in_focus,
    quirk_cause,
    table_causes,
    worst_units,
)
from twinbench.kit.verdicts import Shares, Verdicts, judge
from twinbench.scorers.tablebank.lines import image_path
from twinbench.scorers.tablebank.results import Detections
from twinbench.scorers.tablebank.scoring import Detail, Outcome, pair_pages, reduce, score_pages

_COSTLY_QUIRKS = ("nearest-corner", "outline-corners", "unreadable-image-skipped")
_LEAST_IOU = 0.5


@dataclass(frozen=True)
class Blame:
    """The causes of all subsets' tables, and for each true one the box that would mend it."""

    tables: Verdicts
    remedy: Floats


def blame_boxes(detail: Detail, shares: Shares) -> Blame:
    """Blame what was done to a good box, if anything; judge the other boxes by their overlaps."""
    true = np.vstack([one.subset.truth.box for one in detail])
    found = np.vstack([one.pred.box for one in detail])
    before = np.vstack([one.given.box[one.is_kept & _is_sound(one)] for one in detail])
    whole = np.vstack([one.whole_box for one in detail])
    left, right = shares.left, shares.right
    best = np.zeros(len(true))
    np.maximum.at(best, left, _iou(true[left], found[right]))

    moved = _far_better(left, right, _iou(true[left], before[right]), best)
    is_open = ~np.isin(left, left[moved]) & ~np.isin(right, right[moved])
    cornered = _far_better(left, right, _iou(whole[left], found[right]) * is_open, best)
    is_open &= ~np.isin(left, left[cornered]) & ~np.isin(right, right[cornered])
    tables = blame_tables(judge(replace(shares, shared=shares.shared * is_open)), True)
    for name, pairs in (("line correction", moved), ("published quirks", cornered)):
        tables.truth[left[pairs]] = tables.pred[right[pairs]] = name
    remedy = true.copy()
    remedy[left[moved]] = before[right[moved]]

    unsure = np.vstack([one.given.box[_is_unsure(one)] for one in detail])
    unsure_item = np.concatenate([one.item[one.given.page[_is_unsure(one)]] for one in detail])
    left, right = pairs_within(shares.true_unit, unsure_item)
    is_missed = tables.truth[left] == "missed tables"
    lost = _far_better(left, right, _iou(true[left], unsure[right]) * is_missed, 0 * best)
    tables.truth[left[lost]], remedy[left[lost]] = "scores too low", unsure[right[lost]]
    return Blame(tables, remedy)


def find_losses(scored: Scored[Detail], blame: Blame, run: Run) -> Losses:
    """Mend each cause in the corrected detections, and pair and score them anew."""
    detail, quiet = scored.detail, run.aside()
    current = _standing(scored, run)

    def mend(name: str, under: Run = quiet) -> Standing:
        mended = [_mended(one, blame, name, under) for one in detail]
        return _standing(score_pages(mended, under), under)

    quirks = quirk_cause(
        _COSTLY_QUIRKS, current, lambda under: mend("no table's cause", under), run
    )
    found = [quirks, *table_causes(blame.tables, current, mend)]
    pages = np.concatenate([np.repeat(one.item, one.set_aside) for one in detail])
    if pages.size:
        mended, total = mend("unusable boxes"), pages.size + blame.tables.pred.size
        rows = worst_units(pages, current.loss - mended.loss)
        found.append(Cause("unusable boxes", pages.size, total, mended.score, rows))
    return Losses("f1", current.score, found)


def draw_page(scored: Scored[Detail], blame: Blame, item: int, name: str) -> Drawing:
    """Draw a page's boxes. One that was dropped or moved is shown as it was given, too."""
    outcome = next(one for one in scored.detail if item in one.item)
    page, tables = (outcome.item == item).argmax(), blame.tables
    truth, pred, folder = outcome.subset.truth, outcome.pred, outcome.subset.images_dir
    is_true, is_pred = tables.true_unit == item, tables.pred_unit == item
    true_marks, pred_marks = in_focus(tables.truth[is_true], tables.pred[is_pred], name)
    # Labels hide the edges, so a score is written only where a higher min_score would help.
    labels = [
        f"confidence {cut_to_three(score)}" if cause == name == "spurious tables" else ""
        for score, cause in zip(pred.score[pred.page == page], tables.pred[is_pred], strict=True)
    ]
    layers = box_layers("truth", truth.box[truth.page == page], true_marks, [""] * true_marks.size)
    layers += box_layers("prediction", pred.box[pred.page == page], pred_marks, labels)
    if name in ("line correction", "scores too low"):
        boxes = blame.remedy[is_true & (tables.truth == name)]
        labels = ["dropped" if name == "scores too low" else "as given"] * len(boxes)
        layers += box_layers(
            "prediction", boxes, np.full(len(boxes), name == "scores too low"), labels
        )
    caption = describe(tables, is_true, is_pred, name, np.asarray(scored.score)[item])
    if outcome.set_aside[page]:
        caption += f" Unusable boxes: {outcome.set_aside[page]}."
    if not outcome.counted[page]:
        caption += " The protocol leaves this page out."
    picture = image_path(folder, truth.file_name[page]) if folder and all(truth.file_name) else None
    size = tuple(truth.size[page]) if (truth.size[page] > 0).all() else None
    prefix = f"{outcome.subset.name}/" * (len(scored.detail) > 1)
    return Drawing(layers, caption, picture, size, f"{prefix}{truth.image_id[page]}")


def _is_sound(outcome: Outcome) -> Bools:
    return np.asarray(np.isfinite(outcome.given.box[:, 0]))


def _is_unsure(outcome: Outcome) -> Bools:
    return ~outcome.is_kept & _is_sound(outcome)


def _iou(a: Floats, b: Floats) -> Floats:
    return iou(np.trunc(a), np.trunc(b), inclusive=True)


def _far_better(left: Ints, right: Ints, other_iou: Floats, best: Floats) -> Ints:
    """Choose pairs, one to one, whose other IoU lacks under half of what the table's best lacks."""
    pairs = np.flatnonzero((other_iou >= _LEAST_IOU) & (2 * other_iou > 1 + best[left] + NOISE))
    pairs = pairs[np.argsort(-other_iou[pairs], kind="stable")]
    return pairs[greedy_match(left[pairs], right[pairs])]


def _mended(outcome: Outcome, blame: Blame, name: str, run: Run) -> Outcome:
    """Put the remedies of a cause in the place of its detections."""
    tables, truth, pred = blame.tables, outcome.subset.truth, outcome.pred
    own = np.isin(tables.true_unit, outcome.item)
    added = tables.truth[own] == name
    kept = tables.pred[np.isin(tables.pred_unit, outcome.item)] != name
    pred = Detections(
        np.r_[pred.page[kept], truth.page[added]],
        np.vstack([pred.box[kept], blame.remedy[own][added]]),
        np.r_[pred.score[kept], np.ones(added.sum())],
    )
    if not run.has("outline-corners"):
        truth = replace(truth, box=outcome.whole_box)
    aside = outcome.given.page[outcome.is_kept & ~_is_sound(outcome) & (name != "unusable boxes")]
    set_aside, counted, pairs = pair_pages(truth, pred, aside, outcome.unreadable, run)
    return replace(outcome, pred=pred, set_aside=set_aside, counted=counted, pairs=pairs)


def _standing(scored: Scored[Detail], run: Run) -> Standing:
    sums = {name: part.sum() for name, part in scored.parts.items()}
    return Standing(float(reduce(sums, run)["f1"]), 1 - np.asarray(scored.score))
