"""The causes of COCO and OmniLabel: planted faults are named, and mending gives the stated AP."""

import random

import numpy as np
import pytest
from PIL import Image

import twinbench
from naive import coco as naive
from support import FIXTURES
from support.parity import assert_same_outcome, assert_same_tables
from twinbench.core import catalog
from twinbench.kit import ap_causes

TABLES = ["causes", "worst", "shapes", "drawn_facts", "drawn_cells"]
NEGATIVE = 5  # a description that fits nothing; 1 and 2 are categories, 3 and 4 descriptions
FAULTS = {  # what becomes of a right detection
    "loose box": lambda d: [d | {"bbox": [*d["bbox"][:3], 24]}],
    "unusable box": lambda d: [d, d | {"bbox": [1], "score": 2}],
    "duplicate": lambda d: [d, d | {"score": d["score"] - 0.001}],
    "other category": lambda d: [d | {"category_id": (d["category_id"] - 1 ^ 1) + 1}],
    "misplaced box": lambda d: [d | {"bbox": [*d["bbox"][:3], 12]}],
    "background": lambda d: [d, d | {"bbox": [0, 300, 40, 40], "score": 2}],
    "missed": lambda d: [],
    "negative description": lambda d: [d, d | {"category_id": NEGATIVE, "score": 2}],
}


def scene():
    """Six images with an object of each of four labels, and an exact detection of each."""
    rng = random.Random(0)
    boxes = [
        {"image_id": image, "category_id": label, "bbox": [100 * label, rng.randrange(99), 40, 40]}
        for image in range(1, 7)
        for label in range(1, 5)
    ]
    gt = {
        "images": [{"id": k, "file_name": f"{k}.png"} for k in range(1, 7)],
        "categories": [{"id": k, "name": f"thing {k}"} for k in range(1, 6)],
        "annotations": [one | {"id": k} for k, one in enumerate(boxes, 1)],
    }
    return [one | {"score": 1 - k / 30 - rng.random() / 90} for k, one in enumerate(boxes)], gt


def in_form(benchmark, pred, gt):
    if benchmark == "coco":
        return pred, gt
    images = [one["id"] for one in gt["images"]]
    kinds = {False: "object_category", True: "object_description"}
    labels = [
        one | {"text": one["name"], "image_ids": images, "anno_info": {"type": kinds[k > 1]}}
        for k, one in enumerate(gt["categories"])
    ]
    found, true = (
        [
            one | {"description_ids": [one["category_id"]], "scores": [one.get("score")]}
            for one in side
        ]
        for side in (pred, gt["annotations"])
    )
    return found, {"images": gt["images"], "descriptions": labels, "annotations": true}


def explained(matlab, tmp_path, benchmark, pred, gt, **options):
    files = naive.save(tmp_path, *in_form(benchmark, pred, gt))
    report = assert_same_outcome(matlab, benchmark, *files, **options)
    assert_same_tables(matlab, report, TABLES)
    listed = {one["name"] for one in catalog.entry(benchmark).explain["causes"]}
    assert listed >= set(report.table("causes")["cause"])
    return report


def ap_of(benchmark, pred, gt, **options):
    return twinbench.evaluate(benchmark, *in_form(benchmark, pred, gt), **options).metrics["ap"]


@pytest.mark.parametrize(
    ("benchmark", "name"),
    [*(("coco", name) for name in [*FAULTS][:-1]), *(("omnilabel", name) for name in FAULTS)],
)
def test_a_planted_fault_comes_first(matlab, tmp_path, benchmark, name):
    right, gt = scene()
    # The system has one small fault of another kind already.
    if name == "loose box":
        right.pop()
    else:
        right[-1] = right[-1] | {"bbox": [*right[-1]["bbox"][:3], 37]}
    planted = [one for one in right[:12] if one["category_id"] % 2]
    pred = [new for one in right for new in (FAULTS[name](one) if one in planted else [one])]
    causes = explained(matlab, tmp_path, benchmark, pred, gt).table("causes")
    expected = name if benchmark == "coco" else name.replace("category", "label")
    assert (causes["cause"][0], causes["count"][0], len(causes["cause"])) == (expected, 6, 2)
    assert causes["mended"][0] == pytest.approx(ap_of(benchmark, right, gt), abs=1e-12)


@pytest.mark.parametrize("benchmark", ["coco", "omnilabel"])
def test_ids_that_cost_a_perfect_system_points_are_the_only_cause(matlab, tmp_path, benchmark):
    pred, gt = in_form(benchmark, *scene())
    perfect = twinbench.evaluate(benchmark, pred, gt).metrics["ap"]
    gt["annotations"][0]["id"] = 0
    gt["annotations"][5] |= {"id": 12, "description_ids": [2, 2]}
    files = naive.save(tmp_path, pred, gt)
    report = assert_same_outcome(matlab, benchmark, *files)
    assert_same_tables(matlab, report, TABLES)
    causes = report.table("causes")
    assert (causes["cause"], causes["mended"][0]) == (["ground truth ids"], pytest.approx(perfect))
    assert twinbench.evaluate(benchmark, *files, protocol="strict").table("causes")["cause"] == []


def test_the_published_mean_is_named_only_for_a_perfect_system(matlab, tmp_path):
    causes = explained(matlab, tmp_path, "omnilabel", *scene()).table("causes")
    assert causes["cause"] == ["published mean"]
    assert causes["regained"][0] == pytest.approx(1 - 2 / 2.00001)


