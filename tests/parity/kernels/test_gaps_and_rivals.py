"""The labels by gap and the rivals' overlaps, in both languages and on each back end."""

import numpy as np
import pytest

from naive import gaps as naive
from twinbench.kernels.backends import choose
from twinbench.kernels.gaps import Marks, Runs, labels_by_gap
from twinbench.kernels.rivals import Boxes, largest_iou

BACKENDS = [("portable", 1), ("native", 1), ("native", 3)]


@pytest.mark.parametrize("splits_ties", [True, False])
def test_labels_are_those_of_a_stable_sort(matlab, splits_ties):
    for seed in range(12):
        values, *columns, label, marks = given = naive.labelled_list(seed)
        expected, taken = naive.labels_by_gap(*given, splits_ties)
        label = np.array(label, [np.uint16, np.uint32][seed % 2])
        runs = Runs(np.array(values), *np.array(columns), label)
        run, offset = np.array(marks, np.int64).reshape(-1, 2).T
        cuts = Marks(run, offset, np.array(taken, np.int64), splits_ties)
        for backend in BACKENDS:
            found = labels_by_gap(runs, cuts, choose(*backend))
            assert (found.tolist(), found.dtype) == (expected, label.dtype), (seed, backend)

        arrays = (np.array(part, float) for part in (values, *columns, label, run, offset, taken))
        matlab.run(
            "runs = struct('values', v(:), 'start', s(:) + 1, 'count', c(:), 'group', g(:),"
            " 'label', l(:)); marks = struct('run', r(:) + 1, 'offset', o(:) + 1, 'taken', t(:),"
            " 'splits_ties', splits);"
            "by = @(name) twinbench.kernels.gaps.labels_by_gap(runs, marks, {'backend', name});",
            **dict(zip("vscglrot", arrays, strict=True)),
            splits=splits_ties,
        )
        found = matlab.get("double([by('portable'); by('native')])")
        assert np.ravel(found).tolist() == 2 * expected, seed


def test_overlaps_are_those_of_a_loop(matlab):
    for seed in range(16):
        given = naive.rival_boxes(seed)
        expected, tables = naive.largest_iou(*given), [np.reshape(t, (-1, 6)) * 1.0 for t in given]
        sides = [Boxes(table[:, :4], *table[:, 4:].T.astype(np.int64)) for table in tables]
        for backend in BACKENDS:
            assert largest_iou(*sides, choose(*backend)).tolist() == expected, (seed, backend)

        matlab.run(
            "side = @(t) struct('corners', t(:, 1:4), 'group', t(:, 5) + 1, 'label', t(:, 6));"
            "[a, b] = deal(side(reshape(a, [], 6)), side(reshape(b, [], 6)));"
            "by = @(name) twinbench.kernels.rivals.largest_iou(a, b, {'backend', name});",
            a=tables[0],
            b=tables[1],
        )
        assert np.ravel(matlab.get("[by('portable'); by('native')]")).tolist() == 2 * expected, seed
