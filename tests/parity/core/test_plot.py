"""Both languages draw the points of the table `curves`, under the same names."""

import io
import sys

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot

import twinbench
from support.needs import skip_outside_ci
from support.reports import report_of
from support.samples import SAMPLES, Sample
from twinbench.core import catalog


@pytest.fixture(autouse=True)
def unseen_figures(matlab):
    if matlab.get(
        "twinbench.core.interpreter.is_octave() && isempty(available_graphics_toolkits())"
    ):
        skip_outside_ci("Octave cannot draw. Installing gnuplot gives it a graphics toolkit.")
    matplotlib.use("agg")
    matlab.run("set(0, 'DefaultFigureVisible', 'off');")
    yield
    pyplot.close("all")
    matlab.run("close all; set(0, 'DefaultFigureVisible', 'remove');")


def plotted_in_both(matlab, reports, folder):
    """Draw reports on one pair of axes; return each language's lines: (name, dash, points)."""
    axes = None
    matlab.run("given = {};")
    for report in reports:
        axes = report.plot(axes)
        report.save(folder / "report.mat")
        code = "ax = twinbench.plot(twinbench.load_report(file), given{:}); given = {ax};"
        matlab.run(code, file=folder / "report.mat")
    axes.figure.savefig(io.BytesIO())
    labels = "{get(get(ax, 'XLabel'), 'String'), get(get(ax, 'YLabel'), 'String')}"
    explain = catalog.entry(reports[0].benchmark).explain
    assert matlab.get(labels) == [explain["x_label"], explain["y_label"]]
    assert matlab.get(labels) == [axes.get_xlabel(), axes.get_ylabel()]

    python = [(line.get_label(), line.get_ls(), line.get_xydata()) for line in axes.lines]
    matlab.run("found = flipud(findobj(ax, 'Type', 'line'));")
    properties = "{'DisplayName', 'LineStyle', 'XData', 'YData'}"
    twin = matlab.get(f"arrayfun(@(h) get(h, {properties}), found, 'UniformOutput', false)")
    twin = [(name, dash, np.column_stack([np.ravel(x), np.ravel(y)])) for name, dash, x, y in twin]
    if python:
        names = [name for name, *_ in python]
        assert [text.get_text() for text in axes.get_legend().get_texts()] == names
        assert matlab.get("get(legend(ax), 'String')") == names
    return python, twin


@pytest.mark.parametrize("name", {name.split("/")[0]: name for name in SAMPLES}.values())
def test_each_benchmarks_curves(matlab, name, tmp_path):
    sample = Sample.copied(name, tmp_path)
    report = twinbench.evaluate(sample.benchmark, **sample.given)
    curves = report.table("curves")
    for lines in plotted_in_both(matlab, [report], tmp_path):
        assert [name for name, _, points in lines for _ in points] == curves["curve"]
        points = np.vstack([points for *_, points in lines])
        np.testing.assert_array_equal(points, np.column_stack([curves["x"], curves["y"]]))


def test_a_second_report_joins_the_first_and_names_stay_text(matlab, tmp_path):
    first = report_of(curves={"curve": ["a_b", "a_b"], "x": [0, 1], "y": [0, 1]})
    second = report_of(curves={"curve": ["_c", "$\\oops$"], "x": [0.5, 0.5], "y": [0.2, 0.4]})
    for lines in plotted_in_both(matlab, [first, second], tmp_path):
        assert [line[:2] for line in lines] == [("a_b", "-"), ("_c", "--"), ("$\\oops$", ":")]
    assert matlab.get("get(legend(ax), 'Interpreter')") == "none"


def test_no_curves_give_empty_axes(matlab, tmp_path):
    report = report_of(curves={"curve": [], "x": [], "y": []})
    assert plotted_in_both(matlab, [report], tmp_path) == ([], [])


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(twinbench.InputError, match="extra `report`"):
        report_of(curves={"curve": ["a"], "x": [0], "y": [0]}).plot()
