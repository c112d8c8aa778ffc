"""What became of each table, judged from the overlaps of true and predicted tables alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinbench.core.contract import Table
from twinbench.core.groups import Bools, Floats, Ints
from twinbench.kit.items import NOISE
from twinbench.kit.matching import greedy_match

Words = NDArray[np.object_]

ERRORS = ("missed", "spurious", "split", "merged", "loose", "tight")
DIRECTIONS = ("horizontal", "vertical")
RELATION_ERRORS = ("missed", "false")

_RIGHT_IOU = 0.9
_MOSTLY = 0.5
_MOST_IN_PIECES = 1.1  # Pieces that add up to more of a table than this repeat each other.


@dataclass(frozen=True)
class Shares:
    """The unit (page or document) and size of every table, and what pairs of them share.

    `left` is a true table and `right` a predicted one. Sizes are areas, glyphs or relations.
    """

    true_unit: Ints
    true_size: Floats | Ints
    pred_unit: Ints
    pred_size: Floats | Ints
    left: Ints
    right: Ints
    shared: Floats | Ints

    def best_first(self) -> tuple[Ints, Floats]:
        """Return the pairs that share anything, by falling IoU, and their IoU to nine decimals."""
        pair = np.flatnonzero(self.shared > 0)
        both = self.true_size[self.left[pair]] + self.pred_size[self.right[pair]]
        iou = _rounded(self.shared[pair] / (both - self.shared[pair]))
        order = np.argsort(-iou, kind="stable")
        return pair[order], iou[order]


@dataclass(frozen=True)
class Verdicts:
    """A word for each true and each predicted table, and the unit of each.

    A true table that is right, loose or tight has a `partner` and their `iou`; others, -1 and 0.
    """

    true_unit: Ints
    pred_unit: Ints
    truth: Words
    pred: Words
    partner: Ints
    iou: Floats


def judge(shares: Shares) -> Verdicts:
    """Give each true table one verdict, which its predictions share. The rest are spurious."""
    pair, iou = shares.best_first()
    left, right, shared = shares.left[pair], shares.right[pair], shares.shared[pair]
    true_size, pred_size = shares.true_size[left], shares.pred_size[right]
    holds, is_piece = (shared >= (_MOSTLY - NOISE) * size for size in (true_size, pred_size))
    open_true, open_pred = (np.ones(u.size, bool) for u in (shares.true_unit, shares.pred_unit))
    truth, pred = (
        np.full(open_true.size, "missed", object),
        np.full(open_pred.size, "spurious", object),
    )
    partner, partner_iou = np.full(truth.size, -1), np.zeros(truth.size)

    def still_open(chosen: Bools) -> Bools:
        return chosen & open_true[left] & open_pred[right]

    def one_to_one(chosen: Bools) -> Bools:
        accepted = chosen.copy()
        accepted[chosen] = greedy_match(left[chosen], right[chosen])
        partner[left[accepted]], partner_iou[left[accepted]] = right[accepted], iou[accepted]
        return accepted

    def settle(verdict: str, chosen: Bools) -> None:
        truth[left[chosen]] = pred[right[chosen]] = verdict
        open_true[left[chosen]] = open_pred[right[chosen]] = False

    settle("right", one_to_one(iou >= _RIGHT_IOU))
    holding = still_open(holds)
    settle("merged", holding & (np.bincount(right, holding)[right] > 1))
    pieces = still_open(is_piece)
    apart = np.bincount(left, pieces * shared)[left] <= (_MOST_IN_PIECES + NOISE) * true_size
    settle("split", pieces & apart & (np.bincount(left, pieces)[left] > 1))
    paired = one_to_one(still_open(holds | is_piece))
    larger = pred_size > (1 + NOISE) * true_size
    settle("loose", paired & larger)
    settle("tight", paired & ~larger)
    return Verdicts(shares.true_unit, shares.pred_unit, truth, pred, partner, partner_iou)


def count_verdicts(verdicts: Verdicts, unit_count: int) -> Table:
    """Count each unit's true tables by verdict, and its spurious predictions."""
    units = {"true_tables": verdicts.true_unit, "predicted_tables": verdicts.pred_unit}
    units |= {name: verdicts.true_unit[verdicts.truth == name] for name in ("right", *ERRORS)}
    units["spurious"] = verdicts.pred_unit[verdicts.pred == "spurious"]
    return {name: np.bincount(unit, minlength=unit_count) for name, unit in units.items()}


def error_table(
    counts: Table, relations: Table | None = None, totals: tuple[int, int] = (0, 0)
) -> Table:
    """Sum `count_verdicts`, with what each count is out of.

    For structure, `relations` lists the wrong ones by kind and direction, and `totals` are the
    numbers of true and of predicted relations.
    """
    rows = [
        (name, counts[name].sum(), counts[f"{side}_tables"].sum())
        for name in (*ERRORS, "right")
        for side in ["predicted" if name == "spurious" else "true"]
    ]
    if relations is not None:
        listed = list(zip(relations["kind"], relations["direction"], strict=True))
        rows += [
            (f"{kind} {direction} relation", listed.count((kind, direction)), total)
            for kind, total in zip(RELATION_ERRORS, totals, strict=True)
            for direction in DIRECTIONS
        ]
    error, count, out_of = zip(*rows, strict=True)
    return {"error": list(error), "count": np.array(count), "out_of": np.array(out_of)}


def threshold_curves(thresholds: Floats, correct: Ints, n_gt: int, n_pred: int) -> Table:
    """Return F1, precision and recall, given how many items are correct at each threshold."""
    wholes = {"F1": (n_gt + n_pred) / 2, "precision": n_pred, "recall": n_gt}
    return {
        "curve": [name for name in wholes for _ in thresholds],
        "x": np.tile(thresholds, len(wholes)),
        "y": np.concatenate([correct / (whole or 1) for whole in wholes.values()]),
    }


def _rounded(values: Floats) -> Floats:
    """Round to nine decimals, so that the order of a sum decides no tie."""
    return np.floor(values * 1e9 + 0.5) / 1e9
