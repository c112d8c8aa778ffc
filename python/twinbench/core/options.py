"""Check options against the catalog, whether they come from code or from the command line."""

from __future__ import annotations

import atexit
import gc
import math
import os
import pkgutil
import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from twinbench.core.catalog import Option
from twinbench.core.errors import InputError

Options = dict[str, Any]

_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_WANTED = {
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "text": "text",
    "path": "a path",
    "function": "a function, or its name as module:function",
    "mapping": "a dict with one or more names as its keys",
}


def resolve_options(declared: Iterable[Option], given: Mapping[str, Any]) -> Options:
    """Return every declared option, checked, with its default where `given` has None or nothing."""
    by_name = {option.name: option for option in declared}
    for name in given:
        if name not in by_name:
            message = f"There is no option {name!r}. Choose from: {', '.join(by_name)}."
            raise InputError("options:unknown", message)
    return {name: _resolve(option, given.get(name)) for name, option in by_name.items()}


def one_of(name: str, value: Any, choices: list[str]) -> str:
    """Check an argument that is not in the catalog as its options are checked."""
    return str(_checked(Option(name, "text", "", "never", choices=choices), "text", value))


def value_text(value: Any) -> str:
    """Write a value as signatures, metric keys and notes show it, alike in both languages."""
    if isinstance(value, list | tuple):
        return ",".join(map(value_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else f"{value:.15g}"


def _resolve(option: Option, value: Any) -> Any:
    if value is None and option.environment:
        value = os.environ.get(option.environment) or None
    if value is None:
        return option.default
    if hasattr(value, "tolist") and not callable(value):
        value = value.tolist()
    if option.type in _WANTED:
        return _checked(option, option.type, value)

    if isinstance(value, str):
        items = [item.strip() for item in value.split(",")]
    else:
        items = list(value) if isinstance(value, Iterable) else [value]
    checked = [_checked(option, option.type.removesuffix("s"), item) for item in items]
    if not checked or len(set(checked)) < len(checked):
        raise _refusal(option, "a list of one or more different values", value)
    return checked


def _checked(option: Option, kind: str, value: Any) -> Any:
    if kind == "text" and type(value) is str and value in (option.choices or ()):
        return value
    converted = _converted(kind, value)
    if converted is None:
        raise _refusal(option, _WANTED[kind], value)
    if option.choices is not None:
        for choice in option.choices:
            if value_text(choice).lower() == value_text(converted).lower():
                return choice
        raise _refusal(option, f"one of {', '.join(map(value_text, option.choices))}", value)
    if option.min is not None and converted < option.min:
        raise _refusal(option, f"at least {value_text(option.min)}", value)
    if option.max is not None and converted > option.max:
        raise _refusal(option, f"at most {value_text(option.max)}", value)
    return converted


def _converted(kind: str, value: Any) -> Any:
    if kind == "boolean":
        return bool(value) if isinstance(value, int | float) and value in (0, 1) else None
    if kind == "function":
        return value if callable(value) else _named_function(value)
    if kind == "mapping":
        is_named = isinstance(value, Mapping) and all(isinstance(key, str) for key in value)
        return dict(value) if is_named and value else None
    if kind in ("text", "path"):
        value = os.fspath(value) if isinstance(value, os.PathLike) else value
        return value if isinstance(value, str) and value else None
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, str) and _DECIMAL.fullmatch(value):
        value = float(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        return None
    if kind == "integer":
        return int(value) if value == int(value) else None
    # A grid such as 0.1:0.1:0.7 holds 0.30000000000000004; score what the signature will say.
    return float(value_text(value))


def _named_function(name: Any) -> Any:
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.]*:[\w.]+", name):
        return None
    # The command's quick end would not flush the files that the user's module leaves open.
    atexit.unregister(gc.freeze)
    # An installed command does not look for modules in the current folder by itself.
    sys.path.insert(0, "")
    try:
        function = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError("options:value", f"Cannot load {name}: {error}.") from error
    finally:
        sys.path.remove("")
    return function if callable(function) else None


def _refusal(option: Option, wanted: str, value: Any) -> InputError:
    source = f" (or {option.environment})" if option.environment else ""
    message = f"The option {option.name}{source} must be {wanted}, not {value!r}."
    return InputError("options:value", message)
