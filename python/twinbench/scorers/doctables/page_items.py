"""What one page holds, from any of the values that can stand for it."""

from __future__ import annotations

import csv
import io
import math
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Rational, Real
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.files import as_text_name
from twinbench.formats.raw_cells import RawCells, of_ranges, of_rows


@dataclass(frozen=True)
class Text:
    """A text to search for tables."""

    text: str
    is_one_table: bool = False  # as in OmniDocBench's JSON, which its tool does not search


Item = Text | RawCells

Page = list[Item] | None
"""None stands for a page that cannot be read."""

_OFFSETS = [f"{end}_{axis}_offset_idx" for end in ("start", "end") for axis in ("row", "col")]
_WANTED = (
    "give a text, a docling document, or a list of texts and tables. A table in that list is a list"
    " of rows, and a row is a list of texts, numbers and nulls."
)


def of_value(value: Any, place: str) -> list[Item]:
    """Read a page from JSON or memory. `place` opens the message if it cannot be read."""
    if isinstance(value, Mapping) and "tables" in value:
        return of_docling(value, place)
    if isinstance(value, Mapping) and isinstance(value.get("html", False), str | None):
        value = value["html"]
    if value is None:
        return []
    values = value if isinstance(value, list | tuple) else [value]
    return [_text(one, place) if isinstance(one, str) else _table(one, place) for one in values]


def of_docling(document: Any, place: str) -> list[Item]:
    """Read the tables of a docling document."""
    wanted = (
        "a docling document needs the list tables. In each, data.table_cells needs text and the"
        " four offsets as whole numbers."
    )
    if not isinstance(tables := member(document, "tables"), list | tuple):
        raise _unreadable(place, wanted)
    items: list[Item] = []
    for table in tables:
        if not isinstance(cells := member(table, "data", "table_cells"), list | tuple):
            raise _unreadable(place, wanted)
        texts = [member(cell, "text") for cell in cells]
        offsets = [member(cell, key) for cell in cells for key in _OFFSETS]
        if not all(isinstance(text, str) for text in texts) or not all(map(_is_index, offsets)):
            raise _unreadable(place, wanted)
        ranges = np.array(offsets, np.int64).reshape(-1, 4)
        items.append(of_ranges(ranges[:, :2], ranges[:, 2:], texts))
    return items


def of_layout(record: Any, place: str) -> list[Item]:
    """Read the tables of one of OmniDocBench's pages, in reading order."""
    wanted = (
        "layout_dets must be a list, in which each table has html, and a number or null as order."
    )
    if not isinstance(regions := member(record, "layout_dets"), list | tuple):
        raise _unreadable(place, wanted)
    tables = [region for region in regions if member(region, "category_type") == "table"]
    order = [0 if table.get("order") is None else table["order"] for table in tables]
    has_html = all(isinstance(table.get("html"), str) for table in tables)
    if not has_html or not all(_is_number(number) and math.isfinite(number) for number in order):
        raise _unreadable(place, wanted)
    texts = (tables[k]["html"] for k in sorted(range(len(tables)), key=order.__getitem__))
    return [Text(_text(text, place).text, is_one_table=True) for text in texts]


def of_csv(text: str, place: str, run: Run) -> list[Item]:
    """Read one table by RFC 4180."""
    text = _text(text, place).text
    try:
        rows = [*filter(None, csv.reader(io.StringIO(text), strict=True))]
    except csv.Error:
        raise _unreadable(place, "a quoted field must end with its quote. Write CSV.") from None
    has_other_separator = len(rows) > 1 and len(rows[0]) == 1 and re.search("[;\t]", rows[0][0])
    run.note("other-separator", bool(has_other_separator), first=as_text_name(Path(place).name))
    return [_table(rows, place)]


def member(value: Any, *keys: str) -> Any:
    """Return what these keys lead to, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def _text(text: str, place: str) -> Text:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    most = limit("page_characters", "doctables")
    if len(text) > most and len(re.sub("base64,[A-Za-z0-9+/=]++", "", text)) > most:
        message = (
            f"{place}: the text is past the limit page_characters, which is {most}. Look for output"
            " that repeats itself, or give the document page by page."
        )
        raise InputError("limit:page", message)
    return Text(text)


def _table(rows: Any, place: str) -> RawCells:
    if hasattr(rows, "columns") and hasattr(rows, "notna"):
        rows = _rows_of_frame(rows)
    elif isinstance(rows, np.ndarray):
        rows = rows.tolist()
    if not isinstance(rows, list | tuple) or not all(isinstance(r, list | tuple) for r in rows):
        raise _unreadable(place, _WANTED)
    texts = [cell if isinstance(cell, str) else _written(cell, place) for r in rows for cell in r]
    return of_rows(np.zeros(len(rows), np.int64), np.array([*map(len, rows)], np.int64), texts)


def _rows_of_frame(frame: Any) -> list[Sequence[Any]]:
    """Return the rows of a pandas DataFrame, with its labels unless they merely count."""
    index, header = frame.index, frame.columns.tolist()
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    has_header = header != list(range(len(header)))
    levels = [frame.columns.get_level_values(k).tolist() for k in range(frame.columns.nlevels)]
    if index.dtype.kind not in "iu" or index.name is not None:
        labels = index.to_frame().astype(object)
        labels = labels.where(labels.notna(), None).to_numpy().tolist()
        rows = [label + row for label, row in zip(labels, rows, strict=True)]
        levels = [[None] * index.nlevels + level for level in levels]
        levels[-1][: index.nlevels] = index.names
    rows = levels * has_header + rows
    return [[c if c is None or _is_number(c) else str(c) for c in row] for row in rows]


def _written(cell: Any, place: str) -> str:
    if cell is not None and not _is_number(cell):
        raise _unreadable(place, _WANTED)
    return "" if cell is None or math.isnan(cell) else f"{float(cell) + 0.0:.15g}"


def _is_number(value: Any) -> bool:
    is_huge = isinstance(value, Rational) and abs(int(value.numerator)) > sys.float_info.max
    return isinstance(value, Real) and not isinstance(value, bool) and not is_huge


def _is_index(value: Any) -> bool:
    return _is_number(value) and abs(value) <= limit("index") and value % 1 == 0


def _unreadable(place: str, wanted: str) -> InputError:
    return InputError("doctables:page", f"{place}: {wanted}")
