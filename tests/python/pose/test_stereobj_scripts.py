"""The published command lines, and EvalAI's hook."""

import os
import shutil
import subprocess
import sys

import pytest

from naive import stereobj as naive
from support import CHECKOUT, FIXTURES
from twinbench.pose import evalai

SCRIPTS = CHECKOUT / "python" / "scripts"
CASES = FIXTURES / "stereobj"
MERGED = CASES / "shifts-and-flip"


def run(script, *flags, **settings):
    program = "sh" if script.endswith(".sh") else sys.executable
    environment = os.environ | {"PYTHON": sys.executable} | {k: str(v) for k, v in settings.items()}
    words = [program, SCRIPTS / script, *flags]
    return subprocess.run(words, env=environment, capture_output=True, text=True, check=False)


def test_the_overall_script_prints_frames_classes_and_the_table():
    settings = {"gt_json": MERGED / "gt.json", "object_data": CASES / "bars"}
    done = run("command_evaluate_add_s_overall.sh", input_json=MERGED / "pred.json", **settings)
    lines = done.stdout.splitlines()
    assert lines[:6] == [
        "1a,000001,True,0.03125,0.05",
        "1a,000002,False,0.0625,0.05",
        "1a,000003,False,0.125,0.05",
        "1a,000004,False,0.5,0.05",
        "ERROR in 1a,000005",
        "hammer",
    ]
    scores = {key: float(value) for key, value in map(str.split, lines[6:10])}
    assert list(scores) == ["auc@0.1m:", "acc@0.1m:", "auc@0.1d:", "acc@0.1d:"]
    assert list(scores.values()) == pytest.approx([21.25, 40, 7.5, 20])
    table = [line.split() for line in lines[-4:]]
    assert [row[0] for row in table] == ["Average", "hammer", "tube_rack_1.5_2_ml", "Average"]
    assert list(map(float, table[0][1:])) == pytest.approx([70, 60.625, 60, 53.75])
    assert "note missing-frames" in done.stderr


def test_the_single_class_script_takes_its_split_from_the_flag():
    settings = {"input_json": CASES / "single-class/pred.json", "data": CASES / "single-class/root"}
    lines = run("command_evaluate_add_s_single_class.sh", split="test", **settings).stdout
    assert lines.splitlines()[:4] == [
        "a,000001,True,0.0,0.05",
        "a,000002,True,0.03125,0.05",
        "b,000001,False,inf,0.05",
        "ERROR in b,000002",
    ]
    refused = run("evaluate_add_s_single_class.py", *(f"--{k}={v}" for k, v in settings.items()))
    assert refused.returncode == 2
    assert "val_hammer.json" in refused.stderr


def test_a_gpu_that_is_not_there_is_a_clear_error():
    flags = ["--input_json", MERGED / "pred.json", "--gt_json", MERGED / "gt.json"]
    done = run("evaluate_add_s_overall.py", *flags, "--object_data", CASES / "bars", "--gpu", "99")
    assert done.returncode == 2
    assert "cuda" in done.stderr.lower()


def test_evalai_gets_its_result_and_one_class_cannot_stand_for_all(tmp_path):
    shutil.copytree(CASES / "bars", tmp_path / "objects")
    gt = shutil.copy(MERGED / "gt.json", tmp_path)
    output = evalai.evaluate(gt, MERGED / "pred.json", "dev", submission_metadata={"id": 1})
    assert output["result"] == [{"dev_split": output["submission_result"]}]
    assert output["submission_result"]["mean/auc@0.1m"] == pytest.approx(60.625)

    rack = "tube_rack_1.5_2_ml"
    perfect = {(rack, "1a", "000007"): [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]]}
    single = naive.write_json(tmp_path / "rack.json", naive.nested(perfect, only=rack))
    output = evalai.evaluate(gt, single, "dev", split_codename="public")
    assert output["result"][0]["public"]["mean/acc@0.1m"] == 50
