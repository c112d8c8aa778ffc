"""The tables of a structure file of the ICDAR 2013 Table Competition."""

from __future__ import annotations

from itertools import accumulate, chain, pairwise
from pathlib import Path

import numpy as np

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.files import as_text_name
from twinbench.formats.raw_cells import of_ranges
from twinbench.scorers.doctables.page_items import Item


def read_icdar(path: Path, run: Run) -> list[Item]:
    """Read one file. All regions of a table share its grid."""
    # A run on texts does not wait for lxml.
    from twinbench.formats.xml import parse_xml, read_xml_bytes, text_of, to_numbers
    from twinbench.kit.xml_cells import misnamed_ends

    try:
        root = parse_xml(read_xml_bytes(path, run), str(path))
    except InputError as error:
        if error.identifier == "twinbench:xml:malformed":  # Each parser words its reason otherwise.
            error.reword(f"{path} is not well-formed XML. Write it with an XML library.")
        raise
    message = (
        f"{path}: the nesting must be document, table, region, cell, content. Each cell needs"
        " start-row and start-col, and rows, columns and increments must be whole numbers."
    )
    tables = [*root.iter("table")]
    of_table = [[*table.iterchildren("region")] for table in tables]
    regions = [*chain.from_iterable(of_table)]
    of_region = [[*region.iterchildren("cell")] for region in regions]
    cells = [*chain.from_iterable(of_region)]
    if len(cells) != len([*root.iter("cell")]) or (root.tag != "document" and not tables):
        raise InputError("doctables:page", message)

    starts = [[cell.get(name) for cell in cells] for name in ("start-row", "start-col")]
    words = [*starts[0], *starts[1]]
    for name, own in zip(("end-row", "end-col"), starts, strict=True):
        words += [cell.get(name, start) for cell, start in zip(cells, own, strict=True)]
    words += [one.get(name, "0") for one in regions for name in ("row-increment", "col-increment")]
    # A file has few distinct numbers, so each is read once.
    distinct = [*set(words)]
    numbers = to_numbers(distinct)
    if not ((np.abs(numbers) <= limit("index")) & (numbers == np.floor(numbers))).all():
        raise InputError("doctables:page", message)
    value_of = dict(zip(distinct, map(int, numbers), strict=True))
    values = np.fromiter(map(value_of.__getitem__, words), np.int64, len(words))
    counts = np.array([*map(len, of_region)], np.int64)
    shift = values[4 * len(cells) :].reshape(-1, 2).repeat(counts, axis=0)
    first, last = values[: 4 * len(cells)].reshape(2, 2, -1).transpose(0, 2, 1) + shift

    contents = [*root.iter("content")]
    if [content.getparent() for content in contents] != cells:  # Searching each cell is slow.
        contents = [next(cell.iter("content"), cell) for cell in cells]
    texts = [text_of(one) if len(one) else one.text or "" for one in contents]
    run.note("misnamed-ends", misnamed_ends(cells), first=as_text_name(path.name))
    edges = np.append(0, counts.cumsum())[[0, *accumulate(map(len, of_table))]]
    return [of_ranges(first[a:b], last[a:b] + 1, texts[a:b]) for a, b in pairwise(edges)]
