"""Read many PDFs at once, each in one of a few worker processes.

The workers are plain subprocesses that run this module. Those of `multiprocessing` would, where
they are spawned, run the user's script again, which breaks one that has no main guard. Even
one PDF goes to a worker, since only a process can be held to a time and a memory limit.
"""

from __future__ import annotations

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.progress import Advance
from twinbench.kernels.backends import core_count

_Worker = subprocess.Popen[bytes]


def sidecars_of(
    paths: Sequence[Path], threads: int, advance: Advance
) -> Generator[bytes, None, None]:
    """Yield the content of each PDF's sidecar, in order. 0 `threads` means one for each core."""
    count = min(threads or core_count(), len(paths))
    if not count or not sys.executable or getattr(sys, "frozen", False):
        yield from map(_sidecar_of, paths)
        return

    stopping = threading.Event()
    idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()

    def ask_a_worker(path: Path) -> bytes:
        worker = idle.get()
        try:
            if worker.poll() is not None and not stopping.is_set():  # An earlier PDF ended it.
                worker = _start()
                workers.append(worker)
            return _ask(worker, path)
        finally:
            idle.put(worker)
            advance()

    with ExitStack() as stack:
        pool = ThreadPoolExecutor(count)
        workers = [_start() for _ in range(count)]
        stack.callback(_stop, workers, pool)
        stack.callback(stopping.set)
        for worker in workers:
            idle.put(worker)
        # With the largest first, no core is left waiting for one long file at the end.
        answers = {path: pool.submit(ask_a_worker, path) for path in sorted(paths, key=_size)[::-1]}
        for path in paths:
            yield answers[path].result()


def _sidecar_of(path: Path) -> bytes:
    from twinbench.scorers.icdar13.pdf import sidecar_of

    return sidecar_of(path)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _start() -> _Worker:
    # -P keeps the current folder off the path; the parent's path finds the same twinbench.
    search_path = os.pathsep.join(str(folder) for folder in sys.path if folder)
    root = Path(__file__).parents[3]
    serving = f"w.serve({limit('pdf_memory_bytes', 'icdar13')})"
    program = f"import sys; sys.path.append(sys.argv[1]); import {__name__} as w; {serving}"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program, root],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": search_path, "OPENBLAS_NUM_THREADS": "1"},
    )


def _ask(worker: _Worker, path: Path) -> bytes:
    assert worker.stdin is not None
    assert worker.stdout is not None
    seconds, late = limit("pdf_seconds", "icdar13"), threading.Event()

    def give_up() -> None:
        late.set()
        worker.kill()

    timer = threading.Timer(seconds, give_up)
    timer.daemon = True
    timer.start()
    try:
        pickle.dump(path, worker.stdin)
        worker.stdin.flush()
        answer = pickle.load(worker.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        if late.is_set():
            message = f"{path} is damaged or too large: it took over {seconds} s, the limit."
            raise InputError("limit:pdf", message) from None
        message = f"The process that was reading {path} stopped. Use an intact copy."
        raise InputError("icdar13:pdf", message) from None
    finally:
        timer.cancel()
    if isinstance(answer, InputError):
        raise answer
    return bytes(answer)


def _stop(workers: list[_Worker], pool: ThreadPoolExecutor) -> None:
    for worker in workers:
        worker.kill()
    pool.shutdown(cancel_futures=True)
    for worker in workers:
        worker.kill()
        with suppress(OSError):
            worker.communicate()


def serve(most_bytes: int) -> None:
    """Answer each path on standard input with its sidecar, or with the reason why there is none."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # A lower cap is in force already.
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    while True:
        answer: bytes | InputError
        try:
            answer = _sidecar_of(pickle.load(sys.stdin.buffer))
        except EOFError:
            return
        except InputError as error:
            answer = error
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
