"""`twinbench sweep`: score many predictions into one table."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import Any

import click

import twinbench
from twinbench.cli import outputs
from twinbench.cli.benchmarks import ForEachBenchmark
from twinbench.cli.table_flags import TableFlags, table_flags


@ForEachBenchmark
@click.command()
@click.argument("preds", metavar="PRED...", nargs=-1, required=True)
@click.option("--gt", metavar="GT", required=True, help="The ground truth.")
@click.option("--rank-by", metavar="KEY", help="The metric to rank by, under strict.")
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler to do the work.")
@table_flags("json")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
def sweep(
    benchmark: str,
    table: TableFlags,
    /,
    preds: tuple[str, ...],
    gt: str,
    rank_by: str | None,
    scheduler: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Score many predictions under both protocols, ranked by strict."""
    as_json = as_json or table.format == "json"
    details = replace(table, format=None)
    outputs.refuse_mixed_printing(as_json, details, False, None)
    table.require_names([len(preds)])
    ranking = twinbench.sweep(benchmark, preds, gt, rank_by=rank_by, scheduler=scheduler, **options)
    if as_json:
        print(ranking.to_json())
    elif details.is_wanted() or table.format not in (None, "text"):
        table.print(ranking)
    else:
        print(str(ranking).rstrip("\n"))
    sys.exit(0 if ranking.ranked_by else 2)
