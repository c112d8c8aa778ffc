"""What a benchmark's module provides."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, cast

from twinbench.core import catalog
from twinbench.core.groups import Floats
from twinbench.core.notes import Notes
from twinbench.core.options import Options

if TYPE_CHECKING:
    pass


Quirks = frozenset[str]

Table = dict[str, Any]
Tables = Mapping[str, Callable[[], Table]]


class Steps(Protocol):
    """A benchmark's functions. `quirks` holds the switches that are on."""

    def read(self, pred: Any, gt: Any, options: Options, notes: Notes) -> tuple[Any, Options]:
        """Return validated columns, and the options with those that the input settles."""

    def read_truth(self, gt: Any, options: Options, notes: Notes) -> Any:
        """Return all of the ground truth as one object, which `read` then accepts as `gt`."""

    def check(self, pred: Any, gt: Any, options: Options, notes: Notes) -> tuple[int, int | None]:
        """Note what is wrong with `pred`; return how much it answers, and of how much if known."""

    def coverage(self, data: Any) -> tuple[int, int]:
        """Return how many of the ground truth's items the prediction answers, and their total."""

    def fingerprint(self, data: Any) -> list[Any]:
        """Return the ground truth as sorted, scaled arrays and lists of text, for `checksum`."""

    def score(self, data: Any, options: Options, quirks: Quirks, notes: Notes) -> Any:
        """Return the per-item results."""

    def reduce(self, items: Any, options: Options, quirks: Quirks) -> Mapping[str, float]:
        """Return the metrics in the order to show them, with NaN for an undefined one."""

    def report(self, items: Any, options: Options, quirks: Quirks) -> Tables:
        """Return, by name, functions that build the tables of `Report.table`."""

    def resampler(
        self, table: Callable[[str], Table], keys: list[str], options: Options, quirks: Quirks
    ) -> Callable[[Floats], Floats]:
        """Return a function from (resamples, units) weights to (resamples, keys) metrics.

        It works from a report's tables alone, which may have been saved by either language.
        """


class Exporter(Protocol):
    """The further function of a benchmark whose catalog entry says that it `exports`."""

    def export(self, items: Any, metrics: Mapping[str, float], options: Options) -> None:
        """Write the published tool's own files, if the options ask, for the chosen protocol."""


def steps_of(entry: catalog.Entry) -> Steps:
    """Import a benchmark's module."""
    return cast(Steps, importlib.import_module(entry.module))
