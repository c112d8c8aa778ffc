"""Write cTDaR result files."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.files import PathLike
from twinbench.formats.output import write_whole
from twinbench.kit.polygons import Outlines
from twinbench.scorers.ctdar.memory import page_names, read_memory

_CELL = (
    '    <cell start-row="{}" start-col="{}" end-row="{}" end-col="{}">'
    '<Coords points="{}"/></cell>\n'
)


def write_ctdar(folder: PathLike, pages: Mapping[str, Any]) -> list[Path]:
    """Write ``NAME.xml`` for each page, replacing a file of that name, and return the paths.

    Nothing is written unless every page is sound. Coordinates are image pixels from the top left,
    as in the ground truth. They are rounded to whole pixels, which the published tool needs.

    Args:
        folder: Where to write. It is made if need be.
        pages: ``{name: tables}``. `tables` is (n, 4) boxes ``[x1, y1, x2, y2]``, or a list of
            (k, 2) outlines with rows ``[x, y]``, or a list of dicts. A dict has the table's
            ``outline`` (a box or an outline), its ``cells`` (boxes or outlines), and their
            ``spans``: (n, 4) ``[start-row, start-col, end-row, end-col]``, from 0 and inclusive,
            or (n, 2) if no cell spans.

    Raises:
        InputError: A name, outline or span cannot be used, or a file cannot be written.
    """
    names = page_names(pages)
    for name in names:
        if re.search(r"^$|^\.|[/\\:\x00-\x1f]", name):
            message = f"{name!r} cannot name a result file. Give the page's name, with no folder."
            raise InputError("ctdar:pages", message)
    layout, _ = read_memory(pages, names, with_cells=True, run=Run.of("ctdar"))

    tables = [[f'  <table>\n    <Coords points="{text}"/>\n'] for text in _points(layout.tables)]
    cells = zip(layout.cell_table, layout.spans.tolist(), _points(layout.cells), strict=True)
    for table, span, text in cells:
        tables[table].append(_CELL.format(*span, text))
    bodies: list[list[str]] = [[] for _ in names]
    for page, lines in zip(layout.table_page, tables, strict=True):
        bodies[page] += [*lines, "  </table>\n"]

    paths = [Path(folder, f"{name}.xml") for name in names]
    for name, path, body in zip(names, paths, bodies, strict=True):
        escaped = html.escape(name, quote=False).replace('"', "&quot;")
        head = f'<?xml version="1.0" encoding="UTF-8"?>\n<document filename="{escaped}">\n'
        write_whole(path, "".join([head, *body, "</document>\n"]).encode())
    return paths


def _points(outlines: Outlines) -> list[str]:
    pairs = [f"{x},{y}" for x, y in np.floor(outlines.points + 0.5).astype(np.int64).tolist()]
    ranges = zip(outlines.start.tolist(), outlines.count.tolist(), strict=True)
    return [" ".join(pairs[start : start + count]) for start, count in ranges]
