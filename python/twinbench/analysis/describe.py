"""A benchmark's entry in the catalog, as text for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable

from twinbench.core import catalog
from twinbench.core.options import value_text

_WIDTH = 80
_INDENT = 24
_KINDS = {
    "boolean": "true or false",
    "function": "a function",
    "integer": "a whole number",
    "integers": "whole numbers",
    "mapping": "arrays by name, in code only",
    "number": "a number",
    "path": "a path",
    "texts": "a list of text",
}
_NO_KEYS = "The entry has no metric_keys. A report's metrics show all that there are."


def describe(benchmark: str | None = None) -> None:
    """Print a benchmark's inputs, options and metric keys; without one, list the benchmarks.

    MATLAB and the command ``twinbench describe`` print the same text.

    Raises:
        InputError: There is no such benchmark.
    """
    if benchmark is None:
        titles = ((name, catalog.entry(name).title) for name in catalog.benchmarks())
        print(_section("Benchmarks", titles))
        return
    entry = catalog.entry(benchmark)
    inputs = [("pred", entry.pred), ("gt", entry.gt)]
    inputs += [(f"in {form['language']}'s memory", form["help"]) for form in entry.in_memory]
    options = [(option.name, _option_text(option)) for option in entry.options]
    keys = [(metric["key"], metric["help"]) for metric in entry.metric_keys]
    summary = [("headline", ", ".join(entry.headline)), ("resampled unit", entry.unit)]
    sections = [
        f"{entry.name}: {entry.title}",
        _section("Inputs", inputs),
        _section("Options", options),
        _section("Metric keys", keys or [("not listed", _NO_KEYS)]),
        _section("Intervals and tables", summary),
    ]
    print(*sections, sep="\n\n")


def allowed_text(option: catalog.Option) -> str:
    """Say which values an option takes."""
    if option.choices:
        listed = ", ".join(map(value_text, option.choices))
        return f"{'any' if option.type.endswith('s') else 'one'} of {listed}"
    bounds = (("from", option.min), ("up to", option.max))
    limits = [f"{word} {value_text(bound)}" for word, bound in bounds if bound is not None]
    return " ".join([_KINDS.get(option.type, option.type), *limits])


def _option_text(option: catalog.Option) -> str:
    default = "" if option.default is None else value_text(option.default)
    if option.environment:
        default = f"{option.environment} if set, else {default}"
    values = allowed_text(option) + (f"; default: {default}" if default else "")
    return f"({values})\n{option.help}"


def _section(heading: str, rows: Iterable[tuple[str, str]]) -> str:
    lines = [heading]
    for name, text in rows:
        label, wrapped = f"  {name}  ".ljust(_INDENT), _wrapped(text)
        if len(label) > _INDENT or not wrapped:
            lines.append(label.rstrip(" "))
        else:
            lines.append(label + wrapped.pop(0))
        lines += [" " * _INDENT + line for line in wrapped]
    return "\n".join(lines)


def _wrapped(text: str) -> list[str]:
    # Not textwrap: with one pattern, both languages break the lines in the same places.
    most = _WIDTH - _INDENT
    return re.findall(rf"[^ \n][^\n]{{0,{most - 1}}}(?![^ \n])|[^ \n]+", text)
