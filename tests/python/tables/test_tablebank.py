import json
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import twinbench
from naive import tablebank as naive
from support import FIXTURES
from support.command import run_twinbench
from twinbench.engine.evaluation import Reading
from twinbench.scorers.tablebank import correction, overlaps
from twinbench.scorers.tablebank.lines import find_in_pixels
from twinbench.tables import correct_boxes, evaluate_tablebank, write_lines

DRAWN = FIXTURES / "tablebank" / "drawn-pages"
ABORT = FIXTURES / "tablebank" / "misses-and-abort"
LINES = FIXTURES / "tablebank" / "lines-file" / "lines.json"
FILES = (DRAWN / "pred.json", DRAWN / "gt.json")


@pytest.mark.parametrize("protocol", ["published", "strict"])
@pytest.mark.parametrize("seed", range(30))
def test_scores_equal_the_naive_ones(seed, protocol, tmp_path, monkeypatch):
    if seed % 2:
        for module in (correction, overlaps):
            monkeypatch.setattr(module, "_ROWS_IN_BATCH", 7)
    pred, gt, lines = naive.generate(seed)
    lines = lines if seed % 3 else None
    file = lines and naive.save(tmp_path, lines=lines)[0]
    report = evaluate_tablebank(pred, gt, lines_file=file, protocol=protocol)
    wanted = getattr(naive, protocol)(pred, gt, lines) | naive.area_sums(pred, gt, lines, protocol)
    assert report.metrics == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("seed", range(10))
def test_under_strict_the_truth_scores_one_and_order_changes_nothing(seed):
    pred, gt, _ = naive.generate(seed)
    tables = {image["id"]: naive.true_boxes(gt, image["id"]) for image in gt["images"]}
    perfect = {key: (boxes, [1] * len(boxes)) for key, boxes in tables.items()}
    metrics = evaluate_tablebank(perfect, gt, protocol="strict").metrics
    assert {value for key, value in metrics.items() if key != "n_pred"} == {1}

    before = evaluate_tablebank(pred, gt, protocol="strict")
    for records in (pred, *gt.values()):
        random.Random(seed).shuffle(records)
    after = evaluate_tablebank(pred, gt, protocol="strict")
    assert after.metrics == pytest.approx(before.metrics, abs=1e-12)
    assert after.signature == before.signature


# The fixtures' descriptions give the pairs. As published: (0.75, 1) and (1.005 / 2, 11 / 12).
@pytest.mark.parametrize(
    ("folder", "switched_off", "precision", "recall"),
    [
        (ABORT, "swapped-precision-recall", 1, 0.75),
        (ABORT, "misses-are-free", 1.5 / 3, 1),
        (ABORT, "nearest-corner", 0.5, 0.5),
        (ABORT, "no-score-threshold", 0.5, 1),
        (ABORT, "empty-page-abort", 2.5 / 4, 3 / 4),
        (DRAWN, "unreadable-image-skipped", 1.505 / 3, (2 + 100 / 120) / 3),
        (DRAWN, "needs-both-directions", 1.005 / 2, 1),
        (DRAWN, "unbounded-snap", 1, (200 * 200 / (220 * 210) + 100 / 120) / 2),
    ],
)
def test_each_quirk_is_a_switch_of_its_own(folder, switched_off, precision, recall):
    options = {"lines_file": LINES} if folder == DRAWN else {}
    reading = Reading.of("tablebank", folder / "pred.json", folder / "gt.json", options)
    metrics = reading.report("published", frozenset({switched_off})).metrics
    assert (metrics["precision"], metrics["recall"]) == pytest.approx((precision, recall))


def test_the_pairs_table_lists_detections_and_missed_tables():
    report = evaluate_tablebank(ABORT / "pred.json", ABORT / "gt.json", protocol="strict")
    pairs = report.table("pairs")
    assert pairs["image_id"].tolist() == [1, 2, 3, 4]
    assert pairs["precision"].tolist() == [1, 0, 0, 1]
    assert pairs["recall"].tolist() == pairs["iou"].tolist() == [0.5, 0, 0, 1]
    np.testing.assert_equal(pairs["y2"], [49, np.nan, 99, 99])
    np.testing.assert_equal(pairs["true_y2"], [99, 99, np.nan, 99])


