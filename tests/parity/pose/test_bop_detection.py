"""BOP's detection task: against the naive version, by arithmetic, and between the languages."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import twinbench
from naive import bop_detection as naive
from naive.bop_inputs import crowded, image_of, plate, pose_of, random_pose, save
from support import CHECKOUT, FIXTURES
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_tables,
)
from twinbench.engine.bootstrap import resampler_of
from twinbench.engine.evaluation import Reading

OPTIONS = {"task": "detection", "im_width": 80, "max_sym_disc_step": 0.5, "max_estimates": 6}
RULES = {"width": 80, "step": 0.5, "most": 6}
CASE = FIXTURES / "bop/detection"
FILES = CASE / "toy_tudl-test.csv", CASE / "data"
# Scenes go by their first mention, and so do the images within a scene.
MENTIONS = [(2, 7), (1, 10), (2, 9), (3, 1), (1, 8), (2, 7)]
ORDER = [(2, 7), (2, 9), (1, 10), (1, 8), (3, 1)]


def saved(folder, world, mentions, name="mine_toy-test.csv"):
    pred, root = save(folder, world, name)
    listed = [{"scene_id": scene, "im_id": image} for scene, image in mentions]
    (root / "test_targets_bop24.json").write_text(json.dumps(listed))
    return pred, root


def with_claims(seed):
    """Add an empty image, claims of absent and unknown objects, and an image that is not listed."""
    world, rng = crowded(seed, images=5), np.random.default_rng(seed)
    world["images"][3, 1] = image_of([])
    image = world["images"][1, 8]
    image["instances"] = [each for each in image["instances"] if each[0] != 1]
    for ids in [(3, 1, 1), (3, 1, 4), (1, 8, 1), (2, 7, 7), (2, 9, 99)]:
        world["rows"].append((*ids, rng.choice([0.5, 0.9]), random_pose(rng), 0.5))
    return world


def assert_as_naive(metrics, expected):
    assert {key: metrics[key] for key in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("seed", "protocol", "least"), [(0, "published", -1), (1, "strict", 0.6)])
def test_crowded_scenes(matlab, tmp_path, seed, protocol, least):
    world = with_claims(seed)
    given = OPTIONS | {"protocol": protocol, "visib_gt_min": least, "bootstrap": 5}
    report = assert_same_outcome(matlab, "bop", *saved(tmp_path, world, MENTIONS), **given)
    quirks = naive.QUIRKS if protocol == "published" else ()
    expected = naive.scores(world, ORDER, quirks, least=max(least, 0.1), **RULES)
    assert_as_naive(report.metrics, expected)
    assert 0 < report.metrics["ap"] < 1
    noted = {note.code for note in report.notes}
    assert noted >= {"capped-estimates", "unlisted-images", "score-ties"}
    assert_same_tables(matlab, report, report._tables(), 1e-8)


@pytest.mark.parametrize("quirk", ["score-ties", "far-origin", "absent-objects-free"])
def test_each_quirk_works_alone(tmp_path, quirk):
    world = with_claims(0)
    reading = Reading.of("bop", *saved(tmp_path, world, MENTIONS), OPTIONS)
    published, without = (reading.report("published", frozenset(off)) for off in ([], [quirk]))
    assert_as_naive(without.metrics, naive.scores(world, ORDER, naive.QUIRKS - {quirk}, **RULES))
    assert without.metrics != published.metrics
    assert quirk in {note.code for note in published.notes}


def test_seven_of_ten_miss_a_level_of_the_published_grid(tmp_path):
    world = {
        "objects": {1: plate()},
        "images": {(1, k): image_of([(1, pose_of(), 1)]) for k in range(10)},
        "targets": [],
        "rows": [(1, k, 1, k, pose_of(), 1) for k in range(7)],
    }
    found = twinbench.audit("bop", *saved(tmp_path, world, world["images"]), **OPTIONS)
    assert (found.published["ap"], found.strict["ap"]) == pytest.approx((70 / 101, 71 / 101))
    assert found.quirks["recall-grid"]["ap"] == pytest.approx(1 / 101)
    assert found.sentences["recall-grid"].startswith("1 object has")


@pytest.mark.parametrize(("unit", "name"), [("image", "{0}/{1}"), ("scene", "{0}")])
def test_weights_of_a_saved_report_equal_repeated_units(tmp_path, unit, name):
    world, given = with_claims(2), OPTIONS | {"resample": unit, "protocol": "strict"}
    twinbench.evaluate("bop", *saved(tmp_path, world, MENTIONS), **given).save(tmp_path / "a.mat")
    report = twinbench.load_report(tmp_path / "a.mat")
    weights = dict(zip(report.table("units")["unit"], [2, 0, 3, 1, 2], strict=False))
    repeated = [key for key in ORDER for _ in range(weights[name.format(*key)])]
    keys = ["ap", "ap_mssd", "ap_mspd", "ap_mssd_mm"]
    found = resampler_of(report, keys)(np.array([[*weights.values()]], float))
    expected = naive.scores(world, repeated, (), **RULES)
    assert found[0] == pytest.approx([expected[key] for key in keys])


def test_the_tables_by_arithmetic(matlab):
    report = assert_same_outcome(matlab, "bop", *FILES, task="detection", errors="mssd")
    assert_same_tables(matlab, report, report._tables(), 1e-8)
    assert "ap" not in report.metrics
    assert report.table("false_estimates")["count"].tolist() == [1, 0, 1]
    assert report.table("by_object")["instances"].tolist() == [2]
    assert report.table("errors")["count"].tolist() == [0, 0, 0, 0, 1, 0, 0, 0, 0, 0]
    # The second image's estimate passes 8 of 10 thresholds, and the third's is left out.
    assert report.table("items")["score"] == pytest.approx([1, 0.8, 1])


@pytest.mark.parametrize(("rows", "ap"), [([], 0), ([pose_of()], 1), ([pose_of(np.nan)], 0)])
def test_the_smallest_inputs(matlab, tmp_path, rows, ap):
    world = {
        "objects": {1: plate()},
        "images": {(1, 1): image_of([(1, pose_of(), 1)])},
        "targets": [],
        "rows": [(1, 1, 1, 1, pose, 1) for pose in rows],
    }
    files = saved(tmp_path, world, [(1, 1)])
    report = assert_same_outcome(matlab, "bop", *files, **OPTIONS, bootstrap=2)
    assert report.metrics["ap"] == ap
    assert_same_tables(matlab, report, report._tables())


def test_a_row_without_a_score_is_false_in_first_place(matlab, tmp_path):
    pred = tmp_path / FILES[0].name
    pred.write_text(FILES[0].read_text().replace("1,2,1,0.7,", "1,2,1,nan,"))
    report = assert_same_outcome(matlab, "bop", pred, FILES[1], task="detection")
    assert report.metrics["ap"] == pytest.approx(0.5 * 51 / 101)


@pytest.mark.parametrize(
    "options",
    [
        {"errors": "vsd,mssd,mspd"},
        {"n_top": 1},
        {"objects": [1]},
        {"ycb_auc": True},
        {"errors": "mssd", "scores_dir": "unused"},
        {"task": "localization", "max_estimates": 5},
    ],
)
def test_the_other_tasks_options_are_refused(matlab, options):
    assert_same_refusal(matlab, "bop", *FILES, "options:value", **{"task": "detection"} | options)


@pytest.mark.parametrize("listed", [[(1, 1), (1, 9)], [(1, 3)]], ids=["no such image", "empty"])
def test_lists_that_cannot_be_scored(matlab, tmp_path, listed):
    path = tmp_path / "listed.json"
    path.write_text(json.dumps([{"scene_id": a, "im_id": b} for a, b in listed]))
    assert_same_refusal(matlab, "bop", *FILES, "bop:truth", task="detection", targets_file=path)


def test_a_check_with_and_without_the_true_poses(matlab, tmp_path):
    root, given = shutil.copytree(FILES[1], tmp_path / "data"), {"task": "detection"}
    assert assert_same_findings(matlab, "bop", FILES[0], root, **given).problems == ()
    (root / "test/000001/scene_gt.json").unlink()
    findings = assert_same_findings(matlab, "bop", FILES[0], root, **given, max_estimates=1)
    assert [note.code for note in findings.notes] == ["capped-estimates", "not-scored"]


def test_an_evaluator(matlab):
    evaluator = twinbench.Evaluator("bop", FILES[1], task="detection", dataset="tudl")
    evaluator.update({(1, 1): {"obj_id": [1], "score": [0.5], "pose": [pose_of()]}})
    matlab.run(
        "e = twinbench.Evaluator('bop', root, 'task', 'detection', 'dataset', 'tudl');"
        " e.update(item); report = e.compute();",
        root=FILES[1],
        item={"scene_id": 1, "im_id": 1, "obj_id": 1, "score": 0.5, "pose": pose_of()},
    )
    found = evaluator.compute().metrics["ap"], matlab.get("report.metrics('ap')")
    assert found == pytest.approx((51 / 101, 51 / 101))


def test_the_toolkits_summary_and_command_line(matlab, tmp_path):
    shutil.copytree(FILES[1], tmp_path / "tudl")
    words = [sys.executable, CHECKOUT / "python/scripts/eval_bop24_pose.py", "--use_gpu"]
    words += ["--result_filenames", FILES[0].name, "--results_path", CASE, "--num_workers=4"]
    words += ["--eval_path", tmp_path / "py", "--targets_filename", "test_targets_bop24.json"]
    done = subprocess.run(words, env=os.environ | {"BOP_PATH": str(tmp_path)}, check=False)
    assert done.returncode == 0
    call = "twinbench.evaluate('bop', a{:}, 'task', 'detection', 'scores_dir', b);"
    matlab.run(call, a=FILES, b=tmp_path / "m")

    mssd, mspd, mm = ((passed + (10 - passed) * 51 / 101) / 10 for passed in (8, 9, 4))
    expected = {"bop24_mAP": (mssd + mspd) / 2, "bop24_mAP_mssd": mssd, "bop24_mAP_mspd": mspd}
    expected |= {"bop24_mAP_mssd_mm": mm, "bop25_mAP": mssd, "bop25_mAP_mm": mm}
    for name in ("py", "m"):
        written = json.loads((tmp_path / name / "toy_tudl-test/scores_bop24.json").read_bytes())
        assert written == pytest.approx(expected | {"bop24_average_time_per_image": 0.5})


def test_the_toolkits_command_line_for_localisation(tmp_path):
    case = FIXTURES / "bop/plates"
    shutil.copytree(case / "data", tmp_path / "icbin")
    words = [sys.executable, CHECKOUT / "python/scripts/eval_bop19_pose.py"]
    words += ["--renderer_type=vispy", "--result_filenames", "toy_icbin-test.csv"]
    words += ["--results_path", case, "--eval_path", tmp_path]

    def run(folder):
        settings = os.environ | {"BOP_PATH": str(folder)}
        return subprocess.run(words, env=settings, capture_output=True, text=True, check=False)

    assert (run("").returncode, run(tmp_path).returncode) == (2, 0)
    # The fixture's four targets pass these many of their ten thresholds.
    vsd, mssd, mspd = (10 + 5 + 6) / 40, (10 + 8 + 6) / 40, (10 + 9 + 10) / 40
    expected = {"": (vsd + mssd + mspd) / 3, "_vsd": vsd, "_mssd": mssd, "_mspd": mspd}
    written = json.loads((tmp_path / "toy_icbin-test/scores_bop19.json").read_bytes())
    found = {ending: written[f"bop19_average_recall{ending}"] for ending in expected}
    assert found == pytest.approx(expected)
