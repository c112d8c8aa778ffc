"""Score cTDaR results with the command line of the competition's own evaluate.py.

    python evaluate.py -trackA results.tar.gz

The ground truth is looked for under ./annotations, as there. Nothing is unpacked or deleted.
"""

from __future__ import annotations

import argparse
import sys

import twinbench
from twinbench.dropins.interrupt import quiet_interrupt

# Each flag's track, and its folder under ./annotations. The names of the archival and modern
# folders have not been checked against the original.
FLAGS = {
    "-trackA": ("A", "trackA"),
    "-trackA1": ("A", "trackA_archival"),
    "-trackA2": ("A", "trackA_modern"),
    "-trackB1": ("B1", "trackB1"),
    "-trackB2": ("B2", "trackB2"),
    "-trackB2_a": ("B2", "trackB2_archival"),
    "-trackB2_m": ("B2", "trackB2_modern"),
}


def main() -> int:
    """Print the scores at each threshold, and return the exit status."""
    parser = argparse.ArgumentParser(description="Score cTDaR results.", allow_abbrev=False)
    tracks = parser.add_mutually_exclusive_group(required=True)
    for flag, (track, folder) in FLAGS.items():
        text = f"track {track}, against annotations/{folder}"
        tracks.add_argument(flag, dest="flag", action="store_const", const=flag, help=text)
    parser.add_argument("results", help="a .tar.gz, .tar, .zip or folder of XML files")
    parser.add_argument("--gt", help="another folder of ground truth")
    parser.add_argument("--protocol", choices=["published", "strict"], default="published")
    given = parser.parse_args()

    track, folder = FLAGS[given.flag]
    gt = given.gt or f"annotations/{folder}"
    try:
        report = twinbench.evaluate(
            "ctdar", given.results, gt, track=track, protocol=given.protocol
        )
    except twinbench.InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    metrics = report.metrics
    for threshold in (key.removeprefix("f1@") for key in metrics if key.startswith("f1@")):
        print(f"IOU @ {threshold} -")
        for name in ("precision", "recall", "f1"):
            print(f"{name}: {metrics[f'{name}@{threshold}']}")
        correct = metrics[f"correct@{threshold}"]
        print(f"correct: {correct}, gt: {metrics['n_gt']}, res: {metrics['n_pred']}\n")
    print(f"wavg_f1: {metrics['wavg_f1']}\n{report.signature}", flush=True)
    for note in report.notes:
        print(f"note {note.code}: {note.message}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    with quiet_interrupt():
        sys.exit(main())
