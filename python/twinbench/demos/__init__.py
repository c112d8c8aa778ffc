"""A tour of twinbench. Each section is a module that reads from top to bottom as a tutorial."""

from __future__ import annotations

import tempfile
from pathlib import Path

from twinbench.demos import (
    bop,
    coco,
    ctdar,
    doctables,
    html_tables,
    icdar13,
    nlvd,
    omnilabel,
    pose,
    refcoco,
    tablebank,
)

_SECTIONS = (
    nlvd,
    refcoco,
    omnilabel,
    pose,
    bop,
    icdar13,
    ctdar,
    tablebank,
    coco,
    html_tables,
    doctables,
)


def run(root: Path | None = None) -> None:
    """Run every section on the synthetic sample, or on the data in the toolbox folder `root`.

    Nothing is written outside a temporary folder.
    """
    for section in _SECTIONS:
        with tempfile.TemporaryDirectory(prefix="twinbench-demo-") as scratch:
            section.run(root, Path(scratch))
