import json
import subprocess
import sys

import pytest

import twinbench
from support import FIXTURES
from support.command import run_twinbench

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"


def rows_of(output):
    return [line.split() for line in output.splitlines()]


def test_both_protocols_stand_side_by_side_with_notes_apart():
    done = run_twinbench("eval", "nlvd", PRED, "--gt", GT)
    assert done.returncode == 0
    assert rows_of(done.stdout)[0] == ["metric", "published", "strict"]
    assert ["gAP@0.5", "0.833333", "0.625000"] in rows_of(done.stdout)
    assert "missing-images: 1 of 3 images" in done.stderr
    assert "missing-images" not in done.stdout


def test_protocols_that_agree_share_a_column(tmp_path):
    file = tmp_path / "level_0.txt"
    file.write_text(PRED.read_text() + "3:\n\t9:\n")
    done = run_twinbench("eval", "nlvd", file, "--gt", GT)
    assert ["gAP@0.5", "0.625000"] in rows_of(done.stdout)


def test_a_protocol_that_cannot_run_is_explained(tmp_path):
    file = tmp_path / "level_0.txt"
    file.write_text("1:\n")
    done = run_twinbench("eval", "nlvd", file, "--gt", GT)
    assert (done.returncode, rows_of(done.stdout)[0]) == (0, ["metric", "strict"])
    assert "no published score" in done.stderr


def test_json_is_the_library_report():
    flags = ["--json", "--protocol", "strict", "--ranks", "1,5"]
    done = run_twinbench("eval", "nlvd", PRED, "--gt", GT, *flags)
    report = twinbench.evaluate("nlvd", PRED, GT, protocol="strict", ranks=[1, 5])
    assert json.loads(done.stdout) == json.loads(report.to_json())


def test_bad_input_exits_2_without_a_traceback():
    done = run_twinbench("eval", "nlvd", PRED, "--gt", GT, "--level", "9")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: The option level must be one of 0, 1, 2, not '9'.\n"


def test_help_lists_the_benchmarks_own_options():
    assert "--acc-thresholds" in run_twinbench("eval", "nlvd", "--help").stdout


def test_the_command_starts_without_numpy():
    code = "import sys, twinbench.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_group_without_a_command_shows_its_help_as_a_usage_error():
    done = run_twinbench("eval")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == run_twinbench("eval", "-h").stdout


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["evl"], "No such command 'evl'. Did you mean 'eval'?"),
        (["eval", "ctdr"], "No such command 'ctdr'. Did you mean 'ctdar'?"),
        (["eval", "CTDAR"], "No such command 'CTDAR'."),
    ],
)
def test_a_mistyped_command_is_refused_with_any_that_is_close(words, complaint):
    done = run_twinbench(*words)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, f"Error: {complaint}")
