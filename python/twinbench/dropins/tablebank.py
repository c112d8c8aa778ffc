"""The lines of CascadeTabNet's TableBank script; python/scripts/evaluation.py calls this."""

from __future__ import annotations

import argparse
from pathlib import Path

from twinbench.core.errors import InputError
from twinbench.dropins.remarks import print_remarks
from twinbench.engine.evaluation import evaluate


def main() -> None:
    """Print precision, recall and F1, and append them to a log if one is named."""
    parser = _parser()
    options = vars(parser.parse_args())
    log = options.pop("log")
    try:
        report = evaluate("tablebank", **options)
        precision, recall, f1 = (report.metrics[key] for key in ("precision", "recall", "f1"))
        logged = f"\n {precision} {recall} {f1}"
        print("=" * 52)
        print(f"Precision :  {precision}\nRecall :  {recall}\nF1 :  {f1}")
        print(logged)
        print_remarks(report)
        if log is not None:
            _append(log, logged)
    except InputError as error:
        parser.exit(2, f"error: {error}\n")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Score table detections as CascadeTabNet does.")
    add = parser.add_argument
    add("--gt", required=True, help="the COCO ground truth")
    add("--pred", required=True, help="the COCO results; with --model, where to save them")
    add("--images-dir", type=Path, help="the folder of page images")
    add("--lines-file", type=Path, help="lines written by `twinbench tables lines`")
    switch = argparse.BooleanOptionalAction
    add("--line-correction", action=switch, default=True, help="move edges onto ruled lines")
    add("--model", help="a detector to run, as module:function")
    add("--min-score", help="keep only detections that score at least this")
    add("--categories", help="the names or ids of the categories that are tables")
    add("--protocol", help="published (the default) or strict")
    add("--log", type=Path, help="a file to append the three scores to")
    return parser


def _append(log: Path, text: str) -> None:
    try:
        with log.open("a", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError("file:write", f"Cannot write {log}: {error.strerror}.") from None
