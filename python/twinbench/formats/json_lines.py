"""JSON Lines, read as the list of its values."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.core.run import Run
from twinbench.formats.json import parse_json


def as_list(data: bytes) -> bytes:
    """Return the list's text. Each line stays in its place, so an error names the right one."""
    data = data.rstrip(b" \t\n")
    if not re.search(rb"\n[ \t]*+\n", b"\n" + data):  # Without blank lines, it is far quicker.
        return b"[" + data.replace(b"\n", b",\n") + b"]"
    *lines, last = data.split(b"\n")
    parted = [line + b"," if line.strip(b" \t") else line for line in lines]
    return b"[" + b"\n".join([*parted, last]) + b"]"


def parse_lines(data: bytes, path: str, run: Run | None) -> tuple[dict[int, Any], dict[int, str]]:
    """Return the value of each sound line, and the cause of each broken one, by number from 1.

    It stops once more lines are broken than the limit malformed_lines.
    """
    values, broken, mended = {}, {}, 0
    for number, line in enumerate(data.split(b"\n"), 1):
        if not line.strip(b" \t"):
            continue
        try:
            values[number], count = parse_json(line, path)
            mended += count
        except InputError as error:
            broken[number] = error.identifier.removeprefix("twinbench:")
            if len(broken) > limit("malformed_lines"):
                break
    if run is not None:
        run.note("lenient-json", mended, file=Path(path).name)
    return values, broken


def without_damage(data: bytes) -> bytes:
    """Put null in place of each line that is not JSON.

    If most lines are not, or more than the limit, the file is of another kind and stays as it is.
    """
    values, broken = parse_lines(data, "", None)
    if len(broken) > min(len(values), limit("malformed_lines")):
        return data
    lines = enumerate(data.split(b"\n"), 1)
    return b"\n".join(b"null" if number in broken else line for number, line in lines)
