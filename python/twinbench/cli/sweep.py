"""`twinbench sweep`: score many predictions into one table."""

from __future__ import annotations

import sys
from typing import Any

import click

import twinbench
from twinbench.cli.benchmarks import ForEachBenchmark
from twinbench.core.options import one_of


@ForEachBenchmark
@click.command()
@click.argument("preds", metavar="PRED...", nargs=-1, required=True)
@click.option("--gt", metavar="GT", required=True, help="The ground truth.")
@click.option("--rank-by", metavar="KEY", help="The metric to rank by, under strict.")
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler to do the work.")
@click.option(
    "--format",
    "output_format",
    metavar="text|csv|json",
    default="text",
    show_default=True,
    help="How to print the table.",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
def sweep(
    benchmark: str,
    preds: tuple[str, ...],
    gt: str,
    rank_by: str | None,
    scheduler: str | None,
    output_format: str,
    as_json: bool,
    **options: Any,
) -> None:
    """Score many predictions under both protocols, ranked by strict."""
    chosen = "json" if as_json else one_of("format", output_format, ["text", "csv", "json"])
    ranking = twinbench.sweep(benchmark, preds, gt, rank_by=rank_by, scheduler=scheduler, **options)
    printers = {"text": ranking.__str__, "csv": ranking.to_csv, "json": ranking.to_json}
    print(printers[chosen]().rstrip("\n"))
    sys.exit(0 if ranking.ranked_by else 2)
