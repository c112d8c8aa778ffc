"""`twinbench audit`, `compare` and `report`: explain scores."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import twinbench
from twinbench.cli import outputs
from twinbench.cli.benchmarks import ForEachBenchmark, given_inputs
from twinbench.cli.table_flags import TableFlags, table_flags
from twinbench.core.errors import InputError
from twinbench.core.layout import print_notes


@ForEachBenchmark
@click.command()
@click.argument("pred", nargs=-1, required=True)
@click.option("--gt", metavar="GT", multiple=True, required=True, help="The ground truth.")
@outputs.json_flag
def audit(
    benchmark: str, pred: tuple[str, ...], gt: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Find what each quirk of the published script is worth."""
    found = twinbench.audit(benchmark, *given_inputs(benchmark, pred, gt), **options)
    print(found.to_json() if as_json else found)


@ForEachBenchmark
@click.command()
@click.argument("pred_a")
@click.argument("pred_b")
@click.option("--gt", metavar="GT", help="Not needed for two saved .mat reports.")
@outputs.json_flag
@table_flags()
@outputs.html_flag
def compare(
    benchmark: str,
    table: TableFlags,
    /,
    pred_a: str,
    pred_b: str,
    gt: str | None,
    as_json: bool,
    html: str | None,
    **options: Any,
) -> None:
    """Measure B minus A, with a paired interval and p-value."""
    outputs.refuse_overwriting(
        [html], [pred_a, pred_b, gt], outputs.option_paths(benchmark, options)
    )
    outputs.refuse_mixed_printing(as_json, table, False, html)
    table.require_names([2])
    found = twinbench.compare(benchmark, pred_a, pred_b, gt, **options)
    if as_json:
        print(found.to_json())
    elif table.is_wanted():
        table.print(found)
    else:
        print(found)
    print_notes(found.a.notes, "A's note")
    print_notes(found.b.notes, "B's note")
    if html:
        found.save_html(html, table.names or [pred_a, pred_b])


@click.command()
@click.argument("saved", nargs=-1, required=True)
@outputs.json_flag
@table_flags()
@outputs.breakdown_flag
@outputs.items_flag
@outputs.html_flag
def report(
    table: TableFlags,
    saved: tuple[str, ...],
    as_json: bool,
    breakdown: bool,
    items: str | None,
    html: str | None,
) -> None:
    """Show reports saved by `eval --save`, without scoring again; several make one table."""
    if len(saved) > 1 and (as_json or breakdown or items or html):
        message = "Several reports make a table only. For a page about two, use compare --html."
        raise InputError("report:usage", message)
    outputs.refuse_overwriting([items, html], saved)
    outputs.refuse_mixed_printing(as_json, table, breakdown, html)
    table.require_names([len(saved)])
    first, *_ = reports = [*map(twinbench.load_report, saved)]
    stems = [Path(path).stem for path in saved]
    names = table.names or (stems if len(set(stems)) == len(saved) else list(saved))
    if as_json:
        print(first.to_json())
    elif table.is_wanted():
        replace(table, names=names).print(reports)
    elif len(saved) > 1:
        TableFlags("markdown", names=names).print(reports)
    else:
        print(first)
    if breakdown:
        outputs.print_breakdown(first)
    if items:
        first.save_items(items)
    if html:
        first.save_html(html, name=table.first_name())
