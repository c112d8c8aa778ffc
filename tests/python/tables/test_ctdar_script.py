"""The competition's command line, and the example in the manual."""

import re
import shutil
import subprocess
import sys

import pytest

from support import FIXTURES
from support.paths import CHECKOUT

CASE = FIXTURES / "ctdar" / "table-skip"


def run_script(folder, *words):
    command = [sys.executable, CHECKOUT / "python" / "scripts" / "evaluate.py", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("flag", "folder", "correct"), [("-trackA", "trackA", 3), ("-trackB2_m", "trackB2_modern", 2)]
)
def test_published_flags(tmp_path, flag, folder, correct):
    shutil.copytree(CASE / "gt", tmp_path / "annotations" / folder)
    shutil.make_archive(tmp_path / "run", "gztar", CASE / "gt")
    before = set(tmp_path.rglob("*"))
    done = run_script(tmp_path, flag, "run.tar.gz")
    assert done.stdout.count(f"correct: {correct}, gt: 3, res: 3") == 4
    assert f"IOU @ 0.9 -\nprecision: {correct / 3}\n" in done.stdout
    assert set(tmp_path.rglob("*")) == before


def test_absent_ground_truth_is_a_message(tmp_path):
    done = run_script(tmp_path, "-trackB1", "run.tar.gz")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: There is no folder annotations/trackB1. Check the path.\n"


def test_the_manuals_example(tmp_path, monkeypatch):
    manual = (CHECKOUT / "docs" / "ctdar.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    assert (tmp_path / "results" / "p8.xml").read_text().count("<cell ") == 2
