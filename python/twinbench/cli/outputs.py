"""The flags with which `eval` and `report` print and keep reports."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.layout import table_text
from twinbench.core.options import resolve_options

if TYPE_CHECKING:
    from twinbench.cli.table_flags import TableFlags
    from twinbench.engine.report import Report

_REPORT_SUFFIXES = (".mat", ".csv", ".html")


def _page_path(ctx: click.Context, parameter: click.Parameter, path: str | None) -> str | None:
    """Refuse a page that cannot be made before the scoring, not after it."""
    if path:
        from twinbench.pages.page import require_extra

        require_extra()
    return path


json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
breakdown_flag = click.option("--breakdown", is_flag=True, help="Also print where the errors are.")
items_flag = click.option("--items", metavar="FILE.csv", help="Write a row for each item.")
html_flag = click.option(
    "--html", metavar="FILE", callback=_page_path, help="Write a self-contained page."
)


def refuse_overwriting(
    outputs: Sequence[str | None], inputs: Sequence[str | None], further: Sequence[str] = ()
) -> None:
    """Stop before a slip of the hand replaces a prediction or the ground truth with a report.

    Even a new file may not go into a folder of `inputs`, as the next run might read it. The
    `further` folders hold models, pictures and glyphs, which no report is taken for.
    """
    read = [Path(os.path.realpath(path)) for path in inputs if path]
    aids = [Path(os.path.realpath(path)) for path in further]
    written: list[Path] = []
    for path in filter(None, outputs):
        # A link is replaced, not followed, so its own place counts as well as its target's.
        target = Path(os.path.realpath(path))
        parents = [*target.parents, Path(os.path.realpath(Path(path).parent))]
        if any(_is_same(target, other) for other in [*read, *aids, *written]):
            raise InputError("file:write", f"{path} is named twice. Write to another file.")
        for folder in read if target.suffix.lower() in _REPORT_SUFFIXES else [*read, *aids]:
            if any(_is_same(folder, parent) for parent in parents):
                message = f"{path} lies in {folder}, which is read as input. Write elsewhere."
                raise InputError("file:write", message)
        written.append(target)


def _is_same(a: Path, b: Path) -> bool:
    """Ask the file system where it can tell, since it may ignore letter case."""
    try:
        return a.samefile(b)
    except OSError:
        return a == b


def option_paths(benchmark: str, given: Mapping[str, Any]) -> list[str]:
    """Return the files and folders that a benchmark's own options name."""
    options = [one for one in catalog.entry(benchmark).options if one.type.startswith("path")]
    resolved = resolve_options(options, {option.name: given[option.name] for option in options})
    single = [resolved[option.name] for option in options if option.type == "path"]
    listed = [resolved[option.name] or () for option in options if option.type == "paths"]
    return [str(path) for path in chain(single, *listed) if path]


def refuse_mixed_printing(
    as_json: bool, table: TableFlags, breakdown: bool, html: str | None
) -> None:
    """Keep standard output one JSON object. Names may be meant for a page alone."""
    if html:
        table = replace(table, names=None)
    if as_json and (table.is_wanted() or breakdown):
        message = (
            "--json prints nothing else; drop --breakdown, --format and a table's other flags."
        )
        raise InputError("evaluate:usage", message)


def print_breakdown(report: Report) -> None:
    """Print the causes of lost points, then the catalog's tables of the benchmark's errors."""
    tables = report._tables()
    titles = {"causes": "What loses most"}
    for part in catalog.entry(report.benchmark).explain["breakdown"]:
        titles.setdefault(part["table"], part["title"])
    if titles.keys().isdisjoint(tables):
        print(f"note: {report.benchmark} has no breakdown of its errors.", file=sys.stderr)
    for name, title in titles.items():
        if name in tables:
            print(f"\n{title} ({report.protocol})\n{table_text(tables[name]())}")
