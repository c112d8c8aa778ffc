"""Parts that the commands share: groups, and flags made from the catalog."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from twinbench import _catalog
from twinbench._options import value_text


def command_group(description: str) -> typer.Typer:
    """Return a group of commands with plain help, which prints much sooner than rich help."""
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def for_each_benchmark(description: str, run: Callable[..., None]) -> typer.Typer:
    """Return a group with a command for each benchmark.

    `run` takes the benchmark's name, its own typer parameters, and the catalog's options as
    further keywords. Those are None where the user gave no flag.
    """
    group = command_group(description)
    own = list(inspect.signature(run, eval_str=True).parameters.values())[1:-1]
    for entry in map(_catalog.entry, _catalog.benchmarks()):

        def command(_benchmark: str = entry.name, **given: Any) -> None:
            run(_benchmark, **given)

        parameters = [*own, *map(_flag, entry.options)]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {item.name: item.annotation for item in parameters}
        help_text = f"{entry.title}.\n\nPRED: {entry.pred}\n\nGT: {entry.gt}"
        group.command(entry.name, help=help_text, short_help=entry.title)(command)
    return group


def _flag(option: _catalog.Option) -> inspect.Parameter:
    flag = option.name.replace("_", "-")
    text = option.help
    if option.default is not None and option.name != "protocol":
        source = f"${option.environment}, else " if option.environment else ""
        text += f"  [default: {source}{value_text(option.default)}]"
    annotation: Any
    if option.type == "boolean":
        annotation = Annotated[bool | None, typer.Option(f"--{flag}/--no-{flag}", help=text)]
    else:
        # Values stay text here, so that one checker serves the library and the command line.
        shown = "|".join(map(value_text, option.choices)) if option.choices else option.type.upper()
        annotation = Annotated[str | None, typer.Option(f"--{flag}", help=text, metavar=shown)]
    return inspect.Parameter(
        option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
