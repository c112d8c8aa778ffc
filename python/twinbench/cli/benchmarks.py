"""Repeat a command for each benchmark, with flags made from its entry in the catalog."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from typing import Any

import click

from twinbench.cli.groups import Group
from twinbench.cli.table_flags import giving_way
from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.options import value_text

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class ForEachBenchmark(Group):
    """Decorates a command, the template, to make a group with a copy of it for each benchmark.

    A copy is built when it is asked for, so that no run waits for the other benchmarks, or fails
    because one of them is broken.

    Each copy has the template's parameters, then a flag for each of the benchmark's options.
    The template's function gets the benchmark's name, and all those values as keywords. An option
    is None where the user gave no flag.
    """

    def __init__(self, template: click.Command) -> None:
        super().__init__(template.name, help=template.help)
        assert template.callback is not None
        self._run = template.callback
        self._shared_params = template.params

    def list_commands(self, ctx: click.Context) -> list[str]:
        return catalog.benchmarks()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        try:
            entry = catalog.entry(cmd_name)
        except InputError:
            if cmd_name in catalog.benchmarks():
                raise  # The name is right, but its entry is broken.
            return None
        # The catalog ignores letter case, and commands do not.
        return self._command(entry) if entry.name == cmd_name else None

    def _command(self, entry: catalog.Entry) -> click.Command:
        def run(**given: object) -> None:
            # Parsed files are many small objects without cycles, which collections only walk over.
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            self._run(entry.name, **given)

        # A mapping holds arrays, which only code can give.
        flags = [_flag(option) for option in entry.options if option.type != "mapping"]
        spellings = set().union(*map(_names, flags))
        shared = [giving_way(parameter, spellings) for parameter in self._shared_params]
        self._refuse_clashes(entry, shared, flags)
        return click.Command(
            entry.name,
            callback=run,
            params=[*shared, *flags],
            help=f"{entry.title}.\n\nPRED: {entry.pred}\n\nGT: {entry.gt}",
            short_help=entry.title,
        )

    def _refuse_clashes(
        self, entry: catalog.Entry, shared: list[click.Parameter], flags: list[click.Option]
    ) -> None:
        """Of two parameters with one name or spelling, click would silently use the last."""
        taken = {"benchmark", "--help"}.union(*map(_names, shared))
        for flag in flags:
            if clash := taken & _names(flag):
                message = (
                    f"The option {flag.name} of {entry.name} clashes with {min(clash)}, which "
                    f"`twinbench {self.name}` already has. Rename it in the benchmark's entry."
                )
                raise InputError("options:clash", message)
            taken |= _names(flag)


def given_inputs(benchmark: str, pred: Sequence[str], gt: Sequence[str]) -> tuple[Any, Any]:
    """Return one prediction and ground truth, or the lists where the benchmark takes several."""
    if len(pred) == 1 and len(gt) <= 1:
        return pred[0], gt[0] if gt else None
    if not catalog.entry(benchmark).several:
        message = f"{benchmark} takes one PRED and one --gt. Quote a path that has spaces."
        raise InputError("evaluate:usage", message)
    return list(pred), list(gt) or None


def _names(parameter: click.Parameter) -> set[str]:
    """Return a parameter's keyword and its spellings on the command line."""
    return {str(parameter.name), *parameter.opts, *parameter.secondary_opts}


def _flag(option: catalog.Option) -> click.Option:
    flag = option.name.replace("_", "-")
    text = option.help
    # Without --protocol, `eval` shows both protocols, so its default would mislead.
    if option.default is not None and option.name != "protocol":
        source = f"${option.environment}, else " if option.environment else ""
        text += f"  [default: {source}{value_text(option.default)}]"
    if option.type == "boolean":
        return click.Option([f"--{flag}/--no-{flag}", option.name], default=None, help=text)
    # Values stay text here, so that one checker serves the library and the command line.
    shown = "|".join(map(value_text, option.choices)) if option.choices else option.type.upper()
    return click.Option([f"--{flag}", option.name], metavar=shown, help=text)
