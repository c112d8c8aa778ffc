"""The tables behind RefCOCO's scores."""

from __future__ import annotations

from functools import partial

import numpy as np

from twinbench.core.contract import Scored, Table, Tables, by_unit, scored_items
from twinbench.core.groups import Ints
from twinbench.core.run import Run
from twinbench.kit.boxes import area, overlap
from twinbench.kit.rates import share_curves
from twinbench.scorers.refcoco import causes
from twinbench.scorers.refcoco.scoring import Detail, split_metrics

_OUTCOMES = (
    "right",
    "no prediction",
    "set aside",
    "no box",
    "inverted",
    "elsewhere",
    "too large",
    "too small",
    "displaced",
)


def report(scored: Scored[Detail], run: Run) -> Tables:
    """Return the builders of the tables that replace or join the default ones."""
    return {
        "units": partial(_unit_table, scored),
        "items": partial(_item_table, scored),
        "curves": lambda: share_curves({"IoU": scored.parts["iou"]}),
        "errors": partial(_error_table, scored),
        "splits": partial(_split_table, scored, run),
        **causes.tables(scored.detail, scored.parts["iou"], run),
    }


def _outcomes(scored: Scored[Detail]) -> Ints:
    """Return the place of the first outcome that fits each expression."""
    data, true, first = scored.detail.data, scored.detail.truth.box, scored.detail.first
    with np.errstate(all="ignore"):
        shared = overlap(first, true, inclusive=False)
        fits = [
            scored.parts["iou"] >= 0.5,
            ~data.answered,
            data.is_spoilt,
            np.isnan(first[:, 0]),
            (first[:, 2:] < first[:, :2]).any(axis=1),
            shared == 0,
            shared >= causes.MOSTLY * area(true, inclusive=False),
            shared >= causes.MOSTLY * area(first, inclusive=False),
            np.ones(shared.size, bool),
        ]
    return np.asarray(np.argmax(fits, axis=0))


def _unit_table(scored: Scored[Detail]) -> Table:
    units = by_unit(scored)
    kind = "image" if any(scored.detail.truth.image) else "expression"
    return units | {"kind": [kind] * len(units["unit"])}


def _item_table(scored: Scored[Detail]) -> Table:
    truth = scored.detail.truth
    return scored_items(scored) | {
        "outcome": [_OUTCOMES[place] for place in _outcomes(scored)],
        "split": truth.split.tolist(),
        "image": truth.image.tolist(),
        "sentence": truth.sentence.tolist(),
        **dict(zip(("x1", "y1", "x2", "y2"), scored.detail.first.T.copy(), strict=True)),
    }


def _error_table(scored: Scored[Detail]) -> Table:
    counts = np.bincount(_outcomes(scored), minlength=len(_OUTCOMES))
    return {"error": list(_OUTCOMES), "count": counts, "out_of": np.full(counts.size, counts.sum())}


def _split_table(scored: Scored[Detail], run: Run) -> Table:
    splits = split_metrics(scored, run)
    keys = ("macc", "mean_iou", "n_gt")
    columns = {key: np.array([metrics[key] for metrics in splits.values()]) for key in keys}
    return {"split": [name or "all" for name in splits], **columns}
