"""The inputs as columns."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints

LARGEST_INDEX = 2**31 - 1  # Of a page, row or column, as in the competition's tool.
NO_PAGE = -LARGEST_INDEX - 1  # The page of a table that has no region.


@dataclass(frozen=True)
class Tables:
    """The tables of some files, in order. For the task reg, each region is a table.

    Attributes:
        sources: What to call each file in a message.
        file: The file of each table.
        page: Its page, from 1.
        corners: For reg, its (x1, y1, x2, y2) as given; NaN for one that is missing.
        cell_table: For str, the table of each cell.
        cell_span: Its (start row, start column, end row, end column), inclusive.
        cell_text: Its text, as given.
    """

    sources: list[str]
    file: Ints
    page: Ints
    corners: Floats = field(default_factory=lambda: np.zeros((0, 4)))
    cell_table: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    cell_span: Ints = field(default_factory=lambda: np.zeros((0, 4), np.int64))
    cell_text: list[str] = field(default_factory=list)

    @property
    def number(self) -> Ints:
        """The place of each table in its file, from 1."""
        return np.arange(self.file.size) - np.searchsorted(self.file, self.file) + 1

    @cached_property
    def box(self) -> Floats:
        """The corners in order; all NaN if one is missing."""
        return ordered_corners(self.corners)

    def regions(self, kept: Bools) -> Tables:
        """Return some of the regions."""
        return replace(self, file=self.file[kept], page=self.page[kept], corners=self.corners[kept])


@dataclass(frozen=True)
class Truth:
    """The ground truth. A *reading* is one file: each document's own, then the b files.

    Attributes:
        known: The sorted names of all the documents.
        documents: The sorted names of the documents to score.
        readings: The name of each reading, which is a file of `tables`.
        document: The document of each reading.
        pages: For reg, the pages of each document.
    """

    known: list[str]
    documents: list[str]
    readings: list[str]
    document: Ints
    tables: Tables
    pages: list[list[Page]]


@dataclass(frozen=True)
class Data:
    """Both inputs. `results` has a file for each document, which is empty unless `answered`."""

    truth: Truth
    results: Tables
    answered: Bools


def ordered_corners(boxes: Floats) -> Floats:
    """Return (n, 4) boxes with the low corner first. A box with a NaN becomes all NaN."""
    ordered = np.sort(boxes.reshape(-1, 2, 2), axis=1).reshape(-1, 4)
    ordered[np.isnan(boxes).any(axis=1)] = np.nan
    return ordered


@dataclass(frozen=True)
class Page:
    """The media box's size before rotation, and glyph centres in points as displayed."""

    width: float
    height: float
    rotate: int
    shifted: bool
    x: Floats
    y: Floats
