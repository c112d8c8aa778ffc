"""Run the command line as a user does."""

import gc
import subprocess
import sys
from unittest import mock

import pytest

from twinbench import cli


def run_twinbench(*words, **how):
    """Return the finished process, with its output as text."""
    command = [sys.executable, "-m", "twinbench", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **how)


def run_in_process(capsys, *words):
    """Return the exit code and both outputs, and undo what the command sets for the process."""
    with (
        mock.patch("sys.argv", ["twinbench", *map(str, words)]),
        mock.patch("warnings.formatwarning"),
        mock.patch.object(gc, "set_threshold"),
        pytest.raises(SystemExit) as end,
    ):
        cli.main()
    return end.value.code, *capsys.readouterr()
