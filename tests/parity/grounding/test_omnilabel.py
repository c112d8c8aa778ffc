"""OmniLabel against its naive version and by arithmetic, in both languages."""

import json
import random

import numpy as np
import pytest

import twinbench
from naive import omnilabel as naive
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
    assert_same_tables,
)
from twinbench.engine.bootstrap import resampler_of
from twinbench.grounding import evaluate_omnilabel

BOX = [10, 10, 40, 40]
TABLES = ["units", "items", "groups", "detections", "truths", "curves", "errors", "worst", "shapes"]
TABLES += ["causes", "drawn_facts"]


def label(label_id, image_ids, text="cup", kind="category"):
    info = {"type": f"object_{kind}"}
    return {"id": label_id, "text": text, "image_ids": image_ids, "anno_info": info}


def record(image_id, ids, scores=None, bbox=BOX, **more):
    given = {"image_id": image_id, "bbox": bbox, "description_ids": ids, **more}
    return given if scores is None else given | {"scores": scores}


def one_cup():
    """Image 7 has a cup, which is also 'the cup'; image 8 is asked the same, and has none."""
    return {
        "images": [{"id": 7}, {"id": 8}],
        "descriptions": [label(1, [7, 8]), label(2, [7, 8], "the cup", "description")],
        "annotations": [record(7, [1, 2])],
    }


def random_case(seed):
    """Few distinct boxes and scores, so that overlaps and ties are common."""
    rng, images = random.Random(seed), [9, 3, 40, 5]

    def box():
        side = 2e5 if rng.random() < 0.05 else rng.choice([10, 12, 14, 20])
        return [rng.choice([0, 2]), rng.choice([0, 1]), side, side * rng.choice([1] * 9 + [-1])]

    labels = [label(k, rng.sample(images, 3), kind="other") for k in (8, 2)]
    for k, words in zip((5, 1, 7, 4), (3, 4, 8, 9), strict=True):
        text = " " + rng.choice([" ", "\u00a0\t", "\u3000"]).join(["é"] * words)
        labels.append(label(k, rng.sample(images, 3), text, "description"))
    ids = [6, *(one["id"] for one in labels)]
    annotations = [
        record(rng.choice([*images, 6]), rng.choices(ids, k=rng.randrange(4)), None, box())
        | {"id": rng.randrange(6), "iscrowd": int(rng.random() < 0.15)}
        for _ in range(25)
    ]
    pred = [
        record(rng.choice([*images, 6]), rng.choices(ids, k=n), rng.choices(range(6), k=n), box())
        for n in rng.choices(range(4), k=50)
    ]
    listed = [{"id": k} for k in images]
    return pred, {"images": listed, "descriptions": labels, "annotations": annotations}


@pytest.fixture
def saved(tmp_path):
    def save(pred, gt):
        for name, content in (("pred.json", pred), ("gt.json", gt)):
            (tmp_path / name).write_text(json.dumps(content))
        return tmp_path / "pred.json", tmp_path / "gt.json"

    return save


def counts(report):
    return {note.code: note.count for note in report.notes}


@pytest.mark.parametrize("protocol", ["published", "strict"])
def test_random_cases_score_as_the_naive_version(protocol):
    for seed in range(12):
        pred, gt = random_case(seed)
        metrics = evaluate_omnilabel(pred, gt, protocol=protocol).metrics
        expected = naive.metrics(pred, gt, protocol)
        assert list(metrics) == list(expected)
        assert metrics == pytest.approx(expected, abs=1e-12), seed


@pytest.mark.parametrize(("seed", "protocol"), [(0, "published"), (1, "strict")])
def test_both_languages_give_the_same_report_and_tables(matlab, saved, seed, protocol):
    files = saved(*random_case(seed))
    report = assert_same_outcome(matlab, "omnilabel", *files, protocol=protocol, bootstrap=20)
    assert_same_tables(matlab, report, TABLES)
    matlab.run(
        "content = cellfun(@(file) jsondecode(fileread(file)), files, 'UniformOutput', false);"
        "twin = twinbench.evaluate('omnilabel', content{:}, 'protocol', protocol);",
        files=list(files),
        protocol=protocol,
    )
    assert matlab.get("twin.signature") == report.signature
    assert matlab.get("twin.metrics('ap')") == pytest.approx(report.metrics["ap"], abs=1e-12)


