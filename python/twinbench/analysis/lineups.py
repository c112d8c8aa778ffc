"""The systems of a table, whether they come as reports, a comparison or a ranking."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from twinbench.analysis.compare import Comparison, contest_of
from twinbench.analysis.naming import (
    Reports,
    checked_names,
    default_names,
    named_reports,
    system_names,
)
from twinbench.analysis.ranking import PROTOCOLS, Ranking
from twinbench.engine.report import Report

_CAUSE = "tabulate:usage"


@dataclass(frozen=True)
class Lineup:
    """Systems, each scored under one or more settings, such as protocols or levels."""

    names: list[str]
    settings: list[str]  # just one, with no name, where each report is a system
    reports: list[list[Report | None]]  # by system, then by setting
    keys: list[str]  # of the default columns
    remarks: list[str] = field(default_factory=list)

    def scored(self) -> list[Report]:
        """Return all the reports that there are."""
        return [report for row in self.reports for report in row if report]


def lineup_of(source: Reports | Comparison | Ranking, names: Sequence[str] | None) -> Lineup:
    """Return the systems of anything that `tabulate` takes."""
    if isinstance(source, Ranking):
        return _of_ranking(source, names)
    if isinstance(source, Comparison):
        pair = [source.a, source.b]
        labels = checked_names(names, 2, _CAUSE) or system_names([r._source for r in pair])
        if names is None and labels[0] == labels[1]:
            labels = ["A", "B"]
        remarks = [f"note {note.code}: {note.message}" for note in source.notes]
        return Lineup(labels, [""], [[source.a], [source.b]], _default_keys(pair), remarks)
    reports, given = named_reports(source, names, _CAUSE)
    return _of_reports(reports, given or default_names(reports))


def _default_keys(reports: list[Report]) -> list[str]:
    return list(dict.fromkeys(key for report in reports for key in report._columns()))


def _of_reports(reports: list[Report], names: list[str]) -> Lineup:
    """Reports that have one name and were scored differently share a row."""
    contests = [contest_of(report) for report in reports]
    placed = dict(zip(zip(names, contests, strict=True), reports, strict=True))
    systems, distinct = list(dict.fromkeys(names)), list(dict.fromkeys(contests))
    if not len(systems) < len(reports) == len(placed):
        return Lineup(names, [""], [[report] for report in reports], _default_keys(reports))
    grid = [[placed.get((name, contest)) for contest in distinct] for name in systems]
    return Lineup(systems, _setting_names(distinct), grid, _default_keys(reports))


def _setting_names(contests: list[str]) -> list[str]:
    """Name contests by what differs: the benchmark, if need be the options, then the truth."""
    parts = [contest.split("|") for contest in contests]

    def differing(each: list[str]) -> str:
        return ", ".join(part for part in each if not all(part in other for other in parts))

    choices = ([differing(each[:end]) for each in parts] for end in (1, -1, None))
    return next(names for names in choices if len(set(names)) == len(names))


def _of_ranking(ranking: Ranking, names: Sequence[str] | None) -> Lineup:
    places = ranking._places()
    if given := checked_names(names, len(ranking._given), _CAUSE):
        labels = [given[place] for place in places]
    else:
        labels = system_names([str(Path(row["pred"]).absolute()) for row in ranking.rows])
    grid = [[ranking._reports[place].get(protocol) for protocol in PROTOCOLS] for place in places]
    remarks = [f"ranked by strict {ranking.ranked_by}"] if ranking.ranked_by else []
    return Lineup(labels, [*PROTOCOLS], grid, ranking._keys(), remarks + ranking._remarks(labels))
