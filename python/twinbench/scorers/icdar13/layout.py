"""The tables of many files as columns, and the other types that the modules pass to each other."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Floats, Ints, place_in_run

LARGEST_INDEX = 2**31 - 1  # Of a page, row or column, as in the competition's tool.
NO_PAGE = -LARGEST_INDEX - 1  # The page of a table that has no region.
_BLANKS = b" \t\n\v\f\r"


@dataclass(frozen=True)
class Layout:
    """The tables of some files, in order. For the task reg, each region is a table.

    Attributes:
        sources: What to call each file in a message.
        file: The file of each table.
        page: Its page, from 1.
        corners: For reg, its (x1, y1, x2, y2) as given; NaN for one that is missing or faulty.
        cell_table: For str, the table of each cell.
        cell_span: Its (start row, start column, end row, end column), inclusive.
        cell_text: Its text, as given.
    """

    sources: list[str] = field(default_factory=list)
    file: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    page: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    corners: Floats = field(default_factory=lambda: np.zeros((0, 4)))
    cell_table: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    cell_span: Ints = field(default_factory=lambda: np.zeros((0, 4), np.int64))
    cell_text: list[str] = field(default_factory=list)

    @property
    def number(self) -> Ints:
        """The place of each table in its file, from 1."""
        return place_in_run(self.file) + 1

    @cached_property
    def box(self) -> Floats:
        """The corners in order; all NaN if one is missing."""
        return ordered_corners(self.corners)


@dataclass(frozen=True)
class Page:
    """The media box's size before rotation, and glyph centres in points as displayed."""

    width: float
    height: float
    rotate: int
    shifted: bool
    x: Floats
    y: Floats


@dataclass(frozen=True)
class Truth:
    """The ground truth. A *variant* is one accepted truth for a document, such as eu-009b.

    Attributes:
        known: The sorted names of all the documents.
        documents: The sorted names of the documents to score.
        variants: The name of each file of `layout`: each document's own, then the b files.
        document: The document of each variant.
        glyph_folders: Where to look for sidecars and PDFs.
        pages: For reg, the pages of each document.
    """

    known: list[str]
    documents: list[str]
    variants: list[str]
    document: Ints
    layout: Layout
    glyph_folders: list[str] = field(default_factory=list)
    pages: list[list[Page]] = field(default_factory=list)


@dataclass(frozen=True)
class Measure:
    """Both sides' tables, measured in glyphs (reg) or in relations (str).

    Attributes:
        size: Of each true table, and then of each predicted one.
        is_scored: False for those among them that are skipped.
        overlaps: How much each pair of a true and a predicted table shares, given their rows.
        differences: For str, lists the relations that one side of each pair lacks; -1 is no table.
    """

    size: Ints
    is_scored: Bools
    overlaps: Callable[[Ints, Ints], Ints]
    differences: Callable[[Ints, Ints], Table] | None = None


def ordered_corners(boxes: Floats) -> Floats:
    """Return (n, 4) boxes with the low corner first. A box with a NaN becomes all NaN."""
    ordered = np.sort(boxes.reshape(-1, 2, 2), axis=1).reshape(-1, 4)
    ordered[np.isnan(boxes).any(axis=1)] = np.nan
    return ordered


def displayed_size(pages: list[Page]) -> Floats:
    """Return a row (width, height) for each page, after its rotation."""
    sizes = [(p.height, p.width) if p.rotate % 180 else (p.width, p.height) for p in pages]
    return np.array(sizes, float).reshape(-1, 2)


def without_blanks(texts: list[str]) -> str:
    """Return the texts as lines with no other ASCII white space. A no-break space stays."""
    # The byte FF is no part of UTF-8, so it can mark the ends until the newlines are gone.
    joined = b"\xff".join([text.encode(errors="surrogatepass") for text in [*texts, ""]])
    return joined.translate(None, _BLANKS).replace(b"\xff", b"\n").decode(errors="surrogatepass")
