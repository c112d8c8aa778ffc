"""The one place that turns the options `backend` and `threads` into a choice for a kernel."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.options import resolve_options

BACKENDS = ("cuda", "native", "portable")

_First = TypeVar("_First")
_Second = TypeVar("_Second")


@dataclass(frozen=True)
class Choice:
    """A back end that works here, and a number of threads that is at least 1."""

    backend: str
    threads: int


def choose(
    backend: str | None,
    threads: int | None,
    offered: tuple[str, ...] = ("native", "portable"),
    *,
    repays_gpu: bool = False,
    may_fall_back: bool = False,
) -> Choice:
    """Pick one of the back ends that a kernel has.

    A back end that the kernel has and the user names must work, unless the kernel `may_fall_back`,
    as readers of files do. Any other gives way to the next one down that works. `auto` looks for a
    GPU only if the work `repays_gpu`.
    """
    # Other values may not be hashable, or may leave the choice to the environment.
    is_plain = type(backend) is str and type(threads) is int
    wanted, threads = (_checked if is_plain else _checked.__wrapped__)(backend, threads)
    if wanted in offered and not may_fall_back:
        if reason := obstacle(wanted):
            message = f"The {wanted} back end cannot be used. {reason} Or choose the back end auto."
            raise InputError("backend:unavailable", message)
    else:
        first = ("cuda" if repays_gpu else "native") if wanted == "auto" else wanted
        downwards = BACKENDS[BACKENDS.index(first) :]
        wanted = next(name for name in downwards if name in offered and not obstacle(name))
    return Choice(wanted, threads or core_count())


def obstacle(backend: str) -> str:
    """Say why a back end does not work here and how to get it, or nothing if it works."""
    if backend == "native":
        return _native_obstacle()
    if backend == "cuda":
        from twinbench.kernels import cuda

        return cuda.obstacle()
    return ""


@cache
def native() -> Any:
    """Return the compiled extension, once `choose` has picked it."""
    return importlib.import_module("_twinbench_native")


def core_count() -> int:
    """Count the cores that this process may use, which a job scheduler may have narrowed."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def slices(count: int, size: int) -> Iterator[slice]:
    """Cut a range into pieces. Between them, memory is freed and Ctrl-C is heard."""
    size = max(size, 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def both(
    first: Callable[[], _First], second: Callable[[], _Second], threads: int
) -> tuple[_First, _Second]:
    """Run two independent tasks, at once unless `threads` is 1; 0 means all cores.

    That pays only if one spends its time in NumPy or a kernel. The first runs in the caller's
    thread, where Ctrl-C is heard, and the second has always ended when this returns or raises.
    """
    if (threads or core_count()) == 1:
        return first(), second()
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


@cache
def _checked(backend: str | None, threads: int | None) -> tuple[str, int]:
    options = resolve_options(_declared(), {"backend": backend, "threads": threads})
    return options["backend"], options["threads"]


@cache
def _declared() -> list[catalog.Option]:
    options = catalog.common()["options"]
    return [catalog.Option(**each) for each in options if each["name"] in ("backend", "threads")]


@cache
def _native_obstacle() -> str:
    remedy = "Install a C++17 compiler, then install twinbench again with pip's --no-cache-dir."
    try:
        native().simd()
    except ModuleNotFoundError:
        return f"The extension was not built. {remedy}"
    except ImportError as error:
        return f"The extension does not load ({error}). {remedy}"
    except ValueError as error:
        return str(error)
    return ""
