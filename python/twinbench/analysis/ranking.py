"""The table that a sweep gives."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from twinbench.core import catalog
from twinbench.core.layout import aligned, number_text
from twinbench.formats.output import csv_text

Row = dict[str, Any]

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

    def to_json(self) -> str:
        """Return the ranking as one JSON object."""
        return json.dumps({"format": catalog.common()["report_format"], **asdict(self)})

    def to_csv(self) -> str:
        """Return the ranking as CSV, with a line for each prediction."""
        headings = ["pred", "rank", "answered", "total"]
        ends = ["signature", "error", "notes"]
        lines = []
        for row in self.rows:
            texts = row["signature"] or "", row["error"] or "", " ".join(_note_texts(row))
            lines.append([*map(row.get, headings), *self._scores(row), *texts])
        return csv_text([[*headings, *map(" ".join, self._columns()), *ends], *lines])

    def __str__(self) -> str:
        columns = self._columns()
        lines = [["", "", "", *(protocol for protocol, _ in columns)]]
        lines += [["pred", "rank", "coverage", *(key for _, key in columns)]]
        for row in self.rows:
            coverage = "-" if row["total"] is None else f"{row['answered']}/{row['total']}"
            scores = map(number_text, self._scores(row))
            lines.append([row["pred"], number_text(row["rank"]), coverage, *scores])
        ends = [f"ranked by {self.ranked_by} of {self.signature}"] if self.ranked_by else []
        for row in self.rows:
            remarks = [row["error"], *(f"note {text}" for text in _note_texts(row))]
            ends += [f"{row['pred']}: {remark}" for remark in remarks if remark]
        return "\n".join([aligned(lines), "", *ends])

    def _columns(self) -> list[tuple[str, str]]:
        keys = dict.fromkeys(key for row in self.rows for p in PROTOCOLS for key in row[p] or ())
        return [(protocol, key) for protocol in PROTOCOLS for key in keys]

    def _scores(self, row: Row) -> list[float | None]:
        return [(row[protocol] or {}).get(key) for protocol, key in self._columns()]


def _note_texts(row: Row) -> list[str]:
    return [f"{note['code']}: {note['message']}" for note in row["notes"]]


def ranked(benchmark: str, rows: list[Row]) -> Ranking:
    """Rank the rows that share the commonest signature by their first metric; ties share a rank.

    A file that settles other options, such as one pose class alone, is not the same contest.
    """
    scored = [row for row in rows if row["strict"]]
    if not scored:
        return Ranking(benchmark, None, None, rows)
    votes = Counter(row["signature"] for row in scored)
    leader = max(scored, key=lambda row: (votes[row["signature"]], row["total"]))
    signature, key = leader["signature"], next(iter(leader["strict"]))
    scores = [row["strict"][key] for row in scored if row["signature"] == signature]
    for row in scored:
        if row["signature"] == signature:
            row["rank"] = 1 + sum(score > row["strict"][key] for score in scores)
        else:
            row["error"] = f"Not ranked: it was scored as {row['signature']}."
    return Ranking(
        benchmark, key, signature, sorted(rows, key=lambda row: row["rank"] or len(rows) + 1)
    )
