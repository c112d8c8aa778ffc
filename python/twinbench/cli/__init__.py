"""The `twinbench` command. Commands import what they need when they run, to start quickly."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
import warnings
from pathlib import Path

import click

import twinbench
from twinbench.cli import analysis, check, download, grounding, nlvd, pose, sweep, tables
from twinbench.cli.eval import evaluate
from twinbench.cli.groups import Group
from twinbench.core.errors import InputError


@click.command()
@click.argument("names", nargs=-1, metavar="[BENCHMARK]...")
@click.option("--all", "every", is_flag=True, help="Work through every benchmark.")
@click.option("--root", type=Path, help="Run NLVD's demo on this folder's annotations/vg_v1.")
def demo(names: tuple[str, ...], every: bool, root: Path | None) -> None:
    """Take a short tour on synthetic data, or work through the named benchmarks."""
    from twinbench import demos

    demos.run([*["nlvd"] * bool(root), *names, *(demos.SECTIONS if every else ())], root)


@click.command()
@click.argument("benchmark", required=False)
def describe(benchmark: str | None) -> None:
    """Print a benchmark's inputs, options and metric keys, or list the benchmarks."""
    twinbench.describe(benchmark)


@click.command()
def doctor() -> None:
    """Say which back ends work here, and how to get the others."""
    print(twinbench.doctor())


@click.group(
    cls=Group,
    commands=[
        analysis.report,
        download.download,
        demo,
        doctor,
        describe,
        evaluate,
        check.check,
        sweep.sweep,
        analysis.audit,
        analysis.compare,
        grounding.group,
        nlvd.group,
        pose.group,
        tables.group,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(twinbench.__version__, message="twinbench %(version)s")
def _twinbench() -> None:
    """Score computer-vision benchmarks as published, and as they were meant."""


def main() -> None:
    """Run the command line. Bad input ends with its message and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name that the terminal cannot show must not cost the user a score.
            stream.reconfigure(errors="backslashreplace")
    warnings.formatwarning = lambda message, *_: f"warning: {message}\n"
    # Once NumPy loads, OpenBLAS's idle threads would spin on every core for 2**28 cycles.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # The interpreter would search every loaded module for garbage before it ends. Whatever
    # loads a user's code takes this back.
    atexit.register(gc.freeze)
    try:
        _twinbench(prog_name="twinbench")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
