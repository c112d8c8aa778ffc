"""Why the relations of matched tables are wrong, on tracks B1 and B2."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from twinbench.core.groups import Bools, Floats, Ints
from twinbench.core.run import Run
from twinbench.kit.matching import greedy_match
from twinbench.kit.overlaps import Overlaps, close_pairs
from twinbench.kit.polygons import Outlines
from twinbench.kit.verdicts import Shares, judge
from twinbench.scorers.ctdar.cell_faults import blame_relations, cause_names, fault_of, find_faults
from twinbench.scorers.ctdar.reading import Data
from twinbench.scorers.ctdar.relations import shared_relations
from twinbench.scorers.ctdar.scoring import THRESHOLDS, Compared

_LEAST_IOU = 0.01  # A ruled area can be many times the size of its text.


@dataclass(frozen=True)
class Mend:
    """What changes if a cause is put right: a row for each relation that it touches."""

    name: str
    page: Ints
    n_pred: Ints  # 1 for a relation that is added, -1 for one that is removed
    correct: Ints  # the change at each threshold
    cells: Ints  # those that show the cause


@dataclass(frozen=True)
class CellBlame:
    """The true cells and then the predicted ones, and what mending each cause would change."""

    page: Ints
    partner: Ints
    iou: Floats  # with the partner; 1 without one, since a mended cell is exact
    mends: list[Mend]


def outline_shares(
    truth: Outlines, true_unit: Ints, pred: Outlines, pred_unit: Ints, pairs: Overlaps, run: Run
) -> Shares:
    """Return the areas of outlines, and those that `pairs` of them share."""
    true_size, pred_size = (side.area(run.has("self-crossing-lobe")) for side in (truth, pred))
    shared = (true_size[pairs.left] + pred_size[pairs.right]) * pairs.iou / (1 + pairs.iou)
    return Shares(true_unit, true_size, pred_unit, pred_size, pairs.left, pairs.right, shared)


def blame_cells(data: Data, compared: Compared, match: Ints, run: Run) -> CellBlame:
    """Pair the cells of the tables in `match`, however little they overlap, and compare relations.

    A relation that is wrong even then is a fault of structure. The others can only lose by overlap.
    """
    truth, pred, count = compared.truth, compared.pred, len(data.truth.spans)
    partner, iou, fault = _pair_cells(data, match, run)
    fault[count:][compared.is_unplaced] = fault_of("shifted cells")
    group = np.r_[match[data.truth.cell_table], data.pred.cell_table]
    takes_part = np.isin(group, match[match >= 0])
    page = np.r_[data.truth.table_page[data.truth.cell_table], data.pred_page[data.pred.cell_table]]

    first, second = np.r_[truth.first, pred.first + count], np.r_[truth.second, pred.second + count]
    vertical, is_true = np.r_[truth.vertical, pred.vertical], first < count
    agrees = np.concatenate(shared_relations(truth, pred, np.maximum(partner[:count] - count, -1)))
    is_hit = np.column_stack(
        [np.concatenate(shared_relations(truth, pred, m)) for m in compared.mapped.T]
    )
    passes = np.minimum(iou[first], iou[second])[:, None] >= THRESHOLDS
    wrong = np.flatnonzero(takes_part[first] & ~agrees)
    blamed = blame_relations(first[wrong], second[wrong], vertical[wrong], partner, fault)

    def mend_of(name: str) -> Mend:
        rows = wrong[blamed == fault_of(name)]
        ends = np.r_[first[rows], second[rows]]
        change = np.where(is_true[rows, None], passes[rows], -1 * is_hit[rows])
        # A cell without a place counts as one false relation.
        lost = count + np.flatnonzero(
            compared.is_unplaced & takes_part[count:] & (name == "shifted cells")
        )
        return Mend(
            name,
            page[np.r_[first[rows], lost]],
            np.r_[2 * is_true[rows] - 1, np.full(lost.size, -1)],
            np.vstack([change, np.zeros((lost.size, len(THRESHOLDS)), np.int64)]),
            np.union1d(ends[fault[ends] == fault_of(name)], lost),
        )

    regained = (agrees & ~is_true)[:, None] & ~is_hit & ~passes
    rows = np.flatnonzero(regained.any(axis=1))
    ends = np.union1d(first[rows], second[rows])
    poor = ends[iou[ends] < max(THRESHOLDS)]
    overlap = Mend("cell overlap", page[first[rows]], 0 * rows, 1 * regained[rows], poor)
    return CellBlame(page, partner, iou, [overlap, *map(mend_of, cause_names())])


def _pair_cells(data: Data, match: Ints, run: Run) -> tuple[Ints, Floats, Ints]:
    """Return each cell's partner, their IoU and its fault."""
    truth, pred, count = data.truth, data.pred, len(data.truth.spans)
    sides = truth.cells, match[truth.cell_table], pred.cells, pred.cell_table
    pairs = close_pairs(*sides, _LEAST_IOU, run.has("self-crossing-lobe"), run.aside())
    verdicts = judge(outline_shares(*sides, pairs, run))
    is_alone = np.r_[verdicts.truth == "missed", verdicts.pred == "spurious"]

    # Cells that are shifted by over half their size have no verdict, but may still meet.
    left, right = pairs.left, pairs.right + count
    free = np.flatnonzero(is_alone[left] & is_alone[right])
    free = free[np.argsort(-pairs.iou[free], kind="stable")]
    chosen = verdicts.partner[left] == pairs.right
    chosen[free] = greedy_match(left[free], right[free])
    left, right = left[chosen], right[chosen]
    partner, iou = np.full(is_alone.size, -1), np.ones(is_alone.size)
    partner[left], partner[right] = right, left
    iou[left] = iou[right] = pairs.iou[chosen]
    is_alone &= partner < 0

    table = np.r_[truth.cell_table, pred.cell_table + truth.table_page.size]
    spans, is_true = np.vstack([truth.spans, pred.spans]), np.arange(table.size) < count
    fault = find_faults(table, spans, partner, is_true, is_alone)
    fault[_in_empty_line(table, spans, is_alone) & ~is_true] = fault_of("empty rows or columns")
    return partner, iou, fault


def _in_empty_line(table: Ints, spans: Ints, is_alone: Bools) -> Bools:
    """Mark the cells of rows and columns that lie within the true table but hold no true cell."""
    marked = np.zeros(table.size, bool)
    for axis in (0, 1):
        lines, line = np.unique(
            np.column_stack([table, spans[:, axis]]), axis=0, return_inverse=True
        )
        line = line.ravel()
        held = np.unique(line[~is_alone])
        owner, after = np.r_[lines[held, 0], -1], np.searchsorted(held, line)
        marked |= ~np.isin(line, held) & (owner[after - 1] == table) & (owner[after] == table)
    return marked
