"""COCO's figures, tables and intervals: against the naive version, and alike in both languages."""

import json
import random

import numpy as np
import pytest

import twinbench
from naive import coco as naive
from support import FIXTURES
from support.parity import assert_same_outcome, assert_same_report, assert_same_tables
from twinbench.demos import coco as demo
from twinbench.engine.bootstrap import resampler_of
from twinbench.engine.evaluation import Reading
from twinbench.scorers.coco import scoring

TABLES = ["categories", "detections", "truths", "curves", "errors", "items", "units", "worst"]
TABLES += ["shapes", "causes", "drawn_facts"]


@pytest.mark.parametrize("seed", range(6))
def test_both_protocols_are_the_naive_ones(matlab, tmp_path, seed):
    pred, gt = naive.random_case(random.Random(seed), 1 + seed % 3, [1, 2, 14, 14, 20, 30][seed])
    files, caps = naive.save(tmp_path, pred, gt), [(1, 10, 100), (1, 2, 3)][seed % 2]
    for protocol, quirks in (("published", naive.QUIRKS), ("strict", [])):
        options = {"protocol": protocol, "max_dets": caps, "bootstrap": 5}
        report = assert_same_outcome(matlab, "coco", *files, **options)
        expected = naive.metrics(pred, gt, quirks, caps)
        assert list(report.metrics) == list(expected)
        assert report.metrics == pytest.approx(expected, abs=1e-12)
        assert list(report.intervals) == ["ap", "ap50", "ap75", f"ar@{caps[-1]}"]
    assert_same_tables(matlab, report, TABLES)


def test_each_quirk_is_a_switch_of_its_own():
    changed = set()
    for seed in (1, 2, 5):
        pred, gt = naive.random_case(random.Random(seed))
        caps = (1, 10, 100) if seed > 1 else (1, 2, 3)
        reading = Reading.of("coco", pred, gt, {"max_dets": caps})
        published = reading.report("published")
        for quirk in naive.QUIRKS:
            found = reading.report("published", frozenset([quirk])).metrics
            expected = naive.metrics(pred, gt, set(naive.QUIRKS) - {quirk}, caps)
            assert found == pytest.approx(expected, abs=1e-12), quirk
            if found != pytest.approx(published.metrics, abs=1e-12):
                assert quirk in [note.code for note in published.notes]
                changed.add(quirk)
    assert len(changed) >= 6


def tables_in_a_row(count, found):
    """Return one page with `count` tables, and exact detections of the first `found`."""
    boxes = [{"image_id": 1, "category_id": 1, "bbox": [20 * k, 0, 9, 9]} for k in range(count)]
    gt = {"images": [{"id": 1}], "categories": [{"id": 1}], "annotations": boxes}
    return [one | {"score": -k} for k, one in enumerate(boxes[:found])], gt


def test_ap_alone_keeps_the_cap_100(matlab, tmp_path):
    files = naive.save(tmp_path, *tables_in_a_row(125, 125))
    report = assert_same_outcome(matlab, "coco", *files, max_dets=[1, 100, 300], bootstrap=3)
    assert (report.metrics["ap"], report.metrics["ap50"]) == pytest.approx((81 / 101, 1))
    assert report.intervals["ap"] == pytest.approx((81 / 101, 81 / 101))
    assert report.intervals["ar@300"] == (1, 1)


def test_an_audit_finds_the_level_that_seven_of_ten_miss():
    effects = twinbench.audit("coco", *tables_in_a_row(10, 7))
    assert next(iter(effects.quirks)) == "recall-grid"
    assert effects.quirks["recall-grid"]["ap"] == pytest.approx(1 / 101)
    assert effects.sentences["recall-grid"]


