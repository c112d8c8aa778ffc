"""RefCOCO's scores, against the naive rules and in both languages."""

import json
import random

import numpy as np
import pytest

import twinbench
from naive import refcoco as naive
from support import FIXTURES
from support.parity import assert_same_outcome, assert_same_report, assert_same_tables
from twinbench.kit.box_options import FORMATS, SCALES
from twinbench.scorers.refcoco.answers import find_boxes

FORMS = ["[{},{},{},{}]", "[[{}, {}, {}, {}]]", "({},{}),({},{})", "[{},{}] ,\n({},{}]"]
NUMBERS = ["1", "25", "-3.", "+.5", " 7e2\t", "5.E-1", "\n4", "\v8\r", "0.1"] * 4
NUMBERS += ["", ".", "1 2", "1e", "--1", "1e999", "x", "٣", "1\0", "\x1c1", "nan"]
LITTER = [*"[]()[],,\n é", "</think>", "<think>", "1"]
TABLES = ["units", "items", "curves", "errors", "splits", "worst", "shapes"]
TABLES += ["causes", "drawn_facts"]


def assert_found(matlab, texts):
    expected = [
        [rule(text) or [np.nan] * 4 for text in texts] for rule in (naive.by_brackets, naive.by_any)
    ]
    matlab.run("[a, b] = twinbench.scorers.refcoco.answers.find_boxes(texts);", texts=texts)
    np.testing.assert_array_equal(find_boxes(texts), expected)
    np.testing.assert_array_equal([matlab.get("a"), matlab.get("b")], expected)
    return np.array(expected)


def test_random_answers(matlab):
    rng = random.Random(0)

    def part():
        if rng.random() < 0.55:
            return rng.choice(LITTER)
        text = rng.choice(FORMS).format(*rng.choices(NUMBERS, k=4))
        cut = rng.randrange(len(text))
        return text if rng.random() < 0.8 else text[:cut] + rng.choice(LITTER) + text[cut + 1 :]

    texts = ["".join(part() for _ in range(rng.randrange(7))) for _ in range(3000)]
    found = assert_found(matlab, texts)
    assert (np.isfinite(found[:, :, 0]).sum(axis=1) > 100).all()


@pytest.mark.parametrize("text", ["", "[", "(1,", "[1,2,3,4]", "(1,2),(3,4)", "[a,b,c,d]", "[1,2]"])
def test_an_answer_by_itself(matlab, text):
    matlab.run("[a, b] = twinbench.scorers.refcoco.answers.find_boxes({text});", text=text)
    for name, rule in (("a", naive.by_brackets), ("b", naive.by_any)):
        np.testing.assert_array_equal(np.ravel(matlab.get(name)), rule(text) or [np.nan] * 4)


