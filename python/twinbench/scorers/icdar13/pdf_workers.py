"""Read many PDFs at once, in worker processes.

Even one PDF goes to a worker, since only a process can be held to a time and a memory limit.
Each worker is a pool of its own, because a pool can only be ended as a whole, and one death fails
all of its tasks.
"""

from __future__ import annotations

import gc
import logging
import os
import signal
import sys
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.progress import Advance
from twinbench.core.workers import end_with_parent
from twinbench.formats.files import as_text_name
from twinbench.kernels.backends import core_count

# The current folder, which may be the data set's, stays off the workers' path.
_ENVIRONMENT = {"PYTHONSAFEPATH": "1", "OPENBLAS_NUM_THREADS": "1"}
_WATCH_SECONDS = 0.25


@dataclass(frozen=True)
class _Job:
    path: Path
    worker: Any
    deadline: float


def sidecars_of(
    paths: Sequence[Path], threads: int, advance: Advance
) -> Generator[bytes, None, None]:
    """Yield the content of each PDF's sidecar, in order. 0 `threads` means one for each core."""
    if not paths or not _can_start_workers():
        yield from map(_sidecar_of, paths)
        return
    answers: dict[Path, bytes | InputError] = {}
    with closing(_as_finished(paths, threads or core_count())) as finished:
        for path in paths:
            while path not in answers:
                answers.update([next(finished)])
                advance()
            if isinstance(answer := answers.pop(path), InputError):
                raise answer
            yield answer


def _can_start_workers() -> bool:
    if not sys.executable or getattr(sys, "frozen", False):
        return False
    # loky cannot start an interpreter whose path the locale could not decode.
    return as_text_name(sys.executable) == sys.executable


def _as_finished(
    paths: Sequence[Path], most_workers: int
) -> Generator[tuple[Path, bytes | InputError], None, None]:
    seconds = limit("pdf_seconds", "icdar13")
    # The largest go first, so that no core is left waiting for one long file at the end.
    waiting = sorted(paths, key=lambda path: path.stat().st_size if path.is_file() else 0)
    running: dict[Future[bytes], _Job] = {}
    idle: list[Any] = []
    with ExitStack() as at_the_end:
        while waiting or running:
            while waiting and len(running) < most_workers:
                if not idle:
                    idle.append(_new_worker())
                    at_the_end.callback(idle[0].shutdown, kill_workers=True)
                job = _Job(waiting.pop(), idle.pop(), time.monotonic() + seconds)
                with _ctrl_c_held_back():
                    running[job.worker.submit(_sidecar_of, job.path)] = job
            wait(running, _WATCH_SECONDS, FIRST_COMPLETED)
            for future, job in list(running.items()):
                if is_done := future.done():
                    answer = _answer(future, job.path)
                elif time.monotonic() > job.deadline:
                    reason = f"is damaged or too large: it took over {seconds} s, the limit"
                    answer = InputError("limit:pdf", f"{job.path} {reason}.")
                else:
                    continue
                if is_done and not isinstance(future.exception(), BrokenExecutor):
                    idle.append(job.worker)
                else:
                    job.worker.shutdown(kill_workers=True)
                del running[future]
                yield job.path, answer


def _answer(future: Future[bytes], path: Path) -> bytes | InputError:
    try:
        return future.result()
    except InputError as error:
        error.__cause__ = None  # It is the worker's traceback.
        return error
    except (BrokenExecutor, MemoryError):
        message = f"The process that was reading {path} stopped. Use an intact copy."
        return InputError("icdar13:pdf", message)


def _new_worker() -> Any:
    import multiprocessing

    # Unlike the standard pool, loky's does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    # A daemon, such as a worker of Dask, may start no process, lest that be left behind.
    # These end with their parent.
    multiprocessing.current_process().daemon = False
    most_bytes = limit("pdf_memory_bytes", "icdar13")
    return ProcessPoolExecutor(
        1, initializer=_start_worker, initargs=(os.getpid(), most_bytes), env=_ENVIRONMENT
    )


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Put off Ctrl-C to the block's end. A worker that starts in the block never gets it.

    Else one that is still importing would print a traceback.
    """
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    # A pool would start this process itself, and starting it lets Ctrl-C through again.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: int, most_bytes: int) -> None:
    # Ctrl-C reaches the workers too, but it is for the parent to end them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A damaged PDF gives one error, and no warnings besides.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    # Two savings of time: pdfminer logs every token, and the modules need no garbage collection.
    logging.Logger.debug = lambda *args, **kwargs: None  # type: ignore[method-assign]
    gc.freeze()
    end_with_parent(parent)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower cap is in force already.
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))


def _sidecar_of(path: Path) -> bytes:
    from twinbench.scorers.icdar13.pdf import sidecar_of  # pdfminer is slow to load.

    return sidecar_of(path)
