"""A progress bar on standard error, for slow work on a terminal."""

from __future__ import annotations

import math
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, NoReturn, Protocol

if TYPE_CHECKING:
    from tqdm import tqdm

_QUIET_SECONDS = 1.0

_open_bars: dict[int, tqdm[NoReturn]] = {}  # by id, since tqdm compares bars by their screen row
_parent_draws = False


class Advance(Protocol):
    def __call__(self, amount: float = 1) -> None: ...


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Advance]:
    """Yield `advance(amount=1)`, which counts work towards `total` (None if that is unknown).

    The bar appears at the first `advance` after a second, and is erased when the block ends.
    Blocks may nest, and threads may share one `advance`.
    """
    # tqdm could look for the terminal itself, but then every short run would wait for its import.
    if _parent_draws or not _on_terminal():
        yield _ignore
        return
    outer_bars = list(_open_bars.values())
    bar = _bar_class()(
        desc=description,
        total=total,
        delay=_QUIET_SECONDS,
        leave=False,
        miniters=0,  # Go by the clock alone, so that even advance(0) draws.
        bar_format="{l_bar}{bar}| {remaining}" if total else "{desc}: {elapsed}",
    )

    def advance(amount: float = 1) -> None:
        # Fractions can add up to a little more than the total, which tqdm would warn of.
        if bar.update(min(amount, (total or math.inf) - bar.n)):
            # The bars around this one have waited at least as long, so show them too.
            for outer in outer_bars:
                outer.update(0)

    _open_bars[id(bar)] = bar
    try:
        yield advance
    finally:
        del _open_bars[id(bar)]
        bar.close()


def leave_bars_to_parent() -> None:
    """Draw no bars in this worker process, as they would overwrite those of the others."""
    global _parent_draws
    _parent_draws = True


def _ignore(amount: float = 1) -> None:
    pass


def _on_terminal() -> bool:
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):  # A windowed program has no stream, or a closed one.
        return False


@cache
def _bar_class() -> type[tqdm[NoReturn]]:
    """Return a subclass of tqdm, so that our settings leave the caller's own bars alone."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]  # It is generic only for the type checker.
        # tqdm's monitoring thread would make it unsafe to fork workers.
        monitor_interval = 0

    # tqdm's own lock comes from multiprocessing, and making it fixes the caller's start method.
    Bar.set_lock(threading.RLock())
    return Bar
