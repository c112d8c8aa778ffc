"""The two programs that can stand behind the bridge. Each runs one statement at a time."""

import contextlib
import importlib.util
import os
import queue
import shutil
import signal
import subprocess
import threading
import time

from support.paths import CHECKOUT


def start_interpreter():
    """Start MATLAB where matlabengine is installed, and Octave otherwise."""
    has_engine = importlib.util.find_spec("matlab") and importlib.util.find_spec("matlab.engine")
    return Engine() if has_engine else Octave(octave_command())


def octave_command():
    """Return the command that starts Octave, looking in the same order as tools/matlab.sh."""
    if named := os.environ.get("OCTAVE"):
        return named
    for candidate in ("octave-cli", "octave", CHECKOUT / ".venv" / "bin" / "octave"):
        if found := shutil.which(candidate):
            return found
    raise RuntimeError(
        "The parity tests need MATLAB with matlabengine, or Octave, and found neither. "
        "Run `make test`, which installs Octave, or name yours in the OCTAVE variable."
    )


class Octave:
    """An Octave process that reads statements from a pipe."""

    DONE = b"<bridge: done>"

    def __init__(self, command):
        self._process = subprocess.Popen(
            [command, "--no-window-system", "--norc", "--no-history", "--quiet"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._collect_output, daemon=True).start()

    def _collect_output(self):
        with self._process.stdout as output:
            for line in output:
                self._lines.put(line)
        self._lines.put(None)

    def execute(self, statement, timeout):
        self._process.stdin.write(
            b"%s; disp('%s'); fflush(stdout);\n" % (statement.encode(), self.DONE)
        )
        self._process.stdin.flush()
        deadline = time.monotonic() + timeout
        printed = b""
        while self.DONE not in printed:
            try:
                line = self._lines.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                raise TimeoutError(f"Octave gave no answer in {timeout} s") from None
            if line is None:
                raise RuntimeError(f"Octave exited: {printed.decode(errors='replace')}")
            printed += line

    def stop(self):
        if self._process.poll() is None:
            # The whole group, since a launcher such as `micromamba run` keeps Octave as its child.
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.close()


class Engine:
    """MATLAB through matlabengine. This class has never been run against MATLAB itself."""

    def __init__(self):
        self._module = importlib.import_module("matlab.engine")
        self._engine = self._module.start_matlab()

    def execute(self, statement, timeout):
        pending = self._engine.eval(f"{statement};", nargout=0, background=True)
        try:
            pending.result(timeout)
        except self._module.TimeoutError:
            pending.cancel()
            raise TimeoutError(f"MATLAB gave no answer in {timeout} s") from None

    def stop(self):
        self._engine.quit()
