"""`twinbench audit`, `compare` and `report`: explain scores."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

import twinbench
from twinbench.cli import outputs
from twinbench.cli.parts import for_each_benchmark, given_inputs
from twinbench.core.errors import InputError
from twinbench.core.layout import print_notes


def _audit(
    benchmark: str,
    pred: Annotated[list[str], typer.Argument(metavar="PRED", show_default=False)],
    gt: Annotated[list[str], typer.Option("--gt", metavar="GT", help="The ground truth.")],
    as_json: outputs.AsJson = False,
    **options: Any,
) -> None:
    found = twinbench.audit(benchmark, *given_inputs(benchmark, pred, gt), **options)
    print(found.to_json() if as_json else found)


def _compare(
    benchmark: str,
    pred_a: Annotated[str, typer.Argument(metavar="PRED_A", show_default=False)],
    pred_b: Annotated[str, typer.Argument(metavar="PRED_B", show_default=False)],
    gt: Annotated[
        str | None,
        typer.Option("--gt", metavar="GT", help="Not needed for two saved .mat reports."),
    ] = None,
    as_json: outputs.AsJson = False,
    html: outputs.Html = None,
    **options: Any,
) -> None:
    outputs.refuse_overwriting(
        [html], [pred_a, pred_b, gt], outputs.option_paths(benchmark, options)
    )
    found = twinbench.compare(benchmark, pred_a, pred_b, gt, **options)
    print(found.to_json() if as_json else found)
    print_notes(found.a.notes, "A's note")
    print_notes(found.b.notes, "B's note")
    if html:
        found.save_html(html, [pred_a, pred_b])


def report(
    saved: Annotated[list[str], typer.Argument(metavar="SAVED...", show_default=False)],
    as_json: outputs.AsJson = False,
    output_format: outputs.Format = None,
    breakdown: outputs.Breakdown = False,
    items: outputs.Items = None,
    html: outputs.Html = None,
) -> None:
    """Show reports saved by `eval --save`, without scoring again; several make one table."""
    from twinbench.analysis.compare import require_comparable

    if len(saved) > 1 and (as_json or breakdown or items or html):
        message = "Several reports make a table only. For a page about two, use compare --html."
        raise InputError("report:usage", message)
    outputs.refuse_overwriting([items, html], saved)
    outputs.refuse_mixed_printing(as_json, output_format, breakdown)
    first, *_ = reports = [*map(twinbench.load_report, saved)]
    require_comparable(reports)
    if output_format or len(saved) > 1:
        stems = [Path(path).stem for path in saved]
        names = stems if len(set(stems)) == len(saved) else saved
        print(twinbench.tabulate(reports, output_format or "markdown", names=names), end="")
    else:
        print(first.to_json() if as_json else first)
    if breakdown:
        outputs.print_breakdown(first)
    if items:
        first.save_items(items)
    if html:
        first.save_html(html)


audit = for_each_benchmark("Find what each quirk of the published script is worth.", _audit)
compare = for_each_benchmark("Measure B minus A, with a paired interval and p-value.", _compare)
