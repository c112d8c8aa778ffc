import json
import sys

import numpy as np
import pytest

import twinbench
from support import FIXTURES
from support.command import run_twinbench
from twinbench.tables import evaluate_tablebank

DRAWN = FIXTURES / "tablebank" / "drawn-pages"
GT = DRAWN / "gt.json"
EXACT = (np.float32([[20, 20, 219, 219]]), np.float32([1]))
NOTHING = ([], [])


def run(path, *answers):
    """Score with a model that must be asked for exactly these answers, in order."""
    waiting = list(answers)

    def model(image):
        assert (image.mode, image.size) == ("RGB", (260, 260))
        return waiting.pop(0)

    report = evaluate_tablebank(path, GT, model=model, images_dir=DRAWN, line_correction=False)
    assert not waiting
    return report


def test_saved_detections_score_the_same_and_no_page_is_run_twice(tmp_path):
    path = tmp_path / "new" / "found.json"
    report = run(path, {"boxes": EXACT[0], "scores": EXACT[1]}, NOTHING)
    assert json.loads(path.read_text()) == [
        {"image_id": 1, "category_id": 1, "bbox": [20, 20, 199, 199], "score": 1}
    ]
    assert report.metrics["mean_iou"] == 1
    assert {note.code: note.count for note in report.notes}["unseen-pages"] == 1
    assert evaluate_tablebank(path, GT).metrics == run(path).metrics == report.metrics


def test_a_killed_run_loses_nothing(tmp_path):
    (tmp_path / "fragile.py").write_text(
        "import os\n"
        "def detect(image):\n"
        "    if image.getpixel((20, 20)) != (0, 0, 0):\n"
        "        os._exit(9)\n"
        "    return [[20, 20, 219, 219]], [1]\n"
    )
    flags = ["--gt", GT, "--images-dir", DRAWN, "--model", "fragile:detect"]
    assert run_twinbench("eval", "tablebank", "found.json", *flags, cwd=tmp_path).returncode == 9
    stopped = evaluate_tablebank(tmp_path / "found.json", GT)
    assert stopped.metrics["n_pred"] == 1
    assert "unfinished-run" in {note.code for note in stopped.notes}
    resumed = run(tmp_path / "found.json", EXACT)
    assert resumed.metrics["n_pred"] == 2
    assert "unfinished-run" not in {note.code for note in resumed.notes}


@pytest.mark.parametrize("first", [EXACT, NOTHING])
def test_a_write_cut_short_at_any_byte_is_undone(first, tmp_path):
    path, progress = tmp_path / "found.json", tmp_path / "found.json.progress"
    with pytest.raises(IndexError):
        run(path, first)
    before, unfinished = path.read_bytes(), progress.read_bytes()
    run(path, EXACT)
    after = path.read_bytes()
    for size in range(len(before) - 2, len(after) - 2):
        path.write_bytes(after[:size] + before[size:])
        progress.write_bytes(unfinished)
        run(path, EXACT)
        assert path.read_bytes() == after


def test_a_deleted_file_starts_afresh(tmp_path):
    run(tmp_path / "found.json", NOTHING, NOTHING)
    (tmp_path / "found.json").unlink()
    assert run(tmp_path / "found.json", EXACT, EXACT).metrics["n_pred"] == 2


def test_another_tools_file_is_extended(tmp_path):
    theirs = {"image_id": 2, "bbox": [1, 2, 3, 4], "remark": "kept"}
    path = tmp_path / "found.json"
    path.write_text(json.dumps([theirs], indent=2), encoding="utf-16")
    run(path, EXACT)
    first, second = json.loads(path.read_text())
    assert (first, second["image_id"]) == (theirs, 1)


@pytest.mark.parametrize(
    "text", ["my notes", '[\n{"image_id": 1', "{}", '[{"image_id": 9, "bbox": [1, 2, 3, 4]}]']
)
def test_a_file_that_cannot_be_resumed_is_left_alone(text, tmp_path):
    (tmp_path / "found.json").write_text(text)
    with pytest.raises(twinbench.InputError, match=r"found\.json"):
        run(tmp_path / "found.json")
    assert [file.read_text() for file in tmp_path.iterdir()] == [text]


@pytest.mark.parametrize(
    "answer", [None, ([[1, 2, 3, 4]], []), ([[1, 2, 3, np.nan]], [1]), (np.ones((4, 5)), [1] * 5)]
)
def test_a_bad_answer_names_its_page_and_costs_that_page(answer, tmp_path):
    report = run(tmp_path / "found.json", EXACT, answer)
    assert "page2.png" in {note.code: note.message for note in report.notes}["bad-answers"]
    assert report.metrics["f1"] == 0.5


def test_a_run_that_could_not_be_scored_does_not_start(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    with pytest.raises(twinbench.InputError, match="OpenCV"):
        evaluate_tablebank(tmp_path / "found.json", GT, model=pytest.fail, images_dir=DRAWN)
    with pytest.raises(twinbench.InputError, match="plain JSON"):
        run(tmp_path / "found.json.gz")
    assert not list(tmp_path.iterdir())
