"""Put a reading of boxes, which `box_mixups` has found, into notes."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from twinbench.core.catalog import common
from twinbench.core.grammar import filled
from twinbench.core.run import Run
from twinbench.kit import box_formats
from twinbench.kit.box_frames import Reading

_COMMON_CODES = {"flipped-y": "box-scale", "box-scale": "box-scale"}


def changes(reading: Reading, expected: str) -> list[str]:
    """Name each way in which a reading differs from pixels in the `expected` format.

    The names are ``shifted-items``, ``swapped-axes``, ``sizes-as-corners``, ``corners-as-sizes``,
    ``box-format`` (any other), ``flipped-y`` and ``box-scale``.
    """
    found = box_formats.entry(reading.box_format)
    taken_for = box_formats.entry("xyxy" if reading.is_converted else expected)
    x, y, far_x, far_y = taken_for["places"]
    is_swapped = found["places"] == [y, x, far_y, far_x]
    is_in_order = is_swapped or found["places"] == taken_for["places"]
    holds = found["holds"], taken_for["holds"]
    is_known = is_in_order and (holds[0] == holds[1] or "centre" not in holds)
    differs = {
        "shifted-items": reading.shift != 0,
        "swapped-axes": is_swapped,
        "sizes-as-corners": is_known and holds == ("sizes", "corners"),
        "corners-as-sizes": is_known and holds == ("corners", "sizes"),
        "box-format": not is_known,
        "flipped-y": reading.is_flipped,
        "box-scale": reading.box_scale != "pixels",
    }
    return [name for name, is_so in differs.items() if is_so]


def note_reading(
    reading: Reading, expected: str, codes: Mapping[str, str], run: Run, **details: Any
) -> None:
    """Give a note for each of a reading's `changes`: ``box-format`` or ``box-scale``.

    `codes` may give a change a note of the benchmark's own, or none with "". Its text can use
    ``{evidence}``, ``{shift}`` and the `details`. Of these, ``{remedy}`` ends the common notes, and
    is empty by default. ``shifted-items`` has no common note.
    """
    wanted = box_formats.entry(expected)["numbers"]
    gaps = {"evidence": _evidence(reading, expected), "shift": reading.shift, "wanted": wanted}
    named = {**_COMMON_CODES, **codes}
    for code in {named.get(change, "box-format") for change in changes(reading, expected)} - {""}:
        run.note(code, reading.hits, **gaps, **{"remedy": "", **details})


def _evidence(reading: Reading, expected: str) -> str:
    is_padded = reading.box_scale == "padded"
    is_named = reading.box_scale not in ("pixels", "frame", "padded")
    applies = [
        ("shifted", reading.shift != 0),
        ("format", reading.box_format != expected and not reading.is_converted),
        ("converted", reading.is_converted),
        (reading.box_scale.replace("-", "_"), is_named),
        (reading.basis, reading.box_scale == "frame"),
        ("padded", is_padded),
        ("flipped", reading.is_flipped and not is_padded),
    ]
    sign = -1 if reading.is_flipped and is_padded else 1
    gaps = {
        "numbers": box_formats.entry(reading.box_format)["numbers"],
        "x": _rounded(reading.scale[0]),
        "y": _rounded(reading.scale[1]) * sign,
        "width": _rounded(1 / reading.scale[0]),
        "height": _rounded(1 / reading.scale[1]),
        "right": math.floor(reading.offset[0] + 0.500001),
        "down": math.floor(reading.offset[1] * sign + 0.500001),
        "count": reading.hits,
    }
    gaps |= {key: getattr(reading, key) for key in ("shift", "total", "least", "given")}
    words = common()["box_readings"]
    ways = [filled(key, words[key], gaps) for key, is_so in applies if is_so]
    return filled("evidence", words["evidence"], gaps | {"reading": ", and ".join(ways)})


def _rounded(value: float) -> float:
    """Keep three digits, or four from 1,000. A half goes up in spite of rounding errors."""
    power = 10.0 ** max(2 - math.floor(math.log10(value)), 0)
    return math.floor(value * power + 0.500001) / power
