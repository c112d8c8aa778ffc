"""No worker outlives a sweep that is killed."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from support import FIXTURES

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these tests send POSIX signals")


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_busy_and_idle_workers_end_with_the_sweep(tmp_path, ending):
    os.mkfifo(pipe := tmp_path / "level_0.txt")
    words = [sys.executable, "-m", "twinbench", "sweep", "nlvd", pipe, tmp_path / "absent"]
    words += ["--gt", FIXTURES / "nlvd" / "three-images", "--threads", "2"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, start_new_session=True, **streams) as sweep:
        try:
            # This opens once a worker reads the pipe, and then keeps that worker waiting.
            with pipe.open("wb"):
                sweep.send_signal(getattr(signal, ending))
                # The output closes only when every process that holds it has gone.
                assert sweep.communicate(timeout=30) == (b"", b"")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(sweep.pid, signal.SIGKILL)


@pytest.mark.parametrize("is_reaped", [False, True])
def test_a_worker_whose_parent_died_first_ends_at_once(is_reaped):
    code = "from twinbench.core.workers import *; end_with_parent({}); time.sleep(30)"
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as parent:
        while psutil.Process(parent.pid).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
        if is_reaped:
            parent.wait()
        words = [sys.executable, "-c", code.format(parent.pid)]
        done = subprocess.run(words, capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (1, b"")
