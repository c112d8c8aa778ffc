import csv
import io
import json
import shutil

import pytest

import twinbench
from support import FIXTURES
from support.command import run_twinbench
from support.samples import SAMPLES, Sample

GT = FIXTURES / "nlvd" / "three-images"
HIT, MISS = "[1, 1, 10, 10, 0.9]", "[50, 50, 60, 60, 0.1]"


@pytest.fixture
def preds(tmp_path, monkeypatch, matlab):
    """Paths relative to the current folder of both languages."""
    honest = f"1:\n\t2: {HIT}\n\t10: {MISS}\n2:\n\t2: {HIT}\n3:\n\t9: {MISS}\n"
    texts = {"skips": f"2:\n\t2: {HIT}\n", "=bad()": "no results\n", "honest": honest}
    for name, text in texts.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "level_0.txt").write_text(text)
    shutil.copytree(tmp_path / "honest", tmp_path / "copy")
    (tmp_path / "level_1.txt").write_text(honest)
    monkeypatch.chdir(tmp_path)
    matlab.run("before = cd(folder);", folder=tmp_path)
    yield [*(f"{name}/level_0.txt" for name in [*texts, "copy"]), "level_1.txt"]
    matlab.run("cd(before);")


def test_skipping_hard_items_never_wins_and_a_bad_file_costs_no_other(preds):
    ranking = twinbench.sweep("nlvd", preds, GT)
    rows = {row["pred"].split("/")[0]: row for row in ranking.rows}
    assert [(name, row["rank"]) for name, row in rows.items()] == [
        *[("honest", 1), ("copy", 1), ("skips", 3), ("=bad()", None), ("level_1.txt", None)]
    ]
    skips = rows["skips"]
    assert (skips["published"]["acc@0.5"], skips["strict"]["acc@0.5"]) == (1, 1 / 4)
    assert (skips["answered"], skips["total"]) == (1, 3)
    assert "no block for any image" in rows["=bad()"]["error"]
    assert "level:1" in rows["level_1.txt"]["error"]


@pytest.mark.parametrize("options", [{}, {"rank_by": "iou_mean"}, {"rank_by": "typo"}])
def test_matlab_gives_the_same_table(matlab, preds, options):
    ranking = twinbench.sweep("nlvd", preds, GT, threads=1, **options)
    matlab.run("r = twinbench.sweep(a{:});", a=["nlvd", preds, GT, *sum(options.items(), ())])
    assert matlab.run("disp(r)") == f"{ranking}\n"
    assert matlab.get("r.to_csv()") == ranking.to_csv()
    assert json.loads(matlab.get("twinbench.to_json(r)")) == json.loads(ranking.to_json())


def test_the_command_writes_csv_in_which_names_stay_text(preds):
    done = run_twinbench("sweep", "nlvd", *preds, "--gt", GT, "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    assert done.returncode == 0
    assert (rows[0]["strict acc@0.5"], rows[3]["pred"]) == ("0.5", "'=bad()/level_0.txt")
    assert run_twinbench("sweep", "nlvd", preds[1], "--gt", GT).returncode == 2


@pytest.mark.parametrize("name", SAMPLES)
def test_every_benchmark_sweeps_to_its_own_scores_and_coverage(matlab, tmp_path, name):
    sample = Sample.copied(name, tmp_path)
    options = dict(sample.given)
    pred, gt = options.pop("pred"), options.pop("gt")
    [row] = twinbench.sweep(sample.benchmark, [pred], gt, **options).rows
    strict = twinbench.evaluate(sample.benchmark, pred, gt, protocol="strict", **options)
    coverage = twinbench.check(sample.benchmark, pred, gt, **options).coverage
    assert row["strict"].items() <= strict.metrics.items()
    assert (row["answered"], row["total"]) == (coverage["answered"], coverage["total"])
    matlab.run(
        "r = twinbench.sweep(a{:});", a=[sample.benchmark, pred, gt, *sum(options.items(), ())]
    )
    [twin] = json.loads(matlab.get("twinbench.to_json(r)"))["rows"]
    assert twin["strict"] == pytest.approx(row["strict"], abs=1e-9)
    assert (twin["answered"], twin["total"]) == (row["answered"], row["total"])
