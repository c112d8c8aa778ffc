"""OmniLabel on two synthetic images."""

from __future__ import annotations

from pathlib import Path

import twinbench

FULL, EMPTY = [10, 10, 40, 40], [60, 10, 40, 40]  # x, y, width, height
LABELS = [(1, "cup", "object_category"), (2, "the cups that are empty", "object_description")]


def run(data_root: Path | None, root: Path) -> None:
    """Score synthetic detections in memory; neither folder is used."""
    print("== OmniLabel on synthetic images ==")
    # Both images are asked for both labels, but only the first has an empty cup.
    gt = {
        "images": [{"id": 1}, {"id": 2}],
        "descriptions": [
            {"id": label, "text": text, "image_ids": [1, 2], "anno_info": {"type": kind}}
            for label, text, kind in LABELS
        ],
        "annotations": [
            {"image_id": 1, "bbox": EMPTY, "description_ids": [1, 2]},
            {"image_id": 2, "bbox": FULL, "description_ids": [1]},
        ],
    }

    print("\n-- A model that takes every cup for an empty one")
    # Your model goes here. One box may answer several labels, with a score for each.
    pred = [
        {"image_id": 1, "bbox": EMPTY, "description_ids": [1, 2], "scores": [0.9, 0.6]},
        {"image_id": 2, "bbox": FULL, "description_ids": [1, 2], "scores": [0.8, 0.7]},
    ]
    report = twinbench.evaluate("omnilabel", pred, gt)
    print(report, end="\n\n")
    worst = report.table("worst")
    print(f"Image {worst['item'][0]}: {worst['caption'][0]}")
