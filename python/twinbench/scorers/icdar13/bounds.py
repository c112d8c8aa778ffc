"""Hold a layout to the pages of its PDFs, and to the limit on spans."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from twinbench.core.groups import Ints
from twinbench.kit.spans import covers_too_much, too_much_message
from twinbench.scorers.icdar13.faults import Faults
from twinbench.scorers.icdar13.layout import Layout


def within_pages(layout: Layout, page_counts: Ints, faults: Faults) -> Layout:
    """Take the box from each region on a page that its PDF lacks, given each file's page count."""
    last = page_counts[layout.file]

    def message_of(region: int) -> str:
        page, source = layout.page[region], layout.sources[layout.file[region]]
        rule = "pages count from 1" if page < 1 else f"the last page is {last[region]}"
        return f"{source}: region {layout.number[region]} is on page {page}, but {rule}."

    faulty = (layout.page < 1) | (layout.page > last)
    faults.add("icdar13:page", faulty, layout.file, message_of)
    corners = np.where(faulty[:, None], np.nan, layout.corners)
    return replace(layout, page=np.where(faulty, 1, layout.page), corners=corners)


def within_slots(layout: Layout, faults: Faults) -> Layout:
    """Take the cells from each table whose spans are past the limit."""

    def message_of(table: int) -> str:
        return too_much_message(
            f"{layout.sources[layout.file[table]]}, table {layout.number[table]}"
        )

    faulty = covers_too_much(layout.cell_table, layout.cell_span, layout.file.size)
    if not faulty.any():
        return layout
    faults.add("tables:spans", faulty, layout.file, message_of)
    kept = np.flatnonzero(~faulty[layout.cell_table])
    return replace(
        layout,
        cell_table=layout.cell_table[kept],
        cell_span=layout.cell_span[kept],
        cell_text=[layout.cell_text[k] for k in kept],
    )
