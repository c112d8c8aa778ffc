"""From the counts of each document to the metrics."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from twinbench.core.contract import Table
from twinbench.core.groups import Floats, Ints
from twinbench.core.options import Options
from twinbench.engine.nine_functions import Quirks
from twinbench.kit.verdicts import Shares
from twinbench.tables._icdar13._columns import Data

Counts = dict[str, Ints]

SIZES = ("gt", "detected", "correct")
TABLE_COUNTS = ("gt_tables", "matched", "fp_tables")
REGION_COUNTS = ("complete", "pure", "complete_pure")


@dataclass(frozen=True)
class Items:
    """The results of each document and of each table.

    Attributes:
        data: What was scored.
        reading: Each document's better reading.
        counts: Each document's counts in that reading.
        cascade: Its counts in the reading that the cascade figures use.
        tables: A row for each true table and each unmatched result, with its `document` as an
            index into the truth's.
        shares: The overlaps of all tables, with readings as the units.
        relations: For str, builds the table of missed and false relations.
    """

    data: Data
    reading: Ints
    counts: Counts
    cascade: Counts
    tables: Counts
    shares: Shares
    relations: Callable[[], Table] | None


def ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """Divide, with 0 where `whole` is 0."""
    part, whole = np.asarray(part, float), np.asarray(whole, float)
    quotient = np.zeros(part.shape)
    np.divide(part, whole, out=quotient, where=whole != 0)
    return quotient


def harmonic_mean(precision: Floats, recall: Floats) -> Floats:
    """Return F1, which is 0 where both are."""
    return ratio(2 * precision * recall, precision + recall)


def rates(counts: Counts) -> dict[str, Floats]:
    """Return precision, recall and F1."""
    precision = ratio(counts["correct"], counts["detected"])
    recall = ratio(counts["correct"], counts["gt"])
    return {"precision": precision, "recall": recall, "f1": harmonic_mean(precision, recall)}


def reduce(items: Items, options: Options, quirks: Quirks) -> dict[str, Any]:
    """Return the means over documents, the sums, the cascade figures and each document's counts."""
    by_document = rates(items.counts)
    precision, recall = by_document["precision"].mean(), by_document["recall"].mean()
    sums = {name: column.sum() for name, column in items.counts.items()}
    metrics = {"precision": precision, "recall": recall, "f1": harmonic_mean(precision, recall)}
    metrics |= {f"micro_{name}": value for name, value in rates(sums).items()}
    metrics |= {"documents": items.reading.size, **sums}

    listed: tuple[str, ...] = SIZES
    if options["task"] == "reg":
        metrics |= _cascade(items.cascade, quirks)
        listed += ("complete", "pure")
    for row, document in enumerate(items.data.truth.documents):
        metrics |= {f"{document}/{name}": items.counts[name][row] for name in listed}
    return metrics


def _cascade(counts: Counts, quirks: Quirks) -> dict[str, Floats]:
    sums = {name: column.sum() for name, column in counts.items()}
    if "purity-always-one" in quirks:
        sums |= {"pure": sums["matched"], "complete_pure": sums["complete"]}
    if "false-positives-ignored" in quirks:
        sums["fp_tables"] = 0
    precision = ratio(sums["complete_pure"], sums["matched"] + sums["fp_tables"])
    recall = ratio(sums["complete_pure"], sums["gt_tables"])
    return {
        "cascade/completeness": ratio(sums["complete"], sums["gt_tables"]),
        "cascade/purity": ratio(sums["pure"], sums["matched"]),
        "cascade/precision": precision,
        "cascade/recall": recall,
        "cascade/f1": harmonic_mean(precision, recall),
    }
