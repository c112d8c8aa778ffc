"""Cells as a source lists them, which may overlap or leave gaps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints, expand, place_in_run

_LARGEST_SPAN = 1000  # as in HTML


@dataclass(frozen=True)
class RawCells:
    """The cells of one table or of several."""

    table: Ints
    place: Ints  # (cells, 2): row and column, from 0
    spans: Ints  # (cells, 2); a cell with one below 1 covers nothing
    is_odd: Bools  # a span that made no sense was taken as 1
    texts: list[str]


def of_table(place: Ints, spans: Ints, texts: list[str]) -> RawCells:
    """Return one table's cells."""
    return RawCells(np.zeros(len(texts), np.int64), place, spans, np.zeros(len(texts), bool), texts)


def of_rows(row_table: Ints, counts: Ints, texts: list[str]) -> RawCells:
    """Return cells without spans. Each row has its table, and its count of the `texts`."""
    row, column = expand(np.zeros_like(counts), counts)
    place = np.column_stack([place_in_run(row_table)[row], column])
    return RawCells(row_table[row], place, np.ones_like(place), np.zeros(row.size, bool), texts)


def of_ranges(first: Ints, stop: Ints, texts: list[str]) -> RawCells:
    """Return one table whose cells end before `stop`, moved to start at row and column 0."""
    covering = first[(stop > first).all(axis=1)]
    return of_table(first - (covering.min(axis=0) if covering.size else 0), stop - first, texts)


def sound_spans(spans: Floats, rows_left: Ints) -> tuple[Ints, Bools]:
    """Return written spans, cut at the last row, and mark the cells with one that is taken as 1."""
    is_sound = (spans >= 1) & (spans <= _LARGEST_SPAN)
    sound = np.where(is_sound, spans, 1).astype(np.int64)
    sound[:, 0] = np.minimum(sound[:, 0], rows_left)
    return sound, np.asarray(~is_sound.all(axis=1))


def joined(parts: Sequence[RawCells], tables: Sequence[Ints]) -> RawCells:
    """Join several lists of cells. `tables` has, for each, the new numbers of its tables."""
    none = np.zeros((0, 2), np.int64)
    numbered = (numbers[part.table] for part, numbers in zip(parts, tables, strict=True))
    return RawCells(
        table=np.concatenate([none[:, 0], *numbered]),
        place=np.vstack([none, *(part.place for part in parts)]),
        spans=np.vstack([none, *(part.spans for part in parts)]),
        is_odd=np.concatenate([np.zeros(0, bool), *(part.is_odd for part in parts)]),
        texts=[*chain.from_iterable(part.texts for part in parts)],
    )


def keeping(cells: RawCells, kept: Bools) -> RawCells:
    """Return the marked cells."""
    columns = cells.table[kept], cells.place[kept], cells.spans[kept], cells.is_odd[kept]
    return RawCells(*columns, [*compress(cells.texts, kept.tolist())])
