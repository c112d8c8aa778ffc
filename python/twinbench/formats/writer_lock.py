"""Keep a second process from writing to a file that grows during a long run.

A writer leaves an empty, hidden claim beside the file, and only then looks for the claims of
others, so that of two writers at least one sees the other. A claim is named
``.FILE.PID-START-TOKEN.LANGUAGE.lock``. START is when Linux started the process, which tells it
from a later one with the same id, and 0 on other systems.

A claim whose writer has died is deleted by the next writer. Python holds a lock of the operating
system on its claim, which other machines and containers see too. MATLAB has no such locks, so
where it takes part, a claim holds as long as its process runs on this machine.
"""

from __future__ import annotations

import contextlib
import os
import re
import secrets
import sys
import threading
import time
import weakref
from pathlib import Path
from typing import Self

# Its locks end with their process. Up to at least filelock 3.20, a lock lives on in a forked
# data-loader worker and would block a resume, and model stacks often fix that package's version.
from fasteners import InterProcessLock

from twinbench.core.errors import InputError
from twinbench.formats.files import PathLike

_ATTEMPTS = 6
_CLAIM = r"\.([0-9]{1,9})-([0-9]+)-\w+\.(python|matlab)\.lock"


class WriterLock:
    """This process's sole right to write to `path`, whose folder is created if need be.

    It lasts until `release`, the end of a ``with`` block, or the end of the object or process.
    One process may hold several for one file.

    Raises:
        InputError: ``file:locked`` if another process holds it, or ``file:write``.
    """

    def __init__(self, path: PathLike) -> None:
        target = Path(path).absolute()
        process = f"{os.getpid()}-{_start_of(os.getpid())}"
        claim = target.with_name(f".{target.name}.{process}-{secrets.token_hex(4)}.python.lock")
        for attempt in range(_ATTEMPTS):
            # Two that start together both step back, and then one of them comes first.
            time.sleep(attempt * secrets.randbelow(40) / 1000)
            lock = InterProcessLock(claim)
            self._withdraw = weakref.finalize(self, _withdraw, claim, lock, os.getpid())
            try:
                # Some cluster file systems have no locks. The process id then has to do.
                with contextlib.suppress(threading.ThreadError):
                    lock.acquire()
                rival = _find_rival(target, process)
            except OSError as error:
                self.release()
                raise InputError("file:write", f"Cannot write {path}: {error.strerror}.") from None
            # Until it was locked, a rival may have taken the claim for a dead writer's.
            if rival is None and claim.exists():
                return
            self.release()
        raise InputError(
            "file:locked",
            f"Another process{f' (id {rival})' if rival else ''} is writing {path}. Let it finish "
            "or stop it, or write to another file. The file is unchanged.",
        )

    def release(self) -> None:
        """Let other processes write. Calling it again does nothing."""
        self._withdraw()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


def _withdraw(claim: Path, lock: InterProcessLock, owner: int) -> None:
    _close(lock)
    if os.getpid() == owner:  # A forked worker has a copy of the object, but not the claim.
        with contextlib.suppress(OSError):
            claim.unlink()


def _close(lock: InterProcessLock) -> None:
    # This unlocks too. Its `release` would refuse a lock that was opened but not acquired.
    if lock.lockfile is not None:
        lock.lockfile.close()


def _find_rival(target: Path, process: str) -> int | None:
    """Return the id of another process that claims `target`, and clear dead writers' claims."""
    pattern = re.compile(re.escape(f".{target.name}") + _CLAIM)
    for claim in target.parent.iterdir():
        found = pattern.fullmatch(claim.name)
        if found is None or f"{found[1]}-{found[2]}" == process:
            continue
        is_held = _is_locked(claim) if found[3] == "python" else None
        if is_held or (is_held is None and _start_of(int(found[1])) == int(found[2])):
            return int(found[1])
        with contextlib.suppress(OSError):
            claim.unlink()
    return None


def _is_locked(claim: Path) -> bool | None:
    """Return None where locks cannot tell, as for a claim that belongs to another user."""
    lock = InterProcessLock(claim)
    try:
        return not lock.acquire(blocking=False)
    except (OSError, threading.ThreadError):
        return None
    finally:
        _close(lock)


def _start_of(pid: int) -> int | None:
    """Return a process's START as in a claim's name, or None if it does not run."""
    if sys.platform == "linux":
        try:
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            return 0 if pid == os.getpid() else None
        return None if fields[0] == b"Z" else int(fields[19])
    import psutil

    return 0 if psutil.pid_exists(pid) else None
