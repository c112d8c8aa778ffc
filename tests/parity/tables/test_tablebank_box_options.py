"""TableBank's options box_format and box_scale, and the notes that name their values."""

import re

import numpy as np
import pytest

import twinbench
from naive import tablebank
from speed import box_mixup_trials as trials
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal

SCENE = trials.scene(np.random.default_rng(0), 25, "pages", "known")
SIDES = np.tile(SCENE.size, 2)
GRIDS = {"pixels": SIDES, "unit": 1, "thousand": 1000, "frame": np.array([400, 300, 400, 300])}


def records(bboxes, **more):
    pairs = zip(SCENE.item.tolist(), bboxes.tolist(), strict=True)
    return [{"image_id": page, "bbox": bbox, "score": 1, **more} for page, bbox in pairs]


def truth(has_sizes=True):
    pages = dict(zip(SCENE.item.tolist(), (SCENE.size * has_sizes).tolist(), strict=True))
    images = [{"id": page, "width": w, "height": h} for page, (w, h) in pages.items()]
    return {"images": images, "annotations": records(trials.FORMATS["xywh"](SCENE.true))}


def written(box_format, box_scale):
    return trials.FORMATS[box_format](SCENE.true / SIDES * GRIDS[box_scale])


@pytest.mark.parametrize(
    ("box_format", "box_scale", "given"),
    [
        ("xyxy", "pixels", {}),
        ("yxyx", "thousand", {}),
        ("cxcywh", "unit", {}),
        ("xyxy", "frame", {}),
        ("xywh", "pixels", {"box_format": "xyxy"}),
        ("xyxy", "thousand", {"box_format": "xyxy", "box_scale": "unit"}),
    ],
)
def test_the_values_that_a_note_names_mend_the_input(
    matlab, tmp_path, box_format, box_scale, given
):
    pred = records(written(box_format, box_scale), frame=[400, 300])
    files = tablebank.save(tmp_path, pred=pred, gt=truth())
    problems = assert_same_findings(matlab, "tablebank", *files, **given).problems
    said = " ".join(note.message for note in problems)
    assert set(re.findall(r"box_format to (\w+) and box_scale to (\w+)", said)) == {
        (box_format, box_scale)
    }
    options = {"box_format": box_format, "box_scale": box_scale}
    assert assert_same_findings(matlab, "tablebank", *files, **options).fit
    report = assert_same_outcome(matlab, "tablebank", *files, **options)
    assert report.metrics["f1"] > 0.99
    assert f"box_format:{box_format}" in report.signature


def test_unused_options_are_not_cited_and_arrays_take_them_too():
    pred = {}
    for page, box in zip(SCENE.item.tolist(), written("cxcywh", "unit"), strict=True):
        pred[page] = {"boxes": [box], "scores": [1]}
    assert "box_" not in twinbench.evaluate("tablebank", pred, truth()).signature
    report = twinbench.evaluate("tablebank", pred, truth(), box_format="cxcywh", box_scale="unit")
    assert report.metrics["f1"] > 0.99


def test_a_size_comes_from_the_record_where_the_truth_has_none(matlab, tmp_path):
    pred = records(written("xywh", "unit"))
    files = tablebank.save(tmp_path, pred=pred, gt=truth(has_sizes=False))
    assert_same_refusal(matlab, "tablebank", *files, "tablebank:size", box_scale="unit")
    assert assert_same_findings(matlab, "tablebank", files[0], box_scale="unit").fit
    for one, size in zip(pred[1:], SCENE.size[1:].tolist(), strict=True):
        one["image_size"] = size
    pred[1]["image_size"] = [1e300, 1e300]
    files = tablebank.save(tmp_path, pred=pred, gt=truth(has_sizes=False))
    report = assert_same_outcome(matlab, "tablebank", *files, box_scale="unit", protocol="strict")
    assert [(note.code, note.count) for note in report.notes][-1] == ("set-aside", 2)
    assert report.metrics["f1"] == pytest.approx(23 / 25, abs=0.005)
