"""OmniLabel (Schulter et al.): detection by category names and free-text descriptions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike


def evaluate_omnilabel(
    pred: PathLike | Sequence[Any] | Mapping[Any, Any],
    gt: PathLike | Mapping[str, Any],
    *,
    box_format: str | None = None,
    box_scale: str | None = None,
    images_dir: PathLike | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score OmniLabel detections: `twinbench.evaluate` with the options spelt out.

    Either side is a JSON file or its content, with boxes ``[x, y, width, height]`` in pixels from
    0. `pred` may also be ``{image_id: {"boxes": ..., "scores": ..., "labels": ...}}``, with (n, 4)
    boxes ``(x1, y1, x2, y2)`` and n description ids. An option left at None takes its default.
    """
    return evaluate("omnilabel", **locals())
