"""Sweeps whose workers die. A named pipe holds a worker inside its task until the test acts."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import distributed
import psutil
import pytest

import twinbench
from support import FIXTURES

GT = FIXTURES / "nlvd" / "three-images"
PRED = FIXTURES / "nlvd" / "missing-image" / "level_0.txt"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds the reader through /proc")


def wait_for(find):
    for _ in range(1200):
        if found := find():
            return found
        time.sleep(0.05)
    raise TimeoutError


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def reader_of(pipe):
    """Wait for a child process of this test that reads `pipe`; return the open writing end too."""

    def writer():
        try:
            return os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)
        except OSError:
            return None

    def reads(child):
        try:
            folder = f"/proc/{child.pid}/fd"
            return any(os.path.realpath(f"{folder}/{fd}") == str(pipe) for fd in os.listdir(folder))  # noqa: PTH208
        except OSError:
            return False

    held = wait_for(writer)
    reader = wait_for(lambda: next(filter(reads, psutil.Process().children(recursive=True)), None))
    return held, reader


def test_a_local_process_that_dies_costs_only_its_own_row(tmp_path):
    os.mkfifo(pipe := tmp_path / "level_0.txt")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(twinbench.sweep, "nlvd", [pipe, PRED, PRED], GT, threads=1)
        # It dies once in the shared pool, and again in a process of its own.
        for _ in range(2):
            held, reader = reader_of(pipe)
            reader.kill()
            wait_for(lambda reader=reader: has_ended(reader))
            os.close(held)
        rows = running.result(60).rows
    assert [row["rank"] for row in rows] == [1, 1, None]
    assert "died" in rows[2]["error"]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, with no dashboard and nobody to restart them."""
    file = tmp_path / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", file]
    worker = ["dask_worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
    with ExitStack() as stack:
        for module, *words in (["dask_scheduler", "--port", "0"], worker, worker):
            command = [sys.executable, "-m", f"distributed.cli.{module}", *words, *common]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
        with distributed.Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address


def test_a_dask_worker_killed_midway_loses_no_row(tmp_path, cluster):
    os.mkfifo(pipe := tmp_path / "level_0.txt")
    preds = [PRED, pipe, PRED, tmp_path / "absent", PRED]
    with ThreadPoolExecutor() as pool:
        running = pool.submit(twinbench.sweep, "nlvd", preds, GT, scheduler=cluster)
        held, reader = reader_of(pipe)
        pipe.unlink()
        pipe.write_bytes(PRED.read_bytes())
        reader.send_signal(signal.SIGKILL)
        rows = running.result(90).rows
        os.close(held)
    assert [row["strict"] and row["strict"]["gAP@0.5"] for row in rows] == [2.5 / 4] * 4 + [None]
    assert "There is no file" in rows[4]["error"]
