"""Checks, mix-ups, limits and batches, alike in both languages."""

import json
import pickle
import shutil

import numpy as np
import pytest

import twinbench
from naive import stereobj as naive
from support.capped import capped_outcomes
from support.parity import assert_same_findings, assert_same_outcome, assert_same_report
from twinbench.core import catalog

CLASSES = ("hammer", "microplate")
KEYS = [(name, f"scene_{k // 20}", f"{k % 20:06}") for name in CLASSES for k in range(60)]
PRED, GT = naive.random_poses(np.random.default_rng(0), len(KEYS))
MODELS = {name: naive.random_model(np.random.default_rng(1), 30) for name in CLASSES}


@pytest.fixture
def root(tmp_path):
    return naive.write_root(tmp_path / "root", MODELS, dict(zip(KEYS, GT, strict=True)))


def saved(path, poses, keys=KEYS, **form):
    return naive.write_json(path, naive.nested(dict(zip(keys, poses, strict=True)), **form))


def counts(notes):
    return {note.code.removeprefix("twinbench:"): note.count for note in notes}


def transposed(poses):
    return np.dstack([poses[:, :, :3].swapaxes(1, 2), poses[:, :, 3]])


def inverted(poses):
    return np.array([np.linalg.inv(np.vstack([pose, [0, 0, 0, 1]]))[:3] for pose in poses])


def in_millimetres(poses):
    return poses * [1, 1, 1, 1000]


@pytest.mark.parametrize("spoilt", [120, 60], ids=["all", "one class"])
@pytest.mark.parametrize(
    ("mix_up", "code"),
    [
        (transposed, "transposed-rotation"),
        (inverted, "inverted-pose"),
        (in_millimetres, "millimetres"),
    ],
)
def test_a_mix_up_is_named_with_its_count(matlab, tmp_path, root, mix_up, code, spoilt):
    pred = saved(tmp_path / "pred.json", [*mix_up(GT[:spoilt]), *GT[spoilt:]])
    assert counts(assert_same_findings(matlab, "stereobj", pred, root).problems) == {code: spoilt}
    report = assert_same_outcome(matlab, "stereobj", pred, root, tolerance=1e-6)
    assert counts(note for note in report.notes if note.code != "next-to-nothing") == {code: spoilt}
    noisy = saved(tmp_path / "noisy.json", mix_up(PRED))
    assert list(counts(assert_same_findings(matlab, "stereobj", noisy, root).problems)) == [code]


def test_a_sound_submission_is_fit_however_weak(matlab, tmp_path):
    unrelated = naive.random_poses(np.random.default_rng(2), len(KEYS))[0]
    still = np.repeat(GT[::20], 20, axis=0)
    constant = np.repeat(transposed(GT[:1]), len(KEYS), axis=0)
    identity = np.tile(np.eye(3, 4), (len(KEYS), 1, 1))
    for true_poses in (GT, still):
        gt = saved(tmp_path / "gt.json", true_poses)
        for poses in (PRED, true_poses, unrelated, constant, identity):
            pred = saved(tmp_path / "pred.json", poses)
            findings = assert_same_findings(matlab, "stereobj", pred, gt)
            assert (findings.fit, counts(findings.notes)) == (True, {"not-scored": 1})
            assert findings.coverage == {"unit": "frame", "answered": 120, "total": 120}
            assert assert_same_findings(matlab, "stereobj", pred).fit


def test_frames_without_their_zeros(matlab, tmp_path, root):
    keys = [(*KEYS[0][:2], "0"), (*KEYS[1][:2], "1.0"), (*KEYS[2][:2], "77"), *KEYS[3:]]
    pred = saved(tmp_path / "pred.json", PRED, keys)
    findings = assert_same_findings(matlab, "stereobj", pred, root)
    assert counts(findings.problems) == {"missing-frames": 3, "frame-padding": 2}
    assert "hammer/scene_0/000000 is given as 0." in str(findings)
    assert counts(assert_same_findings(matlab, "stereobj", pred).notes)["short-frames"] == 2

    saved(pred, PRED, [(*key[:2], str(int(key[2]))) for key in KEYS])
    findings = assert_same_findings(matlab, "stereobj", pred, root)
    assert counts(findings.problems) == {"stereobj:noMatch": 1}
    assert "leading zeros" in str(findings)


def test_what_shows_without_labels(matlab, tmp_path):
    keys = [("Hammer", *KEYS[0][1:]), *KEYS[1:]]
    pred = saved(tmp_path / "pred.json", in_millimetres(PRED), keys)
    findings = assert_same_findings(matlab, "stereobj", pred, split="test")
    assert counts(findings.problems) == {"millimetres": 120, "other-split": 1}
    assert counts(findings.notes) == {"unknown-classes": 1, "absent-classes": 16}
    findings = assert_same_findings(matlab, "stereobj", saved(pred, PRED[:1], KEYS[:1]))
    assert findings.coverage == {"unit": "frame", "answered": 1, "total": None}
    assert not assert_same_findings(matlab, "stereobj", saved(pred, [], [])).fit


def test_every_faulty_item_is_listed(matlab, tmp_path, root):
    content = naive.nested(dict(zip(KEYS, [*PRED[:25, :2], *PRED[25:]], strict=True)))
    content["pred"]["microplate"] |= {"scene_0": [], "scene_1": 5}
    content["pred"]["wrench"] = None
    pred = naive.write_json(tmp_path / "pred.json", content)
    faults = {"stereobj:layout": 3, "stereobj:pose": 25}
    assert counts(assert_same_findings(matlab, "stereobj", pred).problems) == faults
    findings = assert_same_findings(matlab, "stereobj", pred, root)
    assert counts(findings.problems) == faults | {"missing-frames": 25 + 40}
    assert "and 5 more" in str(findings)


@pytest.mark.parametrize("only", [None, "microplate"])
def test_merged_evaluators_equal_the_files(matlab, tmp_path, root, only):
    options = {"symmetric": "hammer", "form": "single" if only else "merged"}
    pred = saved(tmp_path / "pred.json", PRED, only=only)
    expected = json.loads(twinbench.evaluate("stereobj", pred, root, **options).to_json())
    items = [item for item in zip(KEYS, PRED, strict=True) if only in (None, item[0][0])]
    batches = items[29:], items[:30]

    evaluators = [twinbench.Evaluator("stereobj", root, **options) for _ in batches]
    make = "twinbench.Evaluator('stereobj', root, 'symmetric', 'hammer', 'form', form)"
    matlab.run(f"a = {make}; b = {make};", root=root, form=options["form"])
    shutil.rmtree(root)
    fields = ("class", "sequence", "frame", "pose")
    for name, evaluator, batch in zip("ab", evaluators, batches, strict=True):
        evaluator.update(dict(batch))
        records = [dict(zip(fields, (*key, pose), strict=True)) for key, pose in batch]
        matlab.run(f"{name}.update([records{{:}}]);", records=records)
    evaluators[0].merge(pickle.loads(pickle.dumps(evaluators[1])))
    matlab.run("a.merge(b); text = twinbench.to_json(a.compute());")
    assert json.loads(evaluators[0].compute().to_json()) == expected
    assert_same_report(expected, json.loads(matlab.get("text")), 1e-6)


def test_a_model_past_the_limit_is_refused(tmp_path, root):
    count = catalog.limit("model_points", "stereobj") + 1
    (root / "objects" / "hammer.xyz").write_text("0 0 1\n" * count)
    outcomes = capped_outcomes("stereobj", saved(tmp_path / "pred.json", PRED), root)
    assert outcomes == ("twinbench:limit:points",) * 2
