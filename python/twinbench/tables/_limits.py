"""The limits of the parts that the table benchmarks share, as cTDaR's catalog entry states them."""

from __future__ import annotations

import json
from functools import cache

from twinbench._paths import SHARED


@cache
def table_limit(name: str) -> int:
    """Return one of the limits on XML, archives, outlines and spans."""
    limits = json.loads((SHARED / "catalog" / "ctdar.json").read_bytes())["limits"]
    return int(next(item["value"] for item in limits if item["name"] == name))
