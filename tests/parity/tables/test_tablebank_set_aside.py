"""One bad detection costs that detection alone: in a file, in memory, and from a model."""

import json
import random
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import twinbench
from naive import tablebank as naive
from support.bridge import MatlabError
from support.parity import assert_same_findings, assert_same_outcome, assert_same_report

PROTOCOLS = ["published", "strict"]
GOOD = {"image_id": 1, "bbox": [2, 2, 9, 9], "score": 0.95}
GT = {"images": [{"id": 1}], "annotations": [GOOD]}
FAULTS = [
    3,
    "text",
    {"image_id": 1},
    *(GOOD | {"image_id": value} for value in (1.5, None, "", True)),
    *(GOOD | {"score": value} for value in ("high", np.nan, np.inf, True)),
    *(
        GOOD | {"bbox": [1, 2, 3, *rest]}
        for rest in ([], [4, 5], [np.nan], [1e300], ["4"], [True], [None], [[4, 5]], [{}])
    ),
]


def counts(notes):
    return {note.code: note.count for note in notes}


def assert_same_as_matlab(matlab, report):
    twin = json.loads(matlab.get("twinbench.to_json(report)"))
    assert_same_report(json.loads(report.to_json()), twin)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_bad_detections_earn_nothing_and_count(matlab, tmp_path, protocol):
    pred, share = [GOOD, *FAULTS], 1 / (1 + len(FAULTS))
    for inputs in (naive.save(tmp_path, pred=pred, gt=GT), (pred, GT)):
        report = assert_same_outcome(matlab, "tablebank", *inputs, protocol=protocol)
        assert counts(report.notes)["set-aside"] == len(FAULTS)
        assert report.metrics["precision"] == report.metrics["mean_iou"] == share
        assert report.metrics["recall"] == (share if protocol == "published" else 1)
        findings = assert_same_findings(matlab, "tablebank", *inputs)
        assert counts(findings.problems) == {"twinbench:tablebank:results": len(FAULTS)}


@pytest.mark.parametrize("fault", FAULTS[:1] + FAULTS[2::5])
def test_a_lone_bad_detection_scores_0(matlab, tmp_path, fault):
    report = assert_same_outcome(matlab, "tablebank", *naive.save(tmp_path, pred=[fault], gt=GT))
    assert (report.metrics["f1"], report.metrics["n_pred"]) == (0, 1)
    assert "detection 1 (counting from 1) needs" in report.notes[-1].message
    assert report.table("items")["score"].tolist() == [0]


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("seed", range(10))
def test_spoiling_a_detection_never_raises_precision_or_recall(seed, protocol):
    pred, gt, _ = naive.generate(seed)
    before = twinbench.evaluate("tablebank", pred, gt, protocol=protocol).metrics
    alone = [one for one in pred if sum(o["image_id"] == one["image_id"] for o in pred) == 1]
    # Under strict, a neighbour could take over the table that the spoilt one had.
    for spoilt in pred if protocol == "published" else alone:
        fault = random.Random(seed).choice([{"bbox": None}, {"score": "x"}])
        changed = [one | fault if one is spoilt else one for one in pred]
        after = twinbench.evaluate("tablebank", changed, gt, protocol=protocol).metrics
        assert all(after[key] <= before[key] + 1e-12 for key in ("precision", "recall"))


def test_an_evaluator_sets_aside_a_bad_row_or_a_bad_page(matlab):
    gt = {
        "images": [{"id": k} for k in range(1, 5)],
        "annotations": [GOOD | {"image_id": k} for k in range(1, 5)],
    }
    box = np.array([[2.0, 2, 11, 11]])
    pages = {
        1: (np.vstack([box, box * np.inf]), np.ones(2)),
        2: (box, np.ones(3)),
        3: (box > 0, np.ones(1)),
        4: (box.ravel(), np.ones(1)),
    }
    evaluator = twinbench.Evaluator("tablebank", gt)
    evaluator.update(pages)
    report = evaluator.compute()
    assert (report.metrics["f1"], counts(report.notes)["set-aside"]) == (pytest.approx(2 / 5), 3)
    assert "image 1 has a box or score that is not finite" in report.notes[-1].message
    matlab.run(
        """
        boxes{4} = boxes{4}(:);
        evaluator = twinbench.Evaluator('tablebank', gt);
        evaluator.update(struct('image_id', {1, 2, 3, 4}, 'boxes', boxes, 'scores', scores));
        report = evaluator.compute();
        """,
        gt=gt,
        boxes=[boxes for boxes, _ in pages.values()],
        scores=[scores for _, scores in pages.values()],
    )
    assert_same_as_matlab(matlab, report)


def test_a_page_with_too_many_pairs_costs_that_page(matlab, tmp_path):
    many = [GOOD | {"image_id": 2}] * 1001
    gt = {"images": [{"id": 1}, {"id": 2}], "annotations": [GOOD, *many]}
    report = assert_same_outcome(
        matlab, "tablebank", *naive.save(tmp_path, pred=[GOOD, *many], gt=gt)
    )
    assert report.metrics["precision"] == 1 / 1002
    assert "image 2, times its tables" in report.notes[-1].message


@pytest.fixture
def pages(tmp_path):
    """Twelve pages with the same table. Page k is 20 + k pixels wide, for a model to tell."""
    for k in range(12):
        Image.new("L", (20 + k, 20), 128).save(tmp_path / f"{k}.png")
    images = [{"id": k, "file_name": f"{k}.png"} for k in range(12)]
    gt = {"images": images, "annotations": [GOOD | {"image_id": k} for k in range(12)]}
    return naive.save(tmp_path, gt=gt)[0]


def run_in_python(path, gt, model, **options):
    options |= {"images_dir": gt.parent, "line_correction": False}
    return twinbench.evaluate("tablebank", path, gt, model=model, **options)


