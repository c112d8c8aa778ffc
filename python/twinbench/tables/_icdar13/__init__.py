"""The ICDAR 2013 Table Competition (Göbel, Hassan, Oro and Orsi): regions and structure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.formats.files import PathLike
from twinbench.scorers.icdar13.writing import pixels_to_points, write_glyphs, write_icdar13

__all__ = ["evaluate_icdar13", "pixels_to_points", "write_glyphs", "write_icdar13"]


def evaluate_icdar13(
    pred: PathLike | Mapping[str, Any],
    gt: PathLike | Mapping[str, Any],
    *,
    task: str | None = None,
    split: str | None = None,
    documents: Sequence[str] | None = None,
    ignore_chars: int | None = None,
    across_pages: bool | None = None,
    glyphs_dir: PathLike | None = None,
    protocol: str | None = None,
    backend: str | None = None,
    threads: int | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
) -> Report:
    """Score ICDAR 2013 results: `twinbench.evaluate` with the options spelt out.

    `pred` is a folder or an archive of result files, and `gt` the data set's folder. Either may
    instead be a dict by document name, as `write_icdar13` takes it: pages count from 1, and boxes
    are in points from the lower left. Regions in a `gt` dict need `glyphs_dir`. An option left at
    None takes its default.
    """
    return evaluate("icdar13", **locals())
