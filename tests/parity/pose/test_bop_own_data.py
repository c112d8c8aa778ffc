"""The option derive, which works out what a user's own data lacks."""

import shutil

import numpy as np
import pytest

import twinbench
from naive import bop as naive
from naive.bop_inputs import crowded, image_of, plate, pose_of, save
from support.parity import assert_same_findings, assert_same_outcome, assert_same_refusal
from twinbench.engine.evaluation import Reading

OPTIONS = {"errors": "mssd", "derive": True}


def bare(folder, world):
    """Save only the poses, cameras, meshes and any depth."""
    pred, root = save(folder, world)
    for pattern in ("test_targets_*", "*/models_info.json", "*/*/scene_gt_info.json"):
        for file in [*root.glob(pattern)]:
            file.unlink()
    (root / "models_eval").rename(root / "models")
    return pred, root


def plates(poses, depth=None):
    return {
        "objects": {1: plate()},
        "images": {(1, k): image_of([(1, pose, 1)], depth) for k, pose in enumerate(poses)},
        "targets": [(1, k, 1, 1) for k in range(len(poses))],
        "rows": [(1, k, 1, 1, pose + pose_of(12) - pose_of(), 1) for k, pose in enumerate(poses)],
    }


def test_derived_files_equal_written_ones(matlab, tmp_path):
    world = plates([pose_of(), pose_of(50)])
    whole = twinbench.evaluate("bop", *save(tmp_path / "whole", world), **OPTIONS)
    files = bare(tmp_path / "bare", world)
    report = assert_same_outcome(matlab, "bop", *files, **OPTIONS)
    assert (report.signature, report.metrics) == (whole.signature, whole.metrics)
    assert report.metrics["ar_mssd"] == pytest.approx(0.8)  # 12 mm of a diameter of 100
    added = {note.code: note.count for note in report.notes if note not in whole.notes}
    assert added == {
        "derived-targets": 2,
        "assumed-visible": 2,
        "derived-models": 1,
        "derived-diameters": 1,
    }
    assert assert_same_findings(matlab, "bop", *files, **OPTIONS).problems == ()


@pytest.mark.parametrize(
    ("task", "backend"), [("localization", "native"), ("detection", "portable")]
)
def test_what_a_wall_or_the_frame_hides(matlab, tmp_path, task, backend):
    # A plate is 40 pixels wide. The wall hides all left of column 337, and the frame ends at 640.
    depth = np.full((480, 640), 2000, np.uint16)
    depth[:, :337] = 900
    poses = [pose_of(x) for x in (0, 2, 100, 660, 900, 9000)]
    files, given = bare(tmp_path, plates(poses, depth)), {"task": task, "backend": backend}
    report = assert_same_outcome(matlab, "bop", *files, **OPTIONS, **given)
    assert report.metrics["targets"] == 3
    scenes = Reading.of("bop", *files, OPTIONS | given).data.measured.truth.scenes
    shares = [3 / 40, 4 / 40, 1, 10 / 40, 0, 0]
    assert scenes.visibility.tolist() == (shares if task == "detection" else shares[1:4])


def test_visibility_equals_the_naive_renderers(matlab, tmp_path):
    world = crowded(0, images=2)
    files, given = bare(tmp_path, world), OPTIONS | {"task": "detection", "visib_gt_min": 0.5}
    expected = []
    for _, image in sorted(world["images"].items()):
        camera, depth = image["camera"] * [[1, 0, 1], [1, 1, 1], [1, 1, 1]], image["depth"] / 2
        (height, width), stretch = (
            depth.shape,
            np.linalg.norm(naive.rays(camera, depth.shape, 0), axis=2),
        )
        wide = camera + np.outer([width, height, 0], [0, 0, 1])
        for k, pose, _ in sorted(image["instances"], key=lambda each: each[0]):
            mesh = world["objects"][k]
            drawn = naive.render(mesh["points"], mesh["faces"], pose, wide, (3 * height, 3 * width))
            framed = drawn[height:-height, width:-width]
            visible = (framed > 0) & (((framed - depth) * stretch <= 15) | (depth == 0))
            expected.append(visible.sum() / max(np.count_nonzero(drawn), 1))
    reading = Reading.of("bop", *files, given | {"visib_gt_min": 0})
    assert reading.data.measured.truth.scenes.visibility == pytest.approx(expected)
    report = assert_same_outcome(matlab, "bop", *files, **given)
    assert 0 < report.metrics["targets"] == sum(share >= 0.5 for share in expected)


@pytest.mark.parametrize(
    "name",
    ["test_targets_bop19.json", "models_eval/models_info.json", "test/000001/scene_gt_info.json"],
)
def test_the_error_for_a_missing_file_names_the_option(matlab, tmp_path, name):
    pred, root = save(tmp_path, plates([pose_of()]))
    (root / name).unlink()
    error = assert_same_refusal(matlab, "bop", pred, root, "file:missing", errors="mssd")
    assert "option derive" in str(error)
    assert assert_same_outcome(matlab, "bop", pred, root, **OPTIONS).metrics["targets"] == 1


def test_instances_without_a_mesh_and_a_split_without_scenes(matlab, tmp_path):
    world = plates([pose_of()])
    world["images"][1, 0]["instances"].append((2, pose_of(), 1))
    pred, root = bare(tmp_path, world)
    report = assert_same_outcome(matlab, "bop", pred, root, **OPTIONS, task="detection")
    assert "unknown-instances" in {note.code for note in report.notes}
    assert_same_refusal(matlab, "bop", pred, root, "file:missing", **OPTIONS)
    shutil.rmtree(root / "test/000001")
    assert_same_refusal(matlab, "bop", pred, root, "bop:truth", **OPTIONS)
