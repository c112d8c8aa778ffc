"""Measure regions by the glyphs inside them."""

from __future__ import annotations

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Floats, Ints, opens_run, starts_of
from twinbench.core.run import Run
from twinbench.engine.nine_functions import Quirks
from twinbench.scorers.icdar13.layout import Data, Tables

_MOST_TESTS_AT_ONCE = 1 << 22


def within_pages(tables: Tables, page_counts: Ints, run: Run) -> Tables:
    """Refuse each region on a page that its PDF lacks, given the page count of each file."""
    last, number = page_counts[tables.file], tables.number
    outside = (tables.page < 1) | (tables.page > last)
    regions = np.flatnonzero(outside)

    def refusal(k: int) -> InputError:
        region = regions[k]
        page = tables.page[region]
        rule = "pages count from 1" if page < 1 else f"the last page is {last[region]}"
        source = tables.sources[tables.file[region]]
        message = f"{source}: region {number[region]} is on page {page}, but {rule}."
        return InputError("icdar13:page", message)

    run.refuse_each(regions.size, refusal)
    return tables.regions(~outside)


class Regions:
    """The size of every region, and which of them are scored."""

    def __init__(self, data: Data, quirks: Quirks, run: Run) -> None:
        truth, results = data.truth.tables, data.results
        self._pages = [page for pages in data.truth.pages for page in pages]
        first_page = starts_of(np.array([len(pages) for pages in data.truth.pages]))
        self._truth_count = truth.file.size
        self._document = np.r_[data.truth.document[truth.file], results.file]
        self._page = first_page[self._document] + np.r_[truth.page, results.page] - 1
        self._box = np.vstack([truth.box, results.box])
        self._names = data.truth.documents

        scored = self._on_page(quirks, run)
        size = np.zeros(scored.size, np.int64)
        size[scored] = self._count(self._page[scored], self._box[scored])
        self.truth_scored, self.result_scored = np.split(scored, [self._truth_count])
        self.truth_size, self.result_size = np.split(size, [self._truth_count])
        self._note(run, "no-glyphs", self.truth_scored & (self.truth_size == 0))

    def overlaps(self, truth: Ints, result: Ints) -> Ints:
        """Return how many glyphs each pair of regions on one page shares."""
        a, b = self._box[truth], self._box[self._truth_count + result]
        shared = np.hstack([np.maximum(a[:, :2], b[:, :2]), np.minimum(a[:, 2:], b[:, 2:])])
        meet = (shared[:, :2] <= shared[:, 2:]).all(axis=1)
        overlap = np.zeros(truth.size, np.int64)
        overlap[meet] = self._count(self._page[truth[meet]], shared[meet])
        return overlap

    def _on_page(self, quirks: Quirks, run: Run) -> Bools:
        facts = [(page.width, page.height, page.rotate, page.shifted) for page in self._pages]
        width, height, rotate, shifted = np.array(facts, float)[self._page].T
        x1, y1, x2, y2 = self._box.T
        whole = ~np.isnan(x1)
        ahead = whole & (x2 >= 0) & (y2 >= 0)
        unrotated = ahead & (x1 <= width) & (y1 <= height)
        displayed = np.where(rotate % 180, ahead & (x1 <= height) & (y1 <= width), unrotated)

        unusual = np.flatnonzero((shifted > 0) | (rotate >= 180))
        if unusual.size:
            name = self._names[self._document[unusual].min()]
            run.note("unusual-pages", np.unique(self._page[unusual]).size, name=name)
        run.note("rotated-page-box", np.count_nonzero(unrotated != displayed))
        self._note(run, "off-page", whole & ~unrotated & ~displayed)
        scored: Bools = unrotated if "rotated-page-box" in quirks else displayed
        return scored

    def _note(self, run: Run, code: str, found: Bools) -> None:
        documents = self._document[np.flatnonzero(found)]
        if documents.size:
            run.note(code, documents.size, name=self._names[documents.min()])

    def _count(self, page: Ints, boxes: Floats) -> Ints:
        counts = np.zeros(page.size, np.int64)
        order = np.argsort(page, kind="stable")
        for rows in np.split(order, np.flatnonzero(opens_run(page[order])))[1:]:
            glyphs = self._pages[page[rows[0]]]
            step = _MOST_TESTS_AT_ONCE // (glyphs.x.size + 1) + 1
            for start in range(0, rows.size, step):
                some = rows[start : start + step]
                x1, y1, x2, y2 = boxes[some].T[:, :, None]
                inside = (glyphs.x >= x1) & (glyphs.x <= x2) & (glyphs.y >= y1) & (glyphs.y <= y2)
                counts[some] = np.count_nonzero(inside, axis=1)
        return counts