def test_a_resample_scores_as_the_set_with_its_images_repeated():
    pred, gt = random_case(2)
    copies = {3: [3, 103], 5: [], 9: [9], 40: [40, 140, 240]}

    def repeated(records):
        return [one | {"image_id": k} for one in records for k in copies.get(one["image_id"], [])]

    labels = [
        one | {"image_ids": [k for image in one["image_ids"] for k in copies[image]]}
        for one in gt["descriptions"]
    ]
    images = [{"id": k} for ids in copies.values() for k in ids]
    drawn = {"images": images, "descriptions": labels, "annotations": repeated(gt["annotations"])}
    expected = naive.metrics(repeated(pred), drawn, "strict")
    keys = ["ap", "ap_categ", "ap_descr", "ap_descr_pos"]
    score = resampler_of(evaluate_omnilabel(pred, gt, protocol="strict"), keys)
    assert score(np.array([[2.0, 0, 1, 3]]))[0] == pytest.approx([expected[key] for key in keys])


def test_the_cap_is_for_each_pair(matlab, saved):
    false = record(7, [1] * 100 + [2] * 99, [2] * 199, [90, 90, 5, 5])
    files = saved([false, record(7, [1, 2], [1, 1])], one_cup())
    report = assert_same_outcome(matlab, "omnilabel", *files)
    assert (report.metrics["ap_categ"], report.metrics["ap_descr"]) == (0, pytest.approx(1 / 100))
    assert counts(report)["over-the-cap"] == 1


@pytest.mark.parametrize(("mentions", "truths"), [(100_000, 1), (100_001, 0)])
def test_a_frequent_label_is_dropped(matlab, saved, mentions, truths):
    gt = one_cup()
    # Mentions count outside the label space too, but not on an image that is not listed.
    gt["images"].append({"id": 9})
    gt["annotations"] += [record(9, [1] * (mentions - 1)), record(10, [1])]
    pred = [record(7, [1, 2], [1, 1])]
    assert assert_same_outcome(matlab, "omnilabel", *saved(pred, gt)).metrics["n_categ"] == truths
    assert evaluate_omnilabel(pred, gt, protocol="strict").metrics["ap"] == 1


@pytest.mark.parametrize(
    ("bad", "ap"),
    [
        (record(7, [1], [0.9], [1, 2, 3]), 1 / 2),
        (record(7, [1], [0.1], [1, 2, 3, 2e9]), 1),
        (record(7, [1], ["high"]), 1 / 2),
        (record(7, [1, 1], [0.1]), 1 / 3),
        (record(7, [1, 1.5], [0.9, 0.9]), 1 / 2),
        (record("seven", [1], [0.9]), 1),
        ({"image_id": 7, "bbox": BOX, "category_id": 1}, 1),
        (None, 1),
    ],
)
def test_a_bad_record_stays_a_false_detection_if_its_pair_is_known(matlab, saved, bad, ap):
    files = saved([bad, record(7, [1], [0.5])], one_cup())
    report = assert_same_outcome(matlab, "omnilabel", *files)
    assert report.metrics["ap_categ"] == pytest.approx(ap)
    assert counts(report)["set-aside"] == 1


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("images", [{"id": 7}, {"id": 7}], "image 2 .* an id of its own"),
        ("images", [], "at least one image"),
        ("descriptions", [label(1, [7]), label(1, [8])], "description 2 .* an id of its own"),
        ("descriptions", [label(1, [7]), label(2, [7, 8, 7])], "description 2 .* without a repeat"),
        ("descriptions", [label(1, [7]) | {"anno_info": {}}], "anno_info with a type"),
        ("annotations", [record(7, [1.5])], "annotation 1 .* description_ids"),
        ("annotations", [record(7, [1], id=0.5)], "whole number as its id"),
        ("annotations", [record(7, [1], iscrowd="1")], "iscrowd"),
        ("annotations", [record(7, [1], None, [1, 2])], "bbox of four"),
    ],
)
def test_a_faulty_truth_is_refused(matlab, saved, key, value, words):
    files = saved([record(7, [1], [1])], one_cup() | {key: value})
    assert_same_refusal(matlab, "omnilabel", *files, "omnilabel:truth")
    with pytest.raises(twinbench.InputError, match=words):
        evaluate_omnilabel(*files)


