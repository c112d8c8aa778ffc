"""What is built on the tables of a report, for every benchmark's sample."""

import csv
import json
import pickle

import numpy as np
import pytest

import twinbench
from support.parity import assert_same_outcome, assert_same_report, assert_same_tables
from support.samples import SAMPLES, Sample
from twinbench.core import catalog
from twinbench.engine.bootstrap import resampler_of

COLUMNS = {
    "units": {"unit"},
    "items": {"item", "score"},
    "curves": {"curve", "x", "y"},
    "errors": {"error", "count"},
    "worst": {"item", "caption", "picture", "width", "height"},
    "shapes": {"item", "shape", "role", "kind", "x", "y"},
}
TOLERANCE = 1e-9


@pytest.fixture(params=SAMPLES)
def sample(request, tmp_path):
    return Sample.copied(request.param, tmp_path)


def assert_close(actual, expected):
    """Compare decoded JSON, with its keys in order."""
    if isinstance(expected, dict):
        assert list(actual) == list(expected)
        actual, expected = list(actual.values()), list(expected.values())
    if isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_close(*pair)
    else:
        assert actual == pytest.approx(expected, abs=TOLERANCE)


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_tables_and_intervals_are_alike(matlab, sample, protocol):
    options = {"protocol": protocol, "bootstrap": 50, "seed": 7, "tolerance": TOLERANCE}
    report = assert_same_outcome(matlab, sample.benchmark, **sample.given, **options)
    assert matlab.run("disp(report)") == f"{report}\n"
    assert_same_tables(matlab, report, report._tables(), TOLERANCE)
    for name, columns in COLUMNS.items():
        assert columns <= report.table(name).keys(), name
    scores = report.table("items")["score"]
    assert np.all((scores >= 0) & (scores <= 1))
    assert set(report.table("shapes")["item"]) <= set(report.table("worst")["item"])

    entry = catalog.entry(sample.benchmark)
    assert {
        entry.explain["groups"],
        entry.explain["breakdown"][0]["table"],
    } <= report._tables().keys()
    keys = list(report.intervals)
    score = resampler_of(report, keys)
    once_each = np.ones((1, report.resampling["units"]))
    assert score(once_each)[0] == pytest.approx([report.metrics[key] for key in keys], abs=1e-12)


def test_a_report_survives_pickling_with_its_tables(sample):
    report = twinbench.evaluate(sample.benchmark, **sample.given)
    copy = pickle.loads(pickle.dumps(report))
    assert copy == report
    for name in report._tables():
        np.testing.assert_equal(copy.table(name), report.table(name))


def test_audits_are_alike(matlab, sample):
    found = twinbench.audit(sample.benchmark, **sample.given)
    matlab.run("found = twinbench.audit(a{:});", a=[sample.benchmark, *sample.pairs()])
    assert_close(json.loads(matlab.get("twinbench.to_json(found)")), json.loads(found.to_json()))
    assert matlab.run("disp(found)") == f"{found}\n"
    for name, changes in found.quirks.items():
        assert found.sentences[name] or max(map(abs, changes.values())) < TOLERANCE, name


def test_each_language_opens_what_the_other_saved(matlab, sample, tmp_path):
    options = {"bootstrap": 20, "tolerance": TOLERANCE}
    report = assert_same_outcome(matlab, sample.benchmark, **sample.given, **options)
    ours, theirs = tmp_path / "python.mat", tmp_path / "matlab.mat"
    report.save(ours)
    matlab.run("report.save(b); report = twinbench.load_report(a);", a=ours, b=theirs)
    assert json.loads(matlab.get("twinbench.to_json(report)")) == json.loads(report.to_json())
    assert twinbench.load_report(ours) == report
    opened = twinbench.load_report(theirs)
    assert_same_report(json.loads(opened.to_json()), json.loads(report.to_json()), TOLERANCE)
    assert_same_tables(matlab, opened, opened._tables(), TOLERANCE)

    comparison = twinbench.compare(sample.benchmark, ours, theirs, bootstrap=20)
    for found in comparison.differences.values():
        assert [found["delta"], *found["interval"], found["p"]] == pytest.approx(
            [0, 0, 0, 1], abs=TOLERANCE
        )
    assert comparison.gained == comparison.lost == []
    matlab.run(
        "found = twinbench.compare(a{:});",
        a=[sample.benchmark, ours, theirs, None, "bootstrap", 20],
    )
    assert_close(
        json.loads(matlab.get("twinbench.to_json(found)")), json.loads(comparison.to_json())
    )


def test_items_are_written_alike(matlab, sample, tmp_path):
    report = assert_same_outcome(matlab, sample.benchmark, **sample.given, tolerance=TOLERANCE)
    report.save_items(tmp_path / "python.csv")
    matlab.run("report.save_items(path);", path=tmp_path / "matlab.csv")

    def rows(name):
        with (tmp_path / name).open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file, quoting=csv.QUOTE_NONNUMERIC))

    assert len(rows("python.csv")) == 1 + len(report.table("items")["item"])
    assert_close(rows("matlab.csv"), rows("python.csv"))
