"""6D object pose: the benchmarks, their submissions, and the measures for data of your own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from twinbench.engine.evaluation import evaluate as _evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.kit.own_poses import make_poses, read_model
from twinbench.kit.pose_errors import (
    mspd,
    mssd,
    projection_error,
    rotation_error,
    symmetries,
    translation_error,
    vsd,
)
from twinbench.kit.poses import add, adds, diameter, nearest
from twinbench.pose._leaderboard import LeaderboardMean, leaderboard_mean
from twinbench.scorers.stereobj.writing import merge_submissions, write_submission

__all__ = [
    "LeaderboardMean",
    "add",
    "adds",
    "diameter",
    "evaluate_bop",
    "evaluate_stereobj",
    "leaderboard_mean",
    "make_poses",
    "merge_submissions",
    "mspd",
    "mssd",
    "nearest",
    "projection_error",
    "read_model",
    "rotation_error",
    "symmetries",
    "translation_error",
    "vsd",
    "write_submission",
]


def evaluate_bop(
    pred: PathLike | Mapping[Any, Any],
    gt: PathLike,
    *,
    errors: Sequence[str] | None = None,
    dataset: str | None = None,
    split: str | None = None,
    split_type: str | None = None,
    targets_file: PathLike | None = None,
    n_top: int | None = None,
    visib_gt_min: float | None = None,
    max_sym_disc_step: float | None = None,
    im_width: int | None = None,
    vsd_delta: float | None = None,
    resample: str | None = None,
    scores_dir: PathLike | None = None,
    task: str | None = None,
    max_estimates: int | None = None,
    ycb_auc: bool | None = None,
    adi_objects: Sequence[int] | None = None,
    objects: Sequence[int] | None = None,
    derive: bool | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score poses on a BOP data set: `twinbench.evaluate` with the options spelt out.

    `pred` is a result CSV, or ``{(scene_id, im_id): {"obj_id": ..., "score": ..., "pose": ...}}``
    with N ids, N scores and (N, 3, 4) poses ``[R | t]`` from model to camera, in millimetres. `gt`
    is the data set's folder. An option left at None takes its default.
    """
    return _evaluate("bop", **locals())


def evaluate_stereobj(
    pred: PathLike | Mapping[Any, Any],
    gt: PathLike | Mapping[Any, Any],
    *,
    form: str | None = None,
    split: str | None = None,
    objects_dir: PathLike | None = None,
    models: Mapping[str, ArrayLike] | None = None,
    unit: str | None = None,
    labels_dir: PathLike | None = None,
    symmetric: Sequence[str] | None = None,
    max_points: int | None = None,
    ycb_auc: bool | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score StereOBJ-1M poses: `twinbench.evaluate` with the options spelt out.

    `pred` is a submission file, its content as a dict, or ``{(class, sequence, frame): pose}``.
    A pose is (3, 4), ``[R | t]`` from model to camera, in `unit`, by default metres. `gt` is any
    of these or the data set's root folder. `models` is ``{class: (N, 3) points}``, in place of
    `objects_dir`. An option left at None takes its default.
    """
    return _evaluate("stereobj", **locals())
