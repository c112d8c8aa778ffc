"""`twinbench check`: validate a submission."""

from __future__ import annotations

from typing import Annotated, Any

import typer

import twinbench
from twinbench.cli.parts import for_each_benchmark, given_inputs


def _run(
    benchmark: str,
    pred: Annotated[list[str], typer.Argument(metavar="PRED", show_default=False)],
    gt: Annotated[
        list[str] | None,
        typer.Option("--gt", metavar="GT", help="The ground truth, if you have it."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    **options: Any,
) -> None:
    findings = twinbench.check(benchmark, *given_inputs(benchmark, pred, gt), **options)
    print(findings.to_json() if as_json else findings)
    raise typer.Exit(0 if findings.fit else 2)


app = for_each_benchmark("Validate a submission without scoring it; exit 0 if it is fit.", _run)
