"""Draw a true grid beside a predicted one."""

from __future__ import annotations

import numpy as np

from twinbench.core.groups import Ints
from twinbench.kit.drawings import Drawing, Layer
from twinbench.kit.html_cells import Cells

_DRAWN_CELLS = 500
_SLOT_SIZE = np.array([60, 20])


def draw_grids(cells: Cells, tables: Ints, item: str, outcome: str) -> Drawing:
    """Put the first of two `tables` on the left, and one slot between them. -1 stands for none."""
    sizes = np.vstack([cells.shape, [0, 0]])[tables].ravel().tolist()
    true_rows, true_columns, pred_rows, pred_columns = sizes
    width, height = _SLOT_SIZE * [true_columns + 1 + pred_columns, max(true_rows, pred_rows, 1)]
    caption = "{}: {} by {} true, {} by {} predicted".format(outcome, *sizes)
    layers = [
        _grid_layer("truth", cells, tables[0], 0),
        _grid_layer("prediction", cells, tables[1], true_columns + 1),
    ]
    return Drawing(layers, caption, size=(width, height), item=item)


def _grid_layer(role: str, cells: Cells, table: int, left: int) -> Layer:
    drawn = np.flatnonzero(cells.table == table)[:_DRAWN_CELLS]
    corner = cells.place[drawn, ::-1] + [left, 0]
    corner[corner[:, 1] < 0, 1] += cells.shape[table, 0]
    far_corner = corner + cells.spans[drawn, ::-1]
    far_corner[:, 1] = np.minimum(far_corner[:, 1], cells.shape[table, 0])
    return Layer.of_boxes(role, np.hstack([corner * _SLOT_SIZE, far_corner * _SLOT_SIZE]))
