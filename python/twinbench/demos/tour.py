"""A first look, in a screen or two: one question for each family of benchmarks."""

from __future__ import annotations

import textwrap
from pathlib import Path

import numpy as np

import twinbench
from twinbench.core.paths import SHARED
from twinbench.demos.pose import lattice, pose

FRAMES = 60
NEXT = """\
   twinbench describe        list the benchmarks; add a name for its inputs and options
   twinbench demo NAME       work through one of them; --all runs every one
   twinbench eval NAME PRED --gt GT --html page.html
                             score your own results, and see what loses most
   twinbench.demo            this tour in MATLAB or Octave, after addpath('matlab')"""


def run(data_root: Path | None, folder: Path) -> None:
    """Score toy systems on synthetic data; neither folder is used."""
    print("A tour of twinbench, with toy systems and synthetic data.")

    print("\n1. Tables: the published number, the corrected one, and why they differ\n")
    files = SHARED / "sample" / "teds" / "found.json", SHARED / "sample" / "teds" / "truth.json"
    published = twinbench.evaluate("teds", *files)
    strict = twinbench.evaluate("teds", *files, protocol="strict")
    print(f"   TEDS is {published.metrics['teds']:.4f} as published,", end=" ")
    print(f"and {strict.metrics['teds']:.4f} as it was meant.")
    print_note(published, "markdown-not-read")

    print("\n2. Boxes: a low score that is not the model's fault\n")
    corners = np.add([[7 * k % 17 + 2, 3 * k % 16 + 2] * 2 for k in range(40)], [0, 0, 2, 2])
    gt = [
        {"bbox": box, "width": 640, "height": 480} for box in (corners * [32, 24, 32, 24]).tolist()
    ]
    # This model answers in text on a grid of 1000, as many vision-language models do.
    pred = [{"id": k, "answer": str(box)} for k, box in enumerate((corners * 50).tolist())]
    as_pixels = twinbench.evaluate("refcoco", pred, gt, protocol="strict")
    rescaled = twinbench.evaluate("refcoco", pred, gt, protocol="strict", box_scale="thousand")
    print(f"   RefCOCO's accuracy is {as_pixels.metrics['acc@0.5']:.2f}.")
    print_note(as_pixels, "other-frame")
    print(f"   With those options it is {rescaled.metrics['acc@0.5']:.2f}.")

    print("\n3. Poses: what loses most, and the points that mending it would regain\n")
    biased = score_poses(depth_bias=0.012)
    causes = biased.table("causes")
    for cause, regained in zip(causes["cause"], causes["regained"], strict=True):
        print(f"   {cause:<16}{regained:+6.1f} in {causes['metric'][0]}")

    print("\n4. A table for a paper, as Markdown, LaTeX or CSV\n")
    reports = {"before": biased, "bias mended": score_poses(depth_bias=0)}
    print(textwrap.indent(twinbench.tabulate(reports, "markdown", percent=True), "   "))

    print(f"What to try next\n\n{NEXT}")


def score_poses(depth_bias: float) -> twinbench.Report:
    """Score an estimator that is `depth_bias` metres too deep, and at times back to front."""
    truth, pred = {}, {}
    for k in range(FRAMES):
        angle = 0.3 * k + 0.05 * np.sin(k) + np.pi * (k % 15 == 14)
        shift = [0.008 * np.cos(k), 0, 0.6 + depth_bias + 0.008 * np.sin(2 * k)]
        truth["block", "bench", k] = pose(0.3 * k, [0, 0, 0.6])
        pred["block", "bench", k] = pose(angle, shift)
    models = {"block": lattice()}
    return twinbench.evaluate(
        "stereobj", pred, truth, models=models, symmetric="none", protocol="strict"
    )


def print_note(report: twinbench.Report, code: str) -> None:
    """Print one of a report's notes."""
    (message,) = (note.message for note in report.notes if note.code == code)
    print(
        textwrap.indent(textwrap.fill(f"Note {code}: {message}", 80, break_on_hyphens=False), "   ")
    )
