"""`twinbench eval`: score one prediction."""

from __future__ import annotations

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from twinbench.cli import outputs
from twinbench.cli.benchmarks import ForEachBenchmark, given_inputs
from twinbench.cli.table_flags import TableFlags, table_flags
from twinbench.core.errors import InputError
from twinbench.core.layout import intervals_text, metrics_text, print_notes
from twinbench.core.origin import Origin

if TYPE_CHECKING:
    from twinbench.engine.evaluation import Reading
    from twinbench.engine.report import Report


@ForEachBenchmark
@click.command("eval")
@click.argument("pred", nargs=-1, required=True)
@click.option("--gt", metavar="GT", multiple=True, required=True, help="The ground truth.")
@outputs.json_flag
@table_flags()
@outputs.breakdown_flag
@click.option("--save", metavar="FILE.mat", help="Keep the report for compare and report.")
@outputs.items_flag
@outputs.html_flag
def evaluate(
    benchmark: str,
    table: TableFlags,
    /,
    pred: tuple[str, ...],
    gt: tuple[str, ...],
    as_json: bool,
    breakdown: bool,
    save: str | None,
    items: str | None,
    html: str | None,
    **options: Any,
) -> None:
    """Score a prediction. Without --protocol or --json, both protocols are shown side by side,
    and what is saved is the published one.
    """
    from twinbench.engine.evaluation import Reading

    further = outputs.option_paths(benchmark, options)
    outputs.refuse_overwriting([save, items, html], [*pred, *gt], further)
    outputs.refuse_mixed_printing(as_json, table, breakdown, html)
    table.require_names([1] if options["protocol"] or as_json else [1, 2])
    if save and not save.lower().endswith(".mat"):
        message = f"--save takes a name that ends in .mat, by which compare knows it; got {save}."
        raise InputError("evaluate:usage", message)
    origin = Origin()  # A model may change the current folder.
    reading = Reading.of(benchmark, *given_inputs(benchmark, pred, gt), options)
    if as_json or options["protocol"]:
        reports = [reading.report(reading.options["protocol"])]
    else:
        reports = _under_both_protocols(reading)

    first = reports[0]
    if as_json:
        print(first.to_json())
    elif table.is_wanted():
        _with_protocols(table, reports).print(reports)
    else:
        _print_side_by_side(reports)
    if breakdown:
        outputs.print_breakdown(first)
    _print_all_notes(reports)
    with origin.shortening_errors():
        if save:
            first.save(origin.settled(save))
        if items:
            first.save_items(origin.settled(items))
        if html:
            from twinbench.pages import write_report

            write_report(reports, origin.settled(html), table.first_name())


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


def _with_protocols(table: TableFlags, reports: list[Report]) -> TableFlags:
    """One name is the system's; two are those of the protocols, of which one may have no score."""
    if not table.names or len(table.names) == len(reports):
        return table
    if len(reports) == 1:
        return replace(table, names=[table.names[reports[0].protocol == "strict"]])
    return replace(table, names=[f"{table.names[0]}, {report.protocol}" for report in reports])


def _print_side_by_side(reports: list[Report]) -> None:
    columns = {report.protocol: report.metrics for report in reports}
    if len(reports) == 2 and _shown(reports[0]) == _shown(reports[1]):
        columns = {"published = strict": reports[0].metrics}
    print(metrics_text(columns), end="\n\n")
    if how := reports[0].resampling:
        print(intervals_text({r.protocol: r.intervals or {} for r in reports}, how), end="\n\n")
    print(*(report.signature for report in reports), sep="\n")


def _print_all_notes(reports: list[Report]) -> None:
    # The first report's note already names the quirk and says which way it moves the score.
    first, *others = reports
    print_notes(first.notes)
    noted = {note.code for note in first.notes}
    for other in others:
        print_notes((n for n in other.notes if n.code not in noted), f"{other.protocol} note")


def _shown(report: Report) -> dict[str, float | None]:
    """Round away the last bits, which differ when the protocols only sum in another order."""
    return {key: value and round(value, 10) for key, value in report.metrics.items()}
