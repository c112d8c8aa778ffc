"""A table's rows are named after the systems, alike in both languages."""

import csv
import io
import json

import pytest

import twinbench
from support import MatlabError

TABLE = "<html><body><table><tr><td>a</td></tr></table></body></html>"
STRICT = {"protocol": "strict"}


def row_names(text):
    return [row["name"] for row in csv.DictReader(io.StringIO(text))]


def scored_in_both(matlab, folder, runs):
    """Score each path, or None for memory, perhaps with options; MATLAB keeps `reports`."""
    gt, reports = folder / "gt.json", []
    gt.write_text(json.dumps({"t": TABLE}))
    matlab.run("reports = {};")
    for run in runs:
        name, options = run if isinstance(run, tuple) else (run, {})
        pred, twin = {"t": TABLE}, {"name": "t", "html": TABLE}
        if name:
            pred = twin = f"{folder}/{name}"
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(gt.read_bytes())
        reports.append(twinbench.evaluate("teds", pred, gt, **options))
        arguments = [twin, gt, *sum(options.items(), ())]
        matlab.run("reports{end + 1} = twinbench.evaluate('teds', a{:});", a=arguments)
    return reports


@pytest.mark.parametrize(
    ("runs", "names"),
    [
        (["x/ours.json", "y/z/modèle.v2.json"], ["ours", "modèle.v2"]),
        (["ours/val/p.json", "lr0.1/val/p.json"], ["ours", "lr0.1"]),
        (["a/x/p.json", "b/x/p.json", "b/y/p.json"], ["a/x", "b/x", "b/y"]),
        (["a/p.json", "a/b/p.json"], ["a", "b"]),
        (["p.json", "p.JSON"], ["p.json", "p.JSON"]),
        (["a.json"], ["published"]),
        (["a.json", ("x/.././a.json", STRICT)], ["published", "strict"]),
        (["a.json", ("b.json", STRICT)], ["a, published", "b, strict"]),
        (["a.json", None], ["a", "in memory"]),
        ([None, None, (None, STRICT)], ["published (1)", "published (2)", "strict"]),
        (["a.json", ("b.json", {"structure_only": True})], ["a", "b"]),
        (
            ["a.json", ("a.json", {"structure_only": True})],
            ["published, structure_only:false", "published, structure_only:true"],
        ),
    ],
)
def test_default_names(matlab, tmp_path, runs, names):
    text = twinbench.tabulate(scored_in_both(matlab, tmp_path, runs), "csv")
    assert row_names(text) == names
    assert row_names(matlab.get("twinbench.tabulate(reports, 'csv')")) == names


def test_a_saved_report_is_named_after_its_own_file_and_holds_no_path(matlab, tmp_path):
    files = [tmp_path / "base.mat", tmp_path / "ours.mat"]
    reports = scored_in_both(matlab, tmp_path, ["hidden.json"] * 2)
    assert "hidden" not in reports[0].to_json() + matlab.get("twinbench.to_json(reports{1})")
    for report, file in zip(reports, files, strict=True):
        report.save(file)
    loaded = [*map(twinbench.load_report, files)]
    assert loaded == reports
    assert row_names(twinbench.tabulate(loaded, "csv")) == ["base", "ours"]
    matlab.run("reports = cellfun(@twinbench.load_report, a, 'UniformOutput', false);", a=files)
    assert row_names(matlab.get("twinbench.tabulate(reports, 'csv')")) == ["base", "ours"]


def test_given_names(matlab, tmp_path):
    a, b = scored_in_both(matlab, tmp_path, ["a.json", ("b.json", STRICT)])
    text = twinbench.tabulate({"Base": a, "Ours": b})
    assert text == twinbench.tabulate([a, b], names=["Base", "Ours"])
    assert matlab.get("twinbench.tabulate(containers.Map({'Base', 'Ours'}, reports))") == text
    with pytest.raises(twinbench.InputError, match="names as text"):
        twinbench.tabulate([a, b], names=[1, 2])
    with pytest.raises(MatlabError, match="names as text"):
        matlab.run("twinbench.tabulate(reports, 'csv', 'names', [1, 2]);")
