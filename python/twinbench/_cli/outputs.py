"""The flags with which `eval` and `report` print and keep reports."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twinbench import _catalog
from twinbench._errors import InputError
from twinbench._layout import table_text

if TYPE_CHECKING:
    from twinbench._report import Report

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="csv|markdown|latex", help="Print a table for a paper."),
]
Breakdown = Annotated[bool, typer.Option("--breakdown", help="Also print where the errors are.")]
Items = Annotated[
    str | None, typer.Option("--items", metavar="FILE.csv", help="Write a row for each item.")
]


def _page_path(path: str | None) -> str | None:
    """Refuse a page that cannot be made before the scoring, not after it."""
    if path:
        from twinbench._html.page import require_extra

        require_extra()
    return path


Html = Annotated[
    str | None,
    typer.Option(
        "--html", metavar="FILE", callback=_page_path, help="Write a self-contained page."
    ),
]


def refuse_overwriting(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    """Stop before a slip of the hand replaces a prediction or the ground truth with a report."""
    taken = {Path(path).resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if Path(path).resolve() in taken:
            raise InputError("file:write", f"{path} is named twice. Write to another file.")
        taken.add(Path(path).resolve())


def print_breakdown(report: Report) -> None:
    """Print the tables that the catalog lists as the benchmark's error breakdown."""
    for part in _catalog.entry(report.benchmark).explain["breakdown"]:
        if part["table"] in report._tables():
            print(
                f"\n{part['title']} ({report.protocol})\n{table_text(report.table(part['table']))}"
            )
