"""Whether one prediction is really better than another."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from twinbench.analysis.saved import load_report
from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.core.layout import aligned, interval_text, number_text, resampling_text, signed_text
from twinbench.core.notes import Note
from twinbench.core.options import resolve_options
from twinbench.engine.bootstrap import interval, resampled
from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.kit.items import NOISE, largest_first, side_by_side

_RESAMPLES = 1000
_MOVED_ITEMS = 10


@dataclass(frozen=True)
class Comparison:
    """B minus A in each headline metric. It prints as a table.

    Attributes:
        a: The report of A.
        b: The report of B.
        differences: By metric: ``delta``, its paired 95% ``interval`` and the two-sided ``p``.
        resampling: The ``unit``, and the ``units``, ``resamples``, ``seed`` and ``confidence``.
        gained: The items whose own score rose most, each with ``item``, ``a`` and ``b``.
        lost: Those whose score fell most.
        notes: Warnings about the comparison; each report has its own notes too.
    """

    a: Report
    b: Report
    differences: dict[str, dict[str, Any]]
    resampling: dict[str, Any]
    gained: list[dict[str, Any]]
    lost: list[dict[str, Any]]
    notes: tuple[Note, ...]

    def to_json(self) -> str:
        """Return the comparison as one JSON object, with the headline metrics of A and B."""
        content = {
            "format": catalog.common()["report_format"],
            "benchmark": self.b.benchmark,
            "signature": self.b.signature,
            "a": {key: self.a.metrics[key] for key in self.differences},
            "b": {key: self.b.metrics[key] for key in self.differences},
            "differences": self.differences,
            "resampling": self.resampling,
            "gained": self.gained,
            "lost": self.lost,
            "notes": [asdict(note) for note in self.notes],
        }
        return json.dumps(content)

    def save_html(self, path: PathLike, names: Sequence[str] = ("A", "B")) -> None:
        """Write the comparison as one self-contained page. It needs the ``report`` extra."""
        from twinbench.pages import write_comparison

        write_comparison(self, path, names)

    def _repr_html_(self) -> str:
        from twinbench.analysis.tabulate import notebook_html

        return notebook_html(self)

    def __str__(self) -> str:
        lines = [["metric", "A", "B", "B - A", "interval", "p"]]
        for key, found in self.differences.items():
            scores = (number_text(report.metrics[key]) for report in (self.a, self.b))
            change = signed_text(found["delta"]), interval_text(found["interval"])
            lines.append([key, *scores, *change, number_text(found["p"])])
        parts = [aligned(lines)]
        for title, items in (("gained most", self.gained), ("lost most", self.lost)):
            rows = [
                [item["item"], number_text(item["a"]), number_text(item["b"])] for item in items
            ]
            parts += [aligned([[title, "A", "B"], *rows])] * bool(rows)
        ends = [resampling_text(self.resampling), self.b.signature]
        ends += [f"note {note.code}: {note.message}" for note in self.notes]
        return "\n\n".join([*parts, "\n".join(ends)])


def compare(benchmark: str, pred_a: Any, pred_b: Any, gt: Any = None, **options: Any) -> Comparison:
    """Measure B minus A with a paired bootstrap over the benchmark's independent units.

    Each of `pred_a` and `pred_b` is a prediction, a `Report`, or the path of a saved ``.mat``
    report. Reports are not scored again, so `gt` is needed only for a prediction. The options are
    those of `evaluate`; ``bootstrap`` defaults to 1,000 resamples.

    Raises:
        InputError: The two signatures differ in more than twinbench's version.
    """
    entry = catalog.entry(benchmark)
    resolved = resolve_options(entry.options, options)
    a, b = (_report_of(entry, pred, gt, options) for pred in (pred_a, pred_b))
    if contest_of(a) != contest_of(b):
        message = f"These scores do not compare: one is {a.signature} and another {b.signature}."
        raise InputError("compare:signature", message)
    draws = resolved["bootstrap"] or _RESAMPLES, resolved["seed"]
    differences, how, notes = paired_differences(a, b, b._headline(), *draws)
    return Comparison(a, b, differences, how, *_moved(a, b), notes)


def contest_of(report: Report) -> str:
    """Return what reports must share to compare: their signature, less twinbench's version."""
    return report.signature.rpartition("|version:")[0]


def paired_differences(
    a: Report, b: Report, keys: list[str], resamples: int, seed: int
) -> tuple[dict[str, dict[str, Any]], dict[str, Any], tuple[Note, ...]]:
    """Return B minus A by key, how the units were drawn, and any warning."""
    values, how, notes = resampled([a, b], keys, resamples, seed)
    differences = {
        key: _difference(a.metrics[key], b.metrics[key], deltas)
        for key, deltas in zip(keys, (values[1] - values[0]).T, strict=True)
    }
    return differences, how, notes


def _report_of(entry: catalog.Entry, pred: Any, gt: Any, options: dict[str, Any]) -> Report:
    if isinstance(pred, str | os.PathLike) and os.fspath(pred).lower().endswith(".mat"):
        pred = load_report(pred)
    if not isinstance(pred, Report):
        if gt is None:
            raise InputError("compare:usage", "Give the ground truth, or two saved reports.")
        return evaluate(entry.name, pred, gt, **{**options, "bootstrap": None})

    # A report cannot be scored again, so whatever was asked for must already hold for it.
    if pred.benchmark == entry.name:
        held = resolve_options(entry.options, {**pred.options, "protocol": pred.protocol})
        asked = resolve_options(entry.options, options)
        cited = ["protocol", *(o.name for o in entry.options if o.signature != "never")]
        if all(options.get(name) is None or asked[name] == held[name] for name in cited):
            return pred
    message = f"The report {pred.signature} is not of the benchmark and options asked for."
    raise InputError("compare:signature", message)


def _difference(a: float | None, b: float | None, deltas: Floats) -> dict[str, Any]:
    deltas = deltas[np.isfinite(deltas)]
    smaller_tail = min(int(np.sum(deltas < NOISE)), int(np.sum(deltas > -NOISE)))
    return {
        "delta": None if a is None or b is None else b - a,
        "interval": list(interval(deltas)),
        "p": min(1.0, 2 * (smaller_tail + 1) / (deltas.size + 1)),
    }


def _moved(a: Report, b: Report) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    names, *sums = side_by_side(a.table("items"), b.table("items"), ["score"])
    # An item that a protocol leaves out has earned nothing.
    old, new = (total / np.maximum(count, 1) for count, total in (part.T for part in sums))

    def most(change: Floats) -> list[dict[str, Any]]:
        top = [k for k in largest_first(change)[:_MOVED_ITEMS] if change[k] > NOISE]
        return [{"item": names[k], "a": float(old[k]), "b": float(new[k])} for k in top]

    return most(new - old), most(old - new)
