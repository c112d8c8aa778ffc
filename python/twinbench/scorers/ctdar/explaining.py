"""The tables behind cTDaR's scores, and resampling by page."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from twinbench.core.contract import Table, Tables
from twinbench.core.groups import Bools, Floats, Ints, expand
from twinbench.core.options import Options
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.formats.files import find_file, is_file
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.overlaps import close_pairs
from twinbench.kit.polygons import Outlines
from twinbench.kit.verdicts import (
    DIRECTIONS,
    RELATION_ERRORS,
    Shares,
    count_verdicts,
    drawing_tables,
    error_table,
    threshold_curves,
)
from twinbench.scorers.ctdar.layout import Layout
from twinbench.scorers.ctdar.reading import Data
from twinbench.scorers.ctdar.relations import Relations
from twinbench.scorers.ctdar.scoring import THRESHOLDS, PageCounts, score, weighted_f1

_CORRECT = [f"correct_{round(100 * threshold)}" for threshold in THRESHOLDS]
_CURVE_THRESHOLDS = np.arange(25, 51) / 50
_LEAST_IOU = 1e-6
_PICTURE_ENDINGS = (".jpg", ".jpeg", ".png", ".tif", ".tiff")


def report(items: PageCounts, options: Options, quirks: Quirks) -> Tables:
    """Return the builders of the tables."""
    data, compared = items.data, items.compared
    verdicts = cache(lambda: count_verdicts(_shares(data, quirks), len(data.pages)))

    def counts() -> Table:
        correct = dict(zip(_CORRECT, items.correct.T.copy(), strict=True))
        return {"n_gt": items.n_gt.copy(), "n_pred": items.n_pred.copy(), **correct}

    def item_table() -> Table:
        found = {name: column.copy() for name, column in verdicts().items()}
        is_blank = found["true_tables"] + found["predicted_tables"] == 0
        f1 = np.where(is_blank, 1, weighted_f1(items.correct, items.n_gt, items.n_pred))
        return {"item": list(data.pages), "score": f1, **counts(), **found}

    def curves() -> Table:
        fine = score(data, options, quirks, Run.of("ctdar"), _CURVE_THRESHOLDS.tolist())
        totals = fine.n_gt.sum(), fine.n_pred.sum()
        return threshold_curves(_CURVE_THRESHOLDS, fine.correct.sum(axis=0), *totals)

    def errors() -> Table:
        if compared is None:
            return error_table(verdicts())
        totals = compared.true.first.size, compared.given.first.size
        return error_table(verdicts(), _relation_table(items), *totals)

    return {
        "pages": partial(_page_table, items),
        **({"relations": partial(_relation_table, items)} if compared else {}),
        "units": lambda: {"unit": list(data.pages), **counts()},
        "items": item_table,
        "curves": curves,
        "errors": errors,
        **drawing_tables(item_table, partial(_draw, data)),
    }


def resampler(
    table: Callable[[str], Table], keys: list[str], options: Options, quirks: Quirks
) -> Callable[[Floats], Floats]:
    """Return wavg_f1 from the pages' weighted counts."""
    units = table("units")
    counts = np.column_stack([units[name] for name in ("n_gt", "n_pred", *_CORRECT)])

    def resampled(weights: Floats) -> Floats:
        sums = weights @ counts
        return weighted_f1(sums[:, 2:], sums[:, 0], sums[:, 1])[:, None]

    return resampled


def _page_table(items: PageCounts) -> Table:
    status = np.array(["read", "missing", "unreadable"])[items.missing + 2 * items.unreadable]
    return {
        "threshold": np.repeat(THRESHOLDS, len(items.data.pages)),
        "page": items.data.pages * len(THRESHOLDS),
        "result": status.tolist() * len(THRESHOLDS),
        "n_gt": np.tile(items.n_gt, len(THRESHOLDS)),
        "n_pred": np.tile(items.n_pred, len(THRESHOLDS)),
        "correct": items.correct.T.ravel(),
    }


def _shares(data: Data, quirks: Quirks) -> Shares:
    true, found, lobe = (
        data.truth.tables,
        data.results.layout.tables,
        "self-crossing-lobe" in quirks,
    )
    true_page, found_page = data.truth.table_page, data.found_page
    pairs = close_pairs(true, true_page, found, found_page, _LEAST_IOU, lobe)
    true_size, found_size = true.area(lobe), found.area(lobe)
    shared = (true_size[pairs.left] + found_size[pairs.right]) * pairs.iou / (1 + pairs.iou)
    return Shares(true_page, true_size, found_page, found_size, pairs.left, pairs.right, shared)


def _relation_table(items: PageCounts) -> Table:
    data, compared = items.data, items.compared
    assert compared is not None

    def listed(kind: int, layout: Layout, page: Ints, of: Relations, wrong: Bools) -> Ints:
        first, second = of.first[wrong], of.second[wrong]
        table = layout.cell_table[first]
        number = table - np.searchsorted(page, page[table]) + 1
        place = page[table], np.full(table.size, kind), number, of.vertical[wrong]
        return np.column_stack([*place, layout.spans[first, :2], layout.spans[second, :2]])

    is_found, is_correct = compared.found(0), compared.correct(0)
    missed = listed(0, data.truth, data.truth.table_page, compared.true, ~is_found)
    false = listed(1, data.results.layout, data.found_page, compared.given, ~is_correct)
    rows = np.vstack([missed, false])
    page, kind, number, vertical, *cells = rows[np.lexsort(rows.T[::-1])].T
    return {
        "page": [data.pages[k] for k in page],
        "kind": [RELATION_ERRORS[k] for k in kind],
        "table": number,
        "direction": [DIRECTIONS[k] for k in vertical],
        **dict(zip(("first_row", "first_col", "second_row", "second_col"), cells, strict=True)),
    }


def _draw(data: Data, page: int) -> Drawing:
    layers = []
    for role, layout, mine in (
        ("truth", data.truth, data.truth.table_page == page),
        ("prediction", data.results.layout, data.found_page == page),
    ):
        layers += [_layer(role, layout.tables, mine)]
        layers += [_layer(role, layout.cells, mine[layout.cell_table])]
    source = Path(data.truth.sources[page])
    endings = _PICTURE_ENDINGS if is_file(source) else ()
    pictures = (find_file(source.parent, data.pages[page] + ending) for ending in endings)
    return Drawing(layers, picture=next(filter(None, pictures), None))


def _layer(role: str, outlines: Outlines, chosen: Bools) -> Layer:
    shape, point = expand(outlines.start[chosen], outlines.count[chosen])
    return Layer(role, "polygon", outlines.points[point], shape)
