"""The `twinbench` command. Commands import what they need when they run, to start quickly."""

from __future__ import annotations

import io
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

import twinbench
from twinbench.cli import analysis, check, download, nlvd, pose, sweep, tables
from twinbench.cli import eval as eval_command
from twinbench.cli.parts import command_group
from twinbench.core.errors import InputError

app = command_group("Score computer-vision benchmarks as published, and as they were meant.")
app.add_typer(eval_command.app, name="eval")
app.add_typer(check.app, name="check")
app.add_typer(sweep.app, name="sweep")
app.add_typer(analysis.audit, name="audit")
app.add_typer(analysis.compare, name="compare")
app.command()(analysis.report)
app.command()(download.download)
app.add_typer(nlvd.app, name="nlvd")
app.add_typer(pose.app, name="pose")
app.add_typer(tables.app, name="tables")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"twinbench {twinbench.__version__}")
        raise typer.Exit


@app.callback()
def _common_flags(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command()
def demo(
    root: Annotated[
        Path | None, typer.Option(help="A folder with annotations/vg_v1, in place of the sample.")
    ] = None,
) -> None:
    """Run a toy system on synthetic data and score it."""
    from twinbench.demo import run

    run(root)


@app.command()
def doctor() -> None:
    """Say which back ends work here, and how to get the others."""
    print(twinbench.doctor())


def main() -> None:
    """Run the command line. Bad input ends with its message and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name that the terminal cannot show must not cost the user a score.
            stream.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_: f"warning: {message}\n"
    try:
        app(prog_name="twinbench")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
