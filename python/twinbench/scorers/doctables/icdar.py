"""The tables of a structure file of the ICDAR 2013 Table Competition."""

from __future__ import annotations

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
    tables, every_cell = [*root.iter("table")], [*root.iter("cell")]
    placed = root.xpath("count(//table/region/cell)")
    if placed != len(every_cell) or (root.tag != "document" and not tables):
        raise InputError("doctables:page", message)
    items: list[Item] = []
    for table in tables:
        regions = table.findall("region")
        of_region = [region.findall("cell") for region in regions]
        cells = [cell for own in of_region for cell in own]
        starts = [[cell.get(f"start-{axis}") for cell in cells] for axis in ("row", "col")]
        words = [*starts[0], *starts[1]]
        for name, own in zip(("end-row", "end-col"), starts, strict=True):
            words += [cell.get(name, start) for cell, start in zip(cells, own, strict=True)]
        words += [one.get(f"{axis}-increment", "0") for one in regions for axis in ("row", "col")]
        numbers = to_numbers(words)
        if not ((np.abs(numbers) <= limit("index")) & (numbers == np.floor(numbers))).all():
            raise InputError("doctables:page", message)
        ends, increments = np.split(numbers.astype(np.int64), [4 * len(cells)])
        shift = np.repeat(increments.reshape(-1, 2), np.array([*map(len, of_region)], int), axis=0)
        first, last = ends.reshape(2, 2, -1).transpose(0, 2, 1) + shift
        contents = (next(cell.iter("content"), cell) for cell in cells)
        texts = [text_of(one) if len(one) else one.text or "" for one in contents]
        items.append(of_ranges(first, last + 1, texts))
    run.note("misnamed-ends", misnamed_ends(every_cell), first=as_text_name(path.name))
    return items
