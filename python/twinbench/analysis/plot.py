"""Reports' curves in matplotlib."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from twinbench.analysis.compare import Comparison
from twinbench.analysis.naming import Reports, default_names, named_reports
from twinbench.core import catalog
from twinbench.core.contract import Table
from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.engine.report import Report

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_DASHES = ("-", "--", ":", "-.")
_COLOURS = 10  # in matplotlib's own cycle
# After this many curves, those colours would meet the same dashes again.
_CYCLE = 20
_MOST_DOTS = 12
_LEGEND_INSIDE = 4
_LEGEND_ROWS = 22


class _Line(NamedTuple):
    label: str
    report: int
    curve: int
    x: Floats
    y: Floats


def plot(
    reports: Reports | Comparison,
    axes: Axes | None = None,
    *,
    names: Sequence[str] | None = None,
    curves: Sequence[str] | None = None,
) -> Axes:
    """Draw the table ``curves`` of one or more reports, and return the axes.

    Of several reports, each has its own colour and each curve its own dash. It needs the
    ``report`` extra.

    Args:
        reports: A report, a list of reports of one benchmark, a dict of them by name, or a
            `Comparison`.
        axes: Where to draw, beside any lines that are there; by default a new figure.
        names: A name for each report in the legend; by default as in `tabulate`.
        curves: The names of the curves to draw; for several reports, at most four. By default
            all or, if that is too many, the first.
    """
    if isinstance(reports, Comparison):
        if names is None and reports.a._source == reports.b._source:
            names = ["A", "B"]
        reports = [reports.a, reports.b]
    if isinstance(axes, Report):
        raise _refusal("After the reports come axes. Give several reports in one list.")
    listed, names = named_reports(reports, names, "plot:usage")
    benchmark, *others = dict.fromkeys(report.benchmark for report in listed)
    if others:
        raise _refusal(f"Plot one benchmark at a time; these are of {benchmark} and {others[0]}.")
    tables = [report.table("curves") for report in listed]
    chosen, remark = _chosen_curves(tables, curves)
    if len(listed) > 1:
        names = names or default_names(listed)
    lines = _lines(tables, chosen, names)
    axes = axes or _new_axes(len(lines))
    _add_legend(axes, _draw(axes, lines, len(listed)))
    explain = catalog.entry(benchmark).explain
    # The margin keeps a curve at 0 or 1 from hiding under the frame.
    axes.set(xlabel=explain["x_label"], ylabel=explain["y_label"], ylim=(-0.02, 1.02))
    protocols = " and ".join(sorted({report.protocol for report in listed}))
    axes.set_title(f"{benchmark}, {protocols}{remark}")
    axes.grid(True, alpha=0.3)
    return axes


def _chosen_curves(tables: list[Table], asked: Sequence[str] | None) -> tuple[list[str], str]:
    """Return the curves to draw, and what the title must say of those that are left out unasked."""
    known = list(dict.fromkeys(name for table in tables for name in table["curve"]))
    chosen = [asked] if isinstance(asked, str) else list(dict.fromkeys(asked or known))
    for name in chosen:
        if name not in known:
            raise _refusal(f"There is no curve {name!r}. Choose from: {', '.join(known)}.")
    if len(tables) == 1 or len(chosen) <= len(_DASHES):
        return chosen, ""
    if asked:
        raise _refusal(
            f"Choose at most {len(_DASHES)} curves of several reports, one for each dash."
        )
    return chosen[:1], f" (1 of {len(known)} curves)"


def _lines(tables: list[Table], chosen: list[str], names: list[str] | None) -> list[_Line]:
    lines = []
    for report, table in enumerate(tables):
        for curve, name in enumerate(chosen):
            rows = np.array(table["curve"], str) == name
            if rows.any():
                label = f"{names[report]}: {name}" if names else name
                lines.append(_Line(label, report, curve, table["x"][rows], table["y"][rows]))
    return lines


def _new_axes(line_count: int) -> Axes:
    try:
        from matplotlib import pyplot
    except ImportError:
        message = "A plot needs twinbench's extra `report` (pip install jinja2 matplotlib)."
        raise InputError("report:extra", message) from None
    width = 9 if line_count > _LEGEND_INSIDE else 6.4
    return pyplot.subplots(figsize=(width, 4.8), layout="constrained")[1]


def _draw(axes: Axes, lines: list[_Line], report_count: int) -> list[Artist]:
    """Return the lines for the legend: the earlier ones, then these."""
    drawn = axes.get_legend_handles_labels()[0]
    colours = _colours(len(drawn) + report_count)[len(drawn) :]
    for k, line in enumerate(lines, len(drawn)):
        # One report's neighbouring curves differ in dash as well as in colour.
        dash = k + k // _CYCLE if report_count == 1 else line.curve
        drawn += axes.plot(
            line.x,
            line.y,
            color=f"C{k}" if report_count == 1 else colours[line.report],
            linestyle=_DASHES[dash % len(_DASHES)],
            marker="." if line.x.size <= _MOST_DOTS else "none",
            label=line.label,
        )
    return drawn


def _colours(count: int) -> list[Any]:
    from matplotlib import colormaps

    if count <= _COLOURS:
        return [f"C{k}" for k in range(count)]
    return list(colormaps["turbo"](np.linspace(0, 1, count)))


def _add_legend(axes: Axes, drawn: list[Artist]) -> None:
    if not drawn:
        return
    # Named afterwards, since matplotlib drops a name that starts with an underscore.
    blank = [""] * len(drawn)
    if len(drawn) > _LEGEND_INSIDE:
        columns = -(-len(drawn) // _LEGEND_ROWS)
        legend = axes.legend(
            drawn, blank, loc=(1.02, 0), fontsize="small", ncols=columns, handlelength=3
        )
    else:
        legend = axes.legend(drawn, blank, handlelength=3)
    for text, line in zip(legend.get_texts(), drawn, strict=True):
        # A class named with dollar signs is not a formula.
        text.set(text=line.get_label(), parse_math=False)


def _refusal(message: str) -> InputError:
    return InputError("plot:usage", message)
