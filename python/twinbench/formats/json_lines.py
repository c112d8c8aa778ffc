"""JSON Lines, read as the list of its values."""

from __future__ import annotations

from twinbench.core.catalog import limit
from twinbench.core.errors import InputError
from twinbench.formats.json import parse_json


def as_list(data: bytes) -> bytes:
    """Return the list's text. Each line stays in its place, so an error names the right one."""
    *lines, last = data.rstrip(b" \t\n").split(b"\n")
    parted = [line + b"," if line.strip(b" \t") else line for line in lines]
    return b"[" + b"\n".join([*parted, last]) + b"]"


def without_damage(data: bytes) -> bytes:
    """Put null in place of each line that is not JSON.

    If most lines are not, or more than the limit, the file is of another kind and stays as it is.
    """
    lines = data.split(b"\n")
    filled = [k for k, line in enumerate(lines) if line.strip(b" \t")]
    room = min(len(filled) // 2, limit("malformed_lines"))
    for k in filled:
        try:
            parse_json(as_list(lines[k]), "")
        except InputError:
            lines[k], room = b"null", room - 1
            if room < 0:
                return data
    return b"\n".join(lines)
