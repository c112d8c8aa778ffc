"""Measure regions by the glyphs inside them.

The naive twin is `regions` in tests/naive/icdar13.py.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, opens_run, starts_of
from twinbench.core.run import Run
from twinbench.scorers.icdar13.layout import Measure, Page, displayed_size
from twinbench.scorers.icdar13.reading import Data

_MOST_TESTS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class _Regions:
    """The true regions, then the predicted ones. `page` counts through all documents' pages."""

    document: Ints
    page: Ints
    box: Floats
    truth_count: int


def measure_regions(data: Data, ignore_rotation: bool, run: Run) -> Measure:
    """Count each region's glyphs. One that lacks a corner or does not touch its page is skipped.

    With `ignore_rotation`, that test uses the page's size before rotation.
    """
    truth, pred = data.truth.layout, data.pred
    pages = [page for pages in data.truth.pages for page in pages]
    first_page = starts_of(np.array([len(pages) for pages in data.truth.pages]))
    document = np.r_[data.truth.document[truth.file], pred.file]
    page = first_page[document] + np.r_[truth.page, pred.page] - 1
    regions = _Regions(document, page, np.vstack([truth.box, pred.box]), truth.file.size)

    on_unrotated = _touches(regions, np.array([(p.width, p.height) for p in pages], float))
    on_displayed = _touches(regions, displayed_size(pages))
    is_scored = on_unrotated if ignore_rotation else on_displayed
    size = np.zeros(page.size, np.int64)
    size[is_scored] = _count_glyphs(pages, page[is_scored], regions.box[is_scored])

    def names_of(chosen: Bools) -> list[str]:
        return [data.truth.documents[k] for k in np.sort(document[chosen])]

    is_unusual = np.array([p.shifted or p.rotate >= 180 for p in pages])[page]
    is_off_page = ~np.isnan(regions.box[:, 0]) & ~on_unrotated & ~on_displayed
    is_blank = (np.arange(page.size) < regions.truth_count) & is_scored & (size == 0)
    run.note("unusual-pages", np.unique(page[is_unusual]).size, names_of(is_unusual))
    run.note("rotated-page-box", on_unrotated != on_displayed)
    run.note("off-page", is_off_page.sum(), names_of(is_off_page))
    run.note("no-glyphs", is_blank.sum(), names_of(is_blank))
    return Measure(size, is_scored, partial(_overlaps, pages, regions))


def _touches(regions: _Regions, page_sizes: Floats) -> Bools:
    low, high = regions.box[:, :2], regions.box[:, 2:]
    return np.asarray(((high >= 0) & (low <= page_sizes[regions.page])).all(axis=1))


def _overlaps(pages: list[Page], regions: _Regions, truth: Ints, pred: Ints) -> Ints:
    """The glyphs that two regions of one page share are those in the box that they share."""
    a, b = regions.box[truth], regions.box[regions.truth_count + pred]
    shared = np.hstack([np.maximum(a[:, :2], b[:, :2]), np.minimum(a[:, 2:], b[:, 2:])])
    meet = (shared[:, :2] <= shared[:, 2:]).all(axis=1)
    overlap = np.zeros(truth.size, np.int64)
    overlap[meet] = _count_glyphs(pages, regions.page[truth[meet]], shared[meet])
    return overlap


def _count_glyphs(pages: list[Page], page: Ints, boxes: Floats) -> Ints:
    """A glyph is in a box if its centre is, edges included."""
    counts = np.zeros(page.size, np.int64)
    order = np.argsort(page, kind="stable")
    for rows in np.split(order, np.flatnonzero(opens_run(page[order])))[1:]:
        glyphs = pages[page[rows[0]]]
        step = _MOST_TESTS_AT_ONCE // (glyphs.x.size + 1) + 1
        for start in range(0, rows.size, step):
            some = rows[start : start + step]
            x1, y1, x2, y2 = boxes[some].T[:, :, None]
            inside = (glyphs.x >= x1) & (glyphs.x <= x2) & (glyphs.y >= y1) & (glyphs.y <= y2)
            counts[some] = np.count_nonzero(inside, axis=1)
    return counts
