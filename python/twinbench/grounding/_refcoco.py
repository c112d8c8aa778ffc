"""Referring expressions: RefCOCO and RefCOCO+ (Yu et al.), RefCOCOg (Mao et al.) and their kin."""

from __future__ import annotations

from collections.abc import Sequence

from twinbench.core.run import Source
from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike


def evaluate_refcoco(
    pred: Source,
    gt: Source,
    *,
    box_format: str | None = None,
    box_scale: str | None = None,
    answer_rule: str | None = None,
    gt_box_format: str | None = None,
    overlap: str | None = None,
    thresholds: Sequence[float] | None = None,
    top_k: Sequence[int] | None = None,
    images_dir: PathLike | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score referring expressions: `twinbench.evaluate` with the options spelt out.

    `pred` is a file or list of records, each with ``boxes``, a ``bbox`` or a text ``answer``, or
    ``{id: record or answer}``. `gt` is a file or list of records, or MDETR's COCO JSON. Lists of
    files pair up as splits. By default, boxes are ``[x1, y1, x2, y2]`` in pixels from 0. An option
    left at None takes its default.
    """
    return evaluate("refcoco", **locals())
