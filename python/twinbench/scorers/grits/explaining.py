"""The tables behind GriTS's scores."""

from __future__ import annotations

from twinbench.core.contract import Scored, Tables
from twinbench.core.run import Run
from twinbench.kit.html_scores import Detail, tables


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables, in which content ranks the pairs and topology follows."""
    return tables(scored, ["grits_con", "grits_top"], reads_text=True)
