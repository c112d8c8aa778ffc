"""Time a call or a whole command, and compare it with a baseline."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

import twinbench
from support.paths import CHECKOUT

RUNS = 3
TURNS = 5
LONG_SECONDS = 6  # What takes longer is run once.

# A child starts out with its parent's peak memory, so a small process in between measures it.
_LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[2:]).pid, 0)
peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
print(time.perf_counter() - start, peak, file=open(sys.argv[1], "w"))
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Timing:
    """The median wall time of several runs, and what they answered."""

    name: str
    seconds: float
    answer: object
    peak_mb: float | None = None
    role: str = ""  # of a baseline in the summary: "peer" or "official"

    def scaled(self, factor):
        """Return the time of the whole work, where only a sample of it was timed."""
        return replace(self, seconds=self.seconds * factor)


@dataclass(frozen=True)
class Row:
    """One line of the table. The targets are for baseline / subject, and for memory."""

    work: str
    subject: Timing
    baseline: Timing | None = None
    at_least: float | None = None
    under_mb: float | None = None
    at_most: float | None = None  # for subject / baseline, where the subject is meant to be slower


def peer(timing):
    """Mark the time of a package that a user could install instead."""
    return replace(timing, role="peer")


def official(timing):
    """Mark the time of the benchmark's published tool."""
    return replace(timing, role="official")


def recorded(name, seconds):
    """Return CPU seconds that a published tool, which cannot be run here, took on an AMD EPYC."""
    return official(Timing(name, seconds, None))


def growth_row(work, usual, tenfold):
    """Compare two timed commands, the second on ten times the input; 12x is the most allowed."""
    return Row(
        f"{work}, ten times the size", tenfold, usual, at_most=12, under_mb=12 * usual.peak_mb
    )


def bootstrap_row(work, benchmark, pred, gt, **options):
    """Time an evaluation with 1,000 resamples against a plain one, both in this process."""
    plain, resampled = (
        time_call(
            name,
            partial(twinbench.evaluate, benchmark, pred, gt, bootstrap=count, **options),
            long=1,
        )
        for name, count in (("plain evaluation", 0), ("Python, 1,000 resamples", 1000))
    )
    check_agreement(resampled.answer.metrics, plain.answer.metrics)
    return Row(work, resampled, plain, at_most=10)


def in_turns(*timers):
    """Let the timers take turns of one run each, so that a slow minute slows all alike."""
    timings = zip(*([timer(runs=1) for timer in timers] for _ in range(TURNS)), strict=True)
    return [
        replace(
            runs[0],
            seconds=statistics.median(run.seconds for run in runs),
            peak_mb=max(run.peak_mb or 0 for run in runs) or None,
        )
        for runs in timings
    ]


def time_call(name, function, runs=RUNS, long=LONG_SECONDS):
    """Time `function()` in this process."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        answer = function()
        seconds.append(time.perf_counter() - start)
        if seconds[0] > long:
            break
    return Timing(name, statistics.median(seconds), answer)


def time_command(name, words, runs=RUNS, **environment):
    """Time a whole command, start-up included. Its answer is what it printed."""
    figures = []
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "figures")
        launch = [sys.executable, "-S", "-c", _LAUNCHER, log, *map(str, words)]
        for _ in range(runs):
            done = subprocess.run(
                launch, env=os.environ | environment, capture_output=True, text=True, check=False
            )
            if done.returncode:
                raise RuntimeError(f"{name} failed:\n{done.stderr}")
            figures.append([float(word) for word in log.read_text().split()])
            if figures[0][0] > LONG_SECONDS:
                break
    seconds, peaks = zip(*figures, strict=True)
    return Timing(name, statistics.median(seconds), done.stdout, max(peaks))


def time_octave(name, code, runs=RUNS, **environment):
    """Time a whole Octave run of `code`. Its answer is what it printed."""
    code = f"addpath({matlab_literal(CHECKOUT / 'matlab')}); {code}"
    words = [octave_program(), "--norc", "--quiet", "--eval", code]
    return time_command(name, words, runs, **environment)


def time_python_eval(name, benchmark, pred, gt, runs=RUNS, **options):
    """Time `twinbench eval --json`, files to scores. Its answer is the metrics."""
    words = [sys.executable, "-m", "twinbench", "eval", benchmark, pred, "--gt", gt, "--json"]
    for option, value in options.items():
        flag = option.replace("_", "-")
        is_switch = isinstance(value, bool)
        words += [f"--{'' if value else 'no-'}{flag}"] if is_switch else [f"--{flag}", value]
    return _with_metrics(time_command(name, words, runs))


def time_octave_eval(name, benchmark, pred, gt, runs=RUNS, **options):
    """Time a whole Octave run of twinbench.evaluate. Its answer is the metrics."""
    arguments = [benchmark, pred, gt, *(item for pair in options.items() for item in pair)]
    call = f"twinbench.evaluate({', '.join(map(matlab_literal, arguments))})"
    return _with_metrics(time_octave(name, f"disp(twinbench.to_json({call}))", runs))


def matlab_literal(value):
    """Write a path, text, number or boolean as MATLAB code."""
    if isinstance(value, str | Path):
        return "'" + str(value).replace("'", "''") + "'"
    return json.dumps(value)


def check_agreement(actual, expected, tolerance=1e-9):
    """Stop the run unless the answers agree; for metrics, on each key that `expected` has."""
    if isinstance(expected, Mapping):
        actual, expected = [actual[key] for key in expected], list(expected.values())
    assert np.size(expected), "there is nothing to compare"
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def _with_metrics(timing):
    return replace(timing, answer=json.loads(timing.answer.splitlines()[-1])["metrics"])


@cache
def octave_program():
    """Return the Octave that `make test` found or installed."""
    finder = ["sh", CHECKOUT / "tools" / "matlab.sh", "octave"]
    return subprocess.run(finder, capture_output=True, text=True, check=True).stdout.strip()
