"""The figures that papers print: the YCB-Video and LINEMOD tables, and the leaderboard's mean."""

import json
from dataclasses import replace

import pytest

import twinbench
from naive.bop_inputs import image_of, plate, pose_of, save
from support import FIXTURES, MatlabError
from support.command import run_twinbench
from support.parity import assert_same_outcome, assert_same_refusal, assert_same_tables

CORE = ["hb", "icbin", "itodd", "lmo", "tless", "tudl", "ycbv"]


@pytest.fixture
def files(tmp_path):
    """Object 1 is 5, 20 and 100 mm off, and object 13 is turned half round: 100 mm by ADD."""
    cases = [
        (1, pose_of(5)),
        (1, pose_of(20)),
        (1, pose_of(100)),
        (13, pose_of(degrees=(0, 0, 180))),
    ]
    world = {
        "objects": {1: plate(), 13: plate()},
        "images": {(1, k): image_of([(j, pose_of(), 1)]) for k, (j, _) in enumerate(cases)},
        "targets": [(1, k, j, 1) for k, (j, _) in enumerate(cases)],
        "rows": [(1, k, j, 1, pose, 1) for k, (j, pose) in enumerate(cases)],
    }
    return save(tmp_path, world, "mine_ycbv-test.csv")


def test_the_ycb_figures_and_the_objects_names(matlab, files):
    report = assert_same_outcome(matlab, "bop", *files, errors="ad", ycb_auc=True, adi_objects=[13])
    expected = {
        "auc_ycb_ad@10cm": (95 + 80 + 100 + 20) / 400,
        "obj1/auc_ycb_ad@10cm": (95 + 80 + 20) / 300,
        "mean/auc_ycb_ad@10cm": (195 / 300 + 1) / 2,
        "recall_ad@2cm": 2 / 4,
        "mean/recall_ad@2cm": (1 / 3 + 1) / 2,
    }
    assert {key: report.metrics[key] for key in expected} == pytest.approx(expected)
    assert "ycb-figures" in {note.code for note in report.notes}
    assert report.table("objects")["name"] == ["002_master_chef_can", "024_bowl"]
    assert_same_tables(matlab, report, ["objects", "by_object"])
    assert_same_refusal(matlab, "bop", *files, "options:value", errors="mssd", ycb_auc=True)


def test_chosen_objects(matlab, files):
    report = assert_same_outcome(matlab, "bop", *files, errors="ad", objects=[40, 13, 2])
    assert report.metrics["targets"] == 1
    assert report.metrics["mean/recall_ad@0.1d"] == pytest.approx(1 / 3)
    assert "|objects:2,13,40|" in report.signature
    assert {note.code: note.count for note in report.notes}["unknown-choice"] == 1
    assert_same_refusal(matlab, "bop", *files, "options:value", errors="ad", objects=[2])


@pytest.fixture(scope="module")
def detected():
    case = FIXTURES / "bop/detection"
    return twinbench.evaluate("bop", case / "toy_tudl-test.csv", case / "data", task="detection")


def saved_as(report, folder, names, changes):
    """Save a report for each data set, the kth with an ap of k / 10. `changes` go to the last."""
    paths = []
    for k, name in enumerate(names):
        own = changes if k == len(names) - 1 else {}
        options = report.options | {"dataset": name} | own.get("options", {})
        metrics = report.metrics | {"ap": k / 10} | own.get("metrics", {})
        paths.append(folder / f"{k}.mat")
        protocol = own.get("protocol", "published")
        copy = replace(report, options=options, metrics=metrics, protocol=protocol)
        replace(copy, _tables=lambda: {"units": lambda: report.table("units")}).save(paths[-1])
    return paths


@pytest.mark.parametrize(
    ("names", "changes", "leaderboard", "words"),
    [
        (CORE[::-1], {}, "BOP-Classic-Core", "hb, icbin, itodd, lmo, tless, tudl, ycbv. It is the"),
        (["tudl", "lmo"], {}, None, "it lacks hb, icbin, itodd, tless, ycbv."),
        (["hot3d", "hopev2", "handal"], {"options": {"split": "val"}}, None, "handal was scored"),
        (["lm"], {"metrics": {"time_per_image": -1}}, None, "No leaderboard"),
    ],
)
def test_the_mean_names_its_data_sets(
    matlab, tmp_path, detected, names, changes, leaderboard, words
):
    paths = saved_as(detected, tmp_path, names, changes)
    found = twinbench.pose.leaderboard_mean(paths)
    assert found.metrics["ap"] == pytest.approx((len(names) - 1) / 20)
    assert found.metrics["time_per_image"] == (-1 if "metrics" in changes else 0.5)
    assert (found.datasets, found.leaderboard) == (sorted(names), leaderboard)
    assert words in found.message
    assert matlab.run("twinbench.pose.leaderboard_mean(a)", a=paths) == f"{found}\n"


@pytest.mark.parametrize(
    ("names", "changes"),
    [
        ([], {}),
        (["lmo", "lmo"], {}),
        (["lmo", "hb"], {"protocol": "strict"}),
        (["lmo", "hb"], {"options": {"task": "localization"}}),
    ],
)
def test_reports_that_have_no_mean(matlab, tmp_path, detected, names, changes):
    paths = saved_as(detected, tmp_path, names, changes)
    with pytest.raises(twinbench.InputError) as ours:
        twinbench.pose.leaderboard_mean(paths)
    with pytest.raises(MatlabError) as theirs:
        matlab.run("twinbench.pose.leaderboard_mean(a)", a=paths)
    assert theirs.value.message == str(ours.value)


def test_the_command(tmp_path, detected):
    done = run_twinbench("pose", "mean", *saved_as(detected, tmp_path, CORE[:2], {}), "--json")
    found = json.loads(done.stdout)
    assert (found["datasets"], found["metrics"]["ap"]) == (["hb", "icbin"], 0.05)
