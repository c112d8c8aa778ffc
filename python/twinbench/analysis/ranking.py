"""The table that a sweep gives."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from twinbench.core import catalog, metric_keys
from twinbench.core.errors import InputError
from twinbench.core.layout import aligned, number_text
from twinbench.engine.report import Report
from twinbench.formats.output import csv_text

Row = dict[str, Any]
_Columns = list[tuple[str, list[Any]]]

PROTOCOLS = ("strict", "published")


@dataclass(frozen=True)
class Ranking:
    """Many predictions' headline metrics, best first under ``strict``. It prints as a table.

    Attributes:
        benchmark: The benchmark's name.
        ranked_by: The metric that decides the order; None if nothing could be scored.
        signature: The strict signature that all ranked rows share.
        rows: A dict for each prediction: ``pred``, ``rank`` (from 1), the coverage as ``answered``
            and ``total``, the metrics by key under ``strict`` and ``published``, its own strict
            ``signature``, ``error``, and the ``notes`` that bear on its rank, each a dict with
            ``code``, ``count`` and ``message``. What does not apply is None. Unranked rows come
            last.
    """

    benchmark: str
    ranked_by: str | None
    signature: str | None
    rows: list[dict[str, Any]]
    # The rows in the order in which their paths were given, and the reports of each by protocol.
    _given: list[Row] = field(default_factory=list, repr=False, compare=False)
    _reports: list[dict[str, Report]] = field(default_factory=list, repr=False, compare=False)

    def to_json(self) -> str:
        """Return the ranking as one JSON object."""
        content = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return json.dumps({"format": catalog.common()["report_format"], **content})

    def to_csv(self) -> str:
        """Return the ranking as CSV, with a line for each prediction."""
        before, after = self._csv_columns(None)
        scores = [
            (f"{protocol} {key}", [(row[protocol] or {}).get(key) for row in self.rows])
            for protocol in PROTOCOLS
            for key in self._keys()
        ]
        headings, columns = zip(*before, *scores, *after, strict=True)
        return csv_text([headings, *zip(*columns, strict=True)])

    def _repr_html_(self) -> str:
        from twinbench.analysis.tabulate import notebook_html

        return notebook_html(self)

    def __str__(self) -> str:
        columns = [(protocol, key) for protocol in PROTOCOLS for key in self._keys()]
        lines = [["", "", "", *(protocol for protocol, _ in columns)]]
        lines += [["pred", "rank", "coverage", *(key for _, key in columns)]]
        for row in self.rows:
            coverage = "-" if row["total"] is None else f"{row['answered']}/{row['total']}"
            scores = [number_text((row[protocol] or {}).get(key)) for protocol, key in columns]
            lines.append([row["pred"], number_text(row["rank"]), coverage, *scores])
        ends = [f"ranked by {self.ranked_by} of {self.signature}"] if self.ranked_by else []
        ends += self._remarks([row["pred"] for row in self.rows])
        return "\n".join([aligned(lines), "", *ends])

    def _places(self) -> list[int]:
        """Return each row's place among the given ones, even if the user has changed the order."""
        place_of = {id(row): place for place, row in enumerate(self._given)}
        if any(id(row) not in place_of for row in self.rows):
            message = "A table needs the rows that sweep made, not copies. to_csv takes any rows."
            raise InputError("tabulate:usage", message)
        return [place_of[id(row)] for row in self.rows]

    def _keys(self) -> list[str]:
        return list(dict.fromkeys(k for row in self.rows for p in PROTOCOLS for k in row[p] or ()))

    def _remarks(self, names: list[str]) -> list[str]:
        """Return the rows' errors and notes, each after its row's name."""
        return [
            f"{name}: {remark}"
            for name, row in zip(names, self.rows, strict=True)
            for remark in [row["error"], *(f"note {text}" for text in _note_texts(row))]
            if remark
        ]

    def _csv_columns(self, names: list[str] | None) -> tuple[_Columns, _Columns]:
        """Return the columns that stand before the scores, and those after them."""
        before = [(n, [row[n] for row in self.rows]) for n in ("rank", "answered", "total")]
        after = [(n, [row[n] or "" for row in self.rows]) for n in ("signature", "error")]
        after.append(("notes", [" ".join(_note_texts(row)) for row in self.rows]))
        return [("pred", names or [row["pred"] for row in self.rows]), *before], after


def _note_texts(row: Row) -> list[str]:
    return [f"{note['code']}: {note['message']}" for note in row["notes"]]


def ranked(benchmark: str, rows: list[Row]) -> Ranking:
    """Rank the rows that share the commonest signature by their first metric; ties share a rank.

    A file that settles other options, such as one pose class alone, is not the same contest.
    """
    reports = [row.pop("reports") for row in rows]
    scored = [row for row in rows if row["strict"]]
    if not scored:
        return Ranking(benchmark, None, None, [*rows], rows, reports)
    votes = Counter(row["signature"] for row in scored)
    leader = max(scored, key=lambda row: (votes[row["signature"]], row["total"]))
    signature, key = leader["signature"], next(iter(leader["strict"]))
    sign = metric_keys.treatment(catalog.entry(benchmark), [key])[1][0] or 1
    scores = [sign * row["strict"][key] for row in scored if row["signature"] == signature]
    for row in scored:
        if row["signature"] == signature:
            row["rank"] = 1 + sum(score > sign * row["strict"][key] for score in scores)
        else:
            row["error"] = f"Not ranked: it was scored as {row['signature']}."
    in_order = sorted(rows, key=lambda row: row["rank"] or len(rows) + 1)
    return Ranking(benchmark, key, signature, in_order, rows, reports)
