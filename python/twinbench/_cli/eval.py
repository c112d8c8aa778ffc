"""`twinbench eval`: score one prediction."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from twinbench import _catalog
from twinbench._cli.parts import for_each_benchmark
from twinbench._errors import InputError
from twinbench._layout import metrics_text
from twinbench._notes import print_notes

if TYPE_CHECKING:
    from twinbench._evaluate import Reading
    from twinbench._report import Report


def _run(
    benchmark: str,
    pred: Annotated[list[str], typer.Argument(metavar="PRED", show_default=False)],
    gt: Annotated[list[str], typer.Option("--gt", metavar="GT", help="The ground truth.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one protocol's report as JSON.")
    ] = False,
    **options: Any,
) -> None:
    from twinbench._evaluate import Reading

    if len(pred) == len(gt) == 1:
        reading = Reading.of(benchmark, pred[0], gt[0], options)
    elif _catalog.entry(benchmark).several:
        reading = Reading.of(benchmark, pred, gt, options)
    else:
        message = f"{benchmark} takes one PRED and one --gt. Quote a path that has spaces."
        raise InputError("evaluate:usage", message)
    if as_json:
        report = reading.report(reading.options["protocol"])
        print(report.to_json())
        print_notes(report.notes)
    elif options["protocol"]:
        _print_side_by_side([reading.report(reading.options["protocol"])])
    else:
        _print_side_by_side(_under_both_protocols(reading))


def _under_both_protocols(reading: Reading) -> list[Report]:
    reports, refusals = [], {}
    for protocol in ("published", "strict"):
        try:
            reports.append(reading.report(protocol))
        except InputError as error:
            refusals[protocol] = error
    if not reports:
        raise refusals["published"]
    for protocol, refusal in refusals.items():
        print(f"There is no {protocol} score: {refusal}", file=sys.stderr)
    return reports


def _print_side_by_side(reports: list[Report]) -> None:
    columns = {report.protocol: report.metrics for report in reports}
    if len(reports) == 2 and _shown(reports[0]) == _shown(reports[1]):
        columns = {"published = strict": reports[0].metrics}
    print(metrics_text(columns), "", *(report.signature for report in reports), sep="\n")

    # The first report's note already names the quirk and says which way it moves the score.
    first, *others = reports
    print_notes(first.notes)
    noted = {note.code for note in first.notes}
    for other in others:
        print_notes((n for n in other.notes if n.code not in noted), f"{other.protocol} note")


def _shown(report: Report) -> dict[str, float | None]:
    """Round away the last bits, which differ when the protocols only sum in another order."""
    return {key: value and round(value, 10) for key, value in report.metrics.items()}


app = for_each_benchmark(
    "Score a prediction. Without --protocol or --json, both protocols are shown side by side.",
    _run,
)
