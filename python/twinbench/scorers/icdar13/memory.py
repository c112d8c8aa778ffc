"""Tables given in memory, by document, as `evaluate` and `write_icdar13` take them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.core.groups import Bools, Floats, place_in_run
from twinbench.scorers.icdar13.faults import Faults
from twinbench.scorers.icdar13.layout import LARGEST_INDEX, NO_PAGE, Layout

_SPANS = "spans must be rows of whole numbers [start_row, start_col, end_row, end_col]"


def document_names(given: Any, role: str) -> list[str]:
    """Return the keys of a dict by document, and refuse anything else."""
    if not isinstance(given, Mapping) or not all(isinstance(k, str) and k for k in given):
        raise _refusal(role, "it must be a dict keyed by document name, such as 'eu-001'")
    return list(given)


def read_memory(contents: Sequence[Any], sources: list[str], task: str, faults: Faults) -> Layout:
    """Return the content of each document as one file. None stands for no tables."""
    given = [() if content is None else content for content in contents]
    return (_regions if task == "reg" else _structures)(given, sources, faults)


def number_rows(value: Any, width: int, source: str, wanted: str) -> Floats:
    """Return an (n, width) array of finite numbers.

    One row may be given flat. `source` and `wanted` word the error.
    """
    rows = _rows(value, width, source, wanted)
    if not np.isfinite(rows).all():
        raise _refusal(source, wanted)
    return rows


def _rows(value: Any, width: int, source: str, wanted: str) -> Floats:
    try:
        rows = np.asarray(value)
    except (TypeError, ValueError):
        raise _refusal(source, wanted) from None
    if rows.size == 0:
        return np.zeros((0, width))
    if rows.ndim not in (1, 2) or rows.shape[-1] != width or rows.dtype.kind not in "iuf":
        raise _refusal(source, wanted)
    return rows.astype(float).reshape(-1, width)


def _is_index(values: Floats) -> Bools:
    return np.asarray((values == np.floor(values)) & (np.abs(values) <= LARGEST_INDEX))


def _regions(contents: list[Any], sources: list[str], faults: Faults) -> Layout:
    wanted = "regions must be rows of finite numbers [page, x1, y1, x2, y2], with a whole page"
    rows = [np.zeros((0, 5))] * len(contents)
    for file, (content, source) in enumerate(zip(contents, sources, strict=True)):
        try:
            rows[file] = _rows(content, 5, source, wanted)
        except InputError as error:
            faults.add_error(error, file, source)
    files, joined = np.repeat(np.arange(len(rows)), list(map(len, rows))), np.vstack(rows)

    def message_of(k: int) -> str:
        return f"{sources[files[k]]}, row {place_in_run(files)[k] + 1}: {wanted}."

    has_page = _is_index(joined[:, 0])
    faulty = ~(has_page & np.isfinite(joined).all(axis=1))
    faults.add("icdar13:content", faulty, files, message_of)
    joined[faulty, 1:], joined[~has_page, 0] = np.nan, 1
    return Layout(sources, files, joined[:, 0].astype(np.int64), joined[:, 1:])


def _structures(contents: list[Any], sources: list[str], faults: Faults) -> Layout:
    places, files, pages, counts, texts = [], [], [], [], []
    parts = [np.zeros((0, 4))]
    for file, (content, source) in enumerate(zip(contents, sources, strict=True)):
        tables = [content] if isinstance(content, Mapping) else content
        if not isinstance(tables, list | tuple):
            faults.add_error(
                _refusal(source, "for the task str, give a list of tables"), file, source
            )
            continue
        for number, table in enumerate(tables, 1):
            places.append(f"{source}, table {number}")
            try:
                page, of_cells, cell_texts = _structure(table, places[-1])
            except InputError as error:
                faults.add_error(error, file, source)
                page, of_cells, cell_texts = NO_PAGE, parts[0], []
            files.append(file)
            pages.append(page)
            parts.append(of_cells)
            counts.append(len(cell_texts))
            texts += cell_texts
    file_of, spans = np.array(files, np.int64), np.vstack(parts)
    table_of = np.repeat(np.arange(len(counts)), np.array(counts, np.int64))

    def message_of(k: int) -> str:
        return f"{places[table_of[k]]}, cell {place_in_run(table_of)[k] + 1}: {_SPANS}."

    kept = np.asarray(_is_index(spans).all(axis=1))
    faults.add("icdar13:content", ~kept, file_of[table_of], message_of)
    return Layout(
        sources,
        file_of,
        np.array(pages, np.int64),
        cell_table=table_of[kept],
        cell_span=spans[kept].astype(np.int64),
        cell_text=list(compress(texts, kept.tolist())),
    )


def _structure(table: Any, source: str) -> tuple[int, Floats, list[str]]:
    if not isinstance(table, Mapping) or not {"page", "spans", "texts"} <= table.keys():
        raise _refusal(source, "a table needs page, spans and texts")
    wanted = "page must be one whole number"
    page = _rows([table["page"]], 1, source, wanted)
    if page.size != 1 or not _is_index(page).all():
        raise _refusal(source, wanted)
    spans = _rows(table["spans"], 4, source, _SPANS)
    texts = table["texts"].tolist() if hasattr(table["texts"], "tolist") else table["texts"]
    listed = isinstance(texts, list | tuple) and all(isinstance(text, str) for text in texts)
    if not listed or len(texts) != len(spans):
        wanted = f"texts must list {counted(len(spans), 'string')}, one for each span"
        raise _refusal(source, wanted)
    return int(page.item()), spans, list(texts)


def _refusal(source: str, wanted: str) -> InputError:
    return InputError("icdar13:content", f"{source}: {wanted}.")
