"""cTDaR's published command line and printed lines; python/scripts/evaluate.py calls this."""

from __future__ import annotations

import argparse

from twinbench.core.errors import InputError
from twinbench.core.layout import Metrics
from twinbench.dropins.remarks import print_remarks
from twinbench.engine.evaluation import evaluate

# Each flag's track, and its folder under ./annotations.
_FLAGS = {
    "-trackA": ("A", "trackA"),
    "-trackA1": ("A", "trackA_archival"),
    "-trackA2": ("A", "trackA_modern"),
    "-trackB1": ("B1", "trackB1"),
    "-trackB2": ("B2", "trackB2"),
    "-trackB2_a": ("B2", "trackB2_archival"),
    "-trackB2_m": ("B2", "trackB2_modern"),
}


def main() -> None:
    """Print the scores at each threshold. Nothing is unpacked or deleted."""
    parser = _parser()
    given = parser.parse_args()
    track, folder = _FLAGS[given.flag]
    gt = given.gt or f"annotations/{folder}"
    try:
        report = evaluate("ctdar", given.results, gt, track=track, protocol=given.protocol)
    except InputError as error:
        parser.exit(2, f"error: {error}\n")
    print(f"DONE WITH FILE PROCESSING\n\nEvaluation of {given.flag.removeprefix('-')}")
    for threshold in (key.removeprefix("f1@") for key in report.metrics if key.startswith("f1@")):
        _print_block(report.metrics, threshold)
    print_remarks(report, f"wavg_f1: {report.metrics['wavg_f1']}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Score cTDaR results.", allow_abbrev=False)
    tracks = parser.add_mutually_exclusive_group(required=True)
    for flag, (track, folder) in _FLAGS.items():
        text = f"track {track}, against annotations/{folder}"
        tracks.add_argument(flag, dest="flag", action="store_const", const=flag, help=text)
    parser.add_argument("results", help="a .tar.gz, .tar, .zip or folder of XML files")
    parser.add_argument("--gt", help="another folder of ground truth")
    parser.add_argument("--protocol", choices=["published", "strict"], default="published")
    return parser


def _print_block(metrics: Metrics, threshold: str) -> None:
    print(f"IOU @ {threshold} -")
    for name in ("precision", "recall", "f1"):
        print(f"{name}: {metrics[f'{name}@{threshold}']}")
    correct = metrics[f"correct@{threshold}"]
    print(f"correct: {correct}, gt: {metrics['n_gt']}, res: {metrics['n_pred']}")
    # The published tool leaves a gap after this block alone.
    if threshold == "0.7":
        print()
