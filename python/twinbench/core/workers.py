"""Keep a worker process from outliving the process that started it."""

from __future__ import annotations

import os
import threading
import time
from contextlib import suppress

_WATCH_SECONDS = 0.25


def end_with_parent(parent: int) -> None:
    """End this process soon after `parent` does, even by a signal that lets it tidy nothing up.

    The parent must send its id, since it may be gone by the time that the worker could ask.
    """
    threading.Thread(target=_watch, args=(parent,), daemon=True).start()


def _watch(parent: int) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)
