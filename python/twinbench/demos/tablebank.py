"""Table detection from a model to scores. Boxes are (x1, y1, x2, y2) in pixels from 0."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import twinbench
from twinbench.tables import correct_boxes

TABLES = [(40, 60, 360, 180), (60, 200, 300, 440), (100, 100, 340, 220)]  # One on each page.


def run(data_root: Path | None, folder: Path) -> None:
    """Draw pages in the empty `folder`, detect their tables and score. `data_root` is unused."""
    print("== TableBank on synthetic pages ==")
    folder.mkdir(parents=True, exist_ok=True)
    gt = draw_pages(folder)

    print("\n-- Run a model; its detections are saved as they come")
    saved = folder / "detections.json"
    report = twinbench.evaluate(
        "tablebank", saved, gt, model=toy_detector, images_dir=folder, line_correction=False
    )
    print(report)

    print("\n-- Move one box onto the ruled lines of its page")
    box = correct_boxes([[35, 55, 365, 185]], folder / "page1.png", protocol="strict")
    print("[35, 55, 365, 185] becomes [{:g}, {:g}, {:g}, {:g}].".format(*box[0]))

    print("\n-- Score the saved detections with line correction, under strict")
    corrected = twinbench.evaluate("tablebank", saved, gt, images_dir=folder, protocol="strict")
    print(corrected, end="\n\n")
    before, after = report.metrics["mean_iou"], corrected.metrics["mean_iou"]
    print(f"Line correction takes the mean IoU from {before:.6f} to {after:.6f}.")


def toy_detector(image: Image.Image) -> tuple[list[list[int]], list[float]]:
    """Return boxes and their scores. Your model goes here; this one loosely frames all ink."""
    y, x = np.nonzero(np.asarray(image)[:, :, 0] < 128)
    return [[x.min() - 5, y.min() - 5, x.max() + 5, y.max() + 5]], [0.95]


def draw_pages(folder: Path) -> dict[str, Any]:
    """Write a page with a ruled grid for each table, and return their COCO ground truth."""
    images, annotations = [], []
    for number, (x1, y1, x2, y2) in enumerate(TABLES, 1):
        page = np.full((500, 400), 250, np.uint8)
        page[y1 : y2 + 1 : 40, x1 : x2 + 1] = 20
        page[y1 : y2 + 1, x1 : x2 + 1 : 80] = 20
        Image.fromarray(page).save(folder / f"page{number}.png")
        images.append({"id": number, "file_name": f"page{number}.png"})
        annotations.append({"image_id": number, "bbox": [x1, y1, x2 - x1, y2 - y1]})
    return {"images": images, "annotations": annotations}
