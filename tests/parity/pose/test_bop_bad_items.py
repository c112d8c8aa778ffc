"""One bad BOP estimate costs that estimate, alike in a file, in memory and in an Evaluator."""

import json
import os
import random

import numpy as np
import pytest

import twinbench
from naive.bop_inputs import crowded, image_of, plate, pose_of, save
from support.bridge import MatlabError
from support.parity import (
    assert_same_findings,
    assert_same_outcome,
    assert_same_refusal,
    assert_same_report,
)

ROW = "1,1,1,0.9,1 0 0 0 1 0 0 0 1,0 0 1000,0.25"
OTHER_IMAGE = ROW.replace("1,1,1", "1,2,1")
OPTIONS = {"dataset": "icbin", "errors": "mssd"}


@pytest.fixture
def files(tmp_path):
    """Two images with one plate each, where ROW and OTHER_IMAGE put it."""
    images = {(1, k): image_of([(1, pose_of(), 1)]) for k in (1, 2)}
    world = {"objects": {1: plate()}, "images": images, "targets": [(*k, 1, 1) for k in images]}
    return save(tmp_path, world | {"rows": []}, "a_icbin-test.csv")


def codes(notes):
    return {note.code: note.count for note in notes}


def scored(matlab, files, *lines, **options):
    files[0].write_text("\n".join(lines))
    return assert_same_outcome(matlab, "bop", *files, **OPTIONS, **options)


@pytest.mark.parametrize(
    ("old", "new", "words", "recall"),
    [  # The recall is 0.5 where the bad row keeps the first place of its target.
        ("0.9", "nan", "score is not a number", 0.5),
        ("0.9", "None", "score is not a number", 0.5),
        ("0.9", "0,9", "8 fields", 0.5),
        (" 1000,0.25", "", "6 fields", 0.5),
        ("0 0 1000", "0 0", "not 9 and 2", 0.5),
        ("0 0 1000", "[0 0 1000]", "brackets", 0.5),
        ("0.9,1 0", "0.1,x 0", "bare numbers", 1),
        ("1,1,1", "1,1.5,1", "ids", 1),
        (ROW, "Killed; \x00\x0cé", "1 field,", 1),
    ],
)
def test_a_bad_row(matlab, files, old, new, words, recall):
    report = scored(matlab, files, ROW.replace("0.9", "0.5"), ROW.replace(old, new), OTHER_IMAGE)
    assert (report.metrics["ar_mssd"], report.metrics["time_per_image"]) == (recall, 0.25)
    assert codes(report.notes).keys() - {"surplus-estimates"} == {"set-aside"}
    assert "line 2: " in report.notes[-1].message
    assert words in report.notes[-1].message
    assert codes(assert_same_findings(matlab, "bop", *files).problems) == {"twinbench:bop:line": 1}


@pytest.mark.parametrize("row", [ROW.replace("0.9", "nan"), ROW[:20]])
def test_a_lone_bad_row_scores_nothing(matlab, files, row):
    report = scored(matlab, files, row)
    assert (report.metrics["ar_mssd"], codes(report.notes)["set-aside"]) == (0, 1)


@pytest.mark.parametrize(
    "lines",
    [
        ["image,scene,object,score,R,t,time", ROW],
        [ROW.replace(" ", ","), OTHER_IMAGE.replace(" ", ",")],
        ['{"scene": 1}'],
    ],
)
def test_a_file_in_another_layout_is_refused(matlab, files, lines):
    files[0].write_text("\n".join(lines))
    assert "line 1: " in str(assert_same_refusal(matlab, "bop", *files, "bop:line"))
    assert not assert_same_findings(matlab, "bop", files[0]).fit


@pytest.mark.parametrize("seed", range(4))
def test_setting_aside_never_raises_a_score(tmp_path, seed):
    pred, root = save(tmp_path, crowded(seed))
    options = {"errors": "mssd", "max_sym_disc_step": 0.3}
    clean, lines = twinbench.evaluate("bop", pred, root, **options), pred.read_text().splitlines()
    for k in range(1, len(lines), 2):
        fields = lines[k].split(",")
        fields[3 + k % 3] = "?"
        pred.write_text("\n".join([*lines[:k], ",".join(fields), *lines[k + 1 :]]))
        report = twinbench.evaluate("bop", pred, root, **options)
        assert report.metrics["ar_mssd"] <= clean.metrics["ar_mssd"]


@pytest.mark.parametrize(("n_top", "count"), [(-1, 2), (0, None), (2, 1)])
def test_estimates_past_a_targets_places_are_counted(matlab, files, n_top, count):
    report = scored(matlab, files, ROW, ROW, ROW, OTHER_IMAGE, n_top=n_top)
    assert codes(report.notes).get("surplus-estimates") == count


