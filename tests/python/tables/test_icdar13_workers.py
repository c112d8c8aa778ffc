"""The processes that read PDFs: wherever they are started, they work, and none is left behind."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import twinbench
from naive.icdar13_inputs import box, document, write_files
from simple_pdf import simple_pdf, text
from twinbench.scorers.icdar13 import pdf_workers
from twinbench.tables import write_glyphs

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these tests send POSIX signals")

QUICK = simple_pdf([text(20, 100, "abc")])
ENDLESS = simple_pdf(["/X1 Do " * 20_000], form="q Q " * 20_000)
REGIONS = document(box(0, 0, 200, 200))
DOCUMENT = {"d.pdf": QUICK, "d-reg.xml": REGIONS, "d-reg-result.xml": REGIONS}


def workers_of(pid):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with contextlib.suppress(psutil.Error):
            found += [child] if "--process-name" in child.cmdline() else []
    return found


def is_importing(worker):
    return sum(worker.cpu_times()[:2]) > 0.04


def reads_for_a_sweep(worker):
    return "--process-name" in worker.parent().cmdline() and is_reading(worker)


def is_reading(worker):
    # The limits are set, and the thread that watches the parent started, just before the first PDF.
    return worker.num_threads() > 1


@contextlib.contextmanager
def endless_command(folder, is_ready, *words):
    """Yield the command, in a process group of its own, and its worker once that `is_ready`."""
    # A test run in the background passes on an ignored SIGINT.
    code = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from twinbench.cli import main; main()"
    )
    write_files(folder, DOCUMENT | {"d.pdf": ENDLESS})
    words = [sys.executable, "-c", code, *(words or ["tables", "glyphs", folder])]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            deadline = time.monotonic() + 60
            while not (ready := list(filter(is_ready, workers_of(process.pid)))):
                assert time.monotonic() < deadline
                time.sleep(0.01)
            yield process, ready[0]
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("is_ready", [is_importing, is_reading])
def test_ctrl_c_ends_the_workers_quietly(tmp_path, is_ready):
    with endless_command(tmp_path, is_ready) as (process, worker):
        os.killpg(process.pid, signal.SIGINT)
        printed, complaints = process.communicate(timeout=30)
        assert (process.returncode, printed, complaints.strip()) == (130, "", "")
        assert not worker.is_running()


def test_ctrl_c_ends_a_sweep_that_reads_pdfs_quietly(tmp_path):
    words = ["sweep", "icdar13", tmp_path, "--gt", tmp_path]
    with endless_command(tmp_path, reads_for_a_sweep, *words) as (process, _):
        os.killpg(process.pid, signal.SIGINT)
        printed, complaints = process.communicate(timeout=30)
    assert (process.returncode, printed, complaints.strip()) == (130, "", "")


@pytest.mark.parametrize("is_ready", [is_importing, is_reading, reads_for_a_sweep])
def test_a_worker_ends_with_a_parent_that_is_killed(tmp_path, is_ready):
    words = ["sweep", "icdar13", tmp_path, "--gt", tmp_path] * (is_ready is reads_for_a_sweep)
    with endless_command(tmp_path, is_ready, *words) as (process, _):
        process.kill()
        # The pipes close only when the worker has gone too.
        process.communicate(timeout=30)


def test_the_pdf_of_a_worker_that_dies_is_named(tmp_path):
    with endless_command(tmp_path, is_reading) as (process, worker):
        worker.kill()
        complaints = process.communicate(timeout=30)[1]
    assert process.returncode == 2
    assert "d.pdf stopped" in complaints
    assert "Traceback" not in complaints


def test_a_late_pdf_costs_none_of_those_before_it(tmp_path, monkeypatch):
    limits = {"pdf_seconds": 5, "pdf_memory_bytes": 1 << 30}
    monkeypatch.setattr(pdf_workers, "limit", limits.get)
    # The largest is read first, so the other one needs a new worker.
    write_files(tmp_path, {"a.pdf": QUICK, "b.pdf": ENDLESS})
    before = workers_of(os.getpid())
    with pytest.raises(twinbench.InputError, match=r"b\.pdf .* over 5 s"):
        write_glyphs(tmp_path, threads=1)
    assert [path.name for path in tmp_path.glob("*.json")] == ["a-glyphs.json"]
    assert set(workers_of(os.getpid())) <= set(before)


def test_a_sweep_reads_pdfs(tmp_path):
    write_files(tmp_path, DOCUMENT)
    rows = twinbench.sweep("icdar13", [tmp_path, tmp_path], tmp_path, threads=2).rows
    assert [(row["error"], row["strict"]["f1"]) for row in rows] == [(None, 1)] * 2


def test_a_daemon_such_as_a_dask_worker_reads_pdfs(tmp_path):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        written = pool.apply(write_glyphs, [write_files(tmp_path, DOCUMENT)])
    assert written == [tmp_path / "d-glyphs.json"]
