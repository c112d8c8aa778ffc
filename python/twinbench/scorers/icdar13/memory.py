"""Tables given in memory, by document, as `evaluate` and `write_icdar13` take them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats, Ints
from twinbench.core.run import Run
from twinbench.scorers.icdar13.layout import LARGEST_INDEX, Layout


def document_names(given: Any, role: str) -> list[str]:
    """Return the keys of a dict by document, and refuse anything else."""
    if not isinstance(given, Mapping) or not all(isinstance(k, str) and k for k in given):
        raise _refusal(role, "it must be a dict keyed by document name, such as 'eu-001'")
    return list(given)


def read_memory(contents: Sequence[Any], sources: list[str], task: str, run: Run) -> Layout:
    """Return the content of each document as one file. None stands for no tables."""
    given = [() if content is None else content for content in contents]
    return (_regions if task == "reg" else _structures)(given, sources, run)


def number_rows(
    value: Any, width: int, source: str, wanted: str, whole_columns: Sequence[int] = ()
) -> Floats:
    """Return an (n, width) array of finite numbers, whole in `whole_columns`.

    One row may be given flat. `source` and `wanted` word the error.
    """
    try:
        rows = np.asarray(value)
    except (TypeError, ValueError):
        raise _refusal(source, wanted) from None
    if rows.size == 0:
        return np.zeros((0, width))
    shaped = rows.ndim in (1, 2) and rows.shape[-1] == width
    if not shaped or rows.dtype.kind not in "iuf" or not np.isfinite(rows).all():
        raise _refusal(source, wanted)
    rows = rows.astype(float).reshape(-1, width)
    whole = rows[:, list(whole_columns)]
    if (whole % 1).any() or (np.abs(whole) > LARGEST_INDEX).any():
        raise _refusal(source, wanted)
    return rows


def _regions(contents: list[Any], sources: list[str], run: Run) -> Layout:
    wanted = "regions must be rows of finite numbers [page, x1, y1, x2, y2], with a whole page"
    rows = [np.zeros((0, 5))] * len(contents)
    for file, (content, source) in enumerate(zip(contents, sources, strict=True)):
        try:
            rows[file] = number_rows(content, 5, source, wanted, [0])
        except InputError as error:
            run.refuse_error(error)
    files, joined = np.repeat(np.arange(len(rows)), list(map(len, rows))), np.vstack(rows)
    return Layout(sources, files, joined[:, 0].astype(np.int64), joined[:, 1:])


def _structures(contents: list[Any], sources: list[str], run: Run) -> Layout:
    files, pages, counts, texts = [], [], [], []
    spans = [np.zeros((0, 4), np.int64)]
    for file, (tables, source) in enumerate(zip(contents, sources, strict=True)):
        if not isinstance(tables, list | tuple):
            run.refuse_error(_refusal(source, "for the task str, give a list of tables"))
            continue
        for number, table in enumerate(tables, 1):
            try:
                page, of_cells, cell_texts = _structure(table, f"{source}, table {number}")
            except InputError as error:
                run.refuse_error(error)
                continue
            files.append(file)
            pages.append(page)
            spans.append(of_cells)
            counts.append(len(cell_texts))
            texts += cell_texts
    return Layout(
        sources,
        np.array(files, np.int64),
        np.array(pages, np.int64),
        cell_table=np.repeat(np.arange(len(counts)), np.array(counts, np.int64)),
        cell_span=np.vstack(spans),
        cell_text=texts,
    )


def _structure(table: Any, source: str) -> tuple[int, Ints, list[str]]:
    if not isinstance(table, Mapping) or not {"page", "spans", "texts"} <= table.keys():
        raise _refusal(source, "a table must be a dict with page, spans and texts")
    wanted = "page must be one whole number"
    page = number_rows([table["page"]], 1, source, wanted, [0])
    if page.size != 1:
        raise _refusal(source, wanted)
    wanted = "spans must be rows of whole numbers [start_row, start_col, end_row, end_col]"
    spans = number_rows(table["spans"], 4, source, wanted, range(4))
    texts = table["texts"].tolist() if hasattr(table["texts"], "tolist") else table["texts"]
    listed = isinstance(texts, list | tuple) and all(isinstance(text, str) for text in texts)
    if not listed or len(texts) != len(spans):
        raise _refusal(source, f"texts must be a list of {len(spans)} strings, one for each span")
    return int(page.item()), spans.astype(np.int64), list(texts)


def _refusal(source: str, wanted: str) -> InputError:
    return InputError("icdar13:content", f"{source}: {wanted}.")
