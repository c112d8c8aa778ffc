"""Names that may be given as whole numbers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

# Beyond this, a float may not be the whole number that was meant.
_LARGEST_EXACT = 2**53


def id_texts(values: Iterable[Any]) -> list[Any]:
    """Return the values with each whole number as its digits, and all others as they are."""
    return [value if isinstance(value, str) else _id_text(value) for value in values]


def _id_text(value: Any) -> Any:
    number = value.item() if getattr(value, "ndim", None) == 0 else value
    is_whole = isinstance(number, float) and number.is_integer() and abs(number) < _LARGEST_EXACT
    return str(int(number)) if is_whole or type(number) is int else value
