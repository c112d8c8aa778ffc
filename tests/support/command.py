"""Run the command line as a user does."""

import subprocess
import sys


def run_twinbench(*words, **how):
    """Return the finished process, with its output as text."""
    command = [sys.executable, "-m", "twinbench", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **how)
