"""Find what spoils a document, and report it once for each."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Bools, Ints, is_first
from twinbench.core.run import Run


class Faults:
    """The first fault of each of some files. A check lists all the others too.

    A fault costs its whole document. The competition's rules leave out a table that lacks a box or
    relations, so to drop only the faulty part could raise that document's score.
    """

    def __init__(self, file_count: int, of_results: bool, run: Run) -> None:
        self.marked = np.zeros(file_count, bool)
        self._first: dict[int, tuple[str, str]] = {}
        self._of_results, self._run = of_results, run

    def add(
        self, cause: str, marked: Bools, file: Ints | int, message_of: Callable[[int], str]
    ) -> None:
        """Record the `marked` items, given the file of each or of all; see `Run.refuse`."""
        if not marked.any():
            return
        rows, files = np.flatnonzero(marked), np.broadcast_to(file, marked.shape)[marked]
        if self._run.notes.collects_faults:
            self._run.refuse(cause, marked, message_of)
        else:
            for row, one in np.column_stack([rows, files])[is_first(files) & ~self.marked[files]]:
                self._first[one] = cause, message_of(row)
        self.marked[files] = True

    def add_error(self, error: InputError, file: int, source: str) -> None:
        """Record an error that was caught. One for a file that cannot be opened is refused."""
        cause, message = error.identifier.removeprefix("twinbench:"), str(error)
        if not cause.startswith(("xml:", "archive:", "icdar13:")):
            self._run.refuse_error(error)
            return
        if cause == "xml:malformed" and self._of_results and not self._run.is_check:
            # The reason is left out, since each language's parser words it differently.
            message = (
                f"{source} is not well-formed XML (empty, cut short, mismatched tags, a bare & or a"
                " wrong encoding); a check gives the line."
            )
        self.add(cause, np.ones(1, bool), file, lambda _: message)

    def report(self) -> None:
        """Set the faulty results aside. In ground truth, or for a writer, raise the first."""
        outcome = " That document scores 0." * self._of_results
        for _, (cause, message) in sorted(self._first.items()):
            self._run.set_aside_error(InputError(cause, message + outcome))
