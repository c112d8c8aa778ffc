"""Read the true tables, and the prediction for each. The files are the same as for GriTS."""

from __future__ import annotations

from twinbench.core.contract import Part
from twinbench.core.run import Run, Source
from twinbench.kit import html_tables

Truth = html_tables.Truth
Data = html_tables.Data


def read_truth(gt: Source, run: Run[Truth]) -> Truth:
    """Read the true tables' texts."""
    return html_tables.read_truth(gt, run)


def read(pred: Source, run: Run[Truth]) -> Data:
    """Pair the texts by name and parse them."""
    return html_tables.read_pairs(pred, run)


def fingerprint(data: Data) -> list[Part]:
    """Return the names, and each true table's text, tags and spans."""
    return html_tables.fingerprint(data)
