"""Resample the independent units of reports, with the generator that MATLAB also uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from twinbench.core import catalog
from twinbench.core.contract import Resampler
from twinbench.core.groups import Floats
from twinbench.core.notes import Note
from twinbench.core.progress import progress
from twinbench.core.run import Run
from twinbench.engine.steps import steps_of

if TYPE_CHECKING:
    from twinbench.engine.report import Report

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
    run = _run_of(reports[0])
    entry = run.entry
    listed = reports[0].table("units")
    units, kind = len(listed["unit"]), listed.get("kind", [entry.unit])[0]
    prefixes = tuple(entry.explain.get("subsampled", ()))
    is_subsampled = np.array([key.startswith(prefixes) for key in keys])
    values = np.empty((len(reports), resamples, len(keys)))
    for subsampled in sorted({*is_subsampled.tolist()}):
        chosen = np.flatnonzero(is_subsampled == subsampled)
        names, blocks = [keys[k] for k in chosen], []
        scorers = [resampler_of(report, names) for report in reports]
        with progress("Resampling", resamples) as advance, np.errstate(all="ignore"):
            for weights in unit_weights(units, resamples, seed):
                blocks.append(
                    [score(np.sign(weights) if subsampled else weights) for score in scorers]
                )
                advance(len(weights))
        values[..., chosen] = np.hstack(blocks)
        if subsampled:
            scores = np.array([[[r.metrics[key] for key in names]] for r in reports], float)
            values[..., chosen] = np.clip(
                scores + _full_size_spread(values[..., chosen], units), 0, 1
            )
    # A unit that the protocol leaves out is drawn too, but adds no evidence.
    counted = int(np.sum(listed["counted"])) if "counted" in listed else units
    run.note("few-units", counted * (counted < FEWEST_UNITS), unit=kind, fewest=FEWEST_UNITS)
    how = {"unit": kind, "units": units, "resamples": resamples, "seed": seed}
    return values, how | {"confidence": CONFIDENCE}, run.notes.worded(entry, frozenset())


def resampler_of(report: Report, keys: list[str]) -> Resampler:
    """Return the benchmark's own resampler, or one that gives `reduce` the units' weighted sums."""
    run = _run_of(report)
    steps = steps_of(run.entry)
    if steps.resampler and (own := steps.resampler(report.table, keys, run)):
        return own
    units, reduce = report.table("units"), steps.reduce
    assert reduce is not None
    # Without a column count, each unit is one item.
    parts = {"count": np.ones(len(units["unit"]))}
    parts |= {name: column for name, column in units.items() if not isinstance(column, list)}
    columns = np.column_stack(list(parts.values()))

    def score(weights: Floats) -> Floats:
        metrics = reduce(dict(zip(parts, (weights @ columns).T, strict=True)), run)
        if absent := [key for key in keys if key not in metrics]:
            raise LookupError(f"The headline metric {absent[0]} must come from reduce.")
        return np.column_stack([metrics[key] for key in keys])

    return score


def _run_of(report: Report) -> Run:
    run = Run.of(report.benchmark, **report.options)
    # A report does not hold the benchmark's uncited options, and their defaults might be wrong.
    common = {option["name"] for option in catalog.common()["options"]}
    for option in run.entry.options:
        if option.signature == "never" and option.name not in common:
            del run.options[option.name]
    return run.under(run.entry.quirks_of(report.protocol))


def _full_size_spread(values: Floats, units: int) -> Floats:
    """Turn the scores of subsamples into deviations that vary as the whole set's score does.

    A metric that depends on the size of the set, as a mean over the phrases present does, is
    shifted in every resample and does not count repeats. So it is scored on the drawn units once
    each, which is a delete-d jackknife, and only the spread is used.
    """
    defined = np.isfinite(values)
    mean = np.where(defined, values, 0).sum(1, keepdims=True) / np.maximum(
        defined.sum(1, keepdims=True), 1
    )
    left_out = (1 - 1 / units) ** units
    return np.asarray((values - mean) * (np.sqrt(1 / left_out - 1) if left_out else 0))


def interval(values: Floats) -> Interval:
    """Return the percentile interval of the resamples in which the value is defined."""
    defined = values[np.isfinite(values)]
    if not defined.size:
        return None, None
    low, high = np.quantile(defined, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist()
    return low, high
