"""One bad pose costs its frame alone, and whatever is dropped or assumed is noted."""

import json

import numpy as np
import pytest

import twinbench
from naive import stereobj as naive
from support.parity import assert_same_outcome, assert_same_refusal, assert_same_report

POSE = np.column_stack([np.eye(3), [0, 0, 1]])
TRUTH = {("hammer", sequence, frame): POSE for sequence in "ab" for frame in "12"}


@pytest.fixture
def root(tmp_path):
    return naive.write_root(tmp_path / "root", {"hammer": np.eye(3) / 10}, TRUTH)


def counts(report):
    return {note.code: note.count for note in report.notes}


def test_a_file_keeps_its_sound_poses(matlab, tmp_path, root):
    content = naive.nested(TRUTH)
    content["pred"]["hammer"]["a"]["2"] = POSE.ravel().tolist()
    content["pred"]["hammer"]["b"] = content["pred"]["wrench"] = None
    pred = naive.write_json(tmp_path / "pred.json", content)
    report = assert_same_outcome(matlab, "stereobj", pred, root)
    assert report.metrics["mean/acc@0.1m"] == 100 / 4
    assert counts(report) == {"missing-frames": 3, "set-aside": 3}
    assert "hammer/a/2: a pose must be" in report.notes[-1].message
    with pytest.raises(twinbench.InputError, match="wrench is not an object"):
        twinbench.pose.write_submission(pred, tmp_path / "written.json")


def test_memory_keeps_its_sound_poses(matlab, root):
    pred = TRUTH | {("hammer", "a", "1"): POSE.T, ("hammer", "a", 3.5): POSE}
    report = twinbench.evaluate("stereobj", pred, root)
    assert report.metrics["mean/acc@0.1m"] == 100 * 3 / 4
    assert counts(report) == {"missing-frames": 1, "set-aside": 2}
    fields = "class", "sequence", "frame", "pose"
    records = [dict(zip(fields, (*key, pose), strict=True)) for key, pose in pred.items()]
    matlab.run("report = twinbench.evaluate('stereobj', [p{:}], root);", p=records, root=root)
    assert_same_report(
        json.loads(report.to_json()), json.loads(matlab.get("twinbench.to_json(report)"))
    )


@pytest.mark.parametrize("bad", [np.ma.masked_equal(POSE, 0), [list(row) for row in POSE > 0]])
def test_masked_and_boolean_entries_are_no_numbers(root, bad):
    pred = TRUTH | {("hammer", "a", "1"): bad}
    assert counts(twinbench.evaluate("stereobj", pred, root))["set-aside"] == 1


def test_an_evaluator_keeps_its_sound_poses(root):
    evaluator = twinbench.Evaluator("stereobj", root)
    evaluator.update({("hammer", "a", "1"): POSE.T})
    evaluator.update(dict(list(TRUTH.items())[1:]))
    assert evaluator.compute().metrics["mean/acc@0.1m"] == 100 * 3 / 4


@pytest.mark.parametrize(
    ("text", "repeats"),
    [
        ('"pred":{"hammer":{"a":{"1":P,"1":P},"a":{"2":P,"\\u0032" :P}}}', 2),
        ('"pred":{"hammer":{"b":{"1":P}},"hammer":{"a":{"1":P}}},"by":{"at":"9:30"}', 1),
        ('"cls_type":"hammer","pred":{"a":{"1":P,"1":P,"1":P}}', 2),
        ('"by":"{\\":","pred":{"hammer":{"a":{"1":P},"b":{"1":P}}}', None),
    ],
)
def test_repeated_names_are_counted(matlab, tmp_path, root, text, repeats):
    (pred := tmp_path / "pred.json").write_text("{" + text.replace("P", str(POSE.tolist())) + "}")
    assert (
        counts(assert_same_outcome(matlab, "stereobj", pred, root)).get("repeated-names") == repeats
    )


def test_what_is_assumed_is_noted(matlab, tmp_path):
    truth = {("mug", "a", "1"): POSE}
    root = naive.write_root(tmp_path, {}, truth)
    naive.write_root(root, {}, truth, "test")
    header = "".join(f"property float {axis}\n" for axis in "xyz")
    ply = f"ply\nformat ascii 1.0\nelement vertex 2\n{header}end_header\n0 0 0\n0 0 0.1\n"
    (root / "objects/mug.ply").write_text(ply)
    (root / "objects/mug.obj").write_text("v 0 0 0\n")
    content = {"cls_type": "mug", "pred": {"a": {"1": POSE.tolist()}}}
    pred = naive.write_json(tmp_path / "pred.json", content)
    report = assert_same_outcome(matlab, "stereobj", pred, root)
    assert counts(report) == {"assumed-asymmetric": 1, "assumed-split": 1, "two-meshes": 1}
    report = assert_same_outcome(matlab, "stereobj", pred, root, split="val", symmetric="none")
    assert counts(report) == {"two-meshes": 1}


def test_a_folder_of_submissions_is_told_to_merge(matlab, tmp_path, root):
    assert "merge" in str(assert_same_refusal(matlab, "stereobj", tmp_path, root, "file:missing"))
