"""A check with labels scores the submission, yet it writes nothing and runs no model."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import twinbench
from support import FIXTURES
from support.parity import assert_same_findings
from support.samples import SAMPLES, Sample

THREE_IMAGES = FIXTURES / "nlvd" / "three-images"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def codes(findings):
    return [note.code for note in findings.notes]


@pytest.mark.parametrize("name", SAMPLES)
def test_nothing_is_written(matlab, tmp_path, name):
    sample = Sample.copied(name, tmp_path)
    exported = {"scores_dir": tmp_path / "scores"} if sample.benchmark == "bop" else {}
    before = contents(tmp_path)
    assert_same_findings(matlab, sample.benchmark, **sample.given, **exported)
    assert contents(tmp_path) == before


def test_no_model_runs(matlab, tmp_path):
    pages = shutil.copytree(FIXTURES / "tablebank" / "drawn-pages", tmp_path / "pages")
    pred, gt, before = pages / "pred.json", pages / "gt.json", contents(tmp_path)
    findings = twinbench.check("tablebank", pred, gt, images_dir=pages, model=pytest.fail)
    matlab.run(
        "f = twinbench.check('tablebank', a{:}, 'model', @(~) error('It ran.'));",
        a=[pred, gt, "images_dir", pages],
    )
    assert findings.fit
    assert "not-scored" not in codes(findings)
    assert matlab.run("disp(f)") == f"{findings}\n"
    assert contents(tmp_path) == before


def test_a_check_says_so_if_it_cannot_score(matlab, tmp_path):
    poses = {"pred": {"a": {"s": {"0": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 1]]}}}}
    (file := tmp_path / "poses.json").write_text(json.dumps({"split": "val", **poses}))
    findings = assert_same_findings(matlab, "stereobj", file, file)  # The models are lacking.
    assert (findings.fit, codes(findings)[-1:]) == (True, ["not-scored"])


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a named pipe")
def test_a_named_pipe_is_not_opened_twice(tmp_path):
    os.mkfifo(pipe := tmp_path / "level_0.txt")
    box = "[1, 1, 10, 10, 0.9]"
    text = f"1:\n\t2: {box}\n\t10: {box}\n2:\n\t2: {box}\n3:\n\t9: {box}\n"
    with ThreadPoolExecutor() as pool:
        running = pool.submit(twinbench.check, "nlvd", pipe, THREE_IMAGES)
        pipe.write_text(text)
        try:
            findings = running.result(20)
        finally:
            os.close(os.open(pipe, os.O_RDWR))  # This frees a reader that still waits.
    assert (findings.fit, codes(findings)[-1:]) == (True, ["not-scored"])
