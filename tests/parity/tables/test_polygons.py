"""Areas and overlaps of outlines, against Shapely, in both languages."""

import numpy as np
import pytest

from naive import ctdar as naive
from twinbench.core.run import Run
from twinbench.kit.overlaps import close_pairs
from twinbench.kit.polygons import Outlines, outline_iou


def send(matlab, shapes):
    """Return the outlines, and measure the same as `o` in MATLAB."""
    points, count = np.vstack(shapes).astype(float), np.array([len(shape) for shape in shapes])
    code = (
        "o = struct('points', p, 'count', n(:), 'source_of', @num2str);"
        " o = twinbench.kit.polygons.measure_outlines(o);"
    )
    matlab.run(code, p=points, n=count)
    return Outlines(points, count, str)


@pytest.mark.parametrize("one_direction", [False, True])
@pytest.mark.parametrize("reach", [4, 1000])
def test_random_outlines(matlab, reach, one_direction):
    rng = np.random.default_rng(reach)
    shapes = [rng.integers(0, reach, (rng.integers(4, 10), 2)).tolist() for _ in range(120)]
    outlines, (i, j) = send(matlab, shapes), np.arange(120).reshape(2, -1)
    areas = [naive.region(shape, one_direction).area for shape in shapes]
    np.testing.assert_allclose(outlines.area(one_direction), areas, rtol=1e-9, atol=1e-8)
    iou = outline_iou(outlines, i, outlines, j, one_direction)
    expected = [naive.iou(shapes[a], shapes[b], one_direction) for a, b in zip(i, j, strict=True)]
    np.testing.assert_allclose(iou, expected, atol=1e-8)
    matlab.run(
        "iou = twinbench.kit.polygons.outline_iou(o, (1:60)', o, (61:120)', one);",
        one=one_direction,
    )
    np.testing.assert_allclose(matlab.get("iou").ravel(), iou, rtol=0, atol=2e-12)


def test_a_bow_tie_has_lobes_of_1_and_4(matlab):
    outlines = send(matlab, [[[0, 1], [0, -1], [3, 2], [3, -2]]])
    assert [outlines.area(False)[0], outlines.area(True)[0]] == [5, 4]
    assert matlab.get("o.area").ravel().tolist() == [5, 4]


def test_a_slanted_overlap_lands_exactly_on_its_threshold(matlab):
    shapes = [[[0, 0], [7, 3], [7, 3 + height], [0, height]] for height in (10, 7)]
    outlines = send(matlab, shapes)
    assert outline_iou(outlines, np.array([0]), outlines, np.array([1]), True)[0] == 0.7
    assert matlab.get("twinbench.kit.polygons.outline_iou(o, 1, o, 2, true)") == 0.7


def test_pruning_loses_no_pair(matlab):
    rng = np.random.default_rng(0)
    low = rng.integers(0, 4, (60, 2))
    shapes = [naive.corners(*box) for box in np.hstack([low, low + rng.integers(1, 7, (60, 2))])]
    outlines, (a, b) = send(matlab, shapes), rng.integers(0, 3, (2, 60))
    expected = [
        [i, j]
        for i, j in np.argwhere(a[:, None] == b).tolist()
        if naive.iou(shapes[i], shapes[j], True) >= 0.4
    ]
    pairs = close_pairs(outlines, a, outlines, b, 0.4, True, Run.of("ctdar"))
    assert np.column_stack([pairs.left, pairs.right]).tolist() == expected
    code = """run = twinbench.core.Run.of('ctdar');
        p = twinbench.kit.overlaps.close_pairs(o, a(:), o, b(:), 0.4, true, run);"""
    matlab.run(code, a=a + 1, b=b + 1)
    assert matlab.get("[p.left, p.right] - 1").tolist() == expected


def test_a_long_contour_is_measured_and_a_scribble_is_not(matlab):
    angle = np.arange(20_000) * 2 * np.pi / 20_000
    outlines = send(matlab, [np.column_stack([np.cos(angle), np.sin(angle)])] * 3)
    expected = [10_000 * np.sin(angle[1])] * 3
    np.testing.assert_allclose([outlines.area(True), matlab.get("o.area")[:, 1]], [expected] * 2)

    scribble = np.random.default_rng(0).random((5000, 2))
    triangle = [[0, 0], [4, 0], [0, 3]]
    outlines = send(matlab, [triangle, triangle, scribble, triangle])
    np.testing.assert_equal(outlines.area(True), [6, 6, np.nan, 6])
    np.testing.assert_equal(matlab.get("o.area")[:, 1], [6, 6, np.nan, 6])
