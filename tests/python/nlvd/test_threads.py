"""The threads that read a result file and explain its scores, and what batches may not change."""

import random
import threading

import numpy as np
import pytest

import twinbench
from naive import nlvd as naive
from twinbench import Run
from twinbench.kernels import scan
from twinbench.pages import listings
from twinbench.scorers.nlvd import mending, resampling, result_file, results
from twinbench.scorers.nlvd.reading import read_truth

IMAGES, TEXTS = range(1, 13), range(1, 21)


@pytest.fixture
def blocks():
    rng = random.Random(0)

    def line():
        count = rng.randint(0, 3)
        return [[1, 1, rng.randint(2, 20), 10, rng.randint(0, 40) / 8] for _ in range(count)]

    return [(image, [(text, line()) for text in TEXTS]) for image in IMAGES]


@pytest.fixture
def given(blocks, monkeypatch, tmp_path):
    """Each image has the phrase with its own id, and the file is read seven lines at a time."""
    region = {"x": 0, "y": 0, "width": 10, "height": 10}
    truth = {
        "im2rid": {str(image): [image] for image in IMAGES},
        "rid2r": {str(image): region | {"phrase_id": image} for image in IMAGES},
        "level1": {str(image): [*TEXTS] for image in IMAGES},
        "tid2p": {"1": "a cup", "02": "no id", "3": "a café"},
    }
    path = naive.write_case(tmp_path, truth, blocks, 1)
    lines = path.read_bytes().splitlines(keepends=True)
    chunks = [b"".join(lines[k : k + 7]) for k in range(0, len(lines), 7)]
    monkeypatch.setattr(result_file, "read_chunks", lambda *_, **__: iter(chunks))
    return path, tmp_path


def saved_tables(given, threads):
    twinbench.evaluate("nlvd", *given, threads=threads).save(path := given[1] / "report.mat")
    return [(name, build()) for name, build in twinbench.load_report(path)._tables().items()]


def test_the_bold_lines_are_those_of_one_sort(blocks, given):
    run = Run.of("nlvd", level=1)
    found = results.read_results(given[0], read_truth(given[1], run), run)
    negative = [boxes for image, lines in blocks for text, boxes in lines if text != image]
    tops = [max(boxes, key=lambda box: box[4]) for boxes in negative if boxes]
    tops.sort(key=lambda box: -box[4])
    assert found.bold_boxes.tolist() == [box[:4] for box in tops[:64]]


def test_one_thread_starts_no_other_and_saves_the_same(given, monkeypatch):
    expected = saved_tables(given, 3)
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("A thread was started."))
    np.testing.assert_equal(saved_tables(given, 1), expected)


@pytest.mark.parametrize(
    ("owner", "name", "error"),
    [
        (scan, "scan_lines", MemoryError),
        (results._Growing, "extend", MemoryError),
        (results, "_have_rises", KeyboardInterrupt),
        (mending, "find_places", MemoryError),
        (mending, "stable_order", KeyboardInterrupt),
        (resampling, "labels_by_gap", MemoryError),
    ],
)
def test_a_failure_in_any_thread_reaches_the_caller_and_leaves_none(
    given, monkeypatch, owner, name, error
):
    def fail(*_):
        raise error

    monkeypatch.setattr(owner, name, fail)
    before = threading.enumerate()
    with pytest.raises(error) as kept:
        saved_tables(given, 3)
    assert kept.traceback
    assert {*threading.enumerate()} <= {*before}
    assert not (given[1] / "report.mat").exists()


@pytest.mark.parametrize("name", ["items", "by_phrase"])
def test_a_page_words_its_rows_as_the_whole_table_does(given, name):
    report = twinbench.evaluate("nlvd", *given)
    assert report.table("items")["item"][:3] == ["1/1 a cup", "2/2", "3/3 a café"]
    lazy = listings.of_table(report._tables()[name](), 10**6)
    assert lazy == listings.of_table(report.table(name), 10**6)