def test_a_model_that_repeats_itself_is_read(matlab):
    # A rule that went back over the text would take hours on these.
    repeats = ["[", "[1,", "1", " ", "(1,2),(", ",", "[,,,"]
    texts = ["[" + one * (200_000 // len(one)) + "x\n[1,2,3,4]" for one in repeats]
    matlab.run("[a, b] = twinbench.scorers.refcoco.answers.find_boxes(texts);", texts=texts)
    expected = [[[1, 2, 3, 4]] * len(texts)] * 2
    np.testing.assert_array_equal(find_boxes(texts), expected)
    np.testing.assert_array_equal([matlab.get("a"), matlab.get("b")], expected)


def written(share, true, box_format, box_scale):
    sides = np.array([true["width"], true["height"]] * 2)
    scales = {"pixels": sides, "unit": 1, "thousand": 1000, "grid999": 999, "frame": [448, 224] * 2}
    square = (share * sides + (sides.max() - sides) // 2) / sides.max()
    x1, y1, x2, y2 = (
        (share * scales[box_scale] if box_scale in scales else square).round(3).tolist()
    )
    return {
        "xyxy": [x1, y1, x2, y2],
        "xywh": [x1, y1, x2 - x1, y2 - y1],
        "cxcywh": [(x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1],
        "yxyx": [y1, x1, y2, x2],
    }[box_format]


def system(rng, box_format, box_scale, count=60):
    gt, shares = naive.expressions(count, rng)
    pred = []
    for k in rng.permutation(count)[2:].tolist():
        record = {"id": k, "frame": [448, 224]} | ({"format": "xywh"} if k % 11 == 0 else {})
        near = shares[k] + rng.normal(0, 0.025, (4, 4))
        boxes = [written(one, gt[k], record.get("format", box_format), box_scale) for one in near]
        kinds = [
            {"answer": FORMS[k % 4].format(*boxes[0])},
            {"boxes": boxes[: k % 5]},
            {"boxes": boxes, "scores": rng.integers(0, 3, 4).tolist()},
        ]
        pred.append(record | kinds[k % 3])
    return pred, gt


@pytest.mark.parametrize(("seed", "box_scale"), [*enumerate(SCALES)])
def test_random_systems(matlab, tmp_path, seed, box_scale):
    options = {"box_format": FORMATS[seed % 4], "box_scale": box_scale}
    pred, gt = system(np.random.default_rng(seed), **options)
    options |= {"overlap": ["iou", "giou"][seed % 2], "top_k": [1, 3]}
    files = naive.save(tmp_path, pred=pred, gt=gt)
    for protocol in ("published", "strict"):
        report = assert_same_outcome(matlab, "refcoco", *files, protocol=protocol, **options)
        assert report.metrics == pytest.approx(
            naive.score(pred, gt, protocol, **options), abs=1e-12
        )
        assert 0.4 < report.metrics["acc@0.5"] < 1
        assert not {"other-frame", "box-scale", "box-format"} & {n.code for n in report.notes}
        assert twinbench.evaluate("refcoco", pred, gt, protocol=protocol, **options) == report
    assert_same_tables(matlab, report, TABLES)


@pytest.mark.parametrize(
    ("box_format", "box_scale"), [("yxyx", "thousand"), ("xyxy", "frame"), ("cxcywh", "unit")]
)
def test_another_frame_is_named_and_not_applied(matlab, tmp_path, box_format, box_scale):
    pred, gt = system(np.random.default_rng(1), box_format, box_scale)
    report = assert_same_outcome(matlab, "refcoco", *naive.save(tmp_path, pred=pred, gt=gt))
    (note,) = (note for note in report.notes if note.code == "other-frame")
    assert f"box_format {box_format} and box_scale {box_scale}," in note.message
    assert note.count == round(
        60 * naive.score(pred, gt, "strict", box_format, box_scale)["acc@0.5"]
    )
    assert report.metrics["acc@0.5"] == naive.score(pred, gt, "published")["acc@0.5"]


@pytest.mark.parametrize(
    ("shift", "factor", "code"), [(1, 1, "shifted-ids"), (0, 3, "box-scale")], ids=["ids", "scale"]
)
def test_a_mix_up_that_no_option_mends(matlab, tmp_path, shift, factor, code):
    gt, _ = naive.expressions(60, np.random.default_rng(2))
    pred = [
        {"id": k + shift, "bbox": [x * factor for x in one["bbox"]]} for k, one in enumerate(gt)
    ]
    report = assert_same_outcome(matlab, "refcoco", *naive.save(tmp_path, pred=pred, gt=gt))
    assert code in {note.code for note in report.notes}


def test_rounding_decides_an_overlap_of_exactly_a_half(matlab, tmp_path):
    # In double precision 0.3 - 0.1 is under 0.2, and in single it is over.
    gt, pred = [{"bbox": [0, 0, 0.4, 1]}], [{"bbox": [0.1, 0, 0.3, 1]}]
    files = naive.save(tmp_path, pred=pred, gt=gt)
    for protocol, expected in (("published", 1), ("strict", 0)):
        report = assert_same_outcome(matlab, "refcoco", *files, protocol=protocol)
        assert report.metrics["acc@0.5"] == expected
        assert "single-precision" in {note.code for note in report.notes}


def test_images_are_resampled_whatever_the_order_of_the_file(matlab, tmp_path):
    pred, gt = system(np.random.default_rng(3), "xyxy", "pixels")
    gt = [one | {"id": k} for k, one in enumerate(gt)]
    files = naive.save(tmp_path, pred=pred, gt=gt[::-1])
    report = assert_same_outcome(matlab, "refcoco", *files, bootstrap=50)
    assert (report.resampling["unit"], report.resampling["units"]) == ("image", 9)
    assert twinbench.evaluate("refcoco", pred, gt, bootstrap=50) == report
    nameless = twinbench.evaluate("refcoco", pred, [{"bbox": o["bbox"]} for o in gt], bootstrap=5)
    assert (nameless.resampling["unit"], nameless.resampling["units"]) == ("expression", 60)


def test_each_outcome_and_the_pictures(matlab, tmp_path):
    boxes = [[10, 10, 20, 20], [20, 20, 10, 10], [50, 50, 60, 60], [0, 0, 40, 40], [11, 11, 13, 13]]
    pred = [{"bbox": box} for box in [*boxes, [15, 15, 25, 25], [1]]] + [{"answer": "None."}]
    gt = [{"bbox": boxes[0], "image": "page1.png", "sent": "a cup"}] * 9
    files = naive.save(tmp_path, pred=[one | {"id": k} for k, one in enumerate(pred)], gt=gt)
    folder = FIXTURES / "tablebank" / "drawn-pages"
    report = assert_same_outcome(matlab, "refcoco", *files, images_dir=folder)
    outcomes = (
        "right,inverted,elsewhere,too large,too small,displaced,set aside,no box,no prediction"
    )
    assert report.table("items")["outcome"] == outcomes.split(",")
    assert set(report.table("worst")["picture"]) == {str(folder / "page1.png")}
    assert_same_tables(matlab, report, TABLES)


def test_batches_equal_the_whole(matlab, tmp_path):
    box = [0, 0, 10, 10]
    pred = [{"id": 0, "answer": str(box)}, {"id": 1, "boxes": []}]
    pred += [{"id": 2, "boxes": [box, [0, 0, 10, 6]], "scores": [0.1, 0.9]}]
    files = naive.save(tmp_path, pred=pred, gt=[{"bbox": box}] * 3)
    whole, evaluator = (
        twinbench.evaluate("refcoco", *files),
        twinbench.Evaluator("refcoco", files[1]),
    )
    evaluator.update({np.int64(2): {key: np.array(pred[2][key]) for key in ("boxes", "scores")}})
    evaluator.update({})
    evaluator.update({"0": str(box), 1: {"boxes": np.zeros((0, 4))}})
    assert evaluator.compute() == whole
    assert whole.metrics["mean_iou"] == pytest.approx(1.6 / 3)
    matlab.run(
        """
        e = twinbench.Evaluator('refcoco', gt);
        e.update(struct('id', 2, 'boxes', [0 0 10 10; 0 0 10 6], 'scores', [1 9], 'answer', []));
        e.update(struct('id', {'0', 1}, 'boxes', [], 'scores', [], 'answer', {'[0,0,10,10]', []}));
        """,
        gt=files[1],
    )
    twin = matlab.get("twinbench.to_json(e.compute())")
    assert_same_report(json.loads(whole.to_json()), json.loads(twin))