@pytest.mark.parametrize(("times", "count"), [("-1 2", 1), ("-1 -1", None), ("nan inf", 2)])
def test_unknown_times_are_counted(matlab, files, times, count):
    rows = map(str.replace, (ROW, OTHER_IMAGE), ["0.25"] * 2, times.split())
    assert codes(scored(matlab, files, *rows).notes).get("unknown-time") == count


def in_memory(matlab, root, items):
    """Score images 1 and 2 at once and through an Evaluator, in both languages."""
    pred = {(1, k): item for k, item in enumerate(items, 1)}
    report = twinbench.evaluate("bop", pred, root, **OPTIONS)
    evaluator = twinbench.Evaluator("bop", root, **OPTIONS)
    evaluator.update(pred)
    expected = json.loads(report.to_json())
    assert json.loads(evaluator.compute().to_json()) == expected

    elements = [item | {"scene_id": 1, "im_id": k} for k, item in enumerate(items, 1)]
    code = "pred = [a{:}]; e = twinbench.Evaluator('bop', b{:}); e.update(pred);"
    matlab.run(code, a=elements, b=[root, *sum(OPTIONS.items(), ())])
    for call in ("twinbench.evaluate('bop', pred, b{:})", "e.compute()"):
        assert_same_report(expected, json.loads(matlab.get(f"twinbench.to_json({call})")))
    return report


GOOD = {"obj_id": 1, "score": 0.9, "pose": pose_of(), "time": 0.25}


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"score": np.nan}, "a score is NaN"),
        ({"score": True}, "array of numbers"),
        ({"obj_id": 1.5}, "not a whole number"),
        ({"obj_id": np.array([1, 2])}, "not 2, 1 and 1"),
        ({"pose": np.eye(3)}, "3 x 4"),
        ({"pose": np.vstack([pose_of(), [0, 0, 0, 1]]).T}, "last row"),
        ({"time": "0,5"}, "its time"),
    ],
)
def test_a_bad_image_in_memory(matlab, files, fault, words):
    report = in_memory(matlab, files[1], [GOOD | fault, GOOD])
    assert (report.metrics["ar_mssd"], codes(report.notes)["set-aside"]) == (0.5, 1)
    assert "Scene 1, image 1: " in report.notes[-1].message
    assert words in report.notes[-1].message


def test_memory_and_a_file_agree_on_a_bad_score(matlab, files):
    from_file = scored(matlab, files, ROW.replace("0.9", "nan"), OTHER_IMAGE)
    report = in_memory(matlab, files[1], [GOOD | {"score": np.nan}, GOOD])
    assert (report.metrics, codes(report.notes)) == (from_file.metrics, codes(from_file.notes))


def test_a_last_row_of_nan_is_no_pose(matlab, files):
    pose = np.vstack([pose_of(), [0, 0, 0, np.nan]])
    report = in_memory(matlab, files[1], [GOOD | {"pose": pose}, GOOD])
    assert (report.metrics["ar_mssd"], codes(report.notes)) == (0.5, {"nan-pose": 1})


def test_an_image_given_twice_is_noted(matlab, files):
    report = twinbench.evaluate("bop", {(1, 1): GOOD, ("1", "1"): GOOD}, files[1], **OPTIONS)
    assert codes(report.notes)["repeated-images"] == 1
    given = [GOOD | {"scene_id": "1", "im_id": 1}, files[1], *sum(OPTIONS.items(), ())]
    matlab.run("r = twinbench.evaluate('bop', [a{1}, a{1}], a{2:end});", a=given)
    assert_same_report(json.loads(report.to_json()), json.loads(matlab.get("twinbench.to_json(r)")))


@pytest.mark.parametrize("scene", [1.5, "1,0", True])
def test_an_image_without_ids_is_refused(matlab, files, scene):
    with pytest.raises(twinbench.InputError) as ours:
        twinbench.evaluate("bop", {(scene, 1): GOOD}, files[1], **OPTIONS)
    given = [GOOD | {"scene_id": scene, "im_id": 1}, files[1], *sum(OPTIONS.items(), ())]
    with pytest.raises(MatlabError) as theirs:
        matlab.run("twinbench.evaluate('bop', a{:});", a=given)
    assert ours.value.identifier == theirs.value.identifier == "twinbench:bop:estimates"


def test_damaged_rows_give_the_same_findings(matlab, files):
    rng, marks = random.Random(0), [*',,; \t\n"-.e0x\0\f', "nan", "inf", "é", ""]
    for _ in range(int(os.environ.get("TWINBENCH_MUTATIONS", "30"))):
        pieces = list("\n".join(rng.choices([ROW, OTHER_IMAGE], k=rng.randint(1, 3))))
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(pieces) + 1)
            pieces[start : start + rng.choice([0, 1, 9])] = [rng.choice(marks)]
        files[0].write_bytes("".join(pieces).encode())
        findings = assert_same_findings(matlab, "bop", files[0])
        assert json.loads(matlab.get("twinbench.to_json(findings)")) == json.loads(
            findings.to_json()
        )
