"""StereOBJ-1M's breakdown and intervals, and comparisons as seen through it."""

import itertools
import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import twinbench
from naive import stereobj as naive
from support.parity import assert_same_outcome, assert_same_tables
from twinbench.engine.bootstrap import unit_weights

# The corners of a box of 20 x 8 x 4 cm, which a half turn maps onto themselves. 0.1 d is 2.2 cm.
BOX = np.array([*itertools.product([-0.1, 0.1], [-0.04, 0.04], [-0.02, 0.02])])


def pose(x=0.0, z=0.0, degrees=0):
    turn = Rotation.from_euler("z", degrees, degrees=True).as_matrix()
    return np.column_stack([turn, [x, 0, 1 + z]])


def written(folder, name, poses):
    return naive.write_json(folder / name, naive.nested(poses))


@pytest.fixture
def models(tmp_path):
    naive.write_models(tmp_path / "objects", {"wrench": BOX, "screwdriver": BOX})
    return tmp_path / "objects"


def test_each_wrong_pose_gets_its_cause(matlab, tmp_path, models):
    guesses = [pose(0.01), pose(degrees=180), pose(degrees=30), pose(0.01, 0.05), pose(0.05, 0.01)]
    pred = {("wrench", "a", f"{k:06}"): guess for k, guess in enumerate(guesses)}
    # The same half turn is right on a symmetric class, so its error here is the shift.
    pred["screwdriver", "b", "000000"] = pose(z=0.3, degrees=180)
    gt = dict.fromkeys([*pred, ("wrench", "b", "000009")], pose())
    files = written(tmp_path, "pred.json", pred), written(tmp_path, "gt.json", gt)
    report = assert_same_outcome(matlab, "stereobj", *files, objects_dir=models)
    assert_same_tables(matlab, report, report._tables(), 1e-9)

    errors = report.table("errors")
    counts = dict(zip(errors["error"], errors["count"], strict=True))
    assert {name: count for name, count in counts.items() if count} == {
        "missing": 1,
        "flip": 1,
        "rotation": 1,
        "depth": 2,
        "lateral": 1,
    }
    np.testing.assert_equal(report.table("by_sequence")["depth"], [1, 1])
    np.testing.assert_equal(report.table("by_class")["missing"], [0, 1])
    items = report.table("items")
    assert items["rotation"][items["item"].index("wrench/a/000002")] == pytest.approx(30)
    assert report.table("worst")["item"][:2] == ["screwdriver/b/000000", "wrench/a/000003"]


def test_the_interval_is_that_of_data_sets_with_repeated_sequences(models):
    rng = np.random.default_rng(0)
    names = [("wrench", "a"), ("wrench", "b"), ("wrench", "c"), ("screwdriver", "c")]
    pred = {(*name, str(k)): pose(rng.uniform(0, 0.12)) for name in names for k in range(3)}
    gt, values = dict.fromkeys(pred, pose()), []
    for weights in next(unit_weights(3, 40, 5)).astype(int):
        copies = {
            (key[0], f"{key[1]}{copy}", key[2]): guess
            for key, guess in pred.items()
            for copy in range(weights["abc".index(key[1])])
        }
        shapes = {key[0]: BOX for key in copies}
        values.append(naive.metrics(shapes, copies, dict.fromkeys(copies, pose()))["mean/auc@0.1m"])
    report = twinbench.evaluate("stereobj", pred, gt, objects_dir=models, bootstrap=40, seed=5)
    assert report.intervals["mean/auc@0.1m"] == pytest.approx(np.percentile(values, [2.5, 97.5]))
    assert (report.notes[-1].code, report.notes[-1].count) == ("few-units", 3)


def test_intervals_cover_the_true_value_although_frames_of_a_sequence_err_alike(models):
    rng, runs, covered = np.random.default_rng(0), 200, 0
    gt = {("wrench", str(s), str(k)): pose() for s in range(60) for k in range(4)}
    evaluator = twinbench.Evaluator("stereobj", gt, objects_dir=models, bootstrap=300)
    for _ in range(runs):
        # Each sequence has one shift, uniform up to 10 cm, so the true area is 50.
        shifts, pred = rng.uniform(0, 0.1, 60), {key: true.copy() for key, true in gt.items()}
        for key, guess in pred.items():
            guess[0, 3] = shifts[int(key[1])]
        evaluator.update(pred)
        low, high = evaluator.compute().intervals["mean/auc@0.1m"]
        covered += low < 50 < high
    assert 0.90 <= covered / runs <= 0.99


def test_a_comparison_is_paired(matlab, tmp_path, models):
    # Sequences differ by up to 8 cm, but B is 1 to 3 mm closer in each.
    shifts = np.linspace(0.01, 0.09, 24)
    gains = 0.001 * (1 + np.arange(24) % 3)
    keys = [("wrench", f"s{k:02}", "000000") for k in range(24)]
    a = written(tmp_path, "a.json", dict(zip(keys, map(pose, shifts), strict=True)))
    b = written(tmp_path, "b.json", dict(zip(keys, map(pose, shifts - gains), strict=True)))
    gt = written(tmp_path, "gt.json", dict.fromkeys(keys, pose()))
    found = twinbench.compare("stereobj", a, b, gt, objects_dir=models)
    area = found.differences["mean/auc@0.1m"]
    assert area["delta"] == pytest.approx(2)
    assert 1.5 < area["interval"][0] < 2 < area["interval"][1] < 2.5
    assert (area["p"], found.differences["mean/acc@0.1m"]["p"]) == (2 / 1001, 1)
    assert (found.gained[0]["item"], found.lost) == ("wrench/s02/000000", [])

    matlab.run("found = twinbench.compare(a{:});", a=["stereobj", a, b, gt, "objects_dir", models])
    assert matlab.run("disp(found)") == f"{found}\n"
    assert (
        json.loads(matlab.get("twinbench.to_json(found)"))["differences"]["mean/auc@0.1m"]["p"]
        == area["p"]
    )
