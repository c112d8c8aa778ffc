"""Write result files and glyph sidecars, and convert boxes from pixels to points."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.core.options import resolve_options
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.formats.files import PathLike
from twinbench.formats.output import write_whole
from twinbench.scorers.icdar13.documents import NamedFiles
from twinbench.scorers.icdar13.faults import Faults
from twinbench.scorers.icdar13.glyphs import SIDECAR_ENDING
from twinbench.scorers.icdar13.layout import ordered_corners
from twinbench.scorers.icdar13.memory import document_names, number_rows, read_memory
from twinbench.scorers.icdar13.pdf_workers import sidecars_of

_POINTS_PER_INCH = 72
_NOT_IN_A_NAME = re.compile(r"^\.|[/\\:\x00-\x1f]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# XML cannot hold VT or FF either, but to the score they are blanks like any other.
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\v": " ", "\f": " "})
_BOX = '<bounding-box x1="{}" y1="{}" x2="{}" y2="{}"/>'


def pixels_to_points(boxes: ArrayLike, dpi: float, image_height: float) -> NDArray[np.float64]:
    """Convert boxes on the image of a whole page to PDF points, as ICDAR 2013 wants them.

    Args:
        boxes: (n, 4) rows ``[x1, y1, x2, y2]`` in pixels, with y down. The image's top-left corner
            is (0, 0) and its bottom-right corner (width, height).
        dpi: The resolution at which the page was rendered.
        image_height: The image's height in pixels.

    Returns:
        (n, 4) rows ``[x1, y1, x2, y2]`` in points from the lower left of the page, with y up and
        the low corner first.
    """
    for name, value in (("dpi", dpi), ("image_height", image_height)):
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 < value < math.inf:
            raise InputError("icdar13:content", f"{name} must be a number above 0, not {value!r}.")
    rows = number_rows(boxes, 4, "boxes", "give rows of finite numbers [x1, y1, x2, y2]")
    rows[:, 1::2] = image_height - rows[:, 1::2]
    return ordered_corners(rows * _POINTS_PER_INCH / dpi)


def write_icdar13(folder: PathLike, results: Mapping[str, Any], task: str = "reg") -> list[Path]:
    """Write ``NAME-reg-result.xml`` or ``NAME-str-result.xml`` for each document.

    Args:
        folder: Where to write. It is made if need be, and files of the same name are replaced.
        results: The tables of each document, by name. Pages count from 1, and boxes are in points
            from the lower left (see `pixels_to_points`). For ``reg``: (n, 5) rows ``[page, x1, y1,
            x2, y2]``. For ``str``: a list of dicts with ``page``, ``spans`` as (n, 4) rows
            ``[start_row, start_col, end_row, end_col]`` (from 0, inclusive), ``texts`` as n
            strings and, if you have them, the cells' ``boxes`` as (n, 4) rows.
        task: ``"reg"`` or ``"str"``.

    Returns:
        The paths of the files. If any document is refused, none is written.
    """
    if not isinstance(task, str) or task.lower() not in ("reg", "str"):
        raise InputError("options:value", f"The task must be reg or str, not {task!r}.")
    task = task.lower()
    files = {}
    for name in document_names(results, "The results"):
        if _NOT_IN_A_NAME.search(name):
            message = f"{name!r} cannot be part of a file's name. Use one such as 'eu-001'."
            raise InputError("icdar13:content", message)
        lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<document>"]
        lines += _table_lines(results[name], f"The result for {name}", task)
        files[Path(folder, f"{name}-{task}-result.xml")] = "\n".join([*lines, "</document>\n"])
    for path, text in files.items():
        write_whole(path, text.encode())
    return list(files)


def _table_lines(content: Any, source: str, task: str) -> Iterator[str]:
    faults = Faults(1, False, Run.of("icdar13"))
    layout = read_memory([content], [source], task, faults)
    faults.report()
    tables = [content] if isinstance(content, Mapping) else content
    if (layout.page < 1).any():
        raise InputError("icdar13:page", f"{source}: pages count from 1, not {layout.page.min()}.")
    bounds = np.searchsorted(layout.cell_table, np.arange(layout.page.size + 1))
    for k, page in enumerate(layout.page):
        yield f'  <table id="{k + 1}">'
        if task == "reg":
            yield f'    <region id="1" page="{page}">'
            yield f"      {_box(layout.box[k])}"
        else:
            yield f'    <region id="1" page="{page}" row-increment="0" col-increment="0">'
            cells = slice(bounds[k], bounds[k + 1])
            spans, texts = layout.cell_span[cells].tolist(), layout.cell_text[cells]
            yield from _cell_lines(spans, texts, tables[k].get("boxes"), f"{source}, table {k + 1}")
        yield "    </region>\n  </table>"


def _cell_lines(spans: list[list[int]], texts: list[str], boxes: Any, source: str) -> Iterator[str]:
    if found := _NOT_IN_XML.search("".join(texts)):
        message = f"{source}: XML cannot hold the character U+{ord(found[0]):04X}. Remove it."
        raise InputError("icdar13:content", message)
    wanted = "boxes must have a row of finite numbers [x1, y1, x2, y2] for each span"
    rows = ordered_corners(number_rows(() if boxes is None else boxes, 4, source, wanted))
    if len(rows) not in (0, len(spans)):
        raise InputError("icdar13:content", f"{source}: {wanted}.")
    for k, ((top, left, bottom, right), text) in enumerate(zip(spans, texts, strict=True)):
        yield (
            f'      <cell id="{k + 1}" start-row="{top}" start-col="{left}" end-row="{bottom}"'
            f' end-col="{right}">{_box(rows[k]) if len(rows) else ""}'
            f"<content>{text.translate(_ESCAPES)}</content></cell>"
        )


def _box(box: Floats) -> str:
    return _BOX.format(*map(_exact_text, box.tolist()))


def _exact_text(value: float) -> str:
    short = f"{value:.15g}"
    return short if float(short) == value else f"{value:.17g}"


def write_glyphs(
    folder: PathLike, output: PathLike | None = None, *, threads: int | None = None
) -> list[Path]:
    """Write ``NAME-glyphs.json`` for each ``NAME.pdf`` in a folder and its direct subfolders.

    MATLAB needs these sidecars to score ICDAR 2013 regions, and Python is quicker with them.

    Args:
        folder: The data set's folder.
        output: Where to write, if not beside each PDF. Pass it as ``glyphs_dir`` when you score.
        threads: The most processes to use; by default one for each core.

    Returns:
        The paths written. A sidecar that was there is replaced.
    """
    threads = resolve_options(catalog.entry("icdar13").options, {"threads": threads})["threads"]
    listing = NamedFiles(folder, ".pdf")
    if not listing.names:
        message = f"There is no PDF in {folder} or its direct subfolders. Check the path."
        raise InputError("icdar13:noGlyphs", message)
    pdfs = {name: path for name in listing.names if (path := listing.path_of(name))}
    targets = [
        Path(pdf.parent if output is None else output, name + SIDECAR_ENDING)
        for name, pdf in pdfs.items()
    ]
    with (
        progress("Reading glyphs", len(pdfs)) as advance,
        closing(sidecars_of(list(pdfs.values()), threads or 0, advance)) as contents,
    ):
        for target, content in zip(targets, contents, strict=True):
            write_whole(target, content)
    return targets
