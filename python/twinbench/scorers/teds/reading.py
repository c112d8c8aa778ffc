"""Read the true tables, and the prediction for each. GriTS reads the same files."""

from __future__ import annotations

import re

import numpy as np

from twinbench.core.contract import Part
from twinbench.core.errors import InputError
from twinbench.core.run import Run, Source
from twinbench.kit import html_notes, html_tables

Truth = html_tables.Truth
Data = html_tables.Data


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read the true tables' texts."""
    return html_tables.read_truth(gt, for_grids=False, run=run)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Pair the texts by name and parse them."""
    _settle_ignored(run)
    data = html_tables.read_pairs(pred, for_grids=False, run=run)
    html_notes.note_reading(data, reads_text=not run.options["structure_only"], run=run)
    if any(has_cdata := ["[" in text and "<![CDATA[" in text for text in data.texts]):
        marked = html_tables.either_side(np.array(has_cdata)[data.as_html], run)
        run.note("dropped-cdata", marked, data.names)
    return data


def fingerprint(data: Data) -> list[Part]:
    """Return the names, and each true table's text, tags and spans."""
    return html_tables.fingerprint(data)


def _settle_ignored(run: Run) -> None:
    """Give one signature to the same names in any case and order."""
    if (names := run.options["ignore_nodes"]) is None:
        return
    for name in names:
        if not re.fullmatch(r"[A-Za-z][\w:.-]*", name, re.ASCII):
            message = f"The option ignore_nodes takes names of tags, such as b,i; {name} is none."
            raise InputError("options:value", message)
    run.settle(ignore_nodes=sorted({name.lower() for name in names}))
