"""`twinbench pose`: prepare pose submissions."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import twinbench
from twinbench.cli.parts import command_group

app = command_group("Prepare pose submissions.")


@app.command()
def merge(
    inputs: Annotated[list[Path], typer.Argument(help="Single-class files, or their folder.")],
    output: Annotated[Path, typer.Option(help="The submission to write.")],
) -> None:
    """Join single-class StereOBJ-1M files into one EvalAI submission."""
    absent = twinbench.pose.merge_submissions(inputs, output)
    print(output)
    if absent:
        print(f"These classes are absent and will score 0: {', '.join(absent)}.", file=sys.stderr)
