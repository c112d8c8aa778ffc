"""The tables behind TEDS's scores."""

from __future__ import annotations

from twinbench.core.contract import Scored, Tables
from twinbench.core.run import Run
from twinbench.kit.html_scores import Detail, tables


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables. With structure_only, no error is one of text."""
    return tables(scored, ["teds"], reads_text=not run.options["structure_only"])
