"""The command ends without a search for garbage, but never at the cost of a user's output."""

import shutil

from support import CHECKOUT, FIXTURES
from support.command import run_twinbench

# A function keeps its module's names in a cycle, so only the garbage collector closes the file.
LOGGING = """
LOG = open("log.txt", "w")
LOG.write("loaded")
def detect(image): ...
"""


def test_a_file_that_a_users_benchmark_leaves_open_is_flushed(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CHECKOUT / "examples" / "pointing", tmp_path / "lab"))
    monkeypatch.setenv("TWINBENCH_PATH", "pointing.json")
    with (tmp_path / "lab" / "pointing.py").open("a") as code:
        code.write(LOGGING)
    run_twinbench("eval", "pointing", "data/first.json", "--gt", "data/gt.json")
    assert (tmp_path / "lab" / "log.txt").read_text() == "loaded"


def test_a_file_that_a_users_model_leaves_open_is_flushed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(LOGGING)
    gt = FIXTURES / "coco" / "two-pages" / "gt.json"
    run_twinbench("eval", "tablebank", "found.json", "--gt", gt, "--model", "mine:detect")
    assert (tmp_path / "log.txt").read_text() == "loaded"
