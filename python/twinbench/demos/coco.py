"""COCO's AP for a table detector. A model's boxes are (x1, y1, x2, y2) in pixels from 0."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

import twinbench

PAGES = 6


def run(data_root: Path | None, folder: Path) -> None:
    """Write VOC labels in the empty `folder`, and score a toy detector. `data_root` is unused."""
    print("== COCO's AP on synthetic pages ==")
    write_labels(folder)

    print("\n-- Score a detector page by page, as in a validation loop")
    evaluator = twinbench.Evaluator("coco", folder)
    for page in range(PAGES):
        evaluator.update({f"page{page}": toy_detector(page)})
    published = evaluator.compute()
    print(published)

    print("\n-- Under strict, the first true box of a VOC folder can be found too")
    before, after = published.metrics["ap"], evaluator.compute("strict").metrics["ap"]
    print(f"AP goes from {before:.6f} to {after:.6f}.")


def toy_detector(page: int) -> dict[str, Any]:
    """Your model goes here; this one grows less sure and less exact with each page."""
    boxes = np.array([true_box(page), [20, 500, 200, 560]])
    boxes[:, 2] += 15 * page
    return {"boxes": boxes, "scores": [0.9 - page / 10, 0.55 - page / 100], "labels": ["table"] * 2}


def true_box(page: int) -> list[int]:
    """Return the one table of a page."""
    return [40, 60 + 10 * page, 360, 300]


def write_labels(folder: Path) -> None:
    """Write a file for each page, as PubTables-1M has them."""
    folder.mkdir(parents=True, exist_ok=True)
    corners = "<xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax>"
    for page in range(PAGES):
        table = f"<name>table</name><bndbox>{corners.format(*true_box(page))}</bndbox>"
        (folder / f"page{page}.xml").write_text(
            f"<annotation><object>{table}</object></annotation>"
        )
