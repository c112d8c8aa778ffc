"""Tables as lists of cells, as Table Transformer writes them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from twinbench.core.groups import Floats, Ints, starts_of

_LARGEST = 1e9
# Besides markup and a line end, these are the signs of Markdown and of XML's attributes.
_ESCAPES = {ord(sign): f"&#{ord(sign)};" for sign in "&<\r|="}


@dataclass(frozen=True)
class CellList:
    """The texts as one row of HTML, which is then read like any table; and where the cells lie."""

    html: str
    cells: Floats  # (cells, 8): row, column, rowspan, colspan, and the box or NaN


def from_cells(given: Any) -> CellList | None:
    """Read a list of cells, or return None if it is faulty."""
    if not isinstance(given, list | tuple):
        return None
    if not all(issubclass(kind, Mapping) for kind in set(map(type, given))):
        return None
    if not given:
        return CellList("<table></table>", np.zeros((0, 8)))
    found = [_numbers(given, key) for key in ("row_nums", "column_nums", "bbox")]
    (rows, heights), (columns, widths), (corners, sizes) = found
    lines = np.append(rows, columns)
    texts = [cell.get("cell_text", cell.get("cell text")) for cell in given]
    if not (
        (np.abs(np.append(lines, corners)) <= _LARGEST).all()
        and ((lines >= 0) & (lines % 1 == 0)).all()
        and ((heights > 0) & (widths > 0) & ((sizes == 0) | (sizes == 4))).all()
        and all(issubclass(kind, str | None) for kind in set(map(type, texts)))
    ):
        return None

    cells = np.full((len(given), 8), np.nan)
    for axis, (numbers, counts) in enumerate(found[:2]):
        cells[:, axis] = np.minimum.reduceat(numbers, starts_of(counts))
        cells[:, axis + 2] = np.maximum.reduceat(numbers, starts_of(counts)) - cells[:, axis] + 1
    cells[sizes > 0, 4:] = corners.reshape(-1, 4)
    row = "</td><td>".join((text or "").translate(_ESCAPES) for text in texts)
    return CellList(f"<table><tr><td>{row}</td></tr></table>", cells)


def _numbers(cells: Any, key: str) -> tuple[Floats, Ints]:
    """Return the cells' lists of numbers end to end, or NaN if one is faulty; and their lengths."""
    lists = [cell.get(key) for cell in cells]
    if set(map(type, lists)) != {list}:
        lists = [*map(_as_list, lists)]
    values, counts = [*chain.from_iterable(lists)], np.array([*map(len, lists)])
    kinds = set(map(type, values))
    if bool in kinds or not all(issubclass(kind, Real) for kind in kinds):
        return np.array([np.nan]), counts
    try:
        return np.array(values, float), counts
    except OverflowError:
        return np.array([np.nan]), counts


def _as_list(value: Any) -> list[Any]:
    """One number alone is a list too, since MATLAB writes it so."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]
