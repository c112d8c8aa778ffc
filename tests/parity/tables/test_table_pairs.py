"""Any list of pairs, with tables in several of them, against the naive versions."""

import random

import numpy as np
import pytest

from naive import html_tables as naive
from twinbench.formats.characters import code_points
from twinbench.kernels.backends import choose
from twinbench.kit import grits_pairs, html_cells, table_pairs, teds_pairs

IN_MATLAB = """
[codes, counts] = twinbench.formats.characters.code_points(texts);
spans = x(:, 3:4);
place = [x(:, 2), twinbench.kit.html_cells.free_columns(x(:, 1) + 1, x(:, 2), spans)];
cells = twinbench.kit.html_cells.make_cells(x(:, 1) + 1, place, spans, codes, counts, total);
choice = twinbench.kernels.backends.choose('edits', {'backend', backend});
trees = twinbench.kit.teds_pairs.trees_of_cells(cells);
pairs = reshape(pairs, [], 2) + 1;
distance = twinbench.kit.teds_pairs.distances(trees, pairs, true, choice);
sums = twinbench.kit.grits_pairs.sums(cells, pairs, {'unpopular_blocks', 'union'}, choice);
limits = [twinbench.kit.teds_pairs.limits(trees, pairs, true)
          twinbench.kit.grits_pairs.limits(cells, pairs)];
found = [twinbench.kit.teds_pairs.scores(trees, pairs, distance, false, true), ...
         sums.union, sums.unpopular_blocks, twinbench.kit.table_pairs.is_past(limits)];
"""


def random_table(rng, height):
    def cell(row):
        spans = {"rowspan": min(rng.choice([1, 1, 2]), height - row), "colspan": rng.randint(1, 2)}
        return naive.node("td", "".join(rng.choices("abé", k=rng.randint(1, 4))), **spans)

    def row(k):
        return naive.node("tr", *(cell(k) for _ in range(rng.randint(k == height - 1, 3))))

    return naive.node("table", *map(row, range(height)))


@pytest.mark.parametrize("backend", ["portable", "native"])
@pytest.mark.parametrize("count", [0, 1, 25])
def test_grids_score_in_any_pairs(matlab, backend, count):
    rng = random.Random(count)
    tables = [random_table(rng, height) for height in (3, 0, 1, 2, 4, 0, 3)]
    pairs = np.array([rng.choices(range(len(tables)), k=2) for _ in range(count)], int)
    pairs = pairs.reshape(-1, 2)
    listed = [(k, r, c) for k, t in enumerate(tables) for r, tr in enumerate(t[3]) for c in tr[3]]
    x = np.array([(k, r, cell[1], cell[2]) for k, r, cell in listed])
    texts = [cell[3][0] for _, _, cell in listed]

    place = np.c_[x[:, 1], html_cells.free_columns(x[:, 0], x[:, 1], x[:, 2:])]
    cells = html_cells.make_cells(x[:, 0], place, x[:, 2:], *code_points(texts), len(tables))
    trees, choice = teds_pairs.trees_of_cells(cells), choose(backend, None)
    distance = teds_pairs.distances(trees, pairs, True, choice)
    teds = teds_pairs.scores(trees, pairs, distance, counts_inline=False, counts_root=True)
    sums = grits_pairs.sums(cells, pairs, ["unpopular_blocks", "union"], choice)
    limits = teds_pairs.limits(trees, pairs, True) + grits_pairs.limits(cells, pairs)
    found = np.c_[teds, sums["union"], sums["unpopular_blocks"], table_pairs.is_past(limits)]

    expected = np.zeros((count, 4))
    for k, (true, pred) in enumerate(pairs):
        grits = naive.grits(tables[pred], tables[true], {"blocks-not-lcs", "popular-characters"})
        slots = sum(map(len, naive._grid(tables[true])))
        expected[k, 0] = naive.teds(tables[pred], tables[true], ())
        expected[k, 1:3] = grits["recall_top"] * slots, grits["recall_con"] * slots
    assert found == pytest.approx(expected)
    matlab.run(IN_MATLAB, x=x, texts=texts, total=len(tables), pairs=pairs, backend=backend)
    assert matlab.get("found") == pytest.approx(expected)
