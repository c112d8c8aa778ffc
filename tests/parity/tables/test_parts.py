"""Matching, span expansion and folder listing, against plain loops in both languages."""

import itertools

import numpy as np
import pytest

from twinbench.formats.folders import list_files
from twinbench.kit.matching import greedy_match, pairs_within
from twinbench.kit.spans import covers_too_much, expand_spans


def flat(matlab, expression):
    return np.ravel(matlab.get(f"double({expression})")).astype(int).tolist()


@pytest.mark.parametrize("size", [0, 1, 2, 30, 400])
def test_pairs_and_greedy_match(matlab, size):
    left, right = np.random.default_rng(size).integers(0, size // 5 + 1, (2, size))
    expected, used = [], set()
    for sides in zip(left, -1 - right, strict=True):
        expected.append(used.isdisjoint(sides))
        used.update(sides if expected[-1] else ())
    pairs = [[i, j] for i in range(size) for j in range(size) if left[i] == right[j]]
    assert greedy_match(left, right).tolist() == expected
    assert np.column_stack(pairs_within(left, right)).tolist() == pairs

    matlab.run("[i, j] = twinbench.kit.matching.pairs_within(a, b);", a=left + 1, b=right + 1)
    assert flat(matlab, "twinbench.kit.matching.greedy_match(a, b)") == expected
    assert matlab.get("[i, j] - 1").tolist() == pairs


def test_a_long_chain_takes_every_other_link(matlab):
    link = np.arange(40_000)
    left, right = (link + 1) // 2, link // 2
    assert np.array_equal(greedy_match(left, right), link % 2 == 0)
    matlab.run("kept = twinbench.kit.matching.greedy_match(a, b);", a=left + 1, b=right + 1)
    assert flat(matlab, "kept") == [1, 0] * 20_000


@pytest.mark.parametrize("size", [0, 1, 2, 40])
def test_slots_cover_the_true_positions(matlab, size):
    rng = np.random.default_rng(size)
    table, start = rng.integers(0, 3, size), rng.integers(-3, 20, (size, 2))
    spans = np.hstack([start, start + rng.integers(-1, 6, (size, 2))])
    slots = expand_spans(table, spans)
    rows, cols = slots.rows, slots.cols
    covered = [
        (cell, *position)
        for cell, row, col in zip(slots.cell, slots.row, slots.col, strict=True)
        for position in itertools.product(
            range(rows.start[row], rows.stop[row]), range(cols.start[col], cols.stop[col])
        )
    ]
    assert sorted(covered) == [
        (cell, row, col)
        for cell, (top, left, bottom, right) in enumerate(spans)
        for row in range(top, bottom + 1)
        for col in range(left, right + 1)
    ]
    code = "s = twinbench.kit.spans.expand_spans(t, reshape(spans, [], 4));"
    matlab.run(code, t=table + 1, spans=spans)
    twin = np.concatenate([slots.cell, slots.row, slots.col, rows.table])
    assert flat(matlab, "[s.cell; s.row; s.col; s.rows.table] - 1") == twin.tolist()
    assert flat(matlab, "[s.rows.start; s.cols.stop]") == [*rows.start, *cols.stop]


def test_huge_spans_are_small_and_too_many_slots_are_marked(matlab):
    slots = expand_spans(np.zeros(2, int), np.array([[0, 0, 10**15, 0], [0, 10**12, 0, 10**12]]))
    assert slots.cell.tolist() == [0, 0, 1]
    assert slots.cols.start[slots.col[2]] - slots.cols.stop[slots.col[0]] == 10**12 - 1

    nested = np.arange(300)[:, None] * [1, 1, 1, 1] + [0, 0, 300, 300]
    # Each table of the 110 first cells covers 110 ** 3 slots, so only one of those fits.
    spans = np.vstack([nested[:110], nested, [[0, 0, 10**15, 10**15]], nested[:110]])
    table = np.repeat(np.arange(4), [110, 300, 1, 110])
    assert covers_too_much(table, spans, 5).tolist() == [False, True, False, True, False]
    matlab.run("m = twinbench.kit.spans.covers_too_much(t(:), spans, 5);", t=table + 1, spans=spans)
    assert flat(matlab, "m") == [0, 1, 0, 1, 0]


@pytest.mark.parametrize(
    ("depth", "expected"),
    [
        (0, "B.XML a.xml"),
        (1, "B.XML a.xml s[1]/c.xml"),
        (None, "B.XML a.xml s[1]/c.xml s[1]/t/d.xml"),
    ],
)
def test_listing(matlab, tmp_path, depth, expected):
    for name in [
        "a.xml",
        "B.XML",
        "._a.xml",
        ".DS_Store",
        "a.txt",
        "__MACOSX/a.xml",
        "s[1]/c.xml",
        "s[1]/t/d.xml",
    ]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "loop").symlink_to(tmp_path)
    paths = [tmp_path / name for name in expected.split()]
    assert list_files(tmp_path, ".xml", depth) == paths
    code = "found = twinbench.formats.folders.list_files(folder, '.xml', depth);"
    matlab.run(code, folder=tmp_path, depth=np.inf if depth is None else depth)
    assert matlab.get("found") == [str(path) for path in paths]