def test_subsets_with_the_same_ids_get_a_row_each_and_one_for_both():
    preds, gts = [ABORT / "pred.json", FILES[0]], ["--gt", ABORT / "gt.json", "--gt", FILES[1]]
    words = ["eval", "tablebank", *preds, *gts, "--protocol", "strict"]
    metrics = json.loads(run_twinbench(*words, "--json").stdout)["metrics"]
    assert metrics["misses-and-abort/recall"] == pytest.approx(1.5 / 3)
    assert metrics["drawn-pages/recall"] == pytest.approx(2.5 / 3)
    assert metrics["all/recall"] == metrics["recall"] == pytest.approx(4 / 6)
    printed = run_twinbench(*words, "--subset-names", "word,latex").stdout.splitlines()
    assert {"word", "latex", "all"} <= {line.split(" ")[0] for line in printed}


def test_the_signature_says_where_the_lines_came_from():
    choices = {
        "line_correction:false|gt": {"images_dir": DRAWN, "line_correction": False},
        "line_correction:true|line_source:images|gt": {"images_dir": DRAWN},
        "line_correction:true|line_source:file|gt": {"images_dir": DRAWN, "lines_file": LINES},
    }
    for cited, options in choices.items():
        assert cited in evaluate_tablebank(*FILES, **options).signature


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_a_written_lines_file_scores_as_the_images_do(protocol, tmp_path):
    file = tmp_path / "lines.json"
    assert write_lines(FILES[1], DRAWN, file, protocol=protocol) == ["page3.png"]
    from_file = evaluate_tablebank(*FILES, lines_file=file, protocol=protocol)
    from_images = evaluate_tablebank(*FILES, images_dir=DRAWN, protocol=protocol)
    assert from_file.metrics == from_images.metrics
    frame = json.loads(file.read_text())[0]["horizontal"]
    assert sorted(frame) == [[20, 20, 219, 20], [20, 219, 219, 219]]


def test_a_report_that_found_lines_in_images_can_be_pickled():
    report = evaluate_tablebank(*FILES, images_dir=DRAWN, protocol="strict")
    copy = pickle.loads(pickle.dumps(report))
    assert copy == report
    np.testing.assert_equal(copy.table("items"), report.table("items"))


def test_runs_of_dark_pixels_equal_the_naive_ones():
    grey = np.random.default_rng(0).choice(np.uint8([0, 199, 200]), (70, 90), p=[0.48, 0.48, 0.04])
    for pixels in (grey, np.dstack([grey] * 3)):
        horizontal, vertical = find_in_pixels(pixels, hough=False)
        assert horizontal.tolist() == [[s, p, e, p] for p, s, e in naive.runs(grey)]
        assert vertical.tolist() == [[p, s, p, e] for p, s, e in naive.runs(grey.T)]


def test_correct_boxes_takes_a_file_an_image_an_array_or_lines():
    file = DRAWN / "page1.png"
    lines = {"horizontal": [[20, 20, 219, 20], [20, 219, 219, 219]], "vertical": [[20, 0, 20, 9]]}
    with Image.open(file) as image:
        for page in (file, image, np.asarray(image.convert("RGB")), lines):
            assert correct_boxes([[10.5, 60, 229, 229]], page).tolist() == [[10.5, 20, 229, 219]]
    strict = correct_boxes([10.5, 10, 229, 240.5], file, protocol="strict")
    assert strict.tolist() == [[20, 20, 219, 240.5]]
    assert correct_boxes([], file).shape == (0, 4)
    with pytest.raises(twinbench.InputError, match="uint8"):
        correct_boxes([], np.ones((9, 9)))


def test_without_opencv_only_published_line_detection_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    reading = Reading.of("tablebank", *FILES, {"images_dir": DRAWN})
    with pytest.raises(twinbench.InputError, match="opencv-python-headless"):
        reading.report("published")
    assert reading.report("strict").metrics["precision"] == 1


def test_the_command_loads_no_library_that_it_does_not_need():
    words = ["-X", "importtime", "-m", "twinbench", "eval", "tablebank", FILES[0], "--gt", FILES[1]]
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, check=True)
    loaded = {line.split()[-1] for line in done.stderr.splitlines()}
    assert loaded & {"numpy", "tqdm", "PIL", "cv2", "scipy"} == {"numpy"}
