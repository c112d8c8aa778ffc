"""6D object pose: the benchmarks, their submissions, and the measures for data of your own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from twinbench._evaluate import evaluate as _evaluate
from twinbench._files import PathLike
from twinbench._report import Report
from twinbench.pose._measures import add, adds, diameter, nearest
from twinbench.pose._stereobj.writer import merge_submissions, write_submission

__all__ = [
    "add",
    "adds",
    "diameter",
    "evaluate_stereobj",
    "merge_submissions",
    "nearest",
    "write_submission",
]


def evaluate_stereobj(
    pred: PathLike | Mapping[Any, Any],
    gt: PathLike | Mapping[Any, Any],
    *,
    form: str | None = None,
    split: str | None = None,
    objects_dir: PathLike | None = None,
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
    A pose is (3, 4), ``[R | t]`` from model to camera, in metres. `gt` is any of these or the data
    set's root folder. An option left at None takes its default.
    """
    return _evaluate("stereobj", **locals())
