"""`twinbench check`: validate a submission."""

from __future__ import annotations

import sys
from typing import Any

import click

import twinbench
from twinbench.cli.benchmarks import ForEachBenchmark, given_inputs


@ForEachBenchmark
@click.command()
@click.argument("pred", nargs=-1, required=True)
@click.option("--gt", metavar="GT", multiple=True, help="The ground truth, if you have it.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def check(
    benchmark: str, pred: tuple[str, ...], gt: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Validate a submission; exit 0 if it is fit."""
    findings = twinbench.check(benchmark, *given_inputs(benchmark, pred, gt), **options)
    print(findings.to_json() if as_json else findings)
    sys.exit(0 if findings.fit else 2)
