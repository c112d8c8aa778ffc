"""Score in a process whose memory and processor time are capped, to test the stated limits."""

import subprocess
import sys

import pytest

from speed.measure import matlab_literal, octave_program
from support.paths import CHECKOUT

_PYTHON = """
import ast, sys, twinbench
benchmark, pred, gt, options = ast.literal_eval(sys.argv[1])
try:
    twinbench.evaluate(benchmark, pred, gt, **options)
    print("scored")
except twinbench.InputError as error:
    print(error.identifier)
"""


def capped_outcomes(benchmark, pred, gt, *, megabytes=1500, seconds=20, **options):
    """Return "scored" or the error's identifier, from Python and from Octave."""
    resource = pytest.importorskip("resource", reason="caps need a Unix system")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    options = {k: v if isinstance(v, int | float) else str(v) for k, v in options.items()}
    arguments = ", ".join(map(matlab_literal, [benchmark, pred, gt, *sum(options.items(), ())]))
    code = (
        f"addpath({matlab_literal(CHECKOUT / 'matlab')});"
        f" try, twinbench.evaluate({arguments}); disp('scored'); catch e, disp(e.identifier); end"
    )
    commands = (
        [sys.executable, "-c", _PYTHON, repr((benchmark, str(pred), str(gt), options))],
        [octave_program(), "--norc", "--quiet", "--eval", code],
    )
    runs = (subprocess.run(c, preexec_fn=cap, capture_output=True, text=True) for c in commands)
    return tuple(run.stdout.strip() or f"exit {run.returncode}: {run.stderr}" for run in runs)
