"""Box AP and AR as COCO (Lin et al.) defines them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike


def evaluate_coco(
    pred: PathLike | Sequence[Any] | Mapping[Any, Any],
    gt: PathLike | Mapping[str, Any],
    *,
    categories: str | Sequence[str] | None = None,
    max_dets: str | Sequence[int] | None = None,
    names_file: PathLike | None = None,
    box_format: str | None = None,
    box_scale: str | None = None,
    images_dir: PathLike | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score detections by COCO's AP and AR: `twinbench.evaluate` with the options spelt out.

    Either side is COCO JSON, its content, or a folder of VOC or YOLO files. `pred` may also be
    ``{image_id: {"boxes": ..., "scores": ..., "labels": ...}}``, with (n, 4) boxes
    ``(x1, y1, x2, y2)`` in pixels from 0 and category ids or names as labels. An option left at
    None takes its default.
    """
    return evaluate("coco", **locals())
