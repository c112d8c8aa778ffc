"""Run a stand-in for a published script in this process, which saves starting Python."""

import contextlib
import io
import runpy
import subprocess
from unittest import mock

from support.paths import CHECKOUT


def run_script(name, *words, cwd="."):
    """Return the exit status and both streams, as `subprocess.run` does."""
    argv = [str(word) for word in (CHECKOUT / "python" / "scripts" / name, *words)]
    status = 0
    with (
        mock.patch("sys.argv", argv),
        contextlib.chdir(cwd),
        contextlib.redirect_stdout(io.StringIO()) as stdout,
        contextlib.redirect_stderr(io.StringIO()) as stderr,
    ):
        try:
            runpy.run_path(argv[0], run_name="__main__")
        except SystemExit as end:
            status = end.code
    return subprocess.CompletedProcess(argv, status, stdout.getvalue(), stderr.getvalue())
