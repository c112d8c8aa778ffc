"""The forms of RefCOCO's files, and their faults."""

import json

import pytest

import twinbench
from naive.refcoco import save
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

BOX, FAR = [10, 10, 30, 30], [50, 50, 60, 60]
TRUE = {"bbox": BOX, "width": 100, "height": 100}
COCO = {"images": [{"id": 0}], "annotations": [{"image_id": 0, "bbox": [10, 10, 20, 20]}]}


def counts(report):
    return {note.code: note.count for note in report.notes}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"bbox": BOX}),
        "\n" + json.dumps({"bbox": BOX, "id": None}, indent=1),
        " \n" + json.dumps([{"bbox": BOX}], indent=1),
        json.dumps(COCO, indent=1),
        json.dumps({key: one for key, (one,) in COCO.items()}),
    ],
    ids=["line", "object", "list", "coco", "jsonencode"],
)
def test_each_form_of_truth_under_any_name(matlab, tmp_path, text):
    (gt := tmp_path / "gt.txt").write_text(text)
    (pred := tmp_path / "pred.json").write_text(json.dumps({"boxes": BOX, "scores": 0.5}))
    report = assert_same_outcome(matlab, "refcoco", pred, gt)
    assert (report.metrics["mean_iou"], report.notes) == (1, ())
    assert twinbench.evaluate("refcoco", pred, json.loads(text)) == report
    matlab.run("r = twinbench.evaluate('refcoco', pred, jsondecode(text));", pred=pred, text=text)
    assert matlab.get("r.signature") == report.signature


def test_ids_are_text_and_positions_follow_the_file(matlab, tmp_path):
    gt = [{"id": "é", "bbox": FAR}, {"id": "007", "bbox": FAR}, {"id": 7, "bbox": BOX}]
    pred = [
        {"id": "7", "box": BOX},
        {"image_id": "007", "pred_bbox": FAR},
        {"id": "07", "bbox": BOX},
    ]
    report = assert_same_outcome(matlab, "refcoco", *save(tmp_path, pred=pred, gt=gt))
    assert report.metrics["acc@0.5"] == 2 / 3
    assert counts(report) == {"unknown-ids": 1, "missing-expressions": 1}
    files = save(tmp_path, pred=[{"bbox": one["bbox"]} for one in gt], gt=gt)
    assert assert_same_outcome(matlab, "refcoco", *files).metrics["acc@0.5"] == 1


def test_a_box_beside_an_answer_wins_with_a_note(matlab, tmp_path):
    files = save(tmp_path, pred=[TRUE | {"answer": str(FAR)}], gt=[TRUE])
    report = assert_same_outcome(matlab, "refcoco", *files)
    assert (report.metrics["acc@0.5"], counts(report)) == (1, {"unread-answers": 1})


def test_a_damaged_line_keeps_its_position(matlab, tmp_path):
    (gt,) = save(tmp_path, gt=[{"bbox": box} for box in (BOX, BOX, FAR)])
    (pred := tmp_path / "pred").write_text(f'{{"bbox": {BOX}}}\n\n{{"bbox": [1\n{{"bbox": {FAR}}}')
    report = assert_same_outcome(matlab, "refcoco", pred, gt)
    assert (report.metrics["acc@0.5"], counts(report)) == (2 / 3, {"set-aside": 1})


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({}, "one of the keys"),
        ({"bbox": [1, 2, 3]}, "a bbox of 4"),
        ({"bbox": FAR, "score": "high"}, "a score that is"),
        ({"bbox": FAR}, "a score, as other"),
        ({"bbox": FAR, "score": 1, "format": "polar"}, "its format"),
        ({"boxes": [FAR, [1, 2, None, 4]]}, "boxes to be"),
        ({"boxes": "none"}, "boxes to be"),
        ({"boxes": [FAR, FAR], "scores": [1]}, "scores with"),
        ({"boxes": [FAR], "scores": [None]}, "scores with"),
        ({"answer": FAR}, "an answer that is text"),
    ],
)
def test_a_bad_record_costs_its_whole_expression(matlab, tmp_path, record, words):
    pred = [{"id": 0, **record}, *({"id": k, "bbox": BOX, "score": 0.5} for k in (0, 1))]
    files = save(tmp_path, pred=pred, gt=[TRUE] * 2)
    report = assert_same_outcome(matlab, "refcoco", *files)
    assert (report.metrics["acc@0.5"], counts(report)) == (0.5, {"set-aside": 1})
    assert f"record 1 (counting from 1) needs {words}" in report.notes[0].message
    assert not assert_same_findings(matlab, "refcoco", files[0]).fit


