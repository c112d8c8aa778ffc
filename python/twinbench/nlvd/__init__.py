"""Natural-language visual detection on Visual Genome (Zhang et al., CVPR 2017)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.nlvd._dataset import NLVDDataset, nlvd_dataset
from twinbench.nlvd._toolbox_evaluation import eval_detection, eval_localization, nlvd_evaluation
from twinbench.nlvd._writer import NLVDTest, nlvd_test

__all__ = [
    "NLVDDataset",
    "NLVDTest",
    "eval_detection",
    "eval_localization",
    "evaluate_nlvd",
    "nlvd_dataset",
    "nlvd_evaluation",
    "nlvd_test",
]


def evaluate_nlvd(
    pred: PathLike | Mapping[Any, Mapping[Any, ArrayLike]],
    gt: PathLike | Mapping[str, Any],
    *,
    level: int | None = None,
    subset: str | None = None,
    ap_thresholds: Sequence[float] | None = None,
    acc_thresholds: Sequence[float] | None = None,
    ranks: Sequence[int] | None = None,
    box_format: str | None = None,
    box_scale: str | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score NLVD results: `twinbench.evaluate` with the options spelt out.

    `pred` is a result file, records in a JSON or JSON Lines file or in a list, or
    ``{image_id: {text_id: rows}}`` with (n, 5) rows ``[y1, x1, y2, x2, score]`` in 0-based,
    inclusive pixels. `gt` is the annotation folder, or a dict with ``im2rid`` and ``rid2r`` and,
    above level 0, ``level1`` or ``level2``. An option left at None takes its default.
    """
    return evaluate("nlvd", **locals())
