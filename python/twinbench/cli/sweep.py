"""`twinbench sweep`: score many predictions into one table."""

from __future__ import annotations

from typing import Annotated, Any

import typer

import twinbench
from twinbench.cli.parts import for_each_benchmark
from twinbench.core.options import one_of


def _run(
    benchmark: str,
    preds: Annotated[list[str], typer.Argument(metavar="PRED...", show_default=False)],
    gt: Annotated[str, typer.Option("--gt", metavar="GT", help="The ground truth.")],
    rank_by: Annotated[
        str | None, typer.Option(metavar="KEY", help="The metric to rank by, under strict.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to do the work.")
    ] = None,
    output_format: Annotated[
        str, typer.Option("--format", metavar="text|csv|json", help="How to print the table.")
    ] = "text",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    **options: Any,
) -> None:
    chosen = "json" if as_json else one_of("format", output_format, ["text", "csv", "json"])
    ranking = twinbench.sweep(benchmark, preds, gt, rank_by=rank_by, scheduler=scheduler, **options)
    printers = {"text": ranking.__str__, "csv": ranking.to_csv, "json": ranking.to_json}
    print(printers[chosen]().rstrip("\n"))
    raise typer.Exit(0 if ranking.ranked_by else 2)


app = for_each_benchmark("Score many predictions under both protocols, ranked by strict.", _run)
