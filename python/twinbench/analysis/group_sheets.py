"""The numbers of a table with a row for each object, class or split, and systems as columns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from twinbench.analysis import sheets
from twinbench.analysis.compare import contest_of
from twinbench.analysis.lineups import Lineup
from twinbench.analysis.sheets import Cell, Sheet, joined, refusal
from twinbench.core import catalog, metric_keys
from twinbench.engine.report import Report
from twinbench.kit.items import NOISE

# A key such as mean/auc is over all groups what hammer/auc is for one.
_MEAN = "mean/"


@dataclass(frozen=True)
class _System:
    name: str
    report: Report
    labels: dict[str, str]  # of its groups, by their ids
    values: dict[str, dict[str, float | None]]  # by key, then by id

    def has(self, key: str) -> bool:
        return key.removeprefix(_MEAN) in self.values


def by_group(lineup: Lineup, metrics: Sequence[str]) -> Sheet:
    """Return a row for each group, and their mean."""
    chosen = sheets.chosen_columns(lineup, metrics)
    places = sorted({k for k, _ in chosen}) or range(len(lineup.settings))
    systems = [
        _system(joined(name, lineup.settings[k]) if len(places) > 1 else name, report)
        for k in places
        for name, row in zip(lineup.names, lineup.reports, strict=True)
        if (report := row[k])
    ]
    if not systems:
        raise refusal(f"Nothing was scored as {lineup.settings[places[0]]}.")
    facts = _facts(systems[0].report)
    for noun in (_facts(system.report)["noun"] for system in systems):
        if noun != facts["noun"]:
            raise refusal(f"Rows cannot be both by {facts['noun']} and by {noun}. Make two tables.")
    keys = _keys(systems, [key for _, key in chosen], lineup.keys)
    ids_by_label = _ids_by_label(systems)
    labels = list(dict.fromkeys(label for each in ids_by_label for label in each))
    # A system that has none of the metrics still shows, with dashes.
    pairs = [
        (key, system, ids)
        for key in keys
        for system, ids in zip(systems, ids_by_label, strict=True)
        if system.has(key) or not any(map(system.has, keys))
    ]
    full = [joined(system.name, key.removeprefix(_MEAN)) for key, system, _ in pairs]
    columns, quoted = [], []
    for heading, (key, system, ids) in zip(full, pairs, strict=True):
        column, overall = _column(system, key, [ids.get(label) for label in labels])
        columns.append(column)
        if overall:
            quoted.append((f"{heading}, as the benchmark gives it overall:", overall))
    closing = facts.get("closing", "mean (unweighted)" if quoted else "mean")
    rows = [*labels, closing]

    headings, caption = full, []
    if len(keys) == 1:
        headings, caption = [system.name for system in systems], keys
    elif len(systems) == 1:
        headings, caption = [key.removeprefix(_MEAN) for key in keys], [systems[0].name]
    shown = Lineup([s.name for s in systems], [""], [[s.report] for s in systems], [])
    return Sheet(
        corner=facts["noun"],
        headings=headings,
        labels=rows,
        cells=[list(row) for row in zip(*columns, strict=True)],
        closing=1,
        footnotes=[
            *(f"{what.removeprefix(_MEAN)} by {facts['noun']}" for what in caption),
            *sheets.footnotes(shown),
            *lineup.remarks,
        ],
        before=[(facts["noun"], rows)],
        after=[(f"{s.name} signature", [s.report.signature] * len(rows)) for s in systems],
        quoted=quoted,
    )


def _facts(report: Report) -> dict[str, Any]:
    facts = metric_keys.paper(catalog.entry(report.benchmark))["groups"]
    if not facts:
        raise refusal(f"The entry of {report.benchmark} names no groups to make rows of.")
    return dict(facts)


def _ids_by_label(systems: list[_System]) -> list[dict[str, str]]:
    """An id such as obj1 is one group only within a ground truth, whose reports may not name it."""
    truths = [contest_of(system.report).rpartition("|")[2] for system in systems]
    pairs = list(zip(truths, systems, strict=True))
    names = {
        (truth, group): label
        for truth, system in pairs
        for group, label in system.labels.items()
        if label != group
    }
    return [{names.get((truth, one), one): one for one in system.labels} for truth, system in pairs]


def _system(name: str, report: Report) -> _System:
    facts = _facts(report)
    table = report.table(facts["table"])
    ids = next(iter(table.values()))
    rows = [k for k in range(len(ids)) if "count" not in facts or table[facts["count"]][k]]
    if len(rows) > 1:
        rows = [k for k in rows if ids[k] != facts.get("pooled")]

    values: dict[str, dict[str, float | None]] = {}
    if "keys" in facts:
        for key, column in zip(facts["keys"], facts.get("columns", facts["keys"]), strict=True):
            # A column of another name is this metric only if the options gave the report one.
            if column in table and (key == column or key in report.metrics):
                numbers = {ids[k]: float(table[column][k]) for k in rows}
                values[key] = {one: x if math.isfinite(x) else None for one, x in numbers.items()}
    else:
        groups = {ids[k] for k in rows}
        for whole, value in report.metrics.items():
            group, _, key = whole.rpartition("/")
            if group in groups:
                values.setdefault(key, {})[group] = value
        if not values and len(rows) == 1:
            # The only group has no keys of its own.
            values = {key: {ids[rows[0]]: value} for key, value in report.metrics.items()}
    present = {group for each in values.values() for group in each}
    names = table.get(facts.get("label", ""), ids)
    labels = {ids[k]: names[k] or ids[k] for k in rows if ids[k] in present}
    return _System(name, report, labels, values)


def _keys(systems: list[_System], asked: list[str], defaults: list[str]) -> list[str]:
    """Several systems get their first metric and those that options ask for; one gets all."""
    known = list(dict.fromkeys(key for system in systems for key in system.values))
    usable: list[str] = []
    for system in systems:
        own, report = [*filter(system.has, defaults)], system.report
        added = metric_keys.added(catalog.entry(report.benchmark), report.options, own)
        usable += own[:1] + added if len(systems) > 1 else own
    keys = list(dict.fromkeys(asked or usable))
    if absent := [key for key in keys or defaults[:1] if key.removeprefix(_MEAN) not in known]:
        choice = f" Choose from: {', '.join(known)}." if known else ""
        raise refusal(f"There is no {absent[0]} for each group.{choice}")
    return keys


def _column(system: _System, key: str, ids: list[str | None]) -> tuple[list[Cell], Cell | None]:
    """Return the cells and their mean; then the benchmark's own figure, if that is another."""
    report, by_id = system.report, system.values.get(key.removeprefix(_MEAN), {})
    stand_ins = metric_keys.paper(catalog.entry(report.benchmark))["undefined"]
    values = [None if one is None else by_id.get(one) for one in ids]
    if key not in report.metrics and _MEAN + key in report.metrics:
        key = _MEAN + key
    (overall,) = sheets.cells_of(report, [key])
    plain = replace(overall, ends=(None, None), stand_in=None)
    cells = [
        replace(plain, value=None if value in stand_ins else value, rivals=f"{plain.rivals}|{row}")
        for row, value in enumerate(values)
    ]
    if "closing" in _facts(report):
        return [*cells, overall], None
    defined = [cell.value for cell in cells if cell.value is not None]
    # This adds in order, as MATLAB does here.
    mean = float(np.cumsum(defined)[-1]) / len(defined) if defined else None
    if mean is None or overall.value is None:
        return [*cells, replace(plain, value=mean)], None
    if abs(mean - overall.value) < NOISE:
        return [*cells, overall], None
    return [*cells, replace(plain, value=mean)], overall
