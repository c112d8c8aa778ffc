"""The BOP toolkit's two command lines; python/scripts calls these."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.dropins.remarks import print_remarks
from twinbench.engine.evaluation import evaluate
from twinbench.scorers.bop.datasets import dataset_of
from twinbench.scorers.bop.estimates import result_name
from twinbench.scorers.bop.explaining import SUMMARY_KEYS

_IGNORED = ("--renderer_type", "--num_workers", "--use_gpu", "--device", "--cleanup_eval")


def main(task: str) -> None:
    """Score each result file on its data set under BOP_PATH, and write the toolkit's summary."""
    parser = _parser(task)
    flags = parser.parse_args()
    if not (datasets := os.environ.get("BOP_PATH")):
        parser.exit(2, "error: Set BOP_PATH to the folder that holds the data sets' folders.\n")
    for name in flags.result_filenames.split(","):
        try:
            root = Path(datasets, dataset_of(result_name(name), Run.of("bop").options).name)
            report = evaluate(
                "bop",
                flags.results_path / name,
                root,
                task=task,
                targets_file=root / flags.targets_filename if flags.targets_filename else None,
                scores_dir=flags.eval_path,
            )
        except InputError as error:
            parser.exit(2, f"error: {error}\n")
        print(name)
        for theirs, ours in SUMMARY_KEYS[task].items():
            print(f"- {theirs}: {report.metrics[ours]}")
        print_remarks(report)


def _parser(task: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=f"Score BOP results for 6D {task}. The data sets' folders lie in BOP_PATH."
    )
    add = parser.add_argument
    add("--result_filenames", required=True, help="result files, with commas between them")
    add("--results_path", type=Path, default=".", help="their folder (default: the current one)")
    add("--eval_path", default=".", help="where to write the scores (default: the current folder)")
    add("--targets_filename", help="the list of targets, in the data set's folder")
    for flag in _IGNORED:
        add(flag, nargs="?", help="has no effect")
    return parser
