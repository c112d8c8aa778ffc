"""What twinbench adds to a published script's lines. People parse those, so it stays apart."""

from __future__ import annotations

import sys

from twinbench.core.layout import print_notes
from twinbench.engine.report import Report


def print_remarks(report: Report, *more_scores: str) -> None:
    """Print to standard error the notes, any scores that the script lacks, and the signature."""
    print_notes(report.notes)
    print(*more_scores, report.signature, sep="\n", file=sys.stderr)
