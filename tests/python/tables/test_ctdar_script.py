"""The competition's command line, and the example in the manual."""

import re
import shutil

import pytest

from support import FIXTURES
from support.paths import CHECKOUT
from support.scripts import run_script

CASE = FIXTURES / "ctdar" / "table-skip"


@pytest.mark.parametrize(
    ("flag", "folder", "correct"),
    [
        ("-trackA", "trackA", 3),
        ("-trackA1", "trackA_archival", 3),
        ("-trackA2", "trackA_modern", 3),
        ("-trackB1", "trackB1", 2),
        ("-trackB2", "trackB2", 2),
        ("-trackB2_a", "trackB2_archival", 2),
        ("-trackB2_m", "trackB2_modern", 2),
    ],
)
def test_each_flag_prints_the_published_lines(tmp_path, flag, folder, correct):
    shutil.copytree(CASE / "gt", tmp_path / "annotations" / folder)
    shutil.make_archive(tmp_path / "run", "gztar", CASE / "gt")
    before = set(tmp_path.rglob("*"))
    done = run_script("evaluate.py", flag, "run.tar.gz", cwd=tmp_path)
    rate = correct / 3
    block = f"precision: {rate}\nrecall: {rate}\nf1: {rate}\ncorrect: {correct}, gt: 3, res: 3\n"
    assert done.stdout == (
        f"DONE WITH FILE PROCESSING\n\nEvaluation of {flag[1:]}\n"
        f"IOU @ 0.6 -\n{block}IOU @ 0.7 -\n{block}\nIOU @ 0.8 -\n{block}IOU @ 0.9 -\n{block}"
    )
    *notes, ranking, signature = done.stderr.splitlines()
    assert any(note.startswith("note table-skip") for note in notes) == (correct == 2)
    assert float(ranking.removeprefix("wavg_f1: ")) == pytest.approx(rate)
    assert signature.startswith("ctdar|protocol:published")
    assert set(tmp_path.rglob("*")) == before


def test_absent_ground_truth_is_a_message(tmp_path):
    done = run_script("evaluate.py", "-trackB1", "run.tar.gz", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: There is no folder annotations/trackB1. Check the path.\n"


def test_the_manuals_example(tmp_path, monkeypatch):
    manual = (CHECKOUT / "docs" / "ctdar.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    assert (tmp_path / "results" / "p8.xml").read_text().count("<cell ") == 2
