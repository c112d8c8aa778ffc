"""6D pose from a submission to scores. Lengths are metres, and indices are 0-based."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import twinbench
from twinbench.pose import add, adds, diameter, merge_submissions, nearest, write_submission

CLASSES = ("hammer", "tube_rack_1.5_2_ml")  # The benchmark counts the second as symmetric.
FRAMES = 20


def run(data_root: Path | None, folder: Path) -> None:
    """Make synthetic poses in the empty `folder` and score them. `data_root` is not used."""
    print("== 6D pose on synthetic data ==")
    points = lattice()
    (folder / "objects").mkdir(parents=True)
    for name in CLASSES:
        np.savetxt(folder / "objects" / f"{name}.xyz", points, "%.3f")
    truth = {(name, "bench", f"{k:06}"): true_pose(k) for name in CLASSES for k in range(FRAMES)}
    write_submission(truth, folder / "gt.json", split="val")

    print("\n-- Measure one pose")
    pred, gt = pose(np.pi, [0, 0, 0.6]), pose(0, [0, 0, 0.6])
    print(f"The model has {len(points)} points and is {diameter(points):.4f} m across.")
    print(f"Half a turn costs {add(points, pred, gt)[0]:.4f} m by ADD,", end=" ")
    print(f"and {adds(points, pred, gt)[0]:.4f} m by ADD-S.")
    index, distance = nearest(points, [[0.1, 0.1, 0.1]])
    print(f"Point {index[0]} is the nearest to (0.1, 0.1, 0.1), at {distance[0]:.4f} m.")

    print("\n-- Write a file for each class, and merge them for EvalAI")
    for name in CLASSES:
        poses = {(name, "bench", f"{k:06}"): toy_estimator(k) for k in range(FRAMES - 1)}
        write_submission(poses, folder / "classes" / f"{name}.json", split="val", form="single")
    absent = merge_submissions(folder / "classes", folder / "merged.json")
    print(f"{len(absent)} of the benchmark's classes are absent, such as {absent[0]}.")

    print("\n-- Get a report to cite, under both protocols")
    for protocol in ("published", "strict"):
        report = twinbench.evaluate(
            "stereobj",
            folder / "merged.json",
            folder / "gt.json",
            objects_dir=folder / "objects",
            protocol=protocol,
        )
        print(report, end="\n\n")
    frames = report.table("frames")
    print(f"The {frames['class'][1]} is {frames['error'][1]:.6f} m off in {frames['frame'][1]}.")
    print(f"Strict mean/auc@0.1m is {report.metrics['mean/auc@0.1m']:.4f}.")


def toy_estimator(frame: int) -> NDArray[np.float64]:
    """Return a (3, 4) pose ``[R | t]`` from model to camera.

    Your model goes here. This one sees no pixels: it cheats by disturbing the true pose, and
    turns every fifth frame back to front.
    """
    angle = 0.3 * frame + 0.05 * np.sin(frame) + np.pi * (frame % 5 == 4)
    return pose(angle, [0.01 * frame + 0.004 * np.cos(frame), 0, 0.6 + 0.001 * frame])


def true_pose(frame: int) -> NDArray[np.float64]:
    """The object spins as it slides to the right."""
    return pose(0.3 * frame, [0.01 * frame, 0, 0.6])


def pose(angle: float, translation: list[float]) -> NDArray[np.float64]:
    """Return a turn about the z axis, followed by a translation."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.column_stack([[[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]], translation])


def lattice() -> NDArray[np.float64]:
    """Return a block of 31 x 9 x 5 points, 5 mm apart and sorted along x."""
    return np.asarray(np.mgrid[-15:16, -4:5, -2:3].reshape(3, -1).T * 0.005)
