"""BOP's AR and AP, from a data set's files to scores. Lengths are millimetres."""

from __future__ import annotations

import json
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

import twinbench
from twinbench import pose

POINTS = np.array([*product((-40, 40), (-30, 30), (-20, 20))])  # A box.
SIDES = [(0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)]
HALF_TURN = np.diag([-1, -1, 1, 1])
INFO = {"diameter": 107.7, "symmetries_discrete": [HALF_TURN.ravel().tolist()]}
CAMERA = [500, 0, 320, 0, 500, 240, 0, 0, 1]
TRUE_POSE = np.column_stack([np.eye(3), [0, 0, 800]])
IMAGES = range(1, 5)


def run(data_root: Path | None, folder: Path) -> None:
    """Write a data set in the empty `folder` and score poses on it. `data_root` is unused."""
    print("== BOP on a synthetic data set ==")
    write_data_set(folder)

    print("\n-- A half turn of a symmetric box is no error to MSSD")
    turned = TRUE_POSE @ HALF_TURN
    add = pose.add(POINTS, turned, TRUE_POSE)[0]
    mssd = pose.mssd(POINTS, turned, TRUE_POSE, pose.symmetries(INFO))[0]
    print(f"ADD is {add:g} mm and MSSD is {mssd:g} mm.")

    print("\n-- Score image by image; each estimate is 9 mm further to the side than the last")
    evaluator = twinbench.Evaluator("bop", folder, dataset="icbin")
    for image in IMAGES:
        estimate = turned.copy()  # Your model goes here.
        estimate[0, 3] += 9 * (image - 1)
        evaluator.update({(1, image): {"obj_id": [1], "score": [0.9], "pose": [estimate]}})
    report = evaluator.compute()
    for key in ("ar_vsd", "ar_mssd", "ar_mspd", "ar"):
        print(f"{key} is {report.metrics[key]:.6f}")
    print(report.signature)

    print("\n-- In detection every estimate counts; here a wrong one outranks each right one")
    misplaced = np.column_stack([np.eye(3), [200, 0, 800]])
    both = {"obj_id": [1, 1], "score": [0.9, 0.5], "pose": [misplaced, turned]}
    pred = {(1, image): both for image in IMAGES}
    report = pose.evaluate_bop(pred, folder, dataset="icbin", task="detection", derive=True)
    print(f"ap is {report.metrics['ap']:.6f}")
    print(pose.leaderboard_mean([report]).message)


def write_data_set(root: Path) -> None:
    """Write one scene in BOP's layout: the box in front of a wall that is 1 m away."""
    scene = root / "test" / "000001"
    (scene / "depth").mkdir(parents=True)
    (root / "models_eval").mkdir()
    instance = {"obj_id": 1, "cam_R_m2c": np.eye(3).ravel().tolist(), "cam_t_m2c": [0, 0, 800]}
    targets = [{"scene_id": 1, "im_id": k, "obj_id": 1, "inst_count": 1} for k in IMAGES]
    files = {
        root / "test_targets_bop19.json": targets,
        root / "models_eval" / "models_info.json": {1: INFO},
        scene / "scene_gt.json": {k: [instance] for k in IMAGES},
        scene / "scene_gt_info.json": {k: [{"visib_fract": 1}] for k in IMAGES},
        scene / "scene_camera.json": {k: {"cam_K": CAMERA, "depth_scale": 1} for k in IMAGES},
    }
    for path, content in files.items():
        path.write_text(json.dumps(content), encoding="utf-8")
    for k in IMAGES:
        Image.fromarray(np.full((480, 640), 1000, np.uint16)).save(scene / "depth" / f"{k:06}.png")

    lines = ["ply", "format ascii 1.0", "element vertex 8", *(f"property float {c}" for c in "xyz")]
    lines += ["element face 6", "property list uchar int vertex_indices", "end_header"]
    lines += [" ".join(map(str, row)) for row in [*POINTS, *((4, *side) for side in SIDES)]]
    (root / "models_eval" / "obj_000001.ply").write_text("\n".join(lines), encoding="utf-8")
