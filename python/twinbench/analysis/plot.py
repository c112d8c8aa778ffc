"""A report's curves in matplotlib."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.engine.report import Report

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Neighbouring curves differ in dash as well as in colour.
_STYLES = ("-", "--", ":", "-.")
# After this many curves, matplotlib's ten colours would meet the same dashes again.
_CYCLE = 20
_MOST_DOTS = 12
_LEGEND_INSIDE = 6
_LEGEND_ROWS = 22


def plot_curves(report: Report, axes: Axes | None) -> Axes:
    """Draw the table `curves` on `axes`, beside any lines that it has, or on a new figure."""
    curves, explain = report.table("curves"), catalog.entry(report.benchmark).explain
    names = list(dict.fromkeys(curves["curve"]))
    if axes is None:
        try:
            from matplotlib import pyplot
        except ImportError:
            message = "A plot needs twinbench's extra `report` (pip install jinja2 matplotlib)."
            raise InputError("report:extra", message) from None
        width = 9 if len(names) > _LEGEND_INSIDE else 6.4
        _, axes = pyplot.subplots(figsize=(width, 4.8), layout="constrained")
    listed = axes.get_legend_handles_labels()[0]
    for k, name in enumerate(names, len(listed)):
        rows = np.array(curves["curve"]) == name
        listed += axes.plot(
            curves["x"][rows],
            curves["y"][rows],
            linestyle=_STYLES[(k + k // _CYCLE) % len(_STYLES)],
            marker="." if rows.sum() <= _MOST_DOTS else "none",
            label=name,
        )
    # The margin keeps a curve at 0 or 1 from hiding under the frame.
    axes.set(xlabel=explain["x_label"], ylabel=explain["y_label"], ylim=(-0.02, 1.02))
    axes.set_title(f"{report.benchmark}, {report.protocol}")
    axes.grid(True, alpha=0.3)
    if listed:
        # Named afterwards, since matplotlib drops a name that starts with an underscore.
        blank = [""] * len(listed)
        if len(listed) > _LEGEND_INSIDE:
            columns = -(-len(listed) // _LEGEND_ROWS)
            legend = axes.legend(
                listed, blank, loc=(1.02, 0), fontsize="small", ncols=columns, handlelength=3
            )
        else:
            legend = axes.legend(listed, blank, handlelength=3)
        for text, line in zip(legend.get_texts(), listed, strict=True):
            # A class named with dollar signs is not a formula.
            text.set(text=line.get_label(), parse_math=False)
    return axes