def run_in_matlab(matlab, path, gt, answers, *options):
    matlab.run(
        """
        model = @(page) deal(answers{size(page, 2) - 19}{:});
        report = twinbench.evaluate(inputs{:}, 'model', model, 'line_correction', false);
        """,
        inputs=["tablebank", path, gt, "images_dir", gt.parent, *options],
        answers=answers,
    )


EXACT = (np.array([[2.0, 2, 11, 11]]), np.ones(1))
MALFORMED = (np.ones((1, 5)), np.ones(1))


def test_a_models_bad_answers_are_saved_as_such_and_the_run_goes_on(matlab, pages, tmp_path):
    answers = [EXACT] * 12
    answers[1] = MALFORMED
    answers[4] = (np.array([[2, 2, 11, 11], [2, 2, 11, np.nan]]), np.ones(2))
    answers[7] = (EXACT[0], np.array([np.inf]))
    ours, theirs = tmp_path / "ours.json", tmp_path / "theirs.json"
    report = run_in_python(ours, pages, lambda image: answers[image.width - 20])
    assert report.metrics["f1"] == pytest.approx(10 / 13)
    assert counts(report.notes)["set-aside"] == counts(report.notes)["bad-answers"] == 3
    assert run_in_python(ours, pages, pytest.fail).metrics == report.metrics
    assert twinbench.evaluate("tablebank", ours, pages).metrics == report.metrics

    ours.rename(theirs)
    run_in_matlab(matlab, ours, pages, answers)
    assert_same_as_matlab(matlab, report)
    assert json.loads(ours.read_bytes()) == json.loads(theirs.read_bytes())
    assert not list(tmp_path.glob(".*"))


def test_a_model_that_never_has_the_right_form_stops_early_and_spoils_no_file(
    matlab, pages, tmp_path
):
    path = tmp_path / "found.json"
    with pytest.raises(
        twinbench.InputError, match=r"first 10 answers, from that for 0\.png"
    ) as ours:
        run_in_python(path, pages, lambda _: MALFORMED)
    with pytest.raises(MatlabError) as theirs:
        run_in_matlab(matlab, path, pages, [MALFORMED] * 12)
    assert (theirs.value.identifier, theirs.value.message) == (
        ours.value.identifier,
        str(ours.value),
    )
    assert run_in_python(path, pages, lambda _: EXACT).metrics["f1"] == 1


def test_a_models_detections_get_its_labels_or_the_chosen_category(matlab, pages, tmp_path):
    answer = {"boxes": [[2, 2, 11, 11], [0, 0, 1, 1]], "scores": [1, 1], "labels": [3, 0]}
    assert (
        run_in_python(tmp_path / "a.json", pages, lambda _: answer, categories="3").metrics["f1"]
        == 1
    )
    assert (
        run_in_python(tmp_path / "b.json", pages, lambda _: EXACT, categories="3").metrics["f1"]
        == 1
    )
    run_in_matlab(matlab, tmp_path / "c.json", pages, [EXACT] * 12, "categories", "3")
    assert matlab.get("report.metrics('f1')") == 1


@pytest.mark.parametrize(
    ("saved", "is_resumed"),
    [
        (GOOD, True),
        ([GOOD, 3], True),
        ([{"image_id": 1}], False),
        ([GOOD | {"image_id": "1.png"}], False),
    ],
)
def test_only_detections_by_id_are_added_to(matlab, pages, tmp_path, saved, is_resumed):
    ours, theirs = naive.save(tmp_path, ours=saved, theirs=saved)
    if is_resumed:
        run_in_python(ours, pages, lambda _: EXACT)
        run_in_matlab(matlab, theirs, pages, [EXACT] * 12)
        saved = [*np.ravel([saved])]
        saved += [GOOD | {"image_id": k, "category_id": 1, "score": 1} for k in range(12) if k != 1]
    else:
        with pytest.raises(twinbench.InputError, match="cannot add to it"):
            run_in_python(ours, pages, pytest.fail)
        with pytest.raises(MatlabError, match="cannot add to it"):
            run_in_matlab(matlab, theirs, pages, [])
    assert json.loads(ours.read_bytes()) == json.loads(theirs.read_bytes()) == saved


@pytest.mark.parametrize(
    ("empty", "answered"), [([2.0], 2), ([True], 1), ([10**30], 1), ({"a": 2}, 1)]
)
def test_both_trust_the_same_progress_files(matlab, pages, tmp_path, empty, answered):
    (path,) = naive.save(tmp_path, found=[GOOD])
    (tmp_path / "found.json.progress").write_text(json.dumps({"empty_pages": empty}))
    assert assert_same_findings(matlab, "tablebank", path, pages).coverage["answered"] == answered


# It stops on its third page until its input is closed.
FIRST_RUN = """
import sys, twinbench
def detect(image):
    if image.width == 22:
        print("running", flush=True)
        sys.stdin.read()
    return [[2, 2, 11, 11]], [1]
path, gt, folder = sys.argv[1:]
twinbench.evaluate("tablebank", path, gt, model=detect, images_dir=folder, line_correction=False)
"""


def test_a_second_run_on_one_file_stops(matlab, pages, tmp_path):
    path = tmp_path / "found.json"
    command = [sys.executable, "-c", FIRST_RUN, path, pages, tmp_path]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as first:
        assert first.stdout.readline() == "running\n"
        with pytest.raises(twinbench.InputError, match="Another process"):
            run_in_python(path, pages, pytest.fail)
        with pytest.raises(MatlabError, match="Another process"):
            run_in_matlab(matlab, path, pages, [])
    assert [record["image_id"] for record in json.loads(path.read_bytes())] == [*range(12)]
