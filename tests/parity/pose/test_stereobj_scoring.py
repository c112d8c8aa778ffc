"""The same reports, tables and refusals in both languages."""

import json
import shutil

import numpy as np
import pytest

import twinbench
from naive import stereobj as naive
from support import FIXTURES
from support.parity import (
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
    assert_same_tables,
)
from twinbench.demos import pose as demo

BARS = FIXTURES / "stereobj" / "bars"
POSE = "[[1,0,0,0],[0,1,0,0],[0,0,1,1]]"
SQUARE = POSE[:-1] + ",[0,0,0,1]]"


def merged(body, head='"split":"val",'):
    return "{" + head + '"pred":{' + body.replace("POSE", POSE) + "}}"


def one(pose="POSE", name="hammer", **head):
    return merged(f'"{name}":{{"s":{{"07":{pose}}}}}', **head)


def note_codes(matlab, pred, gt, **options):
    """Return the codes of the notes, once both languages have scored alike."""
    report = assert_same_outcome(matlab, "stereobj", pred, gt, tolerance=1e-6, **options)
    assert_same_tables(matlab, report, ["frames", "classes"], 1e-9)
    return [note.code for note in report.notes]


def assert_gives(matlab, pred, gt, expected, **options):
    """Check for `expected`: the cause of a refusal, or a list of the notes' codes."""
    if isinstance(expected, str):
        assert_same_refusal(matlab, "stereobj", pred, gt, expected, **options)
    else:
        assert note_codes(matlab, pred, gt, **options) == expected


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"protocol": "strict", "ycb_auc": True},
        {"max_points": 0, "symmetric": "none"},
        {"max_points": 7, "symmetric": "wrench,microplate,hammer"},
    ],
)
@pytest.mark.parametrize("only", [None, "wrench"])
def test_random_submissions(matlab, tmp_path, options, only):
    models, pred, gt = naive.random_case(len(str(options)))
    root = naive.write_root(tmp_path / "a root [1]", models, gt)
    pred_file = naive.write_json(tmp_path / "pred.json", naive.nested(pred, only=only))
    for truth in (root, naive.write_json(tmp_path / "gt.json", naive.nested(gt))):
        note_codes(matlab, pred_file, truth, objects_dir=root / "objects", **options)


def test_poses_in_memory(matlab, tmp_path):
    models, pred, gt = naive.random_case(1)
    first, second, *_ = pred
    pred |= {first: None, second: np.vstack([pred[second], [0, 0, 0, 1]])}
    objects = naive.write_models(tmp_path, models)
    records = [
        [dict(zip(("class", "sequence", "frame", "pose"), (*k, v), strict=True)) for k, v in items]
        for items in ([(first, np.eye(4)), *pred.items()], gt.items())
    ]
    code = "report = twinbench.evaluate('stereobj', [p{:}], [g{:}], 'objects_dir', folder);"
    matlab.run(code, p=records[0], g=records[1], folder=objects)
    report = twinbench.evaluate("stereobj", pred, gt, objects_dir=objects)
    twin = json.loads(matlab.get("twinbench.to_json(report)"))
    # Only a struct array can name a frame twice.
    assert twin["notes"].pop()["code"] == "repeated-names"
    assert_same_report(json.loads(report.to_json()), twin, 1e-6)


TWO_CLASSES = merged('"hammer":{"s":{"07":POSE}},"tube_rack_1.5_2_ml":{"s":{"07":POSE}}')
EXTRAS = merged('"x":{"s":{"07":POSE}},"hammer":{"é":{"1":POSE},"s":{"7":POSE,"07":POSE},"e":{}}')
SINGLE = merged('"s":{"07":POSE}', '"cls_type":"hammer","split":"test",')
ALL_NULL = ["missing-frames", "missing-classes", "pose-shape"]
SET_ASIDE = ["missing-frames", "missing-classes", "set-aside"]


