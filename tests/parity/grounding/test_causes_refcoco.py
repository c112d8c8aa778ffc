"""RefCOCO's causes: planted faults are named and mended as a new evaluation would have it."""

import numpy as np
import pytest

import twinbench
from naive import refcoco as naive
from support.parity import assert_same_outcome, assert_same_tables
from twinbench.core import catalog

TABLES = ["causes", "worst", "shapes", "drawn_facts", "drawn_cells"]
FAULTS = {
    "no answer": lambda x, y: {"bbox": "lost"},
    "misread answer": lambda x, y: {"answer": f"Là: ({x}, {y}), ({x + 60}, {y + 90})"},
    "no box": lambda x, y: {"answer": "I see no cup."},
    "ranked too low": lambda x, y: {"boxes": [[0, 0, 5, 5], [x, y, x + 60, y + 90]]},
    "another object": lambda x, y: {"bbox": [400 - x, y, 460 - x, y + 90]},
    "far off": lambda x, y: {"bbox": [x, y + 100, x + 60, y + 190]},
    "too large": lambda x, y: {"bbox": [x - 30, y - 30, x + 90, y + 120]},
    "too small": lambda x, y: {"bbox": [x, y, x + 30, y + 40]},
    "displaced": lambda x, y: {"bbox": [x + 30, y, x + 90, y + 90]},
}


def nearly_right():
    """Ten images with a cup on either side. The last answer is too small."""
    rng, gt = np.random.default_rng(0), []
    for image, (left, y) in enumerate(rng.integers(40, 120, (10, 2)).tolist()):
        about = {"image": f"{image}.jpg", "width": 640, "height": 480}
        for x, side in ((left, "left"), (400 - left, "right")):
            gt.append({"bbox": [x, y, x + 60, y + 90], "sent": f"{side} cup", **about})
    pred = [{"answer": str(one["bbox"])} for one in gt]
    pred[-1] = FAULTS["too small"](*gt[-1]["bbox"][:2])
    return pred, gt


def explained(matlab, tmp_path, pred, gt, **options):
    files = naive.save(tmp_path, pred=pred, gt=gt)
    report = assert_same_outcome(matlab, "refcoco", *files, **options)
    assert_same_tables(matlab, report, TABLES)
    return report


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_comes_first(matlab, tmp_path, name):
    pred, gt = nearly_right()
    pred[:3] = [FAULTS[name](*one["bbox"][:2]) for one in gt[:3]]
    report = explained(matlab, tmp_path, pred, gt)
    causes, shapes, facts = map(report.table, ("causes", "shapes", "drawn_facts"))
    count = 3 + (name == "too small")
    assert (causes["cause"][0], causes["count"][0], causes["out_of"][0]) == (name, count, 20)
    assert report.metrics["acc@0.5"] == 16 / 20
    assert causes["mended"][0] == pytest.approx((16 + count) / 20)
    roles = {role for item, role in zip(shapes["item"], shapes["role"], strict=True) if item == "0"}
    assert ("prediction" in roles) == (name not in ("no answer", "no box"))
    said = {b: c for a, b, c in zip(*facts.values(), strict=True) if a == "0"}
    assert said["expression"] == "left cup"
    assert said.get("answer") == pred[0].get("answer")
    assert said.get("the other object") == ("right cup" if name == "another object" else None)


def test_another_scale_is_mended_by_its_options(matlab, tmp_path):
    pred, gt = nearly_right()
    pred[:-1] = [
        {"bbox": [x / 1000 for x in one["bbox"]], "frame": [0.64, 0.48]} for one in gt[:-1]
    ]
    report = explained(matlab, tmp_path, pred, gt)
    causes = report.table("causes")
    assert (causes["cause"][0], causes["count"][0]) == ("format or scale", 19)
    mended = twinbench.evaluate("refcoco", pred, gt, box_scale="frame").metrics["acc@0.5"]
    assert causes["mended"][0] == pytest.approx(mended)
    assert "box_scale frame" in report.table("worst")["caption"][0]
    listed = [one["name"] for one in catalog.entry("refcoco").explain["causes"]]
    assert sorted(listed) == sorted([*FAULTS, "format or scale"])


def test_the_metric_follows_the_options(matlab, tmp_path):
    gt, pred = [{"bbox": [0, 0, 10, 10]}], [{"bbox": [0, 0, 10, 7]}]
    assert explained(matlab, tmp_path, pred, gt).table("causes")["cause"] == []
    options = {"thresholds": [0.75, 0.9], "protocol": "strict"}
    causes = explained(matlab, tmp_path, pred, gt, **options).table("causes")
    assert (causes["cause"], causes["metric"]) == (["too small"], ["acc@0.75"])


def test_without_boxes_only_a_truth_with_an_area_can_be_regained(matlab, tmp_path):
    gt = [{"bbox": [0, 0, 10, 10]}, {"bbox": [5, 5, 5, 5]}]
    causes = explained(matlab, tmp_path, [{"answer": ""}] * 2, gt).table("causes")
    assert (causes["cause"], causes["count"][0], causes["mended"][0]) == (["no box"], 2, 0.5)
