"""What a check of poses learns only by scoring them."""

import numpy as np
import pytest

from naive import bop_inputs, stereobj
from support.parity import assert_same_findings

POSE = np.column_stack([np.eye(3), [0, 0, 1]])


def stereobj_problems(matlab, folder, points, hits):
    """Check 100 frames, of which all but `hits` are off by half a metre or more."""
    truth = {("hammer", "a", f"{k:06}"): POSE for k in range(100)}
    root = stereobj.write_root(folder / "root", {"hammer": points}, truth)
    pred = {key: POSE.copy() for key in truth}
    for k, pose in enumerate([*pred.values()][hits:]):
        pose[:2, 3] = np.cos(k), np.sin(k)
    file = stereobj.write_json(folder / "pred.json", stereobj.nested(pred))
    findings = assert_same_findings(matlab, "stereobj", file, root)
    return {note.code: note.message for note in findings.problems}


@pytest.mark.parametrize(("hits", "is_noted"), [(1, True), (3, False)])
def test_next_to_nothing_in_percent(matlab, tmp_path, hits, is_noted):
    problems = stereobj_problems(matlab, tmp_path, np.eye(3) / 10, hits)
    assert ("every headline score is under 2." in problems.get("next-to-nothing", "")) == is_noted


def test_a_stereobj_model_in_millimetres(matlab, tmp_path):
    assert list(stereobj_problems(matlab, tmp_path, np.eye(3) * 100, 100)) == ["model-size"]


@pytest.mark.parametrize(("miss", "codes"), [(0, []), (400, ["next-to-nothing"])])
def test_bop_is_scored_without_depth_images(matlab, tmp_path, miss, codes):
    keys, pose_of = [(1, k) for k in range(12)], bop_inputs.pose_of
    world = {
        "objects": {1: bop_inputs.plate()},
        "images": {key: bop_inputs.image_of([(1, pose_of(), 1)]) for key in keys},
        "targets": [(*key, 1, 1) for key in keys],
        "rows": [(1, k, 1, 1, pose_of(miss * np.cos(k), miss * np.sin(k)), 1) for _, k in keys],
    }
    files = bop_inputs.save(tmp_path, world, "mine_icbin-test.csv")
    findings = assert_same_findings(matlab, "bop", *files, errors=None)
    assert [note.code for note in findings.problems + findings.notes] == codes
