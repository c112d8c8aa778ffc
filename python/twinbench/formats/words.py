"""The numbers in a model file's text."""

from __future__ import annotations

import contextlib
import re

import numpy as np

from twinbench.core.errors import InputError
from twinbench.core.groups import Floats
from twinbench.formats.files import PathLike

_NUMBER = re.compile(rb"[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|nan|inf(inity)?)", re.IGNORECASE)


def numbers_of(text: bytes, path: PathLike, place: str = "line", first: int = 1) -> Floats:
    """Return the blank-separated numbers. An error calls a line `place`, counted from `first`."""
    if b"_" not in text:  # Python alone reads 1_0 as ten.
        with contextlib.suppress(ValueError):
            words = text.split()
            return np.fromiter(map(float, words), np.float64, len(words))
    line, word = next(
        (line, word)
        for line, content in enumerate(text.split(b"\n"), first)
        for word in content.split()
        if not _NUMBER.fullmatch(word)
    )
    shown = word[:40].decode(errors="replace")
    message = f"{path}, {place} {line}: {shown!r} is not a number. Correct or remove it."
    raise InputError("pose:model", message)
