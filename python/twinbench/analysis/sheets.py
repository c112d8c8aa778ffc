"""The numbers of a table, before any format: a row for each system."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from twinbench.analysis.compare import Comparison, contest_of, paired_differences
from twinbench.analysis.lineups import Lineup
from twinbench.core import catalog, metric_keys
from twinbench.core.errors import InputError
from twinbench.core.layout import resampling_text
from twinbench.engine.bootstrap import Interval, interval, resampled
from twinbench.engine.report import Report

Column = tuple[int, str]  # the place of a setting, and a metric's key


@dataclass(frozen=True)
class Cell:
    """One number, or None where there is none."""

    value: float | None = None
    ends: Sequence[float | None] = (None, None)
    percent: float | None = None  # what turns it into percent; None if it is not a share
    sense: int = 0  # 1 if the highest is best, -1 if the lowest, 0 if neither
    rivals: str = ""  # the same for the cells of which one is best
    role: str = "score"  # or "change", which shows its sign, or "p"
    stand_in: float | None = None  # what a published tool gives in place of no number


@dataclass(frozen=True)
class Sheet:
    """A table. CSV has further columns in place of the labels and footnotes."""

    corner: str
    headings: list[str]
    labels: list[str]
    cells: list[list[Cell]]
    closing: int  # how many of the last rows sum up the others
    footnotes: list[str]
    before: list[tuple[str, list[Any]]]  # each with its heading
    after: list[tuple[str, list[Any]]]
    # Lines of a text and a cell each, for figures that a footnote quotes.
    quoted: list[tuple[str, Cell]] = field(default_factory=list)


def refusal(message: str) -> InputError:
    """Return the error for a table that cannot be made."""
    return InputError("tabulate:usage", message)


def chosen_columns(lineup: Lineup, metrics: Sequence[str]) -> list[Column]:
    """Return each metric under every setting, or under one if written as in ``strict f1``."""
    columns = []
    for metric in metrics:
        settings = [*enumerate(lineup.settings)]
        named = [(k, metric[len(s) + 1 :]) for k, s in settings if metric.startswith(f"{s} ")]
        columns += named[:1] or [(k, metric) for k, _ in settings]
    return sorted(dict.fromkeys(columns), key=lambda column: column[0])


def by_system(lineup: Lineup, metrics: Sequence[str], keeps_blanks: bool) -> Sheet:
    """Return a row for each system. A column that no report has stays if `keeps_blanks`."""
    scored = lineup.scored()
    columns = chosen_columns(lineup, metrics or lineup.keys) if scored else []
    for _, key in columns:
        if not any(key in report.metrics for report in scored):
            raise refusal(f"No report has the metric {key}. Give keys of their metrics.")
    columns = [
        (k, key)
        for k, key in columns
        if keeps_blanks or any(key in r.metrics for row in lineup.reports if (r := row[k]))
    ]
    cells: list[list[Cell]] = []
    for row in lineup.reports:
        cells.append([])
        for place, report in enumerate(row):
            keys = [key for k, key in columns if k == place]
            cells[-1] += cells_of(report, keys) if report else [Cell()] * len(keys)
    signatures = [" ".join(report.signature for report in row if report) for row in lineup.reports]
    return Sheet(
        corner="",
        headings=[joined(lineup.settings[k], key) for k, key in columns],
        labels=lineup.names,
        cells=cells,
        closing=0,
        footnotes=footnotes(lineup),
        before=[("name", lineup.names)],
        after=[("signature", signatures)],
    )


def with_differences(sheet: Sheet, comparison: Comparison) -> Sheet:
    """Close the two rows of a comparison with B minus A and its p-value."""
    a, b, how, keys = comparison.a, comparison.b, comparison.resampling, sheet.headings
    found = comparison.differences
    if wanted := _yet_to_resample(b, [key for key in keys if key not in found]):
        found = found | paired_differences(a, b, wanted, how["resamples"], how["seed"])[0]
    changes, p_values = [], []
    for key, old, new in zip(keys, *sheet.cells, strict=True):
        delta = None if old.value is None or new.value is None else new.value - old.value
        paired = {} if delta is None else found.get(key, {})
        ends = paired.get("interval", (None, None))
        changes.append(Cell(delta, ends, new.percent, role="change"))
        p_values.append(Cell(paired.get("p"), role="p"))
    labels = [*sheet.labels, f"{sheet.labels[1]} - {sheet.labels[0]}", "p"]
    return replace(
        sheet,
        labels=labels,
        cells=[*sheet.cells, changes, p_values],
        closing=2,
        footnotes=[f"paired {resampling_text(how)}", *sheet.footnotes],
        before=[("name", labels)],
        after=[("signature", [a.signature, *[b.signature] * 3])],
    )


def cells_of(report: Report, keys: Sequence[str]) -> list[Cell]:
    """Return a cell for each key, also for one that the report lacks."""
    entry, bounds = catalog.entry(report.benchmark), intervals_of(report, keys)
    factor = 100 / entry.explain["full_score"]
    cells = [
        Cell(
            report.metrics.get(key),
            bounds.get(key, (None, None)),
            factor if is_share else None,
            sense,
            f"{contest_of(report)}|{key}",
        )
        for key, is_share, sense in zip(keys, *metric_keys.treatment(entry, keys), strict=True)
    ]
    stand_ins = metric_keys.paper(entry)["undefined"]
    return [replace(c, value=None, stand_in=c.value) if c.value in stand_ins else c for c in cells]


def intervals_of(report: Report, keys: Sequence[str]) -> dict[str, Interval]:
    """Return a report's intervals, with those of `keys` that the same draws can give."""
    found, how = report.intervals or {}, report.resampling
    if not how or not (wanted := _yet_to_resample(report, [k for k in keys if k not in found])):
        return found
    values = resampled([report], wanted, how["resamples"], how["seed"])[0]
    return found | dict(zip(wanted, map(interval, values[0].T), strict=True))


def _yet_to_resample(report: Report, keys: list[str]) -> list[str]:
    possible = metric_keys.resamplable(catalog.entry(report.benchmark), list(report.metrics))
    return [key for key in keys if key in possible]


def footnotes(lineup: Lineup) -> list[str]:
    """Return how intervals were made, the signatures with whose they are, and the remarks."""
    lines = [resampling_text(r.resampling) for r in lineup.scored() if r.resampling]
    owners: dict[str, list[str]] = {}
    for name, row in zip(lineup.names, lineup.reports, strict=True):
        for report in filter(None, row):
            owners.setdefault(report.signature, []).append(name)
    everyone = sum(map(any, lineup.reports))
    for signature, names in owners.items():
        lines.append(signature if len(names) == everyone else f"{', '.join(names)}: {signature}")
    return [*dict.fromkeys(lines), *lineup.remarks]


def joined(*words: str) -> str:
    """Return a heading made of those of its parts that are not empty."""
    return " ".join(filter(None, words))
