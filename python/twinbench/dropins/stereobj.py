"""StereOBJ-1M's published command lines and printed lines; python/scripts calls these."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from twinbench.core.errors import InputError
from twinbench.core.layout import aligned, print_notes
from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.scorers.stereobj.scoring import DIAMETERS

_LINES = ("auc@0.1m", "acc@0.1m", "auc@0.1d", "acc@0.1d")
_COLUMNS = ("acc@0.1m", "auc@0.1m", "acc@0.1d", "auc@0.1d")


def single_class() -> None:
    """Score one class against the data set's root, on all of its model's points."""
    parser = _parser("Score a single-class StereOBJ-1M submission by ADD(-S).")
    parser.add_argument("--data", required=True, help="the root, with split/ and objects/")
    parser.add_argument("--gt_dir", help="the folder of labelled sequences (default: the root)")
    parser.add_argument("--split", default="val", help="the split to score (default: val)")
    flags = parser.parse_args()
    report = _scored(flags, flags.data, form="single", labels_dir=flags.gt_dir or None)
    _print_classes(report, with_names=False)
    _print_remarks(report)


def overall() -> None:
    """Score a merged submission against a merged ground truth, as the challenge does."""
    parser = _parser("Score a merged StereOBJ-1M submission by ADD(-S).")
    parser.add_argument("--gt_json", required=True, help="the merged ground truth")
    parser.add_argument("--object_data", required=True, type=Path, help="the folder of models")
    parser.add_argument("--split", help="if given, the split that the ground truth must hold")
    flags = parser.parse_args()
    report = _scored(flags, flags.gt_json, form="merged", objects_dir=flags.object_data)
    _print_classes(report, with_names=True)
    rows = [("Average", "mean"), *((name, name) for name in report.table("classes")["class"])]
    cells = [
        [label, *(str(report.metrics[f"{name}/{key}"]) for key in _COLUMNS)]
        for label, name in [*rows, rows[0]]
    ]
    print(aligned([["", *_COLUMNS], *cells]))
    _print_remarks(report)


def _parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--input_json", required=True, help="the submission")
    parser.add_argument("--gpu", default="", help="CUDA devices, such as 0 (default: use the CPU)")
    return parser


def _scored(flags: argparse.Namespace, gt: str, **options: Any) -> Report:
    # An empty list hides every GPU, so that `auto` stays on the CPU.
    os.environ["CUDA_VISIBLE_DEVICES"] = flags.gpu
    options |= {"backend": "cuda" if flags.gpu else None, "split": flags.split or None}
    try:
        return evaluate("stereobj", flags.input_json, gt, **options)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


def _print_classes(report: Report, with_names: bool) -> None:
    frames, classes = report.table("frames"), report.table("classes")
    limits = dict(zip(classes["class"], (DIAMETERS * classes["diameter"]).tolist(), strict=True))
    columns = [frames[name] for name in ("class", "sequence", "frame", "answered")]
    lines: dict[str, list[str]] = {}
    for name, sequence, frame, answered, error in zip(
        *columns, frames["error"].tolist(), strict=True
    ):
        line = f"{sequence},{frame},{error < limits[name]},{error},{limits[name]}"
        lines.setdefault(name, []).append(line if answered else f"ERROR in {sequence},{frame}")
    for name, frame_lines in lines.items():
        scores = [f"{key}: {report.metrics[f'{name}/{key}']}" for key in _LINES]
        print("\n".join([*frame_lines, *([name] if with_names else []), *scores]))


def _print_remarks(report: Report) -> None:
    print_notes(report.notes)
    print(report.signature, file=sys.stderr)
