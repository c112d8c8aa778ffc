"""Non-ASCII file names give the same report whether or not the locale has UTF-8."""

import json
import os
import shutil

import pytest

from support import FIXTURES
from support.command import run_twinbench
from support.installs import ASCII_ONLY


def assert_same_report(*words):
    reports = [
        run_twinbench("eval", *words, "--json", env=os.environ | locale)
        for locale in ({"PYTHONUTF8": "1"}, ASCII_ONLY)
    ]
    assert [done.returncode for done in reports] == [0, 0], [done.stderr for done in reports]
    assert json.loads(reports[0].stdout) == json.loads(reports[1].stdout)


@pytest.mark.parametrize("case", ["ctdar/first-match", "icdar13/missed-table"])
def test_documents_named_by_their_files(tmp_path, case):
    folder = shutil.copytree(FIXTURES / case.split("/")[0], tmp_path / "in") / case.split("/")[1]
    given = json.loads((folder / "expected.json").read_bytes())
    for file in [file for file in folder.parent.rglob("*") if file.is_file()]:
        file.rename(file.with_name(f"é表{file.name}"))
    options = [
        word for name, value in given.get("options", {}).items() for word in (f"--{name}", value)
    ]
    assert_same_report(
        given["benchmark"], folder / given["pred"], "--gt", folder / given["gt"], *options
    )


def test_a_model_named_by_its_class(tmp_path):
    pose = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]]
    poses = tmp_path / "poses.json"
    poses.write_text(
        json.dumps({"split": "val", "pred": {"clé": {"a": {"000000": pose}}}}), "ascii"
    )
    (tmp_path / "clé.xyz").write_text("0 0 0\n0.1 0 0\n", "ascii")
    assert_same_report("stereobj", poses, "--gt", poses, "--objects-dir", tmp_path)
