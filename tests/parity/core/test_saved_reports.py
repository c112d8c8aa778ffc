"""Saved reports, tables for papers, and the commands that use them."""

import csv
import io
import json

import numpy as np
import pytest
from scipy.io import loadmat, savemat

import twinbench
from support import FIXTURES
from support.bridge import MatlabError
from support.command import run_twinbench
from support.parity import assert_same_tables
from support.samples import Sample
from twinbench.analysis import saved
from twinbench.engine.bootstrap import unit_weights

STORED = FIXTURES / "saved-reports"
HOSTILE = '=1+1 & {x}_$y$ \\ ~^ <b>|[a]*% "é"\nnext'


@pytest.fixture
def sample(tmp_path):
    return Sample.copied("stereobj/shifts-and-flip", tmp_path)


def flags(sample):
    return ["--gt", sample.given["gt"], "--objects-dir", sample.given["objects_dir"]]


def test_the_generator_is_the_stated_one(matlab):
    units, seed, m = 7, 4_000_000_000, 2**31 - 1
    start = 1 + (1103515245 * seed + 12345) % (m - 1)
    draws = [
        [start * pow(48271, b, m) * pow(742938285, u, m) % m * units // m for u in range(1, 8)]
        for b in range(1, 6)
    ]
    expected = [[row.count(unit) for unit in range(units)] for row in draws]
    np.testing.assert_array_equal(next(unit_weights(units, 5, seed)), expected)
    state = matlab.call("twinbench.engine.bootstrap.first_state", units, seed)
    np.testing.assert_array_equal(
        matlab.call("twinbench.engine.bootstrap.unit_weights", state, 5), expected
    )


@pytest.mark.parametrize("name", ["format-1-python.mat", "format-1-octave.mat"])
def test_a_report_of_format_1_still_opens(matlab, name):
    case = json.loads((FIXTURES / "stereobj/shifts-and-flip/expected.json").read_bytes())
    expected = {metric["key"]: metric["value"] for metric in case["expect"][0]["metrics"]}
    report = twinbench.load_report(STORED / name)
    matlab.run("report = twinbench.load_report(path);", path=STORED / name)
    for metrics in (report.metrics, matlab.get("report.metrics")):
        assert {key: metrics[key] for key in expected} == pytest.approx(expected, abs=1e-6)
    assert matlab.get("report.table('items').item") == report.table("items")["item"]
    assert (
        twinbench.compare("stereobj", report, STORED / name).differences["mean/auc@0.1m"]["p"] == 1
    )


def test_other_files_are_refused(matlab, tmp_path):
    content = {k: v for k, v in loadmat(STORED / "format-1-python.mat").items() if k[0] != "_"}
    savemat(tmp_path / "newer.mat", content | {"twinbench_format": 2.0})
    savemat(tmp_path / "ragged.mat", content | {"tables": {"units": {"a": [1, 2], "b": [1]}}})
    savemat(tmp_path / "other.mat", {"x": 1})
    (tmp_path / "cut.mat").write_bytes((STORED / "format-1-python.mat").read_bytes()[:-200])
    for name, cause in {
        "newer": "version",
        **dict.fromkeys(["ragged", "other", "cut"], "content"),
    }.items():
        with pytest.raises(twinbench.InputError) as in_python:
            twinbench.load_report(tmp_path / f"{name}.mat")
        with pytest.raises(MatlabError) as in_matlab:
            matlab.run("twinbench.load_report(path);", path=tmp_path / f"{name}.mat")
        assert (
            in_python.value.identifier == in_matlab.value.identifier == f"twinbench:saved:{cause}"
        )


def test_saved_reports_serve_without_their_inputs_if_they_compare(matlab, sample, tmp_path):
    a, b = tmp_path / "a.mat", tmp_path / "b.mat"
    command = ["eval", "stereobj", sample.given["pred"], *flags(sample), "--save"]
    printed = run_twinbench(*command, a, "--json", "--bootstrap", "50").stdout
    run_twinbench(*command, b, "--protocol", "strict")
    sample.given["pred"].unlink()

    assert run_twinbench("report", a, "--json").stdout == printed
    same = json.loads(run_twinbench("compare", "stereobj", a, a, "--json").stdout)
    assert same["differences"]["mean/auc@0.1m"] == {"delta": 0, "interval": [0, 0], "p": 1}
    done = run_twinbench("compare", "stereobj", a, b)
    assert (done.returncode, "do not compare" in done.stderr) == (2, True)
    for arguments in ([a, b], [a, a, None, "protocol", "strict"]):
        with pytest.raises(MatlabError) as raised:
            matlab.call("twinbench.compare", "stereobj", *arguments)
        assert raised.value.identifier == "twinbench:compare:signature"
    with pytest.raises(twinbench.InputError, match="options asked for"):
        twinbench.compare("stereobj", a, a, protocol="strict")


def test_a_large_report_is_not_compressed_and_opens_whole(matlab, monkeypatch, tmp_path):
    report = twinbench.evaluate("nlvd", **Sample.copied("nlvd/ties-and-dummy", tmp_path).given)
    report.save(tmp_path / "small.mat")
    monkeypatch.setattr(saved, "_MOST_COMPRESSED_BYTES", 100)
    report.save(path := tmp_path / "large.mat")
    assert path.stat().st_size > 2 * (tmp_path / "small.mat").stat().st_size

    names = report._tables().keys() - {"precision_recall"}
    tables = {name: build() for name, build in twinbench.load_report(path)._tables().items()}
    np.testing.assert_equal(tables, {name: report.table(name) for name in names})
    matlab.run("report = twinbench.load_report(path);", path=path)
    assert_same_tables(matlab, report, names)


def test_an_output_never_replaces_an_input(sample):
    before = sample.given["pred"].read_bytes()
    pred = sample.given["pred"]
    done = run_twinbench("eval", "stereobj", pred, *flags(sample), "--items", pred)
    assert (done.returncode, "named twice" in done.stderr) == (2, True)
    assert pred.read_bytes() == before


@pytest.mark.parametrize("form", ["csv", "markdown", "latex"])
def test_tables_for_papers_are_alike_and_keep_names_as_text(matlab, sample, tmp_path, form):
    reports = [twinbench.evaluate("stereobj", **sample.given, bootstrap=n) for n in (0, 50)]
    for k, report in enumerate(reports):
        report.save(tmp_path / f"{k}.mat")
    text = twinbench.tabulate(reports, form, names=["plain", HOSTILE])
    matlab.run(
        "text = twinbench.tabulate({twinbench.load_report(a), twinbench.load_report(b)}, c{:});",
        a=tmp_path / "0.mat",
        b=tmp_path / "1.mat",
        c=[form, "names", ["plain", HOSTILE]],
    )
    assert matlab.get("text") == text
    assert reports[0].signature in text
    if form == "csv":
        row = list(csv.DictReader(io.StringIO(text)))[1]
        assert row["name"] == f"'{HOSTILE}"
        low = reports[1].intervals["mean/auc@0.1m"][0]
        assert float(row["mean/auc@0.1m low"]) == pytest.approx(low)
    elif form == "markdown":
        assert r"| =1+1 \& {x}\_\$y\$ \\ \~^ \<b\>\|\[a\]\*% " in text
    else:
        assert r"=1+1 \& \{x\}\_\$y\$ \textbackslash{} \textasciitilde{}" in text
