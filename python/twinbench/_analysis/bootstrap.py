"""Resample the independent units of reports, with the generator that MATLAB also uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from twinbench import _catalog
from twinbench._groups import Floats
from twinbench._notes import Note, Notes
from twinbench._options import resolve_options
from twinbench._progress import progress
from twinbench._steps import steps_of

if TYPE_CHECKING:
    from twinbench._report import Report

Interval = tuple[float, float] | tuple[None, None]

CONFIDENCE = 0.95
FEWEST_UNITS = 20

_MODULUS = 2**31 - 1
_ACROSS_RESAMPLES = 48_271
_ACROSS_UNITS = 742_938_285
_DRAWS_AT_ONCE = 1 << 18


def unit_weights(units: int, resamples: int, seed: int) -> Iterator[Floats]:
    """Yield blocks of (resamples, units): how often each unit is drawn in each resample."""
    state = np.array([1 + (seed * 1_103_515_245 + 12_345) % (_MODULUS - 1)]) * _ACROSS_UNITS
    state %= _MODULUS
    while state.size < units:
        state = np.append(state, state * pow(_ACROSS_UNITS, state.size, _MODULUS) % _MODULUS)
    state, block = state[:units], max(_DRAWS_AT_ONCE // units, 1)
    for done in range(0, resamples, block):
        weights = np.empty((min(block, resamples - done), units))
        for row in weights:
            state = state * _ACROSS_RESAMPLES % _MODULUS
            row[:] = np.bincount(state * units // _MODULUS, minlength=units)
        yield weights


def resampled(
    reports: Sequence[Report], keys: list[str], resamples: int, seed: int
) -> tuple[Floats, dict[str, Any], tuple[Note, ...]]:
    """Return values as (reports, resamples, keys), how they were drawn, and any warning.

    All reports get the same draws, so their differences are paired.
    """
    entry = _catalog.entry(reports[0].benchmark)
    options = resolve_options(entry.options, reports[0].options)
    quirks = entry.quirks_of(reports[0].protocol)
    scorers = [steps_of(entry).resampler(r.table, keys, options, quirks) for r in reports]
    listed = reports[0].table("units")
    units, kind, blocks = len(listed["unit"]), listed.get("kind", [entry.unit])[0], []
    with progress("Resampling", resamples) as advance, np.errstate(all="ignore"):
        for weights in unit_weights(units, resamples, seed):
            blocks.append([score(weights) for score in scorers])
            advance(len(weights))
    notes = Notes()
    notes.add("few-units", units * (units < FEWEST_UNITS), unit=kind, fewest=FEWEST_UNITS)
    how = {"unit": kind, "units": units, "resamples": resamples, "seed": seed}
    return np.hstack(blocks), how | {"confidence": CONFIDENCE}, notes.worded(entry, quirks)


def interval(values: Floats) -> Interval:
    """Return the percentile interval of the resamples in which the value is defined."""
    defined = values[np.isfinite(values)]
    if not defined.size:
        return None, None
    low, high = np.quantile(defined, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    return low, high