def test_no_detection_scores_0_but_none_that_fits_is_an_error(matlab, saved):
    report = assert_same_outcome(matlab, "omnilabel", *saved([], one_cup()))
    assert (report.metrics["ap"], counts(report)["no-detections"]) == (0, 1)
    assert_same_tables(matlab, report, TABLES)
    files = saved([record(7, [3], [1]), record(9, [1], [1])], one_cup())
    error = assert_same_refusal(matlab, "omnilabel", *files, "omnilabel:noMatch")
    assert "image 7 with description 3" in str(error)


def test_only_a_check_can_use_the_test_sets_labels(matlab, saved):
    gt = one_cup() | {"info": {"name": "OmniLabel test", "version": "0.1.2"}}
    pred = [record(7, [1, 3], [1, 1]), record(8, 2, 1)]
    report = assert_same_outcome(matlab, "omnilabel", *saved(pred, gt))
    assert counts(report).items() >= {"old-release": 1, "collapsed-lists": 2}.items()
    del gt["annotations"]
    files = saved(pred[:1], gt)
    assert_same_refusal(matlab, "omnilabel", *files, "omnilabel:truth")
    findings = assert_same_findings(matlab, "omnilabel", *files)
    assert findings.fit
    assert counts(findings).keys() >= {"outside-label-space", "unanswered-images"}


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        (lambda one: one, None, ""),
        (lambda one: {"bbox": [one["bbox"][k] / 640 for k in range(4)]}, "box-scale", "to unit"),
        (lambda one: {"description_ids": [one["image_id"] % 3]}, "renumbered-labels", "from 0"),
    ],
)
def test_a_mixup_is_named(matlab, saved, change, code, words):
    rng, images, ids = random.Random(0), list(range(30)), [2, 50, 70]
    boxes = [[rng.randrange(20, 300) for _ in range(4)] for _ in images]
    gt = {
        "images": [{"id": k, "width": 640, "height": 640} for k in images],
        "descriptions": [label(k, images) for k in ids],
        "annotations": [record(k, [ids[k % 3]], None, boxes[k]) for k in images],
    }
    pred = [one | {"scores": [1]} | change(one) for one in gt["annotations"]]
    findings = assert_same_findings(matlab, "omnilabel", *saved(pred, gt))
    assert [note.code for note in findings.problems] == [code] * bool(code)
    assert all(words in note.message for note in findings.problems)


def test_an_evaluator_takes_arrays_by_image(matlab, saved):
    evaluator = twinbench.Evaluator("omnilabel", one_cup(), protocol="strict")
    corners = np.array([[10, 10, 50, 50]] * 2)
    evaluator.update({8: {"boxes": corners[:1], "scores": [0.9], "labels": [2]}})
    evaluator.update({7: {"boxes": corners, "scores": [0.5, 0.5], "labels": np.array([1, 2])}})
    report = evaluator.compute()
    assert report.metrics["ap"] == pytest.approx(2 * 0.5 / 1.5)
    matlab.run(
        "e = twinbench.Evaluator('omnilabel', gt, 'protocol', 'strict'); box = [10, 10, 50, 50];"
        "e.update(struct('image_id', 8, 'boxes', box, 'scores', 0.9, 'labels', 2));"
        "e.update(struct('image_id', 7, 'boxes', [box; box], 'scores', [.5, .5], 'labels', 1:2));",
        gt=saved([], one_cup())[1],
    )
    twin = json.loads(matlab.get("twinbench.to_json(e.compute())"))
    assert_same_report(json.loads(report.to_json()), twin)
