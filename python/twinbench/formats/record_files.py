"""Files of records that may be one JSON value or JSON Lines, whatever their names."""

from __future__ import annotations

import os
import re

from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats import json_lines
from twinbench.formats.files import PathLike
from twinbench.formats.json_columns import Column, parse_columns
from twinbench.formats.text import read_bytes

# In one JSON value, a comma would have to stand between the two objects.
_NEXT_RECORD = re.compile(rb"\}[ \t]*+\n[ \t\n]*+\{")
_LIST = re.compile(rb"[ \t\n]*+\[")


def read_list(path: PathLike, run: Run, set_aside: bool) -> Column:
    """Return a file as a list for `RecordList`: its own, or that of its lines or its one object.

    With `set_aside`, a damaged line becomes null.
    """
    data = read_bytes(path, run)
    if _has_lines(data):
        return _parse_lines(data, path, run, set_aside)
    return parse_columns(data if _LIST.match(data) else b"[" + data + b"]", path, run)


def read_content(path: PathLike, run: Run, set_aside: bool) -> Column:
    """Return `read_list`, except that one object is a list only in a file named ``.jsonl``."""
    data = read_bytes(path, run)
    if os.fspath(path).lower().endswith((".jsonl", ".jsonl.gz")) or _has_lines(data):
        return _parse_lines(data, path, run, set_aside)
    return parse_columns(data, path, run)


def _has_lines(data: bytes) -> bool:
    return not _LIST.match(data) and bool(_NEXT_RECORD.search(data))


def _parse_lines(data: bytes, path: PathLike, run: Run, set_aside: bool) -> Column:
    try:
        return parse_columns(json_lines.as_list(data), path, run)
    except InputError:
        if not set_aside:
            raise
        return parse_columns(json_lines.as_list(json_lines.without_damage(data)), path, run)
