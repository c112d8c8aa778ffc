"""Compare each expression's ranked boxes with its one true box."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinbench.core.contract import Metrics, Scored, Sums
from twinbench.core.groups import Bools, Floats, Ints, place_in_run
from twinbench.core.options import value_text
from twinbench.core.run import Run
from twinbench.kit.box_options import in_pixels
from twinbench.kit.boxes import area, overlap
from twinbench.scorers.refcoco.predictions import Boxes
from twinbench.scorers.refcoco.ranking import as_corners, best_first
from twinbench.scorers.refcoco.reading import Data, Truth
from twinbench.scorers.refcoco.truth import Expressions

_MACC_THRESHOLDS = np.arange(50, 100, 5) / 100


@dataclass(frozen=True)
class Detail:
    """What was read, and each expression's first box in pixels, or NaN."""

    data: Data
    truth: Expressions
    first: Floats


def score(data: Data, run: Run[Truth]) -> Scored[Detail]:
    """Give each expression its first box's IoU, and its hits at each rank and threshold."""
    truth, is_single = data.truth, run.has("single-precision")
    assert truth is not None
    corners, is_small = _corners(data.boxes, run)
    parts, first = _compare(data.boxes, corners, is_small, truth, is_single, run)
    other, _ = _compare(data.boxes, corners, is_small, truth, not is_single, run)
    differs = [parts[name] != other[name] for name in parts if name != "iou"]
    run.note("single-precision", np.any(differs, axis=0), truth.id)
    return Scored(
        item=truth.id.tolist(),
        score=parts["iou"],
        parts=parts,
        unit=partial(_units, truth),
        detail=Detail(data, truth, first),
    )


def reduce(sums: Sums, run: Run[Truth]) -> Metrics:
    """Divide by the number of expressions, answered or not."""
    count = sums["count"]
    return {
        **{key: sums[part] / count for key, part, _, _ in _accuracies(run)},
        "macc": sums["macc_hits"] / (_MACC_THRESHOLDS.size * count),
        "mean_iou": sums["iou"] / count,
        "n_gt": count,
    }


def check(data: Data, run: Run[Truth]) -> None:
    """Note the answers without a box, and the inverted boxes."""
    _corners(data.boxes, run)


def more_metrics(scored: Scored[Detail], run: Run[Truth]) -> Metrics:
    """Return each split's own metrics, if there are several."""
    splits = split_metrics(scored, run)
    pairs = splits.items() if len(splits) > 1 else ()
    return {f"{name}/{key}": value for name, metrics in pairs for key, value in metrics.items()}


def split_metrics(scored: Scored[Detail], run: Run[Truth]) -> dict[str, Metrics]:
    """Return the metrics of each split, in the order of their first expressions."""
    splits = scored.detail.truth.split
    place = {name: k for k, name in enumerate(dict.fromkeys(splits))}
    split = np.fromiter(map(place.__getitem__, splits), np.int64)
    sums = {name: np.bincount(split, part) for name, part in scored.parts.items()}
    metrics = reduce(sums | {"count": np.bincount(split)}, run)
    return {name: {key: values[k] for key, values in metrics.items()} for name, k in place.items()}


def ranked_boxes(boxes: Boxes, truth: Expressions, run: Run) -> tuple[Ints, Floats, Floats]:
    """Return each box's expression, corners in pixels and overlap, by expression and rank."""
    precision = np.float32 if run.has("single-precision") else np.float64
    pixels = _pixels(boxes, *_corners(boxes, run), precision, run)
    rows = best_first(boxes, pixels)
    item = boxes.item[rows]
    _, overlaps = _overlaps(pixels[rows], truth.box[item].astype(precision), run.options["overlap"])
    return item, pixels[rows].astype(float), overlaps


def _units(truth: Expressions) -> list[str]:
    return [*np.where(truth.image == "", "expression " + truth.id, truth.image)]


def _accuracies(run: Run[Truth]) -> list[tuple[str, str, int, float]]:
    """Return each accuracy's key, the part that counts its hits, its rank and its threshold."""
    ranks = [("", 1), *((f"top{rank}_", rank) for rank in run.options["top_k"] or ())]
    return [
        (f"{prefix}acc@{value_text(least)}", f"{prefix}hit{place + 1}", rank, least)
        for prefix, rank in ranks
        for place, least in enumerate(run.options["thresholds"])
    ]


