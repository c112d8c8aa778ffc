"""Self-contained pages. They read a report's tables and the catalog, and know no benchmark.

Every part has an allowance of bytes, and together the allowances stay under 5 MB.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from twinbench.core import catalog
from twinbench.core.contract import Table
from twinbench.core.errors import InputError
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.pages import causes, charts, drawings, listings
from twinbench.pages.page import write_page

if TYPE_CHECKING:
    from twinbench.analysis.compare import Comparison

_LISTING_BYTES = 1_200_000


def write_report(reports: Sequence[Report], path: PathLike, name: str | None = None) -> None:
    """Write the page of the first report. A second, of the other protocol, joins the summary.

    `name` is the system's. By default it is that of the prediction's file, after its folder's,
    since either may be the one that tells systems apart.
    """
    main, *others = reports
    entry = catalog.entry(main.benchmark)
    builders = main._tables()

    @cache
    def table(name: str) -> Table:
        return builders[name]() if name in builders else {}

    parts = [part for part in entry.explain.get("breakdown", []) if part["table"] in builders]
    shown_above = {"items", *(part["table"] for part in parts)}
    groups = entry.explain.get("groups", "items")
    share = _LISTING_BYTES // (len(parts) + 3)
    noted = {note.code for note in main.notes}
    write_page(
        path,
        "report.html",
        entry=entry,
        system="/".join(PurePath(main._source).parts[1:][-2:]) if name is None else str(name),
        causes=causes.of_table(table("causes"), entry.explain.get("causes", [])),
        reports=reports,
        headline=main._columns(),
        metrics=listings.of_metrics({r.protocol: r.metrics for r in reports}, share),
        notes=[("", note) for note in main.notes]
        + [(r.protocol, note) for r in others for note in r.notes if note.code not in noted],
        curves=charts.of_report(table("curves")),
        breakdown=[
            (part, listings.of_table(rows, share), charts.spreads(rows) if "chart" in part else [])
            for part in parts
            for rows in [table(part["table"])]
        ],
        groups_name=groups,
        groups=None if groups in shown_above else listings.of_table(table(groups), share),
        items=listings.of_table(table("items"), share),
        drawings=drawings.of_worst(*map(table, ("worst", "shapes", "drawn_facts", "drawn_cells"))),
    )


def write_comparison(comparison: Comparison, path: PathLike, names: Sequence[str]) -> None:
    """Write the page of a comparison; `names` are those of A and B."""
    if isinstance(names, str) or len(names) != 2:
        raise InputError("report:usage", "Give two names, one for A and one for B.")
    sides = {"A": comparison.a, "B": comparison.b}
    share = _LISTING_BYTES // 3

    def moved(items: list[dict[str, Any]]) -> listings.Listing | None:
        columns = {"item": "item", "A": "a", "B": "b"}
        table = {heading: [item[key] for item in items] for heading, key in columns.items()}
        change = {"B - A": [item["b"] - item["a"] for item in items]}
        return listings.of_table(table | change, share)

    write_page(
        path,
        "comparison.html",
        entry=catalog.entry(comparison.b.benchmark),
        system="" if [*names] == [*sides] else "{1} against {0}".format(*names),
        comparison=comparison,
        names=dict(zip(sides, map(str, names), strict=True)),
        whiskers=charts.whiskers(comparison.differences),
        metrics=listings.of_metrics({side: r.metrics for side, r in sides.items()}, share),
        notes=[("", note) for note in comparison.notes]
        + [(side, note) for side, report in sides.items() for note in report.notes],
        curves=charts.of_sides({side: report.table("curves") for side, report in sides.items()}),
        gained=moved(comparison.gained),
        lost=moved(comparison.lost),
    )
