"""StereOBJ-1M's published command lines and printed lines; python/scripts calls these."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from twinbench.core.errors import InputError
from twinbench.dropins.remarks import print_remarks
from twinbench.engine.evaluation import evaluate
from twinbench.engine.report import Report
from twinbench.kernels.backends import obstacle
from twinbench.scorers.stereobj.scoring import DIAMETERS

# Each metric's label, in the order of printing. The two scripts differ in one label.
_OVERALL_LABELS = {
    "auc@0.1m": "0.1 m threshold add auc",
    "acc@0.1m": "0.1 m add accuracy",
    "auc@0.1d": "0.1 diameter add auc",
    "acc@0.1d": "0.1 diameter add accuracy",
}
_SINGLE_CLASS_LABELS = _OVERALL_LABELS | {"auc@0.1d": "0.1 diameter threshold add auc"}
_HEADINGS = {
    "acc@0.1m": "0.1 m accuracy",
    "auc@0.1m": "0.1 m auc",
    "acc@0.1d": "0.1 d accuracy",
    "auc@0.1d": "0.1 d auc",
}


def single_class() -> None:
    """Score one class against the data set's root, on all of its model's points."""
    parser = _parser("Score a single-class StereOBJ-1M submission by ADD(-S).")
    parser.add_argument("--data", required=True, help="the root, with split/ and objects/")
    parser.add_argument("--gt_dir", help="the folder of labelled sequences (default: the root)")
    text = "the split to score (default: val)"
    parser.add_argument("--split", nargs="?", const="val", default="val", help=text)
    flags = parser.parse_args()
    report = _scored(flags, flags.data, form="single", labels_dir=flags.gt_dir or None)
    _print_classes(report, _SINGLE_CLASS_LABELS, with_names=False)
    print_remarks(report)


def overall() -> None:
    """Score a merged submission against a merged ground truth, as the challenge does."""
    parser = _parser("Score a merged StereOBJ-1M submission by ADD(-S).")
    parser.add_argument("--gt_json", required=True, help="the merged ground truth")
    parser.add_argument("--object_data", required=True, type=Path, help="the folder of models")
    # The published wrapper passes --split with a variable that it never sets.
    parser.add_argument("--split", nargs="?", help="the split that the ground truth must hold")
    flags = parser.parse_args()
    report = _scored(flags, flags.gt_json, form="merged", objects_dir=flags.object_data)
    _print_classes(report, _OVERALL_LABELS, with_names=True)
    _print_table(report)
    print_remarks(report)


def _parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--input_json", required=True, help="the submission")
    parser.add_argument("--gpu", nargs="?", help="CUDA devices, such as 0 (default: use the CPU)")
    return parser


def _backend(gpu: str) -> str | None:
    """Return cuda if `gpu` lists a device that works, else None for the default on the CPU."""
    # An empty list hides every GPU, so that `auto` stays on the CPU.
    os.environ["CUDA_VISIBLE_DEVICES"] = gpu
    if not gpu:
        return None
    # The published wrappers ask for GPU 0 whether or not there is one.
    if reason := obstacle("cuda"):
        print(f"note: Scoring on the CPU, as --gpu {gpu} cannot be used. {reason}", file=sys.stderr)
        return None
    return "cuda"


def _scored(flags: argparse.Namespace, gt: str, **options: Any) -> Report:
    options |= {"backend": _backend(flags.gpu or ""), "split": flags.split or None}
    try:
        return evaluate("stereobj", flags.input_json, gt, **options)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


def _print_classes(report: Report, labels: dict[str, str], with_names: bool) -> None:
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
        scores = [f"{label}: {report.metrics[f'{name}/{key}']}" for key, label in labels.items()]
        print("\n".join([*frame_lines, *([name] if with_names else []), *scores]))


def _print_table(report: Report) -> None:
    def row(label: str, name: str) -> list[str]:
        return [label, *(str(report.metrics[f"{name}/{key}"]) for key in _HEADINGS)]

    average = row("Average", "mean")
    classes = [row(name, name) for name in sorted(report.table("classes")["class"])]
    rows = [["", *_HEADINGS.values()], average, *classes, average]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * width for width in widths]
    for cells in [rule, *rows, rule]:
        print("  ".join(map(str.ljust, cells, widths)).rstrip())