def test_repeats_sizes_and_lost_ids(matlab, tmp_path):
    share = {"bbox": [0.1, 0.1, 0.3, 0.3]}
    sized = share | {"image_size": [100, 100]}
    pred = [{"id": 0, "answer": "[0, 0, 1, 1]"}, {"id": 0, **share}, {"id": 1, **sized}]
    pred += [{"id": 2, **share}, share]
    files = save(tmp_path, pred=pred, gt=[TRUE, {"bbox": BOX}, {"bbox": BOX}, TRUE | {"width": 20}])
    report = assert_same_outcome(matlab, "refcoco", *files, box_scale="unit", top_k=[2])
    assert (report.metrics["acc@0.5"], report.metrics["top2_acc@0.5"]) == (1 / 4, 2 / 4)
    codes = "repeated-ids", "missing-expressions", "truth-outside-image"
    assert counts(report) == {"set-aside": 2, **dict.fromkeys(codes, 1)}


@pytest.mark.parametrize(
    ("gt", "words"),
    [
        ([], "no expressions"),
        ([TRUE, {}], "expression 2 (counting from 1) needs a bbox"),
        ([TRUE, {"bbox": [30, 30, 20, 20]}], "gt_box_format"),
        ([{"bbox": [0, 0, 1e300, 1]}], "numbers up to"),
        ([TRUE | {"id": 1}, TRUE], "needs an id"),
        (
            [TRUE | {"id": 1}, TRUE | {"id": "1"}],
            "expression 2 (counting from 1) needs an id of its",
        ),
        ([TRUE | {"split": "val"}, TRUE], "needs a split"),
        ([COCO | {"annotations": COCO["annotations"] * 2}], "exactly one annotation"),
        ([COCO | {"annotations": []}], "exactly one annotation"),
        ([COCO | {"images": [{"id": 1}]}], "needs the image_id"),
    ],
)
def test_faulty_truth_is_refused(matlab, tmp_path, gt, words):
    files = save(tmp_path, pred=[{"id": 0, "bbox": BOX}], gt=gt)
    assert words in str(assert_same_refusal(matlab, "refcoco", *files, "refcoco:truth"))


@pytest.mark.parametrize(
    ("pred", "options", "cause"),
    [
        ([], {}, "refcoco:noMatch"),
        ([{"id": "a", "bbox": BOX}], {}, "refcoco:noMatch"),
        ([{"bbox": BOX}] * 2, {}, "refcoco:count"),
        ([{"bbox": BOX}], {"box_scale": "frame"}, "refcoco:size"),
        ([{"bbox": BOX}], {"thresholds": [0]}, "options:value"),
    ],
)
def test_what_cannot_be_scored_is_refused(matlab, tmp_path, pred, options, cause):
    assert_same_refusal(matlab, "refcoco", *save(tmp_path, pred=pred, gt=[TRUE]), cause, **options)


def test_files_pair_up_as_splits(matlab, tmp_path):
    hit, miss = save(tmp_path, hit=[{"bbox": BOX}] * 2, miss=[{"bbox": FAR}] * 2)
    two = [TRUE | {"split": name} for name in "xy"]
    gts = save(tmp_path / "a", val=[TRUE] * 2, test=two) + save(tmp_path / "b", val=[TRUE] * 2)
    for count, expected in (
        (2, {"": 0.5, "val/": 1, "test/x/": 0, "test/y/": 0}),
        (3, {"": 2 / 3, "a/val/": 1, "a/test/x/": 0, "a/test/y/": 0, "b/val/": 1}),
    ):
        report = assert_same_outcome(matlab, "refcoco", [hit, miss, hit][:count], gts[:count])
        found = {k.removesuffix("macc"): v for k, v in report.metrics.items() if "macc" in k}
        assert found == expected
    assert_same_refusal(matlab, "refcoco", hit, gts, "refcoco:splits")


def test_a_split_that_is_spelt_in_two_ways_is_noted(matlab, tmp_path):
    gt = [TRUE | {"split": name} for name in ("testA", "testa", " test A", "testB", "testA", "é")]
    files = save(tmp_path, pred=[{"bbox": BOX}] * len(gt), gt=gt)
    (note,) = assert_same_outcome(matlab, "refcoco", *files).notes
    assert (note.code, note.count) == ("similar-splits", 2)
    assert "'testA'" in note.message
