"""Both languages draw the points of the table `curves`, under the same names."""

import io
import sys

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex

import twinbench
from support import CHECKOUT, MatlabError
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


def with_curves(*names, benchmark="stereobj", height=0.5):
    count = len(names)
    curves = {"curve": list(names), "x": [0.0] * count, "y": [height] * count}
    return report_of(benchmark, curves=curves)


def load_in_both(matlab, folder, **reports):
    """Save each report under its keyword, and open it again; MATLAB keeps `reports`."""
    files = [folder / f"{name}.mat" for name in reports]
    for report, file in zip(reports.values(), files, strict=True):
        report.save(file)
    matlab.run("reports = cellfun(@twinbench.load_report, a, 'UniformOutput', false);", a=files)
    return [*map(twinbench.load_report, files)]


def legends_in_both(matlab, reports, **options):
    """Yield each language's title and its legend's lines: (name, dash, colour, first y)."""
    axes = twinbench.plot(reports, **options)
    texts = [text.get_text() for text in axes.get_legend().get_texts()]
    looks = [(h.get_ls(), to_hex(h.get_color()), h.get_ydata()[0]) for h in axes.lines]
    yield axes.get_title(), [(text, *look) for text, look in zip(texts, looks, strict=True)]

    matlab.run("ax = twinbench.plot(reports, a{:});", a=sum(options.items(), ()))
    matlab.run("found = flipud(findobj(ax, 'Type', 'line'));")
    properties = "{'LineStyle', 'Color', 'YData'}"
    twin = matlab.get(f"arrayfun(@(h) get(h, {properties}), found, 'UniformOutput', false)")
    looks = [(dash, to_hex(np.ravel(colour)), np.ravel(y)[0]) for dash, colour, y in twin]
    texts = matlab.get("get(legend(ax), 'String')")
    lines = [(text, *look) for text, look in zip(texts, looks, strict=True)]
    yield matlab.get("get(get(ax, 'Title'), 'String')"), lines


def test_each_report_has_a_colour_and_each_curve_a_dash(matlab, tmp_path):
    base, ours = with_curves("p", "q", height=0.25), with_curves("q", "r")
    reports = load_in_both(matlab, tmp_path, base=base, ours=ours)
    for title, lines in legends_in_both(matlab, reports):
        names, dashes, colours, heights = zip(*lines, strict=True)
        assert (title, heights) == ("stereobj, published", (0.25, 0.25, 0.5, 0.5))
        assert names == ("base: p", "base: q", "ours: q", "ours: r")
        assert dashes == ("-", "--", "--", ":")
        assert colours[0] == colours[1] != colours[2] == colours[3]
    for _, lines in legends_in_both(matlab, reports, names=["_a", "$b"], curves="q"):
        assert [line[:2] for line in lines] == [("_a: q", "-"), ("$b: q", "-")]


def test_many_reports_of_many_curves_can_be_told_apart(matlab, tmp_path):
    many = {f"s{k}": with_curves(*"mabcd") for k in range(11)}
    for title, lines in legends_in_both(matlab, load_in_both(matlab, tmp_path, **many)):
        assert title == "stereobj, published (1 of 5 curves)"
        assert [line[0] for line in lines] == [f"{name}: m" for name in many]
        assert len({line[2] for line in lines}) == 11


@pytest.mark.parametrize(("other", "names"), [("gt.json", ["pred", "gt"]), ("pred.json", "AB")])
def test_a_comparison(matlab, other, names):
    case = CHECKOUT / "shared" / "fixtures" / "teds" / "quirks"
    inputs = "teds", case / "pred.json", case / other, case / "gt.json"
    matlab.run("reports = twinbench.compare(a{:}, 'bootstrap', 2);", a=inputs)
    for _, lines in legends_in_both(matlab, twinbench.compare(*inputs, bootstrap=2)):
        assert [line[0] for line in lines] == [f"{name}: teds" for name in names]


@pytest.mark.parametrize(
    ("benchmark", "options", "words"),
    [
        ("teds", {}, "these are of stereobj and teds"),
        ("stereobj", {"names": "one"}, "1 name for 2 reports"),
        ("stereobj", {"curves": "z"}, "no curve 'z'. Choose from: a, b, c, d, e"),
        ("stereobj", {"curves": list("abcde")}, "at most 4 curves"),
    ],
)
def test_refusals_are_alike(matlab, tmp_path, benchmark, options, words):
    a, b = with_curves(*"abcde"), with_curves("a", benchmark=benchmark)
    with pytest.raises(twinbench.InputError, match=words) as ours:
        twinbench.plot(load_in_both(matlab, tmp_path, a=a, b=b), **options)
    with pytest.raises(MatlabError) as theirs:
        matlab.run("twinbench.plot(reports, a{:});", a=sum(options.items(), ()))
    assert theirs.value.identifier == ours.value.identifier == "twinbench:plot:usage"
    assert theirs.value.message == str(ours.value)


def test_a_second_report_is_not_taken_for_axes(matlab, tmp_path):
    reports = load_in_both(matlab, tmp_path, a=with_curves("a"), b=with_curves("a"))
    with pytest.raises(twinbench.InputError, match="several reports in one list"):
        twinbench.plot(*reports)
    with pytest.raises(MatlabError, match="several reports in one cell"):
        matlab.run("twinbench.plot(reports{:});")


def test_no_curves_give_empty_axes(matlab, tmp_path):
    report = report_of(curves={"curve": [], "x": [], "y": []})
    assert plotted_in_both(matlab, [report], tmp_path) == ([], [])


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(twinbench.InputError, match="extra `report`"):
        report_of(curves={"curve": ["a"], "x": [0], "y": [0]}).plot()
