"""The demos. Each is a module that reads from top to bottom as a tutorial."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from twinbench.core.options import one_of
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
    tour,
)

SECTIONS = {
    "nlvd": nlvd,
    "refcoco": refcoco,
    "omnilabel": omnilabel,
    "stereobj": pose,
    "bop": bop,
    "icdar13": icdar13,
    "ctdar": ctdar,
    "tablebank": tablebank,
    "coco": coco,
    "teds": html_tables,
    "grits": html_tables,
    "doctables": doctables,
}


def run(names: Sequence[str], root: Path | None = None) -> None:
    """Run the demos of the named benchmarks or, with no name, the tour.

    NLVD's uses the data in the toolbox folder `root`, if one is given. Nothing is written outside a
    temporary folder.
    """
    sections = [SECTIONS[one_of("demo", name, [*SECTIONS])] for name in names]
    for section in dict.fromkeys(sections or [tour]):
        with tempfile.TemporaryDirectory(prefix="twinbench-demo-") as scratch:
            section.run(root, Path(scratch))