@pytest.mark.parametrize(
    ("pred", "gt", "options", "expected"),
    [
        (one(), one(), {}, []),
        ("\ufeff" + one().replace(":", ":\r\n"), one(SQUARE), {}, ["saved-form"]),
        (one('null,"07":POSE'), one(), {}, ["repeated-names"]),
        (one("null"), one(), {}, ALL_NULL),
        (one(SQUARE), one(), {}, ["pose-shape"]),
        (one(json.dumps([[np.nan] * 4] * 4)), one(), {}, ["nan-pose", "pose-shape"]),
        (one(POSE.replace("1]]", "-Infinity]]")), one(), {}, ["nan-pose"]),
        (one(POSE.replace("[[1", "[[-1")), one(), {}, ["non-rigid"]),
        (one(POSE.replace("1]]", "1000]]")), one(), {}, ["millimetres"]),
        (one(POSE.replace("1", "1e300")), one(), {"symmetric": "all"}, ["non-rigid"]),
        (one(head=""), one(), {}, ["no-split"]),
        (one(), one(head=""), {}, []),
        (one(), TWO_CLASSES, {}, ["missing-frames", "missing-classes"]),
        (one(), TWO_CLASSES, {"form": "single"}, []),
        (EXTRAS, one(), {}, ["silent-extras"]),
        (SINGLE, one(), {}, ["other-split"]),
        (SINGLE, one(), {"form": "merged"}, "stereobj:split"),
        (one(), one(), {"split": "test"}, "stereobj:split"),
        (TWO_CLASSES, one(), {"form": "single"}, "stereobj:form"),
        (SINGLE, one(name="wrench"), {}, "stereobj:noMatch"),
        (one().replace("07", "7"), one(), {}, "stereobj:noMatch"),
        (merged(""), one(), {}, "stereobj:noMatch"),
        (merged('"hammer":{}'), one(), {}, "stereobj:noMatch"),
        (one(), merged(""), {}, "stereobj:noFrames"),
        (one(), merged('"hammer":{"s":{"07":POSE}},"wrench":{"s":{}}'), {}, "stereobj:noFrames"),
        (one(), one("null"), {}, "stereobj:pose"),
        (one(), one("[1,2,3]"), {}, "stereobj:pose"),
        (one("[1,2,3]"), one(), {}, SET_ASIDE),
        (one("[]"), one(), {}, SET_ASIDE),
        (one('{"R":1}'), one(), {}, SET_ASIDE),
        (one(POSE.replace("1]]", "true]]")), one(), {}, SET_ASIDE),
        (one(POSE.replace("1]]", '"1"]]')), one(), {}, SET_ASIDE),
        (one(POSE.replace("1]]", "null]]")), one(), {}, SET_ASIDE),
        (one(SQUARE.replace("[0,0,0,1]", "[0,0,1,1]")), one(), {}, SET_ASIDE),
        (one(SQUARE.replace("[0,0,0,1]", "[1e-17,0,0,1]")), one(), {}, ["pose-shape"]),
        ("[]", one(), {}, "stereobj:layout"),
        (merged('"s":{"07":POSE}'), one(), {}, "stereobj:layout"),
        (one(head='"split":3,'), one(), {}, "stereobj:layout"),
        (one(head='"cls_type":null,'), one(), {}, "stereobj:layout"),
        (one(name="mean"), one(name="mean"), {}, "stereobj:name"),
        (one(name="../bars/hammer"), one(name="../bars/hammer"), {}, "stereobj:name"),
        (one(name=""), one(name=""), {}, "stereobj:name"),
        (one(name="wrench"), one(name="wrench"), {}, "file:missing"),
        (one(), one(), {"symmetric": "hamer"}, "options:value"),
        (one(), one(), {"objects_dir": None}, "stereobj:objects"),
    ],
    ids=lambda value: "" if isinstance(value, dict) or "{" in str(value) else str(value),
)
def test_odd_files(matlab, tmp_path, pred, gt, options, expected):
    files = tmp_path / "pred.json", tmp_path / "gt.json"
    for file, text in zip(files, (pred, gt), strict=True):
        file.write_bytes(text.encode())
    assert_gives(matlab, *files, expected, **{"objects_dir": BARS} | options)


LABEL = '{"class":{"1":"hammer"},"rt":{"1":{"R":[[1,0,0],[0,1,0],[0,0,1]],"t":[0,0,1]}}}'
LABEL_FILE, SPLIT_FILE = "a/000001_rt_label.json", "split/test_hammer.json"


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (LABEL_FILE, LABEL.replace('"t":[0,0,1]', '"t":[[0],[0],[1.]]'), ["lenient-json"]),
        (LABEL_FILE, "\ufeff" + LABEL, ["saved-form"]),
        (LABEL_FILE, None, "file:missing"),
        (LABEL_FILE, "", "file:json"),
        (LABEL_FILE, f"{LABEL},{LABEL}", "file:json"),
        (LABEL_FILE, "[]", "stereobj:label"),
        (LABEL_FILE, LABEL.replace("hammer", "wrench"), "stereobj:label"),
        (LABEL_FILE, LABEL.replace('"rt":{"1"', '"rt":{"2"'), "stereobj:label"),
        (LABEL_FILE, LABEL.replace("[0,0,1]}", "[0,0]}"), "stereobj:label"),
        (LABEL_FILE, LABEL.replace("[0,0,1]}", "[0,0,NaN]}"), "stereobj:pose"),
        (SPLIT_FILE, '{"a":["000001"]}', ["first-instance"]),
        (SPLIT_FILE, None, "file:missing"),
        (SPLIT_FILE, "{}", "stereobj:noFrames"),
        (SPLIT_FILE, '{"a":[1]}', "stereobj:layout"),
        (SPLIT_FILE, '{"a":["000001","000001"]}', "stereobj:layout"),
        (SPLIT_FILE, '{"../root/a":["000001"]}', "stereobj:name"),
    ],
)
def test_odd_roots(matlab, tmp_path, name, text, expected):
    root = shutil.copytree(FIXTURES / "stereobj/single-class/root", tmp_path / "root")
    (root / SPLIT_FILE).write_text('{"a":["000001"]}')
    (root / name).unlink()
    if text is not None:
        (root / name).write_bytes(text.encode())
    pred = tmp_path / "pred.json"
    pred.write_text(merged('"a":{"000001":POSE}', '"cls_type":"hammer","split":"test",'))
    assert_gives(matlab, pred, root, expected)


def test_the_demo_prints_the_same(matlab, tmp_path, capsys):
    demo.run(None, tmp_path / "py")
    printed = matlab.run("twinbench.demos.pose('', folder);", folder=tmp_path / "m")
    python = capsys.readouterr().out
    assert "Point 1394 " in python
    assert printed.splitlines() == python.replace("Point 1394 ", "Point 1395 ").splitlines()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("0 0 0 0 0 1\n1 0 0 0 0 1\n", "model-columns"),
        ("2 0 0\n0 0 0 0 0 1\n1 0 0 0 0 1\n", "model-columns"),
        ("0 0\n1 0\n1 1\n", "model-columns"),
        ("x,y,z\n0,0,0\n1,0,0\n", "model-text"),
    ],
)
def test_xyz_comes_first_and_odd_lines_are_noted(matlab, tmp_path, text, note):
    (tmp_path / "hammer.xyz").write_text(text)
    (tmp_path / "hammer.obj").write_text("v 0 0 0\n")
    (file := tmp_path / "poses.json").write_text(one())
    assert note_codes(matlab, file, file, objects_dir=tmp_path) == [note]
