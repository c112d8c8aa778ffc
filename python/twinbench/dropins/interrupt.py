"""End a script on Ctrl-C as the `twinbench` command does."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_STATUS_AFTER_SIGINT = 130


@contextmanager
def quiet_interrupt() -> Iterator[None]:
    """Exit without a traceback on Ctrl-C. Put slow imports inside the block too."""
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(_STATUS_AFTER_SIGINT)