def _corners(boxes: Boxes, run: Run[Truth]) -> tuple[Floats, Bools]:
    """Return the corners under the answer rule, and mark those to be read as 0 to 1."""
    rule = run.options["answer_rule"]
    if rule is None:
        differs = np.nan_to_num(boxes.by_brackets, nan=np.inf) != np.nan_to_num(
            boxes.by_any, nan=np.inf
        )
        run.note("first-bracket-only", differs.any(axis=1))
        rule = "brackets" if run.has("first-bracket-only") else "any"
    corners = as_corners(boxes, rule, run.options["box_format"])
    run.note("no-box", np.isnan(corners[:, 0]), rule=rule)
    run.note("inverted-boxes", (corners[:, 2:] < corners[:, :2]).any(axis=1))
    with np.errstate(all="ignore"):
        x1, y1, x2, y2 = corners.astype(np.float32 if run.has("single-precision") else float).T
        is_small = (x1 + y1 + x2 + y2 < 4) & (run.options["box_scale"] == "thousand")
    run.note("small-box-rescaled", is_small)
    return corners, is_small & run.has("small-box-rescaled")


def _pixels(
    boxes: Boxes, corners: Floats, is_small: Bools, precision: type, run: Run
) -> NDArray[Any]:
    with np.errstate(all="ignore"):
        rounded: NDArray[Any] = corners.astype(precision)
    pixels = in_pixels(rounded, run.options["box_scale"], boxes.size, boxes.frame)
    small = (column[is_small] for column in (boxes.size, boxes.frame))
    pixels[is_small] = in_pixels(rounded[is_small], "unit", *small)
    return pixels


def _compare(
    boxes: Boxes, corners: Floats, is_small: Bools, truth: Expressions, is_single: bool, run: Run
) -> tuple[dict[str, NDArray[Any]], Floats]:
    """Return the parts, and each expression's first box."""
    precision, count = np.float32 if is_single else np.float64, truth.id.size
    pixels = _pixels(boxes, corners, is_small, precision, run)
    rows = best_first(boxes, pixels)
    rank = place_in_run(boxes.item[rows]) + 1
    is_needed = rank <= max(run.options["top_k"] or [1])
    rows, rank = rows[is_needed], rank[is_needed]
    item, is_first = boxes.item[rows], rank == 1
    ious, overlaps = _overlaps(
        pixels[rows], truth.box[item].astype(precision), run.options["overlap"]
    )

    parts: dict[str, NDArray[Any]] = {
        "iou": np.zeros(count),
        "macc_hits": np.zeros(count, np.int64),
    }
    parts["iou"][item[is_first]] = ious[is_first]
    parts["macc_hits"][item[is_first]] = np.searchsorted(
        _MACC_THRESHOLDS, overlaps[is_first], "right"
    )
    for _, part, most, least in _accuracies(run):
        parts[part] = np.zeros(count, np.int64)
        parts[part][item[(rank <= most) & (overlaps >= least)]] = 1
    first = np.full((count, 4), np.nan)
    first[item[is_first]] = pixels[rows[is_first]]
    return parts, first


def _overlaps(pred: NDArray[Any], true: NDArray[Any], kind: str) -> tuple[Floats, Floats]:
    """Return the IoU and the overlap of the chosen `kind`, worked out in the boxes' precision."""
    with np.errstate(all="ignore"):
        shared = overlap(pred, true, inclusive=False)
        union = area(pred, inclusive=False) + area(true, inclusive=False) - shared
        ious = chosen = shared / union
        if kind == "giou":
            around = np.hstack([np.minimum(pred, true)[:, :2], np.maximum(pred, true)[:, 2:]])
            whole = area(around, inclusive=False)
            chosen = ious - (whole - union) / whole
    ious, chosen = (np.where((shared > 0) & ~np.isnan(one), one, 0) for one in (ious, chosen))
    return ious.astype(float), chosen.astype(float)
