"""The line to cite: a score's options, and a checksum of the ground truth behind it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from twinbench.core.catalog import Entry
from twinbench.core.options import Options, value_text

_SUM_PRIME = 4_294_967_291
_WEIGHT_PRIME = 2_147_483_647
_WEIGHT_STEP = 1_103_515_245
_SLICE_VALUES = 1 << 15  # few enough to stay in the processor's cache


def cited_options(entry: Entry, options: Options) -> Options:
    """Return the options that can change a score, in the catalog's order."""
    return {
        option.name: options[option.name]
        for option in entry.options
        if options[option.name] is not None
        and (
            option.signature == "always"
            or (option.signature == "changed" and options[option.name] != option.default)
        )
    }


def signature_line(entry: Entry, protocol: str, cited: Options, truth: str) -> str:
    """Join the parts of a signature; `truth` is the ground truth's `checksum`."""
    fields = {"protocol": protocol, **cited, "gt": truth, "version": entry.version}
    return "|".join([entry.name, *(f"{name}:{value_text(text)}" for name, text in fields.items())])


def checksum(parts: Iterable[Any]) -> str:
    """Return eight hex digits for arrays and lists of text.

    Arrays are read by rows and rounded to whole numbers, so the caller scales them first. The
    sum is weighted by position and exact in 64-bit integers, which MATLAB can repeat without a
    loop. It tells data sets apart; it is no defence against forgery.
    """
    values = np.concatenate([run for part in map(_integers, parts) for run in ([part.size], part)])
    starts = range(0, values.size, _SLICE_VALUES)
    total = sum(_weighted_sum(values[start : start + _SLICE_VALUES], start) for start in starts)
    return f"{total % _SUM_PRIME:08x}"


def _weighted_sum(values: np.typing.NDArray[np.int64], before: int) -> int:
    positions = np.arange(before + 1, before + values.size + 1)
    steps = _modulo(_modulo(positions, _WEIGHT_PRIME) * _WEIGHT_STEP, _WEIGHT_PRIME)
    terms = 1 + _modulo(steps * steps, _WEIGHT_PRIME)
    terms *= _modulo(values, _SUM_PRIME)
    return int(_modulo(terms, _SUM_PRIME).sum())


def _modulo(values: np.typing.NDArray[np.int64], prime: int) -> np.typing.NDArray[np.int64]:
    """Take the remainders in place. NumPy's ``//`` is several times as fast as its ``%``."""
    values -= values // prime * prime
    return values


def _integers(part: Any) -> np.typing.NDArray[np.int64]:
    if isinstance(part, list | tuple) and all(isinstance(item, str) for item in part):
        text = "".join(f"{item}\n" for item in part).encode(errors="replace")
        return np.frombuffer(text, np.uint8).astype(np.int64)
    if isinstance(part, np.ndarray) and part.dtype == np.int32:
        return np.asarray(part, np.int64).ravel()
    rounded = np.floor(np.asarray(part, np.float64).ravel() + 0.5)
    return np.asarray(np.clip(np.nan_to_num(rounded), -(2.0**53), 2.0**53), np.int64)
