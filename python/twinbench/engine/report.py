"""The result of an evaluation."""

from __future__ import annotations

import json
from collections.abc import Callable
from copy import copy
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from twinbench.core import metric_keys
from twinbench.core.catalog import common, entry
from twinbench.core.contract import Tables, plain_column
from twinbench.core.errors import InputError
from twinbench.core.layout import intervals_text, metrics_text
from twinbench.core.notes import Note
from twinbench.formats.files import PathLike
from twinbench.formats.output import csv_text, write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes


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
        intervals: With the option ``bootstrap``, (low, high) for each headline metric; else None.
        resampling: Their ``unit``, ``units``, ``resamples``, ``seed`` and ``confidence``.
    """

    benchmark: str
    protocol: str
    options: dict[str, Any]
    signature: str
    metrics: dict[str, float | None]
    notes: tuple[Note, ...]
    _tables: Callable[[], Tables] = field(repr=False, compare=False)
    intervals: dict[str, tuple[float, float] | tuple[None, None]] | None = None
    resampling: dict[str, Any] | None = None
    # The absolute path of the prediction or saved report, after which tables and plots name it.
    _source: str = field(default="", repr=False, compare=False)
    _threads: int = field(default=1, repr=False, compare=False)  # the option, for saving

    def table(self, name: str) -> dict[str, Any]:
        """Return one of the tables behind the metrics, as equally long columns by name.

        A column of numbers is a NumPy array and a column of text a list. The manual lists each
        benchmark's tables, such as NLVD's ``precision_recall``.
        """
        tables = self._tables()
        if name not in tables:
            message = f"This report has no table {name!r}. Choose from: {', '.join(tables)}."
            raise InputError("report:table", message)
        # Builders may share columns, which the caller must be free to change.
        return {heading: copy(plain_column(column)) for heading, column in tables[name]().items()}

    def _columns(self) -> list[str]:
        """Return the keys of a table's default columns: the headline, and what options add."""
        benchmark, keys = entry(self.benchmark), list(self.metrics)
        leading = metric_keys.headline(benchmark, keys) or keys[:1]
        return list(dict.fromkeys(leading + metric_keys.added(benchmark, self.options, keys)))

    def _headline(self) -> list[str]:
        """Return those of the default columns that can have intervals, and always the first."""
        first, *others = self._columns()
        possible = metric_keys.resamplable(entry(self.benchmark), list(self.metrics))
        return [first, *(key for key in others if key in possible)]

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
        if self.intervals:
            content |= {"intervals": self.intervals, "resampling": self.resampling}
        return json.dumps(content, allow_nan=False)

    # What follows is built on reports, so it is imported only when it is called.

    def save(self, path: PathLike) -> None:
        """Keep the report and its tables in a MAT file, for `load_report` in either language."""
        from twinbench.analysis.saved import save_report

        save_report(self, path)

    def save_items(self, path: PathLike) -> None:
        """Write the table ``items`` as CSV, with a row for each item."""
        items = self.table("items")
        write_whole(
            path, csv_text([items, *zip(*items.values(), strict=True)]).encode(errors="replace")
        )

    def save_html(self, path: PathLike, *, name: str | None = None) -> None:
        """Write the report as one self-contained page. It needs the ``report`` extra.

        `name` is what the page calls the system; by default it is named after its file.
        """
        from twinbench.pages import write_report

        write_report([self], path, name)

    def plot(self, axes: Axes | None = None) -> Axes:
        """Draw the table ``curves`` with matplotlib, on `axes` or a new figure; return the axes."""
        from twinbench.analysis.plot import plot

        return plot(self, axes)

    def _repr_html_(self) -> str:
        from twinbench.analysis.tabulate import notebook_html

        return notebook_html(self)

    def __str__(self) -> str:
        lines = [metrics_text({self.protocol: self.metrics}), ""]
        if self.intervals and self.resampling:
            lines += [intervals_text({self.protocol: self.intervals}, self.resampling), ""]
        lines.append(self.signature)
        return "\n".join(lines + [f"note {note.code}: {note.message}" for note in self.notes])
