"""A report's curves in matplotlib."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from twinbench import _catalog
from twinbench._errors import InputError
from twinbench._report import Report

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STYLES = ("-", "--", ":")
_COLOURS = 10
_LEGEND_INSIDE = 6


def plot_curves(report: Report, axes: Axes | None) -> Axes:
    """Draw the table `curves` on `axes`, or on a new figure."""
    if axes is None:
        try:
            from matplotlib import pyplot
        except ImportError:
            message = "Plots need matplotlib: run `pip install matplotlib`."
            raise InputError("report:extra", message) from None
        _, axes = pyplot.subplots(layout="constrained")
    curves, explain = report.table("curves"), _catalog.entry(report.benchmark).explain
    names, lines = list(dict.fromkeys(curves["curve"])), []
    for k, name in enumerate(names):
        rows = np.array(curves["curve"]) == name
        style = _STYLES[k // _COLOURS % len(_STYLES)]
        lines += axes.plot(curves["x"][rows], curves["y"][rows], style, clip_on=False)
    axes.set(xlabel=explain["x_label"], ylabel=explain["y_label"], ylim=(0, 1))
    axes.set_title(f"{report.benchmark}, {report.protocol}")
    axes.margins(x=0)
    axes.grid(alpha=0.3)
    beside = {"loc": "upper left", "bbox_to_anchor": (1, 1), "fontsize": "small"}
    legend = axes.legend(lines, names, **(beside if len(names) > _LEGEND_INSIDE else {}))
    for text in legend.get_texts():
        # A class named with dollar signs is not a formula.
        text.set_parse_math(False)
    return axes
