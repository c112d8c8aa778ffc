"""The flags for a table for a paper, which `eval`, `compare`, `sweep` and `report` share."""

from __future__ import annotations

import csv
from collections.abc import Callable
from copy import copy
from dataclasses import asdict, dataclass
from functools import wraps
from typing import Any

import click

import twinbench
from twinbench.core.errors import InputError
from twinbench.core.grammar import counted
from twinbench.core.layout import MOST_DECIMALS, TABLE_FORMATS
from twinbench.core.options import one_of

_Command = Callable[..., None]


@dataclass(frozen=True)
class TableFlags:
    """The arguments of `tabulate`, as the flags gave them."""

    format: str | None = None
    metrics: list[str] | None = None
    percent: bool = False
    decimals: int | None = None
    names: list[str] | None = None
    by_group: bool = False

    def is_wanted(self) -> bool:
        """Tell whether any of the flags was given."""
        return self != TableFlags()

    def require_names(self, counts: list[int]) -> None:
        """Refuse another number of names before the scoring, not after it."""
        if self.names and len(self.names) not in counts:
            wanted = " or ".join(counted(count, "name") for count in counts)
            message = f"--names takes {wanted} here; got {len(self.names)}."
            raise InputError("tabulate:usage", f'{message} Put a name with a comma in "quotes".')

    def first_name(self) -> str | None:
        """Return what a page calls the system, if the user said."""
        return self.names[0] if self.names else None

    def print(self, source: Any) -> None:
        """Print the table of reports, a comparison or a ranking."""
        given: dict[str, Any] = asdict(self) | {"format": self.format or "text"}
        print(twinbench.tabulate(source, **given), end="")


class _Flag(click.Option):
    """One of these flags."""


def table_flags(*further_formats: str) -> Callable[[_Command], _Command]:
    """Give a command the flags. Its function gets them as one argument, `table`."""
    formats = [*TABLE_FORMATS, *further_formats]
    flags: list[tuple[str, str, dict[str, Any]]] = [
        ("format", "Print a table for a paper.", {"metavar": "|".join(formats)}),
        ("metrics", "The table's metrics.", {"metavar": "KEY,...", "callback": _listed}),
        ("percent", "Show shares in percent, to one decimal.", {"is_flag": True}),
        (
            "decimals",
            "The table's decimals.",
            {"metavar": "N", "type": click.IntRange(0, MOST_DECIMALS)},
        ),
        ("names", "What to call the systems.", {"metavar": "NAME,...", "callback": _listed}),
        ("by_group", "A row for each object, class or split, and their mean.", {"is_flag": True}),
    ]

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def gathered(*arguments: Any, **given: Any) -> None:
            found = {name: given.pop(f"output_{name}") for name, _, _ in flags}
            if found["format"] is not None:
                found["format"] = one_of("format", found["format"], formats)
            command(*arguments, TableFlags(**found), **given)

        for name, text, how in reversed(flags):
            spelling = f"--{name.replace('_', '-')}"
            click.option(spelling, f"output_{name}", cls=_Flag, help=text, **how)(gathered)
        return gathered

    return decorate


def giving_way(parameter: click.Parameter, taken: set[str]) -> click.Parameter:
    """Spell ``--names`` as ``--table-names`` for a benchmark that has an option of that name."""
    if not isinstance(parameter, _Flag) or parameter.opts[0] not in taken:
        return parameter
    renamed = copy(parameter)
    renamed.opts = [f"--table-{parameter.opts[0].removeprefix('--')}"]
    return renamed


def _listed(ctx: click.Context, parameter: click.Parameter, text: str | None) -> list[str] | None:
    if text is None:
        return None
    (items,) = csv.reader([" ".join(text.splitlines())], skipinitialspace=True)
    if not items or not all(map(str.strip, items)):
        raise click.BadParameter("give one or more, with a comma between each two.")
    return [item.strip() for item in items]
