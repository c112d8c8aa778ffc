"""`twinbench pose`: prepare pose submissions."""

import sys
from pathlib import Path

import click

import twinbench
from twinbench.cli.groups import Group

group = Group("pose", help="Prepare pose submissions.")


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