def test_a_resample_is_the_score_of_as_many_copies_of_each_image():
    pred, gt = naive.random_case(random.Random(3), 3, 20)
    report = twinbench.evaluate("coco", pred, gt, protocol="strict")
    weights = dict(zip(report.table("units")["unit"], [2, 0, 3], strict=True))

    def copies(records, key):
        return [r | {key: f"{r[key]}-{k}"} for r in records for k in range(weights[str(r[key])])]

    drawn = {
        "images": copies(gt["images"], "id"),
        "annotations": copies(gt["annotations"], "image_id"),
    }
    expected = naive.metrics(copies(pred, "image_id"), gt | drawn, [])
    keys = ["ap", "ap50", "ap75", "ar@100"]
    found = resampler_of(report, keys)(np.array([[*weights.values()]], float))
    assert found[0] == pytest.approx([expected[key] for key in keys])


def test_each_truth_and_each_false_detection_has_its_verdict(matlab, tmp_path):
    (right, loose, _), gt = tables_in_a_row(3, 3)
    gt["categories"].append({"id": 2})
    pred = [right, loose | {"bbox": [20, 0, 9, 6]}, right, right, right | {"category_id": 2}]
    pred += [right | {"bbox": [0, 50, 9, 9]}] * 3
    report = assert_same_outcome(matlab, "coco", *naive.save(tmp_path, pred, gt))
    assert_same_tables(matlab, report, TABLES)
    errors = report.table("errors")
    assert dict(zip(errors["error"], errors["count"], strict=True)) == {
        **{"missed": 1, "loose": 1, "right": 1},
        **{"duplicate": 2, "other category": 1, "spurious": 3},
    }


def test_batches_by_image_equal_the_file(matlab):
    folder = FIXTURES / "coco" / "two-pages"
    boxes, scores = [[0, 0, 100, 80], [120, 120, 160, 160]], [0.8, 0.7]
    evaluator = twinbench.Evaluator("coco", folder / "gt.json")
    evaluator.update(
        {"2": {"boxes": np.array(boxes), "scores": scores, "labels": ["table", "figure"]}}
    )
    evaluator.update({np.int64(1): {"boxes": [[0, 0, 100, 100]], "scores": [0.9], "labels": [1]}})
    expected = twinbench.evaluate("coco", folder / "pred.json", folder / "gt.json")
    assert evaluator.compute() == expected
    matlab.run(
        """
        evaluator = twinbench.Evaluator('coco', jsondecode(fileread(gt)));
        evaluator.update(struct('image_id', '2', 'boxes', boxes, 'scores', scores, ...
                                'labels', {{'table', 'figure'}}));
        evaluator.update(struct('image_id', 1, 'boxes', [0, 0, 100, 100], 'scores', 0.9, ...
                                'labels', 1));
        """,
        gt=folder / "gt.json",
        boxes=np.array(boxes),
        scores=np.array(scores),
    )
    twin = matlab.get("twinbench.to_json(evaluator.compute())")
    assert_same_report(json.loads(expected.to_json()), json.loads(twin))


def test_predictions_with_other_unlabelled_images_compare():
    folder = FIXTURES / "coco" / "yolo-folders"
    a = twinbench.evaluate("coco", folder / "pred", folder / "gt", protocol="strict")
    b = twinbench.evaluate("coco", folder / "gt", folder / "gt", protocol="strict")
    difference = twinbench.compare("coco", a, b, bootstrap=5).differences["ap"]
    assert (difference["delta"], difference["interval"]) == (0.5, [0.5, 0.5])


def test_an_image_with_too_many_pairs_earns_nothing(matlab, tmp_path, monkeypatch):
    pred, gt = tables_in_a_row(3163, 3163)
    files = naive.save(tmp_path, pred, gt)
    report = assert_same_outcome(matlab, "coco", *files, max_dets=[1, 100, 5000])
    assert (report.metrics["ap50"], report.notes[-1].code) == (0, "set-aside")
    monkeypatch.setattr(scoring, "limit", lambda *_: 9)
    assert twinbench.evaluate("coco", *tables_in_a_row(3, 3)).metrics["ap"] == 1


def test_the_demo_prints_the_same(matlab, tmp_path, capsys):
    demo.run(None, tmp_path / "python")
    printed = matlab.run("twinbench.demos.coco('', folder);", folder=tmp_path / "matlab")
    assert printed == capsys.readouterr().out
