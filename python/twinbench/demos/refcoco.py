"""Referring expressions, answered in text."""

from __future__ import annotations

from pathlib import Path

import twinbench

BOXES = {"left cup": [64, 96, 192, 240], "red kite": [320, 48, 576, 192], "dog": [0, 240, 320, 480]}


def run(data_root: Path | None, root: Path) -> None:
    """Score synthetic answers in memory; neither folder is used."""
    print("== RefCOCO on synthetic expressions ==")
    gt = [{"sent": sent, "bbox": box, "width": 640, "height": 480} for sent, box in BOXES.items()]
    # Your model goes here. This one answers on a grid of 1000, and once in round brackets.
    answers = ["<box>[[102, 205, 298, 500]]</box>", "(500,100),(890,410)", "[10, 560, 490, 990]"]
    pred = [{"id": k, "answer": answer} for k, answer in enumerate(answers)]

    print("\n-- Read as pixels, the answers miss, and a note names the scale")
    print(twinbench.evaluate("refcoco", pred, gt, protocol="strict"))

    print("\n-- At the model's own scale, under both protocols")
    for protocol in ("published", "strict"):
        report = twinbench.evaluate("refcoco", pred, gt, box_scale="thousand", protocol=protocol)
        print(report, end="\n\n")
