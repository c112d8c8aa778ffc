"""Benchmarks from outside twinbench, whose entries the variable TWINBENCH_PATH lists."""

from __future__ import annotations

import json
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from twinbench.core.errors import InputError
from twinbench.core.paths import SHARED

VARIABLE = "TWINBENCH_PATH"

_TEXTS = ("name", "title", "version", "pred", "gt", "unit")
# The keys that each item of a list must have, as text, and those that it may have.
_LISTS = {
    "options": (("name", "type", "help", "signature"), ("default", "choices", "min", "max")),
    "quirks": (("name", "found", "published", "strict", "effect"), ("unfit", "in_sweep", "group")),
    "notes": (("code", "message"), ("unfit", "in_sweep")),
    "metric_keys": (("key", "help"), ()),
    "in_memory": (("language", "help"), ()),
    "batch_keys": (("name", "type"), ()),
}
_PAPER_LISTS = ("unscaled", "lower", "descriptive", "resampled")
_SIGNATURES = ("always", "changed", "never")
_LISTED_TYPES = ("integer", "number", "text", "path")
_TYPES = ("boolean", "function", *_LISTED_TYPES, *(f"{kind}s" for kind in _LISTED_TYPES))
_NAME = re.compile(r"[a-z][a-z0-9_]*")


def register(path: str | os.PathLike[str]) -> str:
    """Add a benchmark of your own, given the path of its entry, and return its name.

    The entry is a JSON file that names the benchmark's module, options, quirks and notes. Its path
    goes in front of the environment variable ``TWINBENCH_PATH``, so the command and the workers
    that this process starts know it too. It hides an earlier entry of the same name.

    Raises:
        InputError: The entry cannot be read, lacks something, or has a built-in name.
    """
    file = os.path.abspath(path)  # noqa: PTH100
    name: str = read_entry(file)["name"]
    if os.pathsep in file:
        raise _refusal(file, f"{VARIABLE} cannot hold a path with {os.pathsep} in it")
    os.environ[VARIABLE] = os.pathsep.join([file, *(other for other in _listed() if other != file)])
    return name


@cache
def built_in() -> tuple[str, ...]:
    """Return the names of twinbench's own benchmarks."""
    files = (SHARED / "catalog").glob("[a-z]*.json")
    return tuple(sorted({file.stem for file in files} - {"common"}))


def outside() -> list[dict[str, Any]]:
    """Return the entries that the variable lists, in its order."""
    return [read_entry(file) for file in _listed()]


def read_entry(file: str) -> dict[str, Any]:
    """Return an outside entry, checked, with its own path under ``file``."""
    try:
        entry = json.loads(Path(file).read_bytes())
    except OSError as error:
        raise _refusal(file, f"it cannot be read ({error.strerror})") from None
    except ValueError as error:
        raise _refusal(file, f"it is not valid JSON ({error})") from None
    for key in _TEXTS:
        if not (isinstance(entry, dict) and isinstance(entry.get(key), str) and entry[key]):
            raise _refusal(file, f"it needs {key}, as text")
    if not _NAME.fullmatch(entry["name"]):
        raise _refusal(file, "its name must be in lower-case letters, digits and _")
    if entry["name"] in (*built_in(), "common"):
        raise _refusal(file, f"the name {entry['name']} belongs to twinbench")
    headline = entry.get("headline")
    if not (isinstance(headline, list) and headline and {*map(type, headline)} == {str}):
        raise _refusal(file, "it needs headline, as a list of metric keys")
    for key, (needed, allowed) in _LISTS.items():
        items = entry.setdefault(key, [])
        if not (isinstance(items, list) and all(_has_texts(item, needed) for item in items)):
            raise _refusal(file, f"{key} must be a list of objects with {', '.join(needed)}")
        for unknown in (name for item in items for name in item if name not in needed + allowed):
            raise _refusal(file, f"{key} may have no key {unknown}")
    _check_options(entry["options"], file)
    for key in ("explain", "paper"):
        if not isinstance(entry.get(key, {}), dict):
            raise _refusal(file, f"{key} must be an object")
    causes = entry.get("explain", {}).get("causes", [])
    if not (_is_list_of(causes, dict) and all(_has_texts(one, ("name", *one)) for one in causes)):
        raise _refusal(file, "explain.causes must be a list of objects with name, all in text")
    _check_paper(entry.get("paper", {}), file)
    return {**entry, "file": os.path.abspath(file)}  # noqa: PTH100


def _check_options(options: list[dict[str, Any]], file: str) -> None:
    common = json.loads((SHARED / "catalog" / "common.json").read_bytes())
    taken = [option["name"] for option in common["options"]]
    for option in options:
        needs = f"the option {option['name']} needs"
        if option["name"] in taken or not _NAME.fullmatch(option["name"]):
            raise _refusal(file, f"{needs} a name of its own, in lower-case letters, digits and _")
        for key, choices in (("type", _TYPES), ("signature", _SIGNATURES)):
            if option[key] not in choices:
                raise _refusal(file, f"{needs} a {key} out of {', '.join(choices)}")
        taken.append(option["name"])


def _check_paper(paper: dict[str, Any], file: str) -> None:
    for key, value in paper.items():
        if key in _PAPER_LISTS:
            is_sound, form = _is_list_of(value, str), "a list of metric keys"
        elif key == "undefined":
            is_sound, form = _is_list_of(value, int, float), "a list of numbers"
        elif key == "added":
            is_sound = _is_list_of(value, dict) and all(
                _is_list_of(rule.get(name), str) for rule in value for name in ("when", "keys")
            )
            form = "a list of objects with the lists when and keys"
        elif key == "groups":
            is_sound = _is_groups(value)
            form = "an object of texts with table and noun; keys and columns are equally long lists"
        else:
            raise _refusal(file, f"paper may have no key {key}")
        if not is_sound:
            raise _refusal(file, f"paper.{key} must be {form}")


def _is_groups(groups: Any) -> bool:
    if not _has_texts(groups, ("table", "noun")):
        return False
    keys = groups.get("keys", [])
    columns = groups.get("columns", keys)
    are_lists = _is_list_of(keys, str) and _is_list_of(columns, str) and len(keys) == len(columns)
    return are_lists and _has_texts(groups, tuple(groups.keys() - {"keys", "columns"}))


def _is_list_of(value: Any, *types: type) -> bool:
    return isinstance(value, list) and all(type(item) in types for item in value)


def _listed() -> list[str]:
    return list(filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)))


def _has_texts(item: Any, keys: tuple[str, ...]) -> bool:
    return isinstance(item, dict) and all(isinstance(item.get(key), str) for key in keys)


def _refusal(file: str, reason: str) -> InputError:
    message = f"{file} is no benchmark's entry: {reason}. Mend it, or take it out of {VARIABLE}."
    return InputError("register:entry", message)
