"""Parts that the commands share: groups, and flags made from the catalog."""

from __future__ import annotations

import gc
import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperCommand, TyperGroup

from twinbench.core import catalog
from twinbench.core.errors import InputError
from twinbench.core.options import value_text

_PLAIN_TYPES = (str, str | None, list[str], bool, bool | None)
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class _Command(TyperCommand):
    def get_help_option(self, ctx: Any) -> Any:
        return _unvalidated(super().get_help_option(ctx))


class _Group(TyperGroup):
    def get_help_option(self, ctx: Any) -> Any:
        return _unvalidated(super().get_help_option(ctx))


def command_group(description: str, cls: type[TyperGroup] = _Group) -> typer.Typer:
    """Return a group of commands with plain help, which prints much sooner than rich help."""
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        cls=cls,
    )


def for_each_benchmark(description: str, run: Callable[..., None]) -> typer.Typer:
    """Return a group with a command for each benchmark.

    `run` takes the benchmark's name, its own typer parameters, and the catalog's options as
    further keywords. Those are None where the user gave no flag.
    """

    class Benchmarks(_Group):
        """Builds a command only when it is asked for, so that no run waits for the others."""

        def list_commands(self, ctx: Any) -> list[str]:
            return catalog.benchmarks()

        def get_command(self, ctx: Any, cmd_name: str) -> Any:
            names = catalog.benchmarks()
            # A mistyped name is compared with the commands that exist, to suggest one.
            for name in [cmd_name] if cmd_name in names else names:
                if name not in self.commands:
                    self.commands[name] = _command(catalog.entry(name), run)
            return self.commands.get(cmd_name)

    return command_group(description, cls=Benchmarks)


def given_inputs(benchmark: str, pred: list[str], gt: list[str] | None) -> tuple[Any, Any]:
    """Return one prediction and ground truth, or the lists where the benchmark takes several."""
    if len(pred) == 1 and len(gt or ()) <= 1:
        return pred[0], gt[0] if gt else None
    if not catalog.entry(benchmark).several:
        message = f"{benchmark} takes one PRED and one --gt. Quote a path that has spaces."
        raise InputError("evaluate:usage", message)
    return pred, gt or None


def _command(entry: catalog.Entry, run: Callable[..., None]) -> Any:
    def callback(**given: Any) -> None:
        # Parsed files are many small objects without cycles, which collections only walk over.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        run(entry.name, **given)

    own = list(inspect.signature(run, eval_str=True).parameters.values())[1:-1]
    parameters = [*own, *map(_flag, entry.options)]
    types = {item.name: item.annotation for item in parameters}
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    callback.__annotations__ = types
    help_text = f"{entry.title}.\n\nPRED: {entry.pred}\n\nGT: {entry.gt}"
    single = command_group(help_text)
    single.command(entry.name, help=help_text, short_help=entry.title, cls=_Command)(callback)
    command = typer.main.get_command(single)
    for parameter in command.params:
        if next(iter(get_args(types[str(parameter.name)])), None) in _PLAIN_TYPES:
            _unvalidated(parameter)
    return command


def _unvalidated(parameter: Any) -> Any:
    """Take text or a switch as it is parsed.

    Typer would load a validation library for it, which takes longer than scoring most files.
    """

    def process_value(ctx: Any, value: Any) -> Any:
        if parameter.multiple or parameter.nargs != 1:
            is_ready = isinstance(value, list | tuple) and bool(value)
        else:
            is_ready = isinstance(value, str | bool) or (value is None and not parameter.required)
        if not is_ready:
            return type(parameter).process_value(parameter, ctx, value)
        return parameter.callback(ctx, parameter, value) if parameter.callback else value

    if parameter is not None:
        parameter.process_value = process_value
    return parameter


def _flag(option: catalog.Option) -> inspect.Parameter:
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
