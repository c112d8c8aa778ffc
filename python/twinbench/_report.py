"""The result of an evaluation."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from twinbench._catalog import common, entry
from twinbench._errors import InputError
from twinbench._layout import metrics_text
from twinbench._notes import Note

Table = dict[str, Any]
Tables = Mapping[str, Callable[[], Table]]


@dataclass(frozen=True)
class Report:
    """The scores of one prediction under one protocol. It prints as a table.

    Attributes:
        benchmark: The benchmark's name.
        protocol: ``published`` or ``strict``.
        options: The options that can change a score, as the signature gives them.
        signature: The line to cite beside a number; it is the same in Python and MATLAB.
        metrics: Values by key, such as ``gAP@0.5``; None where a value is undefined.
        notes: What in the input bears on the score.
    """

    benchmark: str
    protocol: str
    options: dict[str, Any]
    signature: str
    metrics: dict[str, float | None]
    notes: tuple[Note, ...]
    _tables: Callable[[], Tables] = field(repr=False, compare=False)

    def table(self, name: str) -> dict[str, Any]:
        """Return one of the tables behind the metrics, as equally long columns by name.

        A column of numbers is a NumPy array and a column of text a list. The manual lists each
        benchmark's tables, such as NLVD's ``precision_recall``.
        """
        tables = self._tables()
        if name not in tables:
            message = f"This report has no table {name!r}. Choose from: {', '.join(tables)}."
            raise InputError("report:table", message)
        return tables[name]()

    def _headline(self) -> list[str]:
        """Return the keys of the headline metrics; the first key if the options leave none."""
        keys = [key for key in entry(self.benchmark).headline if key in self.metrics]
        return keys or [next(iter(self.metrics))]

    def to_json(self) -> str:
        """Return the report as one JSON object, at full precision."""
        content = {
            "format": common()["report_format"],
            "benchmark": self.benchmark,
            "protocol": self.protocol,
            "options": self.options,
            "signature": self.signature,
            "metrics": self.metrics,
            "notes": [asdict(note) for note in self.notes],
        }
        return json.dumps(content, allow_nan=False)

    def __str__(self) -> str:
        lines = [metrics_text({self.protocol: self.metrics}), "", self.signature]
        return "\n".join(lines + [f"note {note.code}: {note.message}" for note in self.notes])
