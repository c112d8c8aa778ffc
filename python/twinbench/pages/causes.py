"""The table ``causes`` as the lines with which a page opens."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from twinbench.core.contract import Table

_MOST_LISTED = 20


@dataclass(frozen=True)
class Loss:
    """One cause, with what the catalog says of it."""

    name: str
    count: int
    out_of: int
    counts: str  # the things that are counted, such as "boxes"
    metric: str
    mended: float
    regained: float
    bar: float  # `regained` in percent of the largest
    help: str
    mend: str


def of_table(table: Table, described: Sequence[Mapping[str, str]]) -> list[Loss]:
    """Return the causes, the one that regains most first."""
    if not table:
        return []
    texts = {cause["name"]: cause for cause in described}
    regained = np.nan_to_num(np.asarray(table["regained"], float))
    bars = 100 * regained.clip(0) / (regained.max(initial=0) or 1)
    return [
        Loss(
            name=table["cause"][k],
            count=int(table["count"][k]),
            out_of=int(table["out_of"][k]),
            metric=table["metric"][k],
            mended=table["mended"][k],
            regained=regained[k],
            bar=round(bars[k], 1),
            **{
                key: texts.get(table["cause"][k], {}).get(key, "")
                for key in ("counts", "help", "mend")
            },
        )
        for k in np.argsort(-regained.round(9), kind="stable")[:_MOST_LISTED].tolist()
    ]
