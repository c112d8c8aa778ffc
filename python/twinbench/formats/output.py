"""The one way out for finished files, and CSV in which users' text stays text."""

from __future__ import annotations

import math
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from twinbench.core.errors import InputError
from twinbench.core.options import value_text
from twinbench.formats.files import (
    PathLike,
)

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\n", "\v", "\f", "\r")


def write_whole(path: PathLike, data: bytes) -> None:
    """Write a file whole or not at all, so that a failure leaves an earlier one intact."""
    replace_file(path, lambda draft: draft.write_bytes(data))


def replace_file(path: PathLike, write_draft: Callable[[Path], object]) -> None:
    """Let ``write_draft(draft)`` write a file beside `path`, then move that into place."""
    target = Path(path)
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            write_draft(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError("file:write", f"Cannot write {path}: {error.strerror}.") from None


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """Return rows as CSV, with all text quoted and an empty cell for None or NaN."""
    return "".join(",".join(map(_cell, row)) + "\n" for row in rows)


def _cell(value: Any) -> str:
    if isinstance(value, str):
        # Quotes alone do not stop a spreadsheet from running a cell as a formula.
        guard = "'" if value.lstrip(" ").startswith(_FORMULA_STARTS) else ""
        return '"' + guard + value.replace('"', '""') + '"'
    if value is None or math.isnan(value):
        return ""
    return value_text(float(value)).replace("inf", "Inf")
