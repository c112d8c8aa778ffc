"""The published command lines, and EvalAI's hook."""

import os
import shutil
import subprocess
import sys
from unittest import mock

import pytest

from naive import stereobj as naive
from support import CHECKOUT, FIXTURES
from twinbench.dropins import stereobj
from twinbench.kernels import cuda, portable
from twinbench.pose import evalai

SCRIPTS = CHECKOUT / "python" / "scripts"
CASES = FIXTURES / "stereobj"
MERGED = CASES / "shifts-and-flip"
SINGLE = {"input_json": CASES / "single-class/pred.json", "data": CASES / "single-class/root"}


def run(script, *flags, cwd=None, **settings):
    program = "sh" if script.endswith(".sh") else sys.executable
    environment = os.environ | {"PYTHON": sys.executable} | {k: str(v) for k, v in settings.items()}
    words = [program, SCRIPTS / script, *flags]
    return subprocess.run(
        words, cwd=cwd, env=environment, capture_output=True, text=True, check=False
    )


def test_our_wrapper_prints_the_overall_scripts_lines():
    settings = {"gt_json": MERGED / "gt.json", "object_data": CASES / "bars"}
    done = run("command_evaluate_add_s_overall.sh", input_json=MERGED / "pred.json", **settings)
    # The share of the thresholds up to 0.1 m, and up to 0.1 d, that the hammer's errors are under.
    area_m = 100 * ((0.1 - 0.03125) / 0.1 + (0.1 - 0.0625) / 0.1) / 5
    area_d = 100 * ((0.05 - 0.03125) / 0.05) / 5
    assert done.stdout.splitlines()[:15] == [
        "1a,000001,True,0.03125,0.05",
        "1a,000002,False,0.0625,0.05",
        "1a,000003,False,0.125,0.05",
        "1a,000004,False,0.5,0.05",
        "ERROR in 1a,000005",
        "hammer",
        f"0.1 m threshold add auc: {area_m}",
        "0.1 m add accuracy: 40.0",
        f"0.1 diameter add auc: {area_d}",
        "0.1 diameter add accuracy: 20.0",
        "1a,000007,True,0.0,0.05",
        "tube_rack_1.5_2_ml",
        "0.1 m threshold add auc: 100.0",
        "0.1 m add accuracy: 100.0",
        "0.1 diameter add auc: 100.0",
    ]
    assert "note missing-frames" in done.stderr
    assert "CPU" not in done.stderr


def test_the_overall_script_ends_with_a_table_of_the_sorted_classes(tmp_path):
    def shifted(metres):
        return [[1, 0, 0, metres], [0, 1, 0, 0], [0, 0, 1, 1]]

    # The threshold 0.1 d of a bar of 5 m is 0.5 m, so a shift of 1/4 m has half the area.
    shifts = {("wrench", "a", "1"): 0.25, ("hammer", "a", "1"): 0}
    for name, _, _ in shifts:
        (tmp_path / f"{name}.xyz").write_text("0 0 0\n5 0 0\n")
    truth = naive.nested(dict.fromkeys(shifts, shifted(0)))
    pred = naive.nested({key: shifted(shift) for key, shift in shifts.items()})
    flags = ["--gt_json", naive.write_json(tmp_path / "gt.json", truth), "--object_data", tmp_path]
    flags += ["--input_json", naive.write_json(tmp_path / "pred.json", pred)]
    assert run("evaluate_add_s_overall.py", *flags).stdout.endswith(
        "0.1 diameter add accuracy: 100.0\n"
        "-------  --------------  ---------  --------------  ---------\n"
        "         0.1 m accuracy  0.1 m auc  0.1 d accuracy  0.1 d auc\n"
        "Average  50.0            50.0       100.0           75.0\n"
        "hammer   100.0           100.0      100.0           100.0\n"
        "wrench   0.0             0.0        100.0           50.0\n"
        "Average  50.0            50.0       100.0           75.0\n"
        "-------  --------------  ---------  --------------  ---------\n"
    )


def test_our_wrapper_prints_the_single_class_scripts_lines():
    done = run("command_evaluate_add_s_single_class.sh", split="test", **SINGLE)
    assert done.stdout == (
        "a,000001,True,0.0,0.05\n"
        "a,000002,True,0.03125,0.05\n"
        "b,000001,False,inf,0.05\n"
        "ERROR in b,000002\n"
        f"0.1 m threshold add auc: {100 * (1 + (0.1 - 0.03125) / 0.1) / 4}\n"
        "0.1 m add accuracy: 50.0\n"
        f"0.1 diameter threshold add auc: {100 * (1 + (0.05 - 0.03125) / 0.05) / 4}\n"
        "0.1 diameter add accuracy: 50.0\n"
    )
    assert done.stderr.splitlines()[-1].startswith("stereobj|protocol:published")


@pytest.mark.parametrize("split", [[], ["--split"]], ids=["no flag", "no value"])
def test_the_single_class_script_takes_val_by_default(split):
    flags = [f"--{name}={value}" for name, value in SINGLE.items()]
    refused = run("evaluate_add_s_single_class.py", *split, *flags)
    assert refused.returncode == 2
    assert "val_hammer.json" in refused.stderr


def test_a_wrapper_that_asks_for_gpu_0_and_never_sets_its_split(tmp_path):
    # Like the published wrapper, it leaves its variables unquoted, so an unset one is no word.
    wrapper = tmp_path / "wrapper.sh"
    wrapper.write_text(
        'gpu=0\n"$PYTHON" evaluate_add_s_overall.py --gpu $gpu --split $split'
        " --input_json pred.json --gt_json gt.json --object_data objects\n"
    )
    shutil.copy(SCRIPTS / "evaluate_add_s_overall.py", tmp_path)
    shutil.copytree(MERGED, tmp_path, dirs_exist_ok=True)
    shutil.copytree(CASES / "bars", tmp_path / "objects")
    # It comes before any real CuPy, so that a machine with a GPU has none here either.
    (tmp_path / "cupy.py").write_text("class cuda:\n    is_available = lambda: False\n")
    done = run(str(wrapper), cwd=tmp_path)
    assert done.returncode == 0
    assert done.stdout.splitlines()[-2].split()[:2] == ["Average", "70.0"]
    assert done.stderr.splitlines()[0] == (
        "note: Scoring on the CPU, as --gpu 0 cannot be used."
        " There is no NVIDIA GPU with a working driver."
    )


def test_a_gpu_that_works_is_used(monkeypatch, capsys):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setattr(cuda, "obstacle", lambda: "")
    measured = mock.Mock(side_effect=lambda *arguments: portable.mean_nearest(*arguments, 1))
    monkeypatch.setattr(cuda, "mean_nearest", measured)
    monkeypatch.setattr(cuda, "mean_paired", portable.mean_paired)
    flags = ["--input_json", MERGED / "pred.json", "--gt_json", MERGED / "gt.json"]
    flags += ["--object_data", CASES / "bars", "--gpu", "1"]
    monkeypatch.setattr(sys, "argv", ["script", *map(str, flags)])
    stereobj.overall()
    assert (measured.call_count, os.environ["CUDA_VISIBLE_DEVICES"]) == (1, "1")
    assert "CPU" not in capsys.readouterr().err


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