@pytest.mark.parametrize(
    ("benchmark", "options", "metric"),
    [("coco", {"max_dets": [1, 2, 3]}, "ap50"), ("omnilabel", {}, "ap_categ")],
)
def test_one_truth_and_no_detection_where_ap_has_no_value(
    matlab, tmp_path, benchmark, options, metric
):
    _, gt = scene()
    gt = {key: records[:1] for key, records in gt.items()}
    causes = explained(matlab, tmp_path, benchmark, [], gt, **options).table("causes")
    assert (causes["cause"], causes["metric"], causes["regained"][0]) == (["missed"], [metric], 1)


def test_a_false_detection_that_a_tie_spares_is_no_cause(matlab, tmp_path):
    pred, gt = scene()
    pred.append(pred[-1] | {"bbox": [0, 300, 40, 40]})
    assert explained(matlab, tmp_path, "coco", pred, gt).table("causes")["cause"] == []
    strict = twinbench.evaluate("coco", pred, gt, protocol="strict")
    assert strict.table("causes")["cause"] == ["background"]


def test_without_truths_there_is_no_cause(matlab, tmp_path):
    pred, gt = scene()
    report = explained(matlab, tmp_path, "coco", pred[:1], gt | {"annotations": []})
    assert report.table("causes")["cause"] == []


@pytest.mark.parametrize("seed", range(12))
def test_each_mended_score_is_that_of_the_mended_detections(monkeypatch, seed):
    """The cases have ties, crowds, clashing ids and, under strict, detections over the cap."""
    pred, gt = naive.random_case(random.Random(seed), 3, 25)
    options = {"protocol": "strict", "max_dets": [1, 2, 3]} if seed % 2 else {}
    seen, losses = [], ap_causes.losses
    monkeypatch.setattr(ap_causes, "losses", lambda *given: seen.append(given[0]) or losses(*given))
    causes = twinbench.evaluate("coco", pred, gt, **options).table("causes")
    (verdicts,), names = seen, [one.format(noun="category") for one in ap_causes._NAMES]
    found, true = verdicts.task.pred, verdicts.task.true
    images, labels = (sorted(one["id"] for one in gt[key]) for key in ("images", "categories"))

    def record(image, label, box, score):
        return {
            "image_id": images[image],
            "category_id": labels[label],
            "bbox": box,
            "score": score,
        }

    assert len(causes["cause"]) >= 2
    for name, stated in zip(causes["cause"], causes["mended"], strict=True):
        code = names.index(name) + 1
        mended = [*map(record, found.image, found.label, found.box.tolist(), found.score)]
        for k in np.flatnonzero(verdicts.cause == code):
            row, partner = verdicts.rows[k], verdicts.partner[k]
            change = {"bbox": true.box[partner].tolist()}
            if name == "other category":
                change = {"category_id": labels[true.label[partner]]}
            mended[row] = verdicts.is_saved[k] and mended[row] | change
        for k in np.flatnonzero((verdicts.true_cause == code) & (true.box[:, 2:] > 0).all(axis=1)):
            mended.append(record(true.image[k], true.label[k], true.box[k].tolist(), 99))
        quirks, mended = set() if options else set(naive.QUIRKS), [*filter(None, mended)]
        if name == "ground truth ids":
            quirks, mended = quirks - {"id-zero", "duplicate-ids"}, pred
        expected = naive.metrics(mended, gt, quirks, options.get("max_dets", (1, 10, 100)))["ap"]
        assert stated == pytest.approx(expected, abs=1e-12), name


@pytest.mark.parametrize("benchmark", ["coco", "omnilabel"])
def test_a_drawing_has_its_picture_labels_and_facts(matlab, tmp_path, benchmark):
    pred, gt = scene()
    pred[0] |= {"category_id": 2, "score": 0.25}
    Image.new("L", (500, 200)).save(tmp_path / "1.png")
    report = explained(matlab, tmp_path, benchmark, pred, gt, images_dir=tmp_path)
    worst, shapes, facts = map(report.table, ("worst", "shapes", "drawn_facts"))
    assert (worst["picture"], worst["width"][0]) == ([str(tmp_path / "1.png")], 500)
    assert [*zip(shapes["role"], shapes["label"], shapes["faint"], strict=True)][::4] == [
        ("truth", "thing 2", 1),
        ("prediction", f"thing 2 {pred[1]['score']:.3g}", 1),
        ("truth", "thing 1", 0),
        ("prediction", "thing 2 0.25", 0),
    ]
    assert facts["label"] == ["detected category", "true category"]
    assert facts["text"] == ["thing 2", "thing 1"]


def test_yolo_boxes_are_stretched_over_their_picture(matlab, tmp_path):
    folder, shapes = FIXTURES / "coco" / "yolo-folders", []
    for name in "ab":
        Image.new("L", (500, 200)).save(tmp_path / f"{name}.png")
    for pictures in ({}, {"images_dir": tmp_path}):
        options = {"protocol": "strict", **pictures}
        report = assert_same_outcome(matlab, "coco", folder / "pred", folder / "gt", **options)
        assert_same_tables(matlab, report, TABLES)
        shapes.append(np.column_stack([report.table("shapes")[axis] for axis in "xy"]))
    assert shapes[0].size
    np.testing.assert_allclose(shapes[1], shapes[0] * [0.5, 0.2])
