"""NLVDTest: the bytes it writes, what it refuses, backups and resuming."""

import itertools
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from nlvd_dataset import nlvd_dataset
from nlvd_test import nlvd_test
from support import FIXTURES
from twinbench import InputError

BOX = [0, 1, 2, 3, 0.5]
TEXT = " [1, 2, 3, 4, 0.500000]"


class Tensor:
    def __array__(self, dtype=None, copy=None):
        return np.array([BOX], np.float32)


@pytest.fixture
def dataset(tmp_path):
    return nlvd_dataset("vg_v1", "test", shutil.copytree(FIXTURES / "nlvd-api", tmp_path / "root"))


def content(test):
    return Path(test.result_path).read_bytes().decode()


def test_adds_one_then_truncates_and_flushes(dataset):
    with dataset.create_test("run") as test:
        rows = [[0.9, -1.5, -2.5, 7, -0.25], BOX]
        with pytest.warns(UserWarning, match="not in text_ids were not written"):
            test.set_results(7, ["3", 12, 3], {3: rows, "12": [], "ignored": None})
        line = f"\t3: [1, 0, -1, 8, -0.250000]{TEXT}\n"
        assert content(test) == f"7:\n{line}\t12:\n{line}"
    assert test.result_path == str(Path(dataset.root_dir, "results/vg_v1/run/level_0.txt"))
    assert test.is_finished
    assert test.f.closed
    test.finish()
    with pytest.raises(InputError, match="finished"):
        test.set_results(9, {})


def test_short_form_follows_the_queries_then_the_dict(dataset):
    with dataset.create_test("run") as test:
        test.set_results(7, {41: [], 3: [BOX], 40: [], 12: []})
        test.set_results(20, boxes_and_scores={})
    assert content(test) == f"7:\n\t12:\n\t3:{TEXT}\n\t3:{TEXT}\n\t41:\n\t40:\n20:\n"


@pytest.mark.parametrize(
    "answers",
    [{12: np.array([BOX])}, {12: Tensor()}, {12: BOX}, [[BOX]], defaultdict(lambda: [BOX])],
)
def test_forms_of_rows(dataset, answers):
    with dataset.create_test("run") as test:
        test.set_results(np.int32(20), np.array([12]), answers)
    assert content(test) == f"20:\n\t12:{TEXT}\n"


@pytest.mark.parametrize(
    ("bad", "kind"),
    [
        ({}, KeyError),
        ({12: [BOX[:4]]}, ValueError),
        ({12: [BOX, BOX[:4]]}, ValueError),
        ({12: np.ones((5, 2))}, ValueError),
        ({12: [list("12345")]}, ValueError),
        ({12: None}, ValueError),
        ({12: [[0, 1, 2, 3, np.nan]]}, ValueError),
        ({12: [[0, np.inf, 2, 3, 1]]}, ValueError),
        ({12: [], "12": []}, ValueError),
    ],
)
def test_a_refused_image_leaves_no_trace(dataset, bad, kind):
    with dataset.create_test("run") as test:
        with pytest.raises(kind, match="Image 7, text id 12"):
            test.set_results(7, [3, 12], {3: [BOX]} | bad)
        assert test.remaining_image_ids() == [20, 7, 9]
        test.set_results(9, {})
    assert content(test) == "9:\n"


def test_every_earlier_file_is_kept(dataset):
    for image in (7, 9, None, 20):
        with dataset.create_test("run") as test:
            if image:
                test.set_results(image, {})
    files = {path.name: path.read_text() for path in Path(test.test_dir).glob("level*")}
    assert files == {"level_0.txt.bak1": "7:\n", "level_0.txt.bak2": "9:\n", "level_0.txt": "20:\n"}


@pytest.mark.parametrize(
    "lines",
    [
        {7: [12, 3, 3], 9: [], 20: [12]},
        {20: [12], 9: [], 7: [3, 3, 12]},
        {7: [12, 3], 20: [], 9: []},
        {9: [3], 7: [12, 3, 3, 40], 20: [12, 12]},
    ],
    ids=["as asked", "reordered", "fewer", "more"],
)
def test_resume_after_a_cut_at_every_byte(dataset, lines):
    def write(test, images):
        for image in images:
            test.set_results(image, lines[image], defaultdict(lambda: [BOX]))

    blocks = [f"{i}:\n" + "".join(f"\t{id_}:{TEXT}\n" for id_ in lines[i]) for i in lines]
    ends = list(itertools.accumulate(map(len, blocks)))
    with dataset.create_test("run") as test:
        write(test, lines)
    for cut in range(ends[-1] + 1):
        Path(test.result_path).write_bytes("".join(blocks)[:cut].encode())
        unfinished = [image for image, end in zip(lines, ends, strict=True) if end > cut]
        with dataset.create_test("run", resume=True) as test:
            assert sorted(test.remaining_image_ids()) == sorted(unfinished), cut
            write(test, unfinished)
        assert content(test) == "".join(blocks), cut


def test_a_run_that_answers_as_asked_leaves_one_file(dataset):
    with dataset.create_test("run", 1, resume=True) as test:
        for image in test.remaining_image_ids():
            test.set_results(image, dict.fromkeys(test.text_ids(image), ()))
    assert [path.name for path in Path(test.test_dir).iterdir()] == ["level_1.txt"]


def test_resumes_a_stored_version_1_journal(dataset):
    with nlvd_test(dataset, Path(dataset.root_dir, "interrupted"), 1, resume=True) as test:
        assert test.remaining_image_ids() == [9]
        with pytest.raises(InputError, match="count twice"):
            test.set_results(7, {})
    assert content(test) == f"20:\n\t12:{TEXT}\n7:\n\t3:\n"


def test_does_not_resume_another_subset(dataset, tmp_path):
    path = tmp_path / "level_0.txt"
    path.write_bytes(b"4:\n\t3: [1, ")
    with pytest.raises(InputError, match="Cannot resume"):
        nlvd_test(dataset, tmp_path, resume=True)
    assert path.read_bytes() == b"4:\n\t3: [1, "


def test_nothing_follows_an_interrupted_write(dataset, monkeypatch):
    test = dataset.create_test("run")

    def write_half(block, write=test.f.write):
        write(block[:8])
        raise KeyboardInterrupt

    monkeypatch.setattr(test.f, "write", write_half)
    with pytest.raises(KeyboardInterrupt):
        test.set_results(7, {12: [], 3: []})
    assert test.is_finished
    assert content(test) == "7:\n\t12:\n"
