"""The tables behind TableBank's scores, and resampling by page."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.groups import Floats, Ints, opens_run
from twinbench.core.options import Options
from twinbench.engine.nine_functions import Quirks
from twinbench.kit.boxes import area as box_area
from twinbench.kit.boxes import overlap as box_overlap
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.matching import greedy_match, pairs_within
from twinbench.kit.verdicts import Shares, count_verdicts, drawing_tables, error_table
from twinbench.scorers.tablebank.reading import image_path
from twinbench.scorers.tablebank.scoring import SUMS, Scored, page_sums, rates, subset_rows

_CORNERS = ("x1", "y1", "x2", "y2")
_CURVE_THRESHOLDS = (0.5, 0.75, 0.9)
_CURVE_POINTS = 200


def report(items: list[Scored], options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the tables."""
    shares = cache(partial(_shares, items))
    count = sum(subset.image_id.size for subset in items)
    verdicts = cache(lambda: count_verdicts(shares(), count))

    def item_table() -> Table:
        units = _unit_table(items, quirks)
        found = {name: column.copy() for name, column in verdicts().items()}
        own, is_blank = rates(units), found["true_tables"] + found["predicted_tables"] == 0
        scores = {"item": units["unit"], "score": np.where(is_blank, 1, own.pop("f1")), **own}
        return (
            scores
            | {name: units[name] for name in ("precision_count", "recall_count", "counted")}
            | found
        )

    return {
        "pairs": partial(_stacked, partial(_pair_table, quirks=quirks), items),
        "pages": partial(_stacked, _page_table, items),
        "subsets": partial(_subset_table, items, quirks),
        "units": partial(_unit_table, items, quirks),
        "items": item_table,
        "curves": lambda: _curves(shares(), np.concatenate([one.score for one in items])),
        "errors": lambda: error_table(verdicts()),
        **drawing_tables(item_table, partial(_draw, items)),
    }


def resampler(
    table: Callable[[str], Table], keys: list[str], options: Options, quirks: Quirks
) -> Callable[[Floats], Floats]:
    """Return precision, recall and F1 from the pages' weighted sums."""
    units = table("units")
    columns = np.column_stack([units[name] for name in SUMS])

    def score(weights: Floats) -> Floats:
        values = rates(dict(zip(SUMS, (weights @ columns).T, strict=True)))
        return np.column_stack([values[key] for key in keys])

    return score


def _stacked(build: Callable[[Scored], Table], items: list[Scored]) -> Table:
    parts = [build(subset) for subset in items]
    names = np.repeat([subset.name for subset in items], [len(p["image_id"]) for p in parts])
    columns = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    return {"subset": names.tolist(), **columns}


def _pair_table(subset: Scored, quirks: Quirks) -> Table:
    pairs, swapped = subset.pairs, "swapped-precision-recall" in quirks
    columns = {
        "image_id": subset.image_id[pairs.page],
        "score": pairs.score,
        **dict(zip(_CORNERS, pairs.detected.T, strict=True)),
        **{f"true_{name}": values for name, values in zip(_CORNERS, pairs.true.T, strict=True)},
        "iou": pairs.iou,
        "precision": pairs.of_true if swapped else pairs.of_detected,
        "recall": pairs.of_detected if swapped else pairs.of_true,
    }
    by_page = np.argsort(pairs.page, kind="stable")
    return {name: values[by_page] for name, values in columns.items()}


def _page_table(subset: Scored) -> Table:
    areas = dict(zip(("detected_area", "true_area", "shared_area"), subset.areas, strict=True))
    return {"image_id": subset.image_id, "counted": subset.counted, **areas}


def _subset_table(items: list[Scored], quirks: Quirks) -> Table:
    rows = subset_rows(items, quirks)
    columns = {key: np.array([row[key] for row in rows.values()]) for key in rows[items[0].name]}
    return {"subset": list(rows), **columns}


def _unit_table(items: list[Scored], quirks: Quirks) -> Table:
    # Units go by image id, since ground truths with one signature may list pages in any order.
    def part(subset: Scored) -> Table:
        columns = {"image_id": subset.image_id, "counted": subset.counted}
        order = np.argsort(subset.image_id)
        return {key: value[order] for key, value in (columns | page_sums(subset, quirks)).items()}

    table = _stacked(part, items)
    pages = zip(table.pop("subset"), table.pop("image_id").tolist(), strict=True)
    return {"unit": [f"{name}/{k}" if items[1:] else str(k) for name, k in pages], **table}


def _units_of_pages(items: list[Scored]) -> list[Ints]:
    starts = np.cumsum([0, *(subset.image_id.size for subset in items)])
    return [starts[k] + np.argsort(np.argsort(one.image_id)) for k, one in enumerate(items)]


def _shares(items: list[Scored]) -> Shares:
    parts = list(zip(items, _units_of_pages(items), strict=True))
    true_unit = np.concatenate([unit[one.labels.truth.page] for one, unit in parts])
    found_unit = np.concatenate([unit[one.page] for one, unit in parts])
    true = np.trunc(np.vstack([one.labels.truth.box for one in items]))
    found = np.trunc(np.vstack([one.box for one in items]))
    left, right = pairs_within(true_unit, found_unit)
    shared = box_overlap(true[left], found[right], inclusive=True)
    return Shares(
        true_unit,
        box_area(true, inclusive=True),
        found_unit,
        box_area(found, inclusive=True),
        left,
        right,
        shared,
    )


def _curves(shares: Shares, scores: Floats) -> Table:
    order = np.argsort(-scores, kind="stable")
    # No threshold can part equal scores, so a point stands only after the last of them.
    ends = np.flatnonzero(opens_run(scores[order][::-1])[::-1])
    ends = ends[:: -max(-(-ends.size // _CURVE_POINTS), 1)][::-1]
    pair, iou = shares.best_first()
    by_score = np.argsort(-scores[shares.right[pair]], kind="stable")
    pair, iou, x, y = pair[by_score], iou[by_score], [], []
    for threshold in _CURVE_THRESHOLDS:
        left, right = shares.left[pair[iou >= threshold]], shares.right[pair[iou >= threshold]]
        is_hit = np.bincount(right[greedy_match(left, right)], minlength=scores.size)
        hits = np.cumsum(is_hit[order])[ends]
        precision = hits / (ends + 1)
        x.append(np.r_[0, hits / max(shares.true_unit.size, 1)])
        y.append(np.r_[precision[0] if ends.size else 0, precision])
    names = [f"IoU {threshold}" for threshold in _CURVE_THRESHOLDS for _ in x[0]]
    return {"curve": names, "x": np.concatenate(x), "y": np.concatenate(y)}


def _draw(items: list[Scored], unit: int) -> Drawing:
    parts = zip(items, _units_of_pages(items), strict=True)
    subset, page = next((one, (units == unit).argmax()) for one, units in parts if unit in units)
    truth, folder = subset.labels.truth, subset.labels.images_dir
    layers = [
        Layer.of_boxes("truth", truth.box[truth.page == page]),
        Layer.of_boxes("prediction", subset.box[subset.page == page]),
    ]
    picture = image_path(folder, truth.file_name[page]) if folder and truth.file_name else None
    return Drawing(layers, picture=picture)
