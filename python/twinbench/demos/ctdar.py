"""cTDaR from boxes to scores. Rows and columns count from 0, as in the files."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

import twinbench
from twinbench.tables import write_ctdar


def run(data_root: Path | None, root: Path) -> None:
    """Write and score synthetic pages in the empty folder `root`; `data_root` is not used."""
    print("== cTDaR on synthetic pages ==")
    print("\n-- Write the ground truth and a toy system's results")
    write_ctdar(root / "gt", {f"page{n}": grid_tables(n, slip=0) for n in (1, 2, 3)})
    # Your model goes here. This one draws each row of cells further off than the last.
    paths = write_ctdar(root / "results", {f"page{n}": grid_tables(n, slip=4) for n in (1, 2, 3)})
    print(f"Wrote {len(paths)} pages, with 1, 2 and 3 tables.")

    print("\n-- Track A: find the tables")
    report = twinbench.evaluate("ctdar", root / "results", root / "gt", track="A")
    print(f"The weighted F1 is {report.metrics['wavg_f1']:.6f}.")

    print("\n-- Track B2: recognise their structure, under both protocols")
    for protocol in ("published", "strict"):
        report = twinbench.evaluate(
            "ctdar", root / "results", root / "gt", track="B2", protocol=protocol
        )
        print(report, end="\n\n")
    print(f"The strict weighted F1 is {report.metrics['wavg_f1']:.6f}.")


def grid_tables(count: int, slip: int) -> list[dict[str, Any]]:
    """Return tables of 4 by 3 cells, in which each row starts `slip` pixels further right."""
    row, col = np.divmod(np.arange(12), 3)
    tables = []
    for top in range(0, 200 * count, 200):
        x, y = 80 * col + slip * row, top + 30 * row
        cells, spans = np.column_stack([x, y, x + 80, y + 30]), np.column_stack([row, col])
        tables.append({"outline": [0, top, 240, top + 120], "cells": cells, "spans": spans})
    return tables
