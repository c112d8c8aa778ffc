"""A progress bar on standard error, for slow work on a terminal."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1


class Advance(Protocol):
    def __call__(self, amount: float = 1) -> None: ...


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Advance]:
    """Yield `advance(amount=1)`, which counts work towards `total` (None if that is unknown).

    The bar appears at the first `advance` after a second, and is erased when the block ends.
    Blocks may nest, and threads may share one `advance`.
    """
    if _SCREEN.is_yielded or not _on_terminal():
        yield _ignore
        return
    bar = _Bar(description, total, due=monotonic() + _QUIET_SECONDS)
    _SCREEN.add(bar)
    try:
        yield bar.advance
    finally:
        _SCREEN.remove(bar)


def leave_bars_to_parent() -> None:
    """Draw no bars in this worker process, as they would overwrite those of the others."""
    _SCREEN.is_yielded = True


def _ignore(amount: float = 1) -> None:
    pass


def _on_terminal() -> bool:
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):  # A windowed program has no stream, or a closed one.
        return False


@dataclass(eq=False)
class _Bar:
    description: str
    total: float | None
    due: float
    done: float = 0
    task: TaskID | None = None

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        if (now := monotonic()) >= self.due:
            self.due = now + _REDRAW_SECONDS
            _SCREEN.draw(self)


class _Screen:
    """The open bars, outermost first. They share one display, as two would overwrite each other."""

    def __init__(self) -> None:
        self.is_yielded = False
        self._bars: list[_Bar] = []
        self._display: Progress | None = None
        self._lock = threading.Lock()

    def add(self, bar: _Bar) -> None:
        with self._lock:
            self._bars.append(bar)

    def draw(self, bar: _Bar) -> None:
        """Draw a bar and those around it, which have waited at least as long."""
        with self._lock:
            if bar not in self._bars:
                return
            if self._display is None:
                self._display = _new_display()
                self._display.start()
            for shown in self._bars[: self._bars.index(bar) + 1]:
                if shown.task is None:
                    shown.task = self._display.add_task(
                        shown.description, total=shown.total, completed=int(shown.done)
                    )
                self._display.update(shown.task, completed=shown.done)
            self._display.refresh()

    def remove(self, bar: _Bar) -> None:
        with self._lock:
            self._bars.remove(bar)
            if self._display is None or bar.task is None:
                return
            if len(self._display.task_ids) > 1:
                self._display.remove_task(bar.task)
                self._display.refresh()
            else:
                display, self._display = self._display, None
                display.stop()


def _new_display() -> Progress:
    from rich import progress as parts
    from rich.console import Console

    return parts.Progress(
        parts.TextColumn("{task.description}", markup=False),
        parts.BarColumn(),
        parts.TaskProgressColumn(),
        parts.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        # A drawing thread would make it unsafe to fork workers while a bar is shown.
        auto_refresh=False,
        # Otherwise rich would move results from standard output to the bar's stream.
        redirect_stdout=False,
    )


_SCREEN = _Screen()
