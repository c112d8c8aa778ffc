"""`twinbench pose`: prepare pose submissions, and average BOP's reports."""

import sys
from pathlib import Path

import click

import twinbench
from twinbench.cli import outputs
from twinbench.cli.groups import Group

group = Group("pose", help="Prepare pose submissions, and average BOP's reports.")


@group.command()
@click.argument("inputs", type=Path, nargs=-1, required=True)
@click.option("--output", type=Path, required=True, help="The submission to write.")
def merge(inputs: tuple[Path, ...], output: Path) -> None:
    """Join single-class StereOBJ-1M files into one EvalAI submission.

    INPUTS: Single-class files, or their folder.
    """
    absent = twinbench.pose.merge_submissions(list(inputs), output)
    print(output)
    if absent:
        subject = "This class is" if len(absent) == 1 else "These classes are"
        print(f"{subject} absent and will score 0: {', '.join(absent)}.", file=sys.stderr)


@group.command()
@click.argument("saved", nargs=-1, required=True)
@outputs.json_flag
def mean(saved: tuple[str, ...], as_json: bool) -> None:
    """Average BOP scores over data sets, as the leaderboard does.

    SAVED: One report for each data set, from `eval bop --save`.
    """
    found = twinbench.pose.leaderboard_mean(saved)
    print(found.to_json() if as_json else found)
