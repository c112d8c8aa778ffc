"""JSON as people write it: strict text quickly, and near misses with a note."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Mapping
from itertools import accumulate, chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.groups import is_first
from twinbench.core.run import Run
from twinbench.formats.files import PathLike
from twinbench.formats.text import read_bytes

_FINITE_DIGITS = 308
_DECIMAL = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
# Strings are matched so as to be passed over; a number only if strict JSON forbids its form.
_NEAR_MISS = re.compile(
    r'(?P<string>"(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])'
    rf"|(?<![\w.+-])(?=\+|-?\.|-?0[0-9]|-?[0-9]++\.(?![0-9]))(?P<number>(?>{_DECIMAL}))(?![\w.+-])"
)
_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_KEY_END = re.compile(rb'"\s*+:')
_KEY_OR_BRACE = re.compile(rb'(?:[^"{}]++|%b(?!\s*+:))*+([{}]|%b)?' % (_STRING, _STRING))


def read_json(path: PathLike, run: Run | None = None) -> Any:
    """Return the content of a JSON file; what only a lenient reader takes goes in `run`."""
    content, mended = parse_json(read_bytes(path, run), path)
    if run is not None:
        run.note("lenient-json", mended, file=Path(path).name)
    return content


def parse_json(data: bytes, source: object) -> tuple[Any, int]:
    """Return the content, and how many trailing commas and numbers such as ``1.`` it had.

    ``NaN`` and ``Infinity`` are read without being counted, as Python's own reader takes them.
    """
    try:
        return orjson.loads(data), 0
    except orjson.JSONDecodeError:
        pass
    mended = 0

    def mend(match: re.Match[str]) -> str:
        nonlocal mended
        if match["string"]:
            return match[0]
        mended += 1
        return json.dumps(float(match["number"])) if match["number"] else " "

    try:
        text = data.decode()
    except UnicodeDecodeError:
        message = f"{source} is not UTF-8 text. Save it as UTF-8."
        raise InputError("file:encoding", message) from None
    try:
        content = _loads(_NEAR_MISS.sub(mend, text))
        if _is_shallow(content):
            return content, mended
    except json.JSONDecodeError as error:
        message = f"{source}, line {error.lineno}: this is not valid JSON ({error.msg})."
        raise InputError("file:json", message) from None
    except RecursionError:
        pass
    message = f"{source} nests too deeply; the limit is {limit('json_depth')} levels."
    raise InputError("limit:depth", message)


def note_repeated_names(data: bytes, content: Mapping[str, Any], run: Run) -> None:
    """Note the keys that the outermost object, parsed as `content`, has twice.

    The parser keeps the last of equal keys without a word, so the text is searched for them.
    """
    if len(_KEY_END.findall(data)) == len(content):
        return
    pieces = _KEY_OR_BRACE.findall(data)
    depths = accumulate(map({b"{": 1, b"}": -1}.get, pieces, repeat(0)))
    keys = [key for key, depth in zip(pieces, depths, strict=True) if depth == 1 and len(key) > 1]
    names = parse_json(b"[" + b",".join(keys) + b"]", "keys")[0]
    run.note("repeated-names", ~is_first(np.array(names, object)), names)


def _loads(text: str) -> Any:
    try:
        return json.loads(text, parse_int=_whole_number)
    except RecursionError:
        usual = sys.getrecursionlimit()
    # Python 3.11 counts each level of JSON as a call, and usually allows fewer than our limit.
    sys.setrecursionlimit(usual + limit("json_depth"))
    try:
        return json.loads(text, parse_int=_whole_number)
    finally:
        sys.setrecursionlimit(usual)


def _whole_number(digits: str) -> float:
    """One that is too big for a double is infinite, as it is with a decimal point or in MATLAB."""
    return int(digits) if len(digits) <= _FINITE_DIGITS else float(digits)


def _is_shallow(content: Any) -> bool:
    values = [content]
    for _ in range(limit("json_depth") + 1):
        nested = [value for value in values if type(value) in (list, dict)]
        if not nested:
            return True
        values = [*chain.from_iterable(v.values() if isinstance(v, dict) else v for v in nested)]
    return False
